"""Finds the subcommand, runs it, and turns users' mistakes into one-line messages."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from tsuzume.errors import InputError

# Each is a module beside this one, whose `command` is a function or a group of subcommands.
COMMANDS = (
    *("demo", "serve", "send", "watch", "condense", "summarize", "index"),
    *("export", "relay", "train", "evaluate", "check-config"),
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tsuzume {version('tsuzume')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Live broadcast captions, condensed so that people can keep up."""


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True)
    app.callback()(_options)
    for name in names:
        command = import_module(f"tsuzume.cli.{name.replace('-', '_')}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # Loading only the command that was asked for keeps start-up short.
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    if asked != ("train",):
        # Its other threads would only spin: captioning multiplies small matrices.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Libraries and models make a great many objects that never die. Searching them is wasted, above all at the exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    try:
        build(asked or COMMANDS)(prog_name="tsuzume")
    except (InputError, OSError) as error:
        sys.exit(f"tsuzume: {error}")
