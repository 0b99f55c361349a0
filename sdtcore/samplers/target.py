"""What a sampler is told about a posterior."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import types

from sdtcore.arrays import Floats
from sdtcore.compiled import by_address

_VECTOR, _MATRIX = types.float64[::1], types.float64[:, ::1]

# Samplers receive a model's functions by address, so each is compiled once for every model.
smooth_density = by_address(types.float64(_VECTOR, _VECTOR, _MATRIX))
density_ratio = by_address(types.float64(_VECTOR, types.int64, types.float64, _MATRIX))


@dataclass(frozen=True, eq=False)
class Target:
    """A log density, up to a constant. `work` holds the model's data and its scratch space."""

    # (free coordinates, gradient to fill, work), with no constraint on the coordinates.
    smooth: Any
    # (parameters, index, value, work): the change in log density were that parameter given that
    # value. It is not finite outside the support.
    log_ratio: Any
    work: Floats
    # A rough guess, in free coordinates.
    guess: Floats
    # Free coordinates shaped (..., dimension) to parameters of the same shape.
    constrain: Callable[[Floats], Floats]
