"""`tsuzume check-config`."""

from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli.serve import ConfigFile


def command(
    file: Annotated[Path | None, typer.Argument(help="The same as --config.")] = None, config: ConfigFile = None
) -> None:
    """Check a configuration, with the environment's overrides, as the daemon would read it."""
    from tsuzume.condensing.condenser import Models, load_condenser
    from tsuzume.server import links
    from tsuzume.server.hosting.process import tls_context
    from tsuzume.settings import load_config

    path = file or config
    settings = load_config(path)
    links.check(settings)
    if settings.tls:
        tls_context(settings.tls)
    for lang in settings.languages:
        load_condenser(lang, Models(**dict(settings.models)))
    print(f"{path or 'the configuration'} is valid")
