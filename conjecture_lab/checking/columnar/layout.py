"""The members of a domain, as ranks."""

from functools import cached_property

import numpy as np

from conjecture_lab.checking.columnar.ranks import Array, counts_for
from conjecture_lab.checking.columnar.support import last_size
from conjecture_lab.checking.domains import Domain, Inside
from conjecture_lab.partitions.ranking import count


class Layout:
    """Numbers the members of each size from 0, in the order in which they are checked."""

    def __init__(self, domain: Domain) -> None:
        self.last_size = last_size(domain)
        self._outer = domain.outer[: self.last_size] if isinstance(domain, Inside) else None

    @cached_property
    def _narrower(self) -> list[Array]:
        """`[row][cells, w]`: the ways to put so many cells from this row down, with rows < w."""
        assert self._outer is not None
        below = np.zeros((self.last_size + 1, 2), np.int64)
        below[0, 1] = 1
        tables = [below]
        for cap in reversed(self._outer):
            widest = min(cap, self.last_size // max(len(self._outer) - len(tables) + 1, 1))
            ways = np.zeros((len(below), widest + 2), np.int64)
            ways[0, 1] = 1
            for w in range(1, widest + 1):
                ways[w:, w + 1] = below[:-w, min(w + 1, below.shape[1] - 1)]
            tables.append(below := ways.cumsum(axis=1))
        return tables[::-1]

    def count(self, size: int) -> int:
        return count(size) if self._outer is None else int(self._narrower[0][size, -1])

    def ranks(self, size: int, numbers: range) -> Array:
        last = self.count(size) - 1
        smaller = np.arange(last - numbers.start, last - numbers.stop, -1)
        if self._outer is None:
            return smaller
        ranks, cells = np.zeros_like(smaller), np.full_like(smaller, size)
        everywhere = counts_for(size)
        for narrower in self._narrower:
            if not cells.any():
                break
            # With an offset for each number of cells, one search finds every member's next row.
            offsets = narrower[:, -1].cumsum() - narrower[:, -1]
            starts = (narrower + offsets[:, None]).ravel()
            places = starts.searchsorted(offsets.take(cells) + smaller, "right") - 1
            smaller -= narrower.take(places)
            widths = places - cells * narrower.shape[1]
            ranks += everywhere[widths, cells]
            cells -= widths
        return ranks
