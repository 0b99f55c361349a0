"""The settings of each method for one table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sdtcore import limits
from sdtcore.arrays import Floats
from sdtcore.errors import DataError
from sdtcore.validation import integer, number, store

FARTHEST = 1000.0
BOUNDS = ("mu_min", "mu_max", "k_min", "k_max")

# One number for all parameters, one for each in order, or some of them by name.
PerParameter = float | Iterable[float] | Mapping[str, float] | Iterable[tuple[str, float]] | None


@dataclass(frozen=True)
class Grid:
    """Okamoto's grid: n + 1 points on each of mu and k. A bound left as None is found."""

    n: int = 1001
    mu_min: float | None = None
    mu_max: float | None = None
    k_min: float | None = None
    k_max: float | None = None

    def __post_init__(self) -> None:
        store(self, n=integer("N_g (the grid's n)", self.n, 2, limits.GRID_STEPS))
        for name in BOUNDS:
            if (value := getattr(self, name)) is not None:
                store(self, **{name: number(name, value, -FARTHEST, FARTHEST)})
        for axis, low, high in ("mu", self.mu_min, self.mu_max), ("k", self.k_min, self.k_max):
            if low is not None and high is not None and high - low < 1e-9:
                raise DataError(
                    f"The grid cannot run from {low:g} to {high:g}: "
                    f"{axis}_min must be below {axis}_max."
                )


@dataclass(frozen=True)
class Metropolis:
    """Okamoto's componentwise sampler. Widths that are not given are tuned during warm-up."""

    widths: PerParameter = None
    chains: int = 4
    draws: int = 10_000
    warmup: int = 1_000
    start: PerParameter = None

    def __post_init__(self) -> None:
        _store_lengths(self, fewest_warmup=0)
        store(
            self,
            widths=_hashable("widths", self.widths, 1e-12),
            start=_hashable("start", self.start, -FARTHEST),
        )


@dataclass(frozen=True)
class Hamiltonian:
    """The fast sampler. It lengthens its own warm-up, and thins, until the chains converge."""

    chains: int = 4
    draws: int = 1_000
    warmup: int = 100

    def __post_init__(self) -> None:
        _store_lengths(self, fewest_warmup=50)


Method = Grid | Metropolis | Hamiltonian


def require_room(settings: Metropolis | Hamiltonian, parameters: int) -> None:
    values = settings.chains * (settings.warmup + settings.draws) * parameters
    if values > limits.SAMPLED_VALUES:
        raise DataError(
            f"chains × (warmup + draws) × parameters is {values:,}, above the limit of "
            f"{limits.SAMPLED_VALUES:,}. Ask for fewer draws or chains."
        )


def by_parameter(argument: str, values: Any, names: tuple[str, ...]) -> Floats:
    """A `PerParameter` setting as one value for each name, NaN where none was given."""
    if not isinstance(values, tuple):
        return np.full(len(names), np.nan if values is None else values)
    if not isinstance(values[0], tuple):
        if len(values) != len(names):
            raise DataError(
                f"{argument} has {len(values)} values, but the model has {len(names)} "
                f"parameters: {', '.join(names)}."
            )
        return np.array(values)
    # Under equal variance mu is d′, so either name will do.
    given = {names[0] if name == "mu" else name: value for name, value in values}
    if unknown := given.keys() - set(names):
        raise DataError(f"{argument} names “{min(unknown)}”, which is not in {', '.join(names)}.")
    return np.array([given.get(name, np.nan) for name in names])


def _store_lengths(settings: Metropolis | Hamiltonian, fewest_warmup: int) -> None:
    store(
        settings,
        chains=integer("chains", settings.chains, 1, limits.CHAINS),
        draws=integer("draws", settings.draws, 20, 500_000),
        warmup=integer("warmup", settings.warmup, fewest_warmup, 500_000),
    )


def _hashable(argument: str, values: Any, lowest: float) -> PerParameter:
    def checked(value: Any) -> float:
        return number(f"Each of {argument}", value, lowest, FARTHEST)

    if values is None:
        return None
    if isinstance(values, str) or not np.iterable(values):
        return checked(values)
    items = list(values.items() if isinstance(values, Mapping) else values)
    if all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        return tuple((str(name), checked(value)) for name, value in items) or None
    return tuple(map(checked, items))
