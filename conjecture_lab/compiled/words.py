"""Machine operations that kernels need and Numba lacks. `backend` has their compiled forms."""

from __future__ import annotations

import ctypes
from typing import Any


def trailing_zeros(word: Any) -> int:
    """The index of the lowest set bit of a nonzero integer."""
    return (int(word) & -int(word)).bit_length() - 1


def bytes_at(address: Any) -> Any:
    """The bytes from a memory address on, to be indexed. Nothing checks the bounds."""
    return ctypes.cast(int(address), ctypes.POINTER(ctypes.c_uint8))
