"""Names with their definitions, in two columns that fit the terminal."""

from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from conjecture_lab.cli.console import printable


def listing(rows: Iterable[tuple[str, str]]) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", overflow="fold")
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table
