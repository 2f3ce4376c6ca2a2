"""What the commands that look at a game share: their domain, and plain columns of text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from conjecture_lab.cli.run import Run, play_of, read_ranges

if TYPE_CHECKING:
    from conjecture_lab.api.exploring import Keys

Out = Annotated[
    Path | None,
    Option("--out", "-o", metavar="FILE", help="Write here; its ending names a format."),
]
Value = Annotated[
    str | None, Option("--value", metavar="EXPR", help='Show this instead of g, such as "g - n".')
]


def domain(
    misere: bool,
    shape: str | None,
    ranges: list[str] | None,
    inside: str | None,
    where: str | None,
    max_size: int | None,
) -> "Keys":
    """The shared options as the keys of a conjecture."""
    return {
        "play": play_of(misere),
        "shape": shape,
        "vars": read_ranges(ranges),
        "inside": inside,
        "where": where,
        "max_size": max_size,
    }


def played(game: str, play: str) -> str:
    return f"{game}, misère" if play == "misere" else game


def say(run: Run, text: str, style: str | None = None) -> None:
    """Show text that may have come from a user."""
    if not run.as_json:
        from conjecture_lab.cli.console import printable

        run.show(printable(text), style=style)


def aligned(rows: Iterable[Sequence[object]], left: Sequence[int] = ()) -> str:
    """Columns set to the right, but for those in `left`. Nothing is cut or wrapped."""
    lines = [[f"{x:,}" if isinstance(x, int) else str(x) for x in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            text.ljust(widths[i]) if i in left else text.rjust(widths[i])
            for i, text in enumerate(line)
        ).rstrip()
        for line in lines
    )
