"""Young diagrams in the terminal."""

import shutil

from rich.text import Text

from conjecture_lab.partitions.partition import Partition

_ROWS = 24


def diagram(partition: Partition, indent: int = 4, left: Partition | None = None) -> Text:
    """The diagram with its blocks coloured; or, given what a move has `left`, that move.

    Rows and columns that do not fit are counted, not drawn.
    """
    if not partition:
        return Text(f"{' ' * indent}∅")
    room = max((shutil.get_terminal_size().columns - indent - 18) // 2, 4)
    overhang = {part: partition.part(row + 1) for row, part in partition.corners}
    lines = []
    for row, part in enumerate(partition[:_ROWS], start=1):
        drawn = min(part, room)
        plain = min(overhang[part] if left is None else left.part(row), drawn)
        line = Text(" " * indent + "■ " * plain)
        line.append(("■ " if left is None else "× ") * (drawn - plain), "cyan")
        if drawn < part:
            line.append(f"… {part:,} cells", "dim")
        line.rstrip()
        lines.append(line)
    if len(partition) > _ROWS:
        lines.append(Text(f"{' ' * indent}… {len(partition) - _ROWS:,} more rows", "dim"))
    return Text("\n").join(lines)
