"""Limits on input, set well above real use. Past one comes a refusal, never a cut."""

FILE_BYTES = 2_000_000
"""The bytes of a conjecture file."""

FILE_VALUES = 500_000
"""The values in a YAML file once its aliases are expanded."""

FILE_NESTING = 40
"""The depth of lists and mappings in a YAML file."""

EXPRESSION_CHARACTERS = 20_000
"""The characters of one claim or other expression."""

EXPRESSION_NESTING = 120
"""The depth of an expression's syntax tree, with its `let` names written out."""

EXPRESSION_NODES = 50_000
"""The nodes of an expression's syntax tree, with its `let` names written out."""

NUMBER_BITS = 1_000_000
"""The binary digits of a power, product or factorial."""

NUMBER_DIGITS = 1_000
"""The digits of a number as it is typed."""

RANGE_LENGTH = 10_000_000
"""The steps that the ranges and collections of one expression take at one position."""

PART = 10_000_000
"""The largest part of a partition, and the number of its parts."""

CELLS = 10_000_000
"""The size of a partition whose cells are listed one by one, as for its hook lengths."""

BINDINGS = 5_000_000
"""The members of a shape, or states of a tuple game, in one entry's domain."""

INSIDE = 200_000_000
"""The partitions in a domain given by `inside`."""

OPTIONS = 3_000_000
"""The moves listed from one position."""

GRAPH_POSITIONS = 2_000_000
"""The positions in a game graph, or in a search that runs in Python."""

GRAPH_MOVES = 20_000_000
"""The edges of a game graph."""

PLAY_LENGTH = 1_500_000
"""The moves in one line of play, past which a rule counts as running away."""
