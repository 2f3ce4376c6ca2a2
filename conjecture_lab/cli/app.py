"""Putting the commands together."""

import json
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from conjecture_lab import __version__

COMMANDS = [
    "init", "check", "prove", "mine", "report", "sweep",
    "value", "sum", "play", "table", "sequence", "census", "compare", "classify", "automaton",
    "export", "games", "features", "schema", "verify", "cache",
]  # fmt: skip
"""Each is the function of that name, or `command`, in the module of that name."""


def _version(asked: bool) -> None:
    if asked:
        print(f"conjlab {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check, mine and prove conjectures about impartial games on integer partitions."""


def build_app(only: str | None = None) -> typer.Typer:
    """The application; with `only`, just that command, which starts faster."""
    # Without markup, a help text may say [n, m], and Rich need not load for --help.
    app = typer.Typer(
        name="conjlab",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [only] if only in COMMANDS else COMMANDS:
        module = import_module(f"{__package__}.{name}")
        app.command(name)(getattr(module, "command", None) or getattr(module, str(name)))
    return app


def run() -> None:
    from conjecture_lab.cli.streams import prepare_streams

    prepare_streams()
    arguments = sys.argv[1:]
    try:
        try:
            build_app(arguments[0] if arguments else None)(prog_name="conjlab")
        except SystemExit as leaving:
            _keep_json_promise(arguments, leaving)
            sys.stdout.flush()
            raise
    except BrokenPipeError:
        # Python flushes once more as it leaves, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _keep_json_promise(arguments: list[str], leaving: SystemExit) -> None:
    """With --json there is one object on standard output, even when the options were wrong."""
    from conjecture_lab.cli import streams

    if "--json" in arguments and leaving.code == 2 and not streams.json_printed:
        message = getattr(leaving.__context__, "format_message", lambda: "bad usage")()
        print(json.dumps({"error": {"message": message}}))
