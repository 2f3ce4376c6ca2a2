"""Loading games from a Python file. This runs the file, so only an explicit request does it."""

import runpy
import traceback
from collections.abc import Iterable
from inspect import isfunction, signature
from pathlib import Path

from conjecture_lab.api.games import Game, define_game
from conjecture_lab.errors import InputError, LabError, Location

_MODULE = "conjlab_plugin"


def load_plugins(paths: Iterable[Path]) -> list[Game]:
    """The games that these files make with `define_game`.

    A file that makes none offers each of its public functions of one argument as a rule.
    """
    return [game for path in paths for game in _load(path)]


def _load(path: Path) -> list[Game]:
    if not path.is_file():
        raise InputError(f"cannot read the plugin {path}: there is no such file")
    try:
        names = runpy.run_path(str(path), run_name=_MODULE)
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        where = Location(str(path), frames[-1].lineno if frames else getattr(error, "lineno", None))
        if isinstance(error, LabError):
            raise error.at(where) from None
        failed = InputError(f"the plugin failed with {type(error).__name__}: {error}")
        raise failed.at(where) from error
    games = [value for value in names.values() if isinstance(value, Game)]
    games = [game for game in games if not game.ruleset.built_in] or [
        define_game(value, name)
        for name, value in names.items()
        if isfunction(value)
        and value.__module__ == _MODULE
        and not name.startswith("_")
        and len(signature(value).parameters) == 1
    ]
    if not games:
        hint = "Write a function from a partition to its options, with `@define_game` above it."
        raise InputError("the plugin defines no game", hint=hint).at(Location(str(path)))
    return games
