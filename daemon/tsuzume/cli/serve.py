"""`tsuzume serve`."""

from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[Path | None, typer.Option("--config", envvar="TSUZUME_CONFIG", help="A TOML file of settings.")]
Host = Annotated[str | None, typer.Option(help="The address to listen on.  [default: 127.0.0.1]")]
Port = Annotated[int | None, typer.Option(help="0 takes any free port.  [default: 8765]")]
StateDir = Annotated[Path | None, typer.Option(help="The journal's folder.  [default: ~/.local/state/tsuzume]")]


def command(
    config: ConfigFile = None,
    host: Host = None,
    port: Port = None,
    state_dir: StateDir = None,
    lang: Annotated[str | None, typer.Option(help="The language of producers that name none.  [default: ja]")] = None,
    model: Annotated[str | None, typer.Option(help="The Whisper model for audio.")] = None,
) -> None:
    """Run the daemon: speech or text in, captions out."""
    from tsuzume.server.daemon import daemon
    from tsuzume.server.hosting.process import run
    from tsuzume.settings import load_config

    speech = {"model": model} if model else None
    run(lambda: load_config(config, host=host, port=port, state_dir=state_dir, lang=lang, speech=speech), daemon)
