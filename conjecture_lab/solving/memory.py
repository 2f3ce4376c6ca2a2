"""How much memory the solvers may take."""

import os

from conjecture_lab.errors import InputError

BUDGET_VARIABLE = "CONJLAB_SEARCH_GB"
_DEFAULT_GB = 4

# Not worth asking the system about.
_TRIFLE = 20_000_000


def search_budget() -> int:
    """The bytes that the search of one game may hold, however many the machine has."""
    text = os.environ.get(BUDGET_VARIABLE) or str(_DEFAULT_GB)
    try:
        gigabytes = float(text)
    except ValueError:
        gigabytes = 0
    if not 0 < gigabytes < 1e9:
        raise InputError(f"{BUDGET_VARIABLE} is a number of gigabytes, such as 16, not `{text}`")
    return int(gigabytes * 1e9)


def free_for(needed: int) -> int:
    """The bytes that this process could still take; for a trifling need, just that."""
    if needed <= _TRIFLE:
        return needed
    from conjecture_lab.solving.table.costs import available_memory

    return available_memory()
