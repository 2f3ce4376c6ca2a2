"""A lab for impartial games on integer partitions.

The names in `__all__` are the public API. Each loads when it is first used, so that the
command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from conjecture_lab.api.checking import check
    from conjecture_lab.api.games import Game, define_game, game
    from conjecture_lab.checking.results import Result, Results
    from conjecture_lab.errors import LabError
    from conjecture_lab.partitions.partition import Partition
    from conjecture_lab.settings import Progress, Settings

_HOMES = {
    "Game": "api.games",
    "LabError": "errors",
    "Partition": "partitions.partition",
    "Progress": "settings",
    "Result": "checking.results",
    "Results": "checking.results",
    "Settings": "settings",
    "check": "api.checking",
    "define_game": "api.games",
    "game": "api.games",
}

__all__ = [
    "Game",
    "LabError",
    "Partition",
    "Progress",
    "Result",
    "Results",
    "Settings",
    "check",
    "define_game",
    "game",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
