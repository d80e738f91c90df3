"""The `[[outputs]]` tables, checked by the plugins that they name."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from tsuzume.errors import InputError
from tsuzume.live.settings import DEFAULT_LEVEL
from tsuzume.plugin_api import Broker
from tsuzume.server.isolation.cells import cell_for
from tsuzume.server.isolation.guests import OUTPUTS, LoadOutput, Traits, parse_settings
from tsuzume.server.mqtt.connection import server_name
from tsuzume.settings import Config, channel_name


class _Common(msgspec.Struct):
    """The keys that every output has."""

    type: str
    name: Annotated[str, msgspec.Meta(pattern=r"^[\w.-]{1,40}\Z")] | None = None
    channel: str | None = None
    level: str = DEFAULT_LEVEL
    queue: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 100
    max_delay: Annotated[float, msgspec.Meta(gt=0, le=86_400)] | None = None
    timeout: Annotated[float, msgspec.Meta(gt=0, le=60)] = 20.0


@dataclass(frozen=True)
class Plan:
    name: str  # in logs, health and metrics
    load: LoadOutput
    traits: Traits
    queue: int
    max_delay: float | None  # None: it catches up
    timeout: float


async def plan_outputs(config: Config, broker: Broker | None) -> list[Plan]:
    plans: list[Plan] = []
    kinds: Counter[str] = Counter()
    for number, table in enumerate(config.outputs, 1):
        try:
            plan = await _plan(table, config, broker, kinds)
            for earlier, other in enumerate(plans, 1):
                if plan.name == other.name or plan.traits.key == other.traits.key:
                    raise InputError(
                        f"output {earlier} has the same {'name' if plan.name == other.name else 'destination'}"
                    )
        except InputError as error:
            kind = f" ({table['type']!s:.40})" if "type" in table else ""
            raise InputError(f"output {number}{kind}: {error}") from None
        plans.append(plan)
    return plans


async def _plan(table: dict[str, Any], config: Config, broker: Broker | None, kinds: Counter[str]) -> Plan:
    common: _Common = parse_settings(table, _Common)
    kind, channel = common.type.lower(), None if common.channel is None else channel_name(common.channel)
    kinds[kind] += 1
    name = common.name or (kind if kinds[kind] == 1 else f"{kind}-{kinds[kind]}")
    settings, folder = config.channel(channel or ""), str(config.state_dir / "outputs")
    if common.level not in (levels := settings.live().all_levels):
        raise InputError(f"`level` must be one of {', '.join(levels)}")
    own = {key: value for key, value in table.items() if key not in _Common.__struct_fields__}
    whole_name, base = f"{server_name(config)}/{name}", str(config.folder)
    load = LoadOutput(kind, own, whole_name, channel, common.level, settings.lang, broker, folder, base)
    cell = cell_for(OUTPUTS, kind)
    try:
        reply = await cell.ask(load)
    finally:
        cell.vacate()
    if reply.fault or not reply.traits:
        raise InputError(reply.fault and reply.fault.message)
    return Plan(name, load, reply.traits, common.queue, common.max_delay or reply.traits.max_delay, common.timeout)
