"""`tsuzume relay`."""

from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli.serve import ConfigFile, Host, Port


def command(
    config: ConfigFile = None,
    broker: Annotated[str | None, typer.Option(help="The broker's address, such as mqtt://HOST.")] = None,
    host: Host = None,
    port: Port = None,
    state_dir: Annotated[Path | None, typer.Option(help="[default: ~/.local/state/tsuzume-relay-PORT]")] = None,
) -> None:
    """Serve viewers with the captions that daemons put on an MQTT broker."""
    from tsuzume.server.hosting.process import run
    from tsuzume.server.relay.relay import relay
    from tsuzume.settings import Config, load_config

    def load() -> Config:
        found = load_config(config, host=host, port=port, state_dir=state_dir, mqtt={"url": broker} if broker else None)
        if "state_dir" in found.model_fields_set:
            return found
        # One machine runs a relay on each core, perhaps beside the daemon.
        return found.model_copy(update={"state_dir": Path(f"{found.state_dir}-relay-{found.port}")})

    run(load, relay)
