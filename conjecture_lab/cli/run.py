"""What every command does around its own work: settings, progress, errors and exit status."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from conjecture_lab.cli.streams import print_json
from conjecture_lab.errors import InputError, LabError, LimitError

if TYPE_CHECKING:
    from conjecture_lab.api.games import Game
    from conjecture_lab.cli.progress import TerminalProgress
    from conjecture_lab.settings import Settings


@dataclass
class Run:
    """One command's run. Set `status` for an exit status other than 0."""

    as_json: bool
    settings: "Settings"
    progress: "TerminalProgress"
    file: Path | None
    plugin_paths: list[Path]
    status: int = 0
    output: Any = None

    @cached_property
    def plugins(self) -> "list[Game]":
        from conjecture_lab.api.plugins import load_plugins

        return load_plugins(self.plugin_paths)

    def game(self, name: str) -> "Game":
        """The named game, with this run's settings, `--file` and `--plugin`."""
        from conjecture_lab.api.games import game

        return game(name, file=self.file, games=self.plugins, settings=self.settings)

    def json(self, data: Any) -> None:
        """Set the object that --json prints as the command ends."""
        self.output = data

    def show(self, *items: Any, **style: Any) -> None:
        """Print for people, unless --json was given. A `str` is never read as markup."""
        if not self.as_json:
            from conjecture_lab.cli.console import console

            self.progress.close()
            console().print(*items, **style)


@contextmanager
def running(
    as_json: bool = False,
    no_cache: bool = False,
    threads: int | None = None,
    file: Path | None = None,
    plugins: list[Path] | None = None,
) -> Iterator[Run]:
    """Run a command's body. An error of the lab's becomes a message and exit status 2."""
    from conjecture_lab.cli.progress import TerminalProgress
    from conjecture_lab.settings import Settings

    progress = TerminalProgress()
    run = Run(as_json, Settings(threads, not no_cache, progress), progress, file, plugins or [])
    failure: LabError | None = None
    try:
        # With --json, whatever a plugin prints must not mix with the object.
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            yield run
    except LabError as error:
        failure, run.status = error, 2
    except MemoryError:
        failure, run.status = LimitError("the machine ran out of memory"), 2
    except KeyboardInterrupt:
        failure, run.status = LabError("interrupted"), 130
    finally:
        progress.close()
    if failure is not None:
        from conjecture_lab.cli.console import printable

        print(
            printable(f"error: {failure}" if run.status == 2 else "Interrupted."), file=sys.stderr
        )
        run.output = {**(run.output or {}), "error": _as_json(failure)}
    if as_json:
        print_json(run.output or {})
    if run.status:
        raise typer.Exit(run.status)


def _as_json(error: LabError) -> dict[str, Any]:
    where = error.location
    return {"message": str(error), "file": where and where.file, "line": where and where.line}


def play_of(misere: bool) -> str:
    return "misere" if misere else "normal"


def read_ranges(texts: list[str] | None) -> dict[str, str]:
    """The ranges of `--var n=1..20`, of which one option may give several."""
    ranges = {}
    for text in texts or ():
        for item in re.split(r",\s*(?=\w+\s*[=:])", text):
            if not (found := re.fullmatch(r"\s*(\w+)\s*[=:](.+)", item)) or found[1] in ranges:
                hint = "Name each variable once, as in --var n=1..20."
                raise InputError(f"cannot read `{item}` as a range", hint=hint)
            ranges[found[1]] = found[2].strip()
    return ranges
