"""Convergence diagnostics and kernel densities, from arviz-stats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sdtcore.arrays import Floats

RHAT_LIMIT = 1.01
# Below this many effective draws a result is not reported as converged.
ESS_LIMIT = 400
DENSITY_POINTS = 256


def _arviz() -> Any:
    # The import takes a second, which a user who only wants draws need not pay.
    from arviz_stats.base import array_stats

    return array_stats


@dataclass(frozen=True, eq=False)
class Convergence:
    """Rank-normalised R-hat and effective sample sizes, each computed when it is first needed."""

    # For each quantity, its draws shaped (chain, draw).
    draws: Sequence[Floats] | Floats

    @cached_property
    def rhat(self) -> Floats:
        with np.errstate(all="ignore"):
            return np.array([_arviz().rhat(chains) for chains in self.draws], float)

    @cached_property
    def ess(self) -> Floats:
        return self._sizes(method="bulk")

    @cached_property
    def ess_tail(self) -> Floats:
        return self._sizes(method="tail", prob=(0.05, 0.95))

    def passes(self, ess: float = ESS_LIMIT) -> np.ndarray:
        """For each quantity; tails are judged once all the rest is in order. NaN is a failure."""
        sound = (self.rhat < RHAT_LIMIT) & (self.ess >= ess)
        return self.ess_tail >= min(ess, ESS_LIMIT) if sound.all() else sound

    def _sizes(self, **kind: Any) -> Floats:
        # arviz-stats credits a chain that never moved with a full sample size.
        with np.errstate(all="ignore"):
            sizes = (_arviz().ess(x, **kind) if np.ptp(x, axis=1).all() else 0 for x in self.draws)
            return np.fromiter(sizes, float)


convergence = Convergence


def autocorrelation(chains: Floats, lags: int) -> Floats:
    """The mean over chains, from lag 0. A chain that never moved counts as 1 at every lag."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(_arviz().autocorr(chains)[:, : lags + 1], nan=1.0).mean(0)


def kernel_density(ordered: Floats) -> tuple[Floats, Floats]:
    """A Gaussian KDE of sorted draws by Scott's rule, as on Okamoto's page."""
    # A few remote draws would stretch the grid until the bulk fell between its points.
    trim = len(ordered) // 2000
    bulk = ordered[trim : len(ordered) - trim]
    if bulk[-1] - bulk[0] <= 1e-12 * max(1, abs(bulk[0])):
        return bulk[0] + np.array([-1e-3, 0, 1e-3]), np.array([0, 1e3, 0])
    x, density, _ = _arviz().kde(bulk, bw="scott", grid_len=DENSITY_POINTS)
    return x, density
