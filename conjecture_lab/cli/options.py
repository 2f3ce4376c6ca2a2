"""The arguments and options that several commands share, so that they agree."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

GameName = Annotated[
    str, Argument(metavar="GAME", help="A game of `conjlab games`, with any parameters.")
]
PositionText = Annotated[str, Argument(metavar="POSITION", help='Such as "[5, 4^2, 1]".')]
ConjecturePath = Annotated[Path, Argument(metavar="FILE", help="A conjecture file.")]
DEFAULT_FILE = Path("conjectures.yaml")

Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write saved tables.")]
Threads = Annotated[
    int | None, Option("--threads", min=1, metavar="N", help="How many; by default one per core.")
]
Misere = Annotated[bool, Option("--misere", "--misère", help="Whoever cannot move wins.")]
GamesFile = Annotated[
    Path | None, Option("--file", metavar="FILE", help="Use this conjecture file's `games:` too.")
]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="Run this Python file, and use its games too."),
]
Only = Annotated[
    list[str] | None, Option("--only", metavar="ID", help="Just this entry; may be repeated.")
]
MaxSize = Annotated[
    int | None, Option("--max-size", min=0, metavar="N", help="The largest size to look at.")
]
Shape = Annotated[
    str | None, Option("--shape", metavar="SHAPE", help='A family, such as "[n, m]" or "[c^r]".')
]
Vars = Annotated[
    list[str] | None,
    Option("--var", "--vars", metavar="NAME=RANGE", help="Such as n=1..20; may be repeated."),
]
Inside = Annotated[
    str | None, Option("--inside", metavar="POSITION", help="Only what fits inside this position.")
]
Where = Annotated[
    str | None, Option("--where", metavar="CONDITION", help="Only the positions that satisfy it.")
]
Seconds = Annotated[
    float | None,
    Option("--seconds", metavar="S", help="The time to spend on each proof; 60 by default."),
]
