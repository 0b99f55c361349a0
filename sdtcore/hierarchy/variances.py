"""Whether the typical participant's sigma is 1, by Savage and Dickey's ratio of densities.

Under both hypotheses participants may differ in sigma, as in any test of a population's mean.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln, logsumexp
from scipy.stats import multivariate_normal

from sdtcore.arrays import Floats, Progress
from sdtcore.hierarchy.fitting import fit_study
from sdtcore.hierarchy.result import StudyFit
from sdtcore.hierarchy.settings import StudyPrior
from sdtcore.summary import check_interval, estimates

# Further out there are no draws, and the density would be a guess.
LARGEST_FACTOR = 1000
CONCLUSIVE_FACTOR = 3


@dataclass(frozen=True, eq=False)
class VarianceComparison:
    verdict: str
    # For unequal over equal variance. With several cells, "unequal" is one sigma for them all or
    # one for each, with even odds. If `capped`, the factor is further from 1 than this.
    log_bayes_factor: float
    capped: bool
    # cell (empty for all together), then sigma's median, lower, upper; log_bayes_factor, capped.
    table: pd.DataFrame
    # The unequal-variance fit that was tested: the one given, or a new one.
    fit: StudyFit


def compare_variances(
    fit: StudyFit, level: float = 0.95, interval: str = "hpd", progress: Progress | None = None
) -> VarianceComparison:
    """An equal-variance fit is fitted again with unequal variance, which yes/no data refuse."""
    check_interval(level, interval)
    if fit.model == "equal":
        settings = {"prior": fit.prior, "method": fit.method, "seed": fit.seed}
        fit = fit_study(fit.data, model="unequal", progress=progress, **settings)  # type: ignore[arg-type]
    sigmas = {label: cell.sigma.ravel() for label, cell in fit.cells.items()}
    logs = np.log(np.column_stack(list(sigmas.values())))
    factors = {"": log_bayes_factor(logs, fit.prior)}
    for i, label in enumerate(sigmas):
        factors[label] = log_bayes_factor(logs[:, [i]], fit.prior)
    found = estimates(
        np.sort(list(({"": fit.draws["sigma"].ravel()} | sigmas).values())), level, interval
    )
    raw, limit = np.array(list(factors.values())), math.log(LARGEST_FACTOR)
    table = pd.DataFrame(
        {"cell": list(factors)}
        | {column: found[column] for column in ("median", "lower", "upper")}
        | {"log_bayes_factor": raw.clip(-limit, limit), "capped": np.abs(raw) > limit}
    )
    log_factor, capped = float(table["log_bayes_factor"][0]), bool(table["capped"][0])
    return VarianceComparison(_verdict(log_factor, capped), log_factor, capped, table, fit)


def log_bayes_factor(logs: Floats, prior: StudyPrior) -> float:
    """From draws of log sigma, shaped (draw, cell)."""
    means = logs.mean(1)
    common, step = np.linspace(means.min(), means.max(), 400, retstep=True)
    # The likelihood, up to a constant, along the line on which every cell has the same sigma.
    points = np.append(0.0, common)
    size, normal = logs.shape[1], prior.log_sigma
    joint = multivariate_normal(np.full(size, normal.mean), prior.covariance("log_sigma", size))
    likelihood = _log_density(logs, points) - joint.logpdf(np.outer(points, np.ones(size)))
    one_for_all = logsumexp(likelihood[1:] + normal.log_density(common)) + math.log(step)
    # The same constant is the evidence for a sigma in each cell, the model that was fitted.
    one_for_each = 0.0
    return float(np.logaddexp(one_for_all, one_for_each) - math.log(2) - likelihood[0])


def _log_density(draws: Floats, points: Floats) -> Floats:
    """At each of `points` on every axis, of the t with the draws' mean, covariance and kurtosis."""
    size, centre = draws.shape[1], draws.mean(0)
    whiten = np.linalg.inv(np.linalg.cholesky(np.atleast_2d(np.cov(draws.T))))

    def distance(x: Floats) -> Floats:
        return (((x - centre) @ whiten.T) ** 2).sum(1)

    excess = (distance(draws) ** 2).mean() / (size * (size + 2)) - 1
    freedom = 4 + 2 / max(excess, 0.005)
    constant = gammaln((freedom + size) / 2) - gammaln(freedom / 2)
    constant += np.log(whiten.diagonal()).sum() - size / 2 * math.log((freedom - 2) * math.pi)
    return constant - (freedom + size) / 2 * np.log1p(distance(points[:, None]) / (freedom - 2))


def _verdict(log_factor: float, capped: bool) -> str:
    size = math.exp(abs(log_factor))
    name = "BF₁₀" if log_factor >= 0 else "BF₀₁"
    stated = f"{name} {'>' if capped else '='} {size:,.{int(size < 10)}f}"
    if size < CONCLUSIVE_FACTOR:
        return f"The data do not decide between equal and unequal variance ({stated})."
    favoured = "unequal" if log_factor > 0 else "equal"
    return f"The data favour {favoured} variance for the typical participant ({stated})."
