"""Partitions and their padded words, for the tests of automata."""

from hypothesis import strategies as st

from conjecture_lab.partitions.enumeration import partitions
from conjecture_lab.proving.automata.words import R, U


def up_to(size):
    """The partitions in the order of the smallest counterexample."""
    return [λ for n in range(size + 1) for λ in sorted(partitions(n), reverse=True)]


def words(length):
    """Words with padding at either end, or none."""
    middle = st.lists(st.sampled_from([R, U]), max_size=length)
    pad = st.integers(0, 3)
    return st.builds(lambda u, word, r: (U,) * u + tuple(word) + (R,) * r, pad, middle, pad)
