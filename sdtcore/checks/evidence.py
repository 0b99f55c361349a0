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
from sdtcore.priors import LogNormal, Uniform
from sdtcore.samplers import hamiltonian
from sdtcore.samplers.laplace import Approximation
from sdtcore.settings import Hamiltonian

_BATCHES = 20
_HEAVIEST_WEIGHT = 4


@dataclass(frozen=True, eq=False)
class Evidence:
    """A log marginal likelihood, short of the constants that both Gaussian models share."""

    log: float
    # The Monte Carlo standard error of `log`.
    error: float
    # The posterior's draws of sigma, in the order of the chains.
    sigmas: Floats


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
    sigmas = model.split(target.constrain(run.draws).reshape(-1, size))[1].ravel()
    return Evidence(log + _log_sigma_constant(model), error, sigmas)


def under_other_sigma(
    known: Evidence, model: Gaussian, sigma: LogNormal, rng: np.random.Generator
) -> Evidence:
    """The draws behind `known` are reweighted, unless a few of them would decide the answer."""
    weights = np.exp(sigma.log_density(known.sigmas) - model.prior.sigma.log_density(known.sigmas))
    if not weights.max() < _HEAVIEST_WEIGHT * weights.mean():
        return evidence(Gaussian(model.table, True, replace(model.prior, sigma=sigma)), rng)
    error = math.hypot(known.error, _relative_error(weights))
    return replace(known, log=known.log + math.log(weights.mean()), error=error)


def _bridge(at_posterior: Floats, at_proposal: Floats) -> tuple[float, float]:
    """The optimal bridge, from log(posterior / proposal) at equally many draws of each."""
    log = float(np.median(at_posterior))
    for _ in range(200):
        down, up = expit(log - at_posterior), expit(at_proposal - log)
        step = math.log((up.mean() + 1e-300) / (down.mean() + 1e-300))
        log += step
        if abs(step) < 1e-4:
            break
    return log, math.hypot(_relative_error(down), _relative_error(up))


def _relative_error(terms: Floats) -> float:
    """Of their mean. Means of batches allow for the chains' autocorrelation."""
    means = terms.reshape(_BATCHES, -1).mean(1)
    return float(means.std(ddof=1) / means.mean()) / math.sqrt(_BATCHES)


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
