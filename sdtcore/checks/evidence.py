"""Marginal likelihoods by bridge sampling (Meng & Wong, 1996).

The ratio of posterior to prior density at sigma = 1 would give the same Bayes factor, but no draw
comes near that point when the evidence is decisive. A bridge is as accurate there as anywhere.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit

from sdtcore.arrays import Floats
from sdtcore.compiled import kernel
from sdtcore.models.categories import LOG_ROOT_TWO_PI
from sdtcore.models.gaussian import Gaussian
from sdtcore.priors import Uniform
from sdtcore.samplers import hamiltonian
from sdtcore.samplers.laplace import Approximation
from sdtcore.settings import Hamiltonian

_BATCHES = 20


@dataclass(frozen=True, eq=False)
class Evidence:
    """A log marginal likelihood, short of the constants that both Gaussian models share."""

    log: float
    # The Monte Carlo standard error of `log`.
    error: float


def evidence(model: Gaussian, rng: np.random.Generator) -> Evidence:
    target = model.target()
    run = hamiltonian.sample(replace(target, constrain=lambda free: free), Hamiltonian(), rng)
    size = run.draws.shape[-1]
    # Draws that shaped the proposal would flatter it, so the bridge gets the other half.
    shaping, posterior = (half.reshape(-1, size) for half in np.split(run.draws, 2, axis=1))
    normal = Approximation(shaping.mean(0), np.linalg.cholesky(np.cov(shaping.T)))
    log_volume = np.log(normal.axes.diagonal()).sum() + size * LOG_ROOT_TWO_PI

    def log_ratio(points: Floats) -> Floats:
        density = _densities(target.smooth, target.work, np.ascontiguousarray(points))
        return density + (normal.whiten(points) ** 2).sum(1) / 2 + log_volume

    log, error = _bridge(log_ratio(posterior), log_ratio(normal.sample(rng, len(posterior))))
    return Evidence(log + _log_sigma_constant(model), error)


def _bridge(at_posterior: Floats, at_proposal: Floats) -> tuple[float, float]:
    """The optimal bridge, from log(posterior / proposal) at equally many draws of each."""
    log = float(np.median(at_posterior))
    for _ in range(200):
        down, up = expit(log - at_posterior), expit(at_proposal - log)
        step = math.log((up.mean() + 1e-300) / (down.mean() + 1e-300))
        log += step
        if abs(step) < 1e-4:
            break
    # Means of batches allow for the chains' autocorrelation.
    batches = (terms.reshape(_BATCHES, -1).mean(1) / terms.mean() for terms in (down, up))
    return log, math.sqrt(sum(means.var(ddof=1) for means in batches) / _BATCHES)


def _log_sigma_constant(model: Gaussian) -> float:
    """The factor of sigma's prior that the samplers' density leaves out."""
    prior = model.prior.sigma
    if not model.unequal:
        return 0.0
    if isinstance(prior, Uniform):
        return -math.log(prior.upper - prior.lower)
    return -math.log(prior.sd) - LOG_ROOT_TWO_PI


@kernel
def _densities(density: Any, work: Floats, points: Floats) -> Floats:
    out, slope = np.empty(len(points)), np.empty(points.shape[1])
    for i in range(len(points)):
        value = density(points[i], slope, work)
        out[i] = value if value < math.inf else -math.inf
    return out
