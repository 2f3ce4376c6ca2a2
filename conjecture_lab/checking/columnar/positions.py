"""An array of partitions, known by their ranks, by their plateaus, or both."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Self

import numpy as np

from conjecture_lab.checking.columnar import ranks as ranking
from conjecture_lab.checking.columnar.ranks import Array
from conjecture_lab.partitions.partition import Partition
from conjecture_lab.partitions.ranking import rank

_BATCH = 4096


class Diagrams:
    """Plateaus, with the levels on the leading axis, top first.

    A level of height 0 is no plateau, and its width is that of the next level, or 0 at the end.
    Every array is int16, which holds any sum of areas.
    """

    def __init__(self, widths: Array, heights: Array) -> None:
        self.widths, self.heights = widths, heights
        self._overhangs: Array | None = None
        self._depths: Array | None = None

    @property
    def overhangs(self) -> Array:
        """The width of each block."""
        if self._overhangs is None:
            self._overhangs = self.widths.copy()
            self._overhangs[:-1] -= self.widths[1:]
        return self._overhangs

    @property
    def depths(self) -> Array:
        """The row of each corner."""
        if self._depths is None:
            self._depths = np.stack(list(accumulate(self.heights)))
        return self._depths

    def conjugate(self) -> "Diagrams":
        mirror = Diagrams(self.depths[::-1], self.overhangs[::-1])
        mirror._overhangs, mirror._depths = self.heights[::-1], self.widths[::-1]
        return mirror


class Positions:
    """Partitions, in arrays that broadcast together. What is not given is found when needed."""

    def __init__(
        self, sizes: Array, ranks: Array | None = None, diagrams: Diagrams | None = None
    ) -> None:
        self.sizes = sizes
        self._ranks, self._diagrams = ranks, diagrams

    @classmethod
    def of(cls, partitions: Sequence[Partition]) -> Self:
        sizes = np.array([sum(λ) for λ in partitions], np.int16)
        return cls(sizes, np.array([rank(λ) for λ in partitions], np.int64))

    @classmethod
    def of_size(cls, size: int, ranks: Array) -> Self:
        return cls(np.array([size], np.int16), ranks)

    @property
    def ranks(self) -> Array:
        if self._ranks is None:
            shapes = self.diagrams
            self._ranks = ranking.rank(shapes.widths, shapes.heights, int(self.sizes.max()))[1]
        return self._ranks

    @property
    def diagrams(self) -> Diagrams:
        if self._diagrams is None:
            self._diagrams = Diagrams(*ranking.unrank(self.sizes, self.ranks))
        return self._diagrams

    def conjugate(self) -> "Positions":
        return Positions(self.sizes, diagrams=self.diagrams.conjugate())

    def partitions(self) -> Iterator[Partition]:
        """Each as a Python value, in the arrays' order."""
        sizes, ranks = (a.ravel() for a in np.broadcast_arrays(self.sizes, self.ranks))
        for start in range(0, len(ranks), _BATCH):
            batch = slice(start, start + _BATCH)
            widths, heights = (a.T.tolist() for a in ranking.unrank(sizes[batch], ranks[batch]))
            yield from map(Partition.from_plateaus, map(zip, widths, heights))
