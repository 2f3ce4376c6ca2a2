"""A lab for impartial games on integer partitions."""

__version__ = "0.1.0"
