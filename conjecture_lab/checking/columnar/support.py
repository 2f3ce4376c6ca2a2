"""What columns can do, known without importing them."""

from conjecture_lab.checking.domains import AllPartitions, Domain

LARGEST_SIZE = 300
"""Of a partition in a column. Its address fits in 64 bits, and twice its size in 16."""

NEEDS_OPTIONS = frozenset({"terminal", "options", "winning_options", "winning_moves"})

# Up to this size the plain evaluator has finished before columns have started.
_TINY_SIZE = 14


def suits_columns(domain: Domain) -> bool:
    return isinstance(domain, AllPartitions) and _TINY_SIZE < domain.max_size <= LARGEST_SIZE
