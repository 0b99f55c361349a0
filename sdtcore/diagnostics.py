"""Convergence diagnostics and kernel densities, from arviz-stats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.special import ndtri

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

    @property
    def rhat(self) -> Floats:
        return self._ranked[0]

    @property
    def ess(self) -> Floats:
        return self._ranked[1]

    @cached_property
    def ess_tail(self) -> Floats:
        return np.array([_size(x, x, method="tail", prob=(0.05, 0.95)) for x in self.draws], float)

    def passes(self, ess: float = ESS_LIMIT) -> np.ndarray:
        """For each quantity; tails are judged once all the rest is in order. NaN is a failure."""
        sound = (self.rhat < RHAT_LIMIT) & (self.ess >= ess)
        return self.ess_tail >= min(ess, ESS_LIMIT) if sound.all() else sound

    @cached_property
    def _ranked(self) -> Floats:
        return np.array([_rhat_and_ess(chains) for chains in self.draws], float).reshape(-1, 2).T


def _rhat_and_ess(chains: Floats) -> tuple[float, float]:
    """Ranking is most of arviz-stats' time, and it ranks anew for each statistic, so it is given
    the split chains' normal scores. The tests hold the results equal to its own."""
    half = chains.shape[1] // 2
    split = np.vstack([chains[:, :half], chains[:, -half:]])
    if not np.isfinite(split).all():
        return np.nan, np.nan
    bulk, folded = _normal_scores(split), _normal_scores(np.abs(split - np.median(split)))
    with np.errstate(all="ignore"):
        rhat = np.max([_arviz().rhat(scores, method="identity") for scores in (bulk, folded)])
    return rhat if len(chains) > 1 else np.nan, _size(chains, bulk, method="identity")


def _size(chains: Floats, values: Floats, **kind: Any) -> float:
    # arviz-stats credits a chain that never moved with a full sample size.
    if not np.ptp(chains, axis=1).all():
        return 0.0
    with np.errstate(all="ignore"):
        return float(_arviz().ess(values[:, :: _harmless_stride(values)], **kind))


def _harmless_stride(values: Floats) -> int:
    """arviz-stats loops in Python over every correlated lag. Where neighbouring draws are all but
    equal, skipping some of them changes the answer by a few percent at most."""
    independence = np.diff(values[:, :1000]).var() / (2 * values.var())
    return int(np.clip(np.nan_to_num(0.05 / independence), 1, max(1, values.shape[1] // 500)))


def _normal_scores(values: Floats) -> Floats:
    """Blom's, with tied values sharing their mean rank."""
    _, group, ties = np.unique(values, return_inverse=True, return_counts=True)
    twice_the_rank = 2 * ties.cumsum() - ties + 1
    return _scores_by_half_rank(values.size)[twice_the_rank][group].reshape(values.shape)


@lru_cache(maxsize=4)
def _scores_by_half_rank(size: int) -> Floats:
    return ndtri((np.arange(2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4))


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
