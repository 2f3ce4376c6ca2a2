"""The edits of each kind of rule whose moves change one run of rows.

`shape` is the position's plateaus: width, height, width, height, … Each function returns how many
edits it has listed. Larger moves come later, so that the walk takes them first and stays shallow.
"""

from __future__ import annotations

from conjecture_lab.compiled import helper
from conjecture_lab.solving.reach.edits import MOST_OPTIONS, WIDE, ask, note
from conjecture_lab.solving.reach.store import Array, Store

# The tags of sets: all that deleting rows leaves, or columns; and from here on, rays.
FEWER_ROWS, FEWER_COLUMNS, FIRST_RAY = 1, 2, 4

# A ray is listed only as far as the next multiple of this, and the rest is a set.
_STRIDE = 8


@helper
def overhang(shape: Array, i: int) -> int:
    """The width of the block of the plateau that stands at `shape[i]`."""
    width: int = shape[i] - (shape[i + 2] if i + 2 < len(shape) else 0)
    return width


@helper
def _is_checkpoint(left: int) -> bool:
    return left > _STRIDE and left % _STRIDE == 0


@helper
def _ray(scratch: Array, count: int, row: int, side: int, length: int, down: int) -> int:
    """The pieces at the corner in `row` that are `side` high, or if `down` wide, up to `length`."""
    for step in range(1, length + 1):
        a, b = (step, side) if down else (side, step)
        tag = FIRST_RAY + 2 * (row - a * down) + down if _is_checkpoint(length - step) else 0
        count = note(scratch, count, tag, (row - a, row - a, row), b, WIDE, 0)
        if tag:
            break
    return count


@helper
def rays(scratch: Array, shape: Array, tag: int, across: int, down: int, thick: int) -> int:
    """Any piece at one corner: one row high, one column wide, or if `thick` any rectangle."""
    count, row = note(scratch, 0, 0, (0, 0, 0), 0, WIDE, 0) if tag else 0, 0
    for i in range(0, len(shape), 2):
        h, w, row = shape[i + 1], overhang(shape, i), row + shape[i + 1]
        for turned in range(2):
            breadth, length = (w, h) if turned else (h, w)
            if tag:
                first, last = breadth, breadth * (tag == FIRST_RAY + 2 * row + turned)
            elif thick:
                first, last = 1, breadth * (turned == (h > w))
            else:
                first, last = 1, down if turned else across
            for side in range(first, last + 1):
                count = _ray(scratch, count, row, side, length, turned)
    return count


@helper
def shortenings(store: Store, shape: Array, where: int, rows: int, columns: int) -> int:
    count = row = 0
    for i in range(0, len(shape), 2):
        h, w, row = shape[i + 1] * columns, overhang(shape, i) * rows, row + shape[i + 1]
        for k in range(1, max(h, w) + 1):
            if ask(store, where, k, 0, 0, 0):
                if k <= w:
                    count = note(store.scratch, count, 0, (row - 1, row - 1, row), k, WIDE, 0)
                if k <= h:
                    count = note(store.scratch, count, 0, (row - k, row - k, row), 1, WIDE, 0)
    return count


@helper
def deletions(scratch: Array, shape: Array, tag: int, rows: int, columns: int, more: int) -> int:
    """Deleting one line; with `more`, and then any number of others that run the same way."""
    count, row = note(scratch, 0, 0, (0, 0, 0), 0, WIDE, 0) if tag else 0, 0
    for i in range(0, len(shape), 2):
        row += shape[i + 1]
        if rows and tag != FEWER_COLUMNS:
            count = note(scratch, count, FEWER_ROWS * more, (row - 1, row, row), 0, WIDE, 0)
        if columns and tag != FEWER_ROWS:
            count = note(scratch, count, FEWER_COLUMNS * more, (0, 0, row), 1, WIDE, 0)
    return count


@helper
def steps(scratch: Array, shape: Array, vectors: Array, slide: int, to_empty: int) -> int:
    count = rows = 0
    for i in range(1, len(shape), 2):
        rows += shape[i]
    for step in range(0, len(vectors) if rows else 0, 2):
        i, j = vectors[step], vectors[step + 1]
        plateau, bottom = 0, shape[1]
        while i <= rows and j <= shape[0]:
            while bottom <= i < rows:
                plateau += 2
                bottom += shape[plateau + 1]
            if to_empty or (i < rows and j < shape[plateau]):
                count = note(scratch, count, 0, (0, i, WIDE), j, WIDE, 0)
            if not slide:
                break
            i, j = i + vectors[step], j + vectors[step + 1]
    return count


@helper
def bites(store: Store, shape: Array, where: int, anticorners: int) -> int:
    count = row = 0
    for i in range(1, len(shape), 2):
        row += shape[i]
    if anticorners:
        # The first cell of the last row, those between the plateaus, and the last of row 1.
        for i in range(len(shape), -1 if row else 0, -2):
            column = shape[i] if i < len(shape) else 1
            if ask(store, where, max(row, 1), column, 0, 0):
                above = max(row, 1) - 1
                count = note(store.scratch, count, 0, (above, above, WIDE), 0, column - 1, 0)
            row -= shape[i - 1] if i else 0
        return count
    for i in range(len(shape) - 2, -1, -2):
        for above in range(row - 1, row - 1 - shape[i + 1], -1):
            for column in range(shape[i], 0, -1):
                if ask(store, where, above + 1, column, 0, 0):
                    count = note(store.scratch, count, 0, (above, above, WIDE), 0, column - 1, 0)
            if count > MOST_OPTIONS:
                return count
        row -= shape[i + 1]
    return count


@helper
def hooks(store: Store, shape: Array, where: int) -> int:
    count = row = 0
    for i in range(0, len(shape), 2):
        for above in range(row, row + shape[i + 1]):
            plateau, bottom = i, row + shape[i + 1]
            for column in range(shape[i], 0, -1):
                if plateau + 2 < len(shape) and shape[plateau + 2] == column:
                    plateau += 2
                    bottom += shape[plateau + 1]
                if ask(store, where, shape[i] - column, bottom - above - 1, 0, 0):
                    moved = above, above + 1, bottom
                    count = note(store.scratch, count, 0, moved, 1, WIDE, column - 1)
            if count > MOST_OPTIONS:
                return count
        row += shape[i + 1]
    return count


@helper
def takings(store: Store, shape: Array, tag: int, where: int, sets: int) -> int:
    """Taking from one heap. With `sets`, a tag names a heap and stands for all takings from it."""
    count, row = note(store.scratch, 0, 0, (0, 0, 0), 0, WIDE, 0) if tag else 0, 0
    for i in range(0, len(shape), 2):
        heap, row = shape[i], row + shape[i + 1]
        plateau, bottom = i, row
        for left in range(heap - 1 if tag == 0 or tag == FIRST_RAY + heap else -1, -1, -1):
            if plateau + 2 < len(shape) and shape[plateau + 2] == left:
                plateau += 2
                bottom += shape[plateau + 1]
            if ask(store, where, heap - left, heap, 0, 0):
                rest = FIRST_RAY + left if sets and _is_checkpoint(left) else 0
                count = note(store.scratch, count, rest, (row - 1, row, bottom), 0, WIDE, left)
                if rest:
                    break
    return count
