"""Type names shared across the library."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

# Called with the fraction done and the current step in words. It may raise `Cancelled`.
Progress = Callable[[float, str], None]
