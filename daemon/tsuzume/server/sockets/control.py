"""`/control`: the operator's commands in, and all that a console shows out."""

import asyncio

from tsuzume.commands import Done, decode_command
from tsuzume.errors import InputError
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.access import Right
from tsuzume.server.hosting.peer import Allowance, Peer
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Call, Site
from tsuzume.server.sockets.viewers import chosen_level


def install(site: Site, channels: Channels) -> None:
    async def control(console: Peer, call: Call) -> None:
        most = site.config.limits.commands_per_second
        allowance = Allowance(most)
        async with channels.desk(call.channel) as desk:
            await desk.seat(console, chosen_level(call, desk.feed))
            try:
                async for frame in console:
                    try:
                        if not allowance.take():
                            raise Refusal("rate_limited", f"at most {most} commands a second are carried out")
                        if channels.stopping:
                            raise Refusal("stopping", "the daemon is stopping")
                        command = decode_command(frame)
                        console.post(Done(command.id, await desk.command(command)))
                    except InputError as error:
                        site.refuse(console, error)
                        await asyncio.sleep(0)
            finally:
                del desk.outbox.consoles[console]

    site.socket("/control/<path:channel>", Right.OPERATOR, control)
