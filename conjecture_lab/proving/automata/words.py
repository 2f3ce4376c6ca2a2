"""Partitions as words: the boundary from bottom left to top right, in steps R and U.

Every word writes a partition. Leading U's and trailing R's are padding; a word without them is
*tight*, and has a U for each row and an R for each column.
"""

from conjecture_lab.partitions.partition import Partition

R, U = 0, 1
LETTERS = "RU"
Word = tuple[int, ...]


def word_of(λ: Partition) -> Word:
    """The tight word of λ.

    >>> "".join(LETTERS[letter] for letter in word_of(Partition([3, 1, 1])))
    'RUURRU'
    """
    word: list[int] = []
    for height, width in reversed(λ.blocks):
        word += [R] * width + [U] * height
    return tuple(word)


def partition_of(word: Word) -> Partition:
    """The partition that a word writes, whatever its padding."""
    parts, width = [], 0
    for letter in word:
        if letter == R:
            width += 1
        elif width:
            parts.append(width)
    return Partition.unchecked(reversed(parts))
