"""The command line. Each command has a module, which imports what it needs only when it runs."""

import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from plywise.cli.output import BAD_INPUT, complain
from plywise.core.errors import PlywiseError

_COMMANDS = (
    *("games", "play", "best", "solve", "perft", "explain", "check", "match", "balance"),
    *("learn", "tune", "analyse", "book", "endgames", "audit", "tradeoff", "bench"),
    *("serve", "export", "uci", "gtp"),
)


def application(commands: Sequence[str] = _COMMANDS) -> typer.Typer:
    """Each command is the function or the group of its name, in the module of its name."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_plywise)
    for name in commands:
        command = getattr(import_module(f"{__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            # A negative depth is not an option, and gets a message of its own.
            app.command(context_settings={"ignore_unknown_options": name == "perft"})(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"plywise {version('plywise')}")
        raise typer.Exit


def _plywise(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Search, solve and play games whose rules are plain Python."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    if hasattr(sys.stdout, "reconfigure"):  # A game may draw what the terminal cannot encode.
        sys.stdout.reconfigure(errors="replace")
    named = (sys.argv[1:] if arguments is None else arguments)[:1]
    # Setting up the commands that are not run would take a tenth of a warm start.
    app = application([name for name in named if name in _COMMANDS] or _COMMANDS)
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="plywise")
        except PlywiseError as error:
            complain(error)
            sys.exit(BAD_INPUT)


def _show_warning(message: Warning | str, *origin: Any, **details: Any) -> None:
    # Through sys.stderr itself, which a spinner replaces so as to keep out of the way.
    print(typer.style(message, fg="yellow") if sys.stderr.isatty() else message, file=sys.stderr)
