"""The table solver: the Grundy values of all partitions up to a size, a byte each.

`readers` turns a rule into an `automaton`, which `small` runs in numpy and `kernels` compiled.
"""

from conjecture_lab.solving.table.costs import Estimate, estimate, has_table, require_fit
from conjecture_lab.solving.table.table import Table

__all__ = ["Estimate", "Table", "estimate", "has_table", "require_fit"]
