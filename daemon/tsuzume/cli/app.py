"""Finds the subcommand, runs it, and turns users' mistakes into one-line messages."""

import sys
from importlib import import_module

import typer

from tsuzume.errors import InputError

# Each is a module beside this one, whose `command` is a function or a group of subcommands.
COMMANDS = (
    *("demo", "serve", "send", "watch", "condense", "summarize", "index"),
    *("export", "relay", "train", "evaluate", "check-config"),
)


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True)
    app.callback(help="Live broadcast captions, condensed so that people can keep up.")(lambda: None)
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
    try:
        build(asked or COMMANDS)(prog_name="tsuzume")
    except (InputError, OSError) as error:
        sys.exit(f"tsuzume: {error}")
