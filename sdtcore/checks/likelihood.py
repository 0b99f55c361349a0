"""The maximum-likelihood fit of one table, by Fisher scoring."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtri

from sdtcore import measures
from sdtcore.arrays import Floats
from sdtcore.counts import Counts
from sdtcore.identification import open_sides
from sdtcore.models.categories import LOG_ROOT_TWO_PI, log_probabilities

_MOST_STEPS = 2_000


@dataclass(frozen=True, eq=False)
class MaximumLikelihood:
    """Standard errors come from the expected information."""

    mu: float
    sigma: float
    # On the declared scale. Beside an unused category they coincide, or at an end are infinite.
    criteria: Floats
    mu_se: float
    log_sigma_se: float
    # Without the multinomial coefficients.
    log_likelihood: float
    g_squared: float
    chi_squared: float
    freedom: int
    smallest_expected: float

    @property
    def p_value(self) -> float:
        """Of G². NaN when the model has as many parameters as the table has rates."""
        return float(chdtrc(self.freedom, self.g_squared)) if self.freedom else math.nan

    @property
    def measures(self) -> dict[str, float]:
        values = measures.unequal_variance(np.array(self.mu), np.array(self.sigma), self.criteria)
        return {name: float(value) for name, value in values.items()}


def maximum_likelihood(table: Counts, model: str) -> MaximumLikelihood | None:
    """`model` is "equal" or "unequal". None when the likelihood has no finite maximum."""
    unequal = model == "unequal"
    sides = open_sides(table, unequal)
    if any(sides["mu"] | sides["sigma"]):
        return None
    used = table.array.any(0)
    counts = table.array[:, used]
    point, information = _climb(counts, unequal)
    (a, log_b), criteria = point[:2], point[2:]
    sigma = math.exp(-log_b)
    covariance = np.linalg.inv(information)
    by_point = np.r_[sigma, -a * sigma * unequal, np.zeros(len(criteria))]
    log_cells = _log_cells(point)
    totals = counts.sum(1, keepdims=True)
    expected = np.maximum(totals * np.exp(log_cells), 1e-300)
    shares = np.where(counts > 0, counts / totals, 1.0)
    return MaximumLikelihood(
        mu=a * sigma,
        sigma=sigma,
        criteria=np.r_[-np.inf, criteria, np.inf][used.cumsum()[:-1]],
        mu_se=math.sqrt(by_point @ covariance @ by_point),
        log_sigma_se=math.sqrt(covariance[1, 1]) if unequal else math.nan,
        log_likelihood=float((counts * log_cells).sum()),
        g_squared=max(0.0, float(2 * (counts * (np.log(shares) - log_cells)).sum())),
        chi_squared=float(((counts - expected) ** 2 / expected).sum()),
        freedom=len(criteria) - 1 - unequal,
        smallest_expected=float(expected.min()),
    )


def _climb(counts: Floats, unequal: bool) -> tuple[Floats, Floats]:
    """The best (a, log b, criteria), where a signal z-score is b k - a, and its information."""
    smoothed = counts + 0.5
    z = ndtri(smoothed.cumsum(1)[:, :-1] / smoothed.sum(1, keepdims=True))
    a = (z[0] - z[1]).mean()
    point = np.r_[a, 0.0, (z[0] + z[1] + a) / 2]
    height = (counts * _log_cells(point)).sum()
    for _ in range(_MOST_STEPS):
        score, information = _score(counts, point, unequal)
        step = np.linalg.solve(information, score)
        if score @ step < 1e-12:
            break
        for share in 0.5 ** np.arange(40) / max(1, np.abs(step[:2]).max()):
            probe = point + share * step
            ordered = (np.diff(probe[2:]) > 0).all()
            if ordered and (reached := (counts * _log_cells(probe)).sum()) > height:
                point, height = probe, reached
                break
        else:
            break
    return point, information


def _z_scores(point: Floats) -> Floats:
    return np.array([point[2:], math.exp(point[1]) * point[2:] - point[0]])


def _log_cells(point: Floats) -> Floats:
    return log_probabilities(_z_scores(point))


def _score(counts: Floats, point: Floats, unequal: bool) -> tuple[Floats, Floats]:
    """The gradient of the log likelihood, and the expected information."""
    z, b, size = _z_scores(point), math.exp(point[1]), len(point) - 2
    by_point = np.zeros((2, size, size + 2))
    by_point[:, :, 2:] = np.eye(size) * np.array([1, b])[:, None, None]
    by_point[1, :, 0], by_point[1, :, 1] = -1, b * point[2:] * unequal
    log_cells, log_density = log_probabilities(z), -z * z / 2 - LOG_ROOT_TWO_PI
    # The derivatives of each cell's log probability, through its upper and its lower criterion.
    slopes = np.zeros((2, size + 1, size + 2))
    slopes[:, :-1] = np.exp(log_density - log_cells[:, :-1])[..., None] * by_point
    slopes[:, 1:] -= np.exp(log_density - log_cells[:, 1:])[..., None] * by_point
    by_cell = slopes.reshape(-1, size + 2)
    expected = (counts.sum(1, keepdims=True) * np.exp(log_cells)).ravel()
    information = (by_cell.T * expected) @ by_cell
    # Under equal variance log b has no score, so this leaves it at 0.
    information[1, 1] += not unequal
    return counts.ravel() @ by_cell, information
