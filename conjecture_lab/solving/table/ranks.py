"""The counts behind a partition's rank, as arrays."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray


@lru_cache(maxsize=8)
def narrower_counts(horizon: int) -> NDArray[np.int64]:
    """`[width, cells]` counts the partitions of `cells` with all parts less than `width`.

    So it is also the first rank whose largest part is `width`. The empty partition's is 0.
    """
    counts = np.zeros((horizon + 2, horizon + 1), np.int64)
    row = [1] + [0] * horizon
    counts[1] = row
    for width in range(1, horizon + 1):
        for cells in range(width, horizon + 1):
            row[cells] += row[cells - width]
        counts[width + 1] = row
    return counts
