"""Convergence diagnostics and kernel densities, from arviz-stats."""

from dataclasses import dataclass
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
    """Rank-normalised R-hat and effective sample sizes, one of each for each quantity."""

    rhat: Floats
    ess: Floats
    ess_tail: Floats

    def passes(self, ess: float = ESS_LIMIT) -> np.ndarray:
        """For each quantity. NaN, which a stuck chain gives, is a failure."""
        return (self.rhat < RHAT_LIMIT) & (self.ess >= ess) & (self.ess_tail >= min(ess, ESS_LIMIT))


def convergence(draws: Floats) -> Convergence:
    """`draws` is shaped (quantity, chain, draw)."""
    stats = _arviz()
    with np.errstate(all="ignore"):
        moved = np.ptp(draws, axis=2).min(axis=1) > 0
        # arviz-stats credits a chain that never moved with a full sample size.
        return Convergence(
            rhat=stats.rhat(draws),
            ess=np.where(moved, stats.ess(draws), 0.0),
            ess_tail=np.where(moved, stats.ess(draws, method="tail", prob=(0.05, 0.95)), 0.0),
        )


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
