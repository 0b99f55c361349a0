"""How the hot loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba

# Infinities and NaN keep their meaning: the samplers reject proposals by them.
ARITHMETIC = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "arcp", "nsz"}}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return numba.njit(cache=True, nogil=True, **ARITHMETIC)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A few lines that are compiled into each kernel that calls them."""
    return numba.njit(forceinline=True, **ARITHMETIC)(function)
