"""The probability of each response category: the one place where evidence becomes a response.

Criteria arrive as z-scores of a row's own evidence distribution. Each is measured from its nearer
tail, so that a small probability is never the difference of two numbers close to 1.
"""

import math

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from scipy.special import factorial, ndtr

from sdtcore.arrays import Floats
from sdtcore.compiled import inlined, kernel

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
_NODES_PER_UNIT = 64
_TABLE_END = 8.0
_UNDERFLOW = 1e-280


def _taylor_table() -> Floats:
    """Taylor coefficients of the upper tail at each node: its n-th derivative is ±He(n-1) φ."""
    z = np.arange(_TABLE_END * _NODES_PER_UNIT + 1) / _NODES_PER_UNIT
    order = np.arange(1, 8)
    density = np.exp(-z * z / 2 - LOG_ROOT_TWO_PI)
    derivatives = (-1.0) ** order * hermevander(z, 6) * density[:, None]
    return np.ascontiguousarray(np.column_stack([ndtr(-z), derivatives / factorial(order)]))


# One look-up gives the tail and the density to 13 digits, several times faster than erfc and exp.
_TAYLOR = _taylor_table()


@inlined
def signed_tail(z: float) -> tuple[float, float]:
    """Φ(z) below zero and Φ(z) - 1 from zero up, with the density φ(z)."""
    x = abs(z)
    if x < _TABLE_END:
        node = np.uint64(x * _NODES_PER_UNIT + 0.5)
        step = x - node / _NODES_PER_UNIT
        tail, slope = _TAYLOR[node, 7], 0.0
        for power in range(6, -1, -1):
            slope = slope * step + tail
            tail = tail * step + _TAYLOR[node, power]
        density = -slope
    else:
        tail = 0.5 * math.erfc(x / math.sqrt(2))
        density = math.exp(-0.5 * x * x - LOG_ROOT_TWO_PI)
    return (tail if z < 0 else -tail), density


@inlined
def cell_probability(lower: float, upper: float, lower_tail: float, upper_tail: float) -> float:
    """The mass between two z-scores, from their signed tails."""
    return upper_tail - lower_tail + (1.0 if lower < 0 <= upper else 0.0)


@kernel
def _log_remote_cell(lower: float, upper: float) -> float:
    """The log mass of a cell that underflows, from the asymptotic series of the tail."""
    near, far = (lower, upper) if lower > 0 else (-upper, -lower)
    if not 30 < near < far:
        return -math.inf
    inverse = 1 / (near * near)
    series = 1 - inverse * (1 - 3 * inverse * (1 - 5 * inverse))
    beyond = near / far * math.exp(-0.5 * (far - near) * (far + near))
    return -0.5 * near * near - LOG_ROOT_TWO_PI + math.log(series / near * (1 - beyond))


@inlined
def log_cell(lower: float, upper: float, lower_tail: float, upper_tail: float) -> float:
    """The log mass between two z-scores, finite however far out they lie."""
    mass = cell_probability(lower, upper, lower_tail, upper_tail)
    return math.log(mass) if mass > _UNDERFLOW else _log_remote_cell(lower, upper)


@inlined
def log_cell_ratio(new: tuple, old: tuple) -> float:
    """The difference between two `log_cell`s, usually for the price of one logarithm."""
    new_mass, old_mass = cell_probability(*new), cell_probability(*old)
    if min(new_mass, old_mass) > _UNDERFLOW:
        return math.log(new_mass / old_mass)
    return log_cell(*new) - log_cell(*old)


@inlined
def row_log_likelihood(
    counts: Floats, criteria: Floats, mean: float, slope: float, gradient: Floats
) -> float:
    """The multinomial log likelihood of a row whose evidence is N(mean, 1/slope²).

    `gradient` receives the derivative by each criterion's z-score, (criterion - mean) × slope.
    """
    last = counts.size - 1
    total, lower, lower_tail, lower_density = 0.0, -math.inf, 0.0, 0.0
    for i in range(last + 1):
        upper, upper_tail, upper_density = math.inf, 0.0, 0.0
        if i < last:
            upper = (criteria[i] - mean) * slope
            upper_tail, upper_density = signed_tail(upper)
        pull_lower = pull_upper = 0.0
        if counts[i] > 0:
            mass = cell_probability(lower, upper, lower_tail, upper_tail)
            if mass > _UNDERFLOW:
                total += counts[i] * math.log(mass)
                weight = counts[i] / mass
                pull_lower, pull_upper = weight * lower_density, weight * upper_density
            else:
                log_mass = _log_remote_cell(lower, upper)
                total += counts[i] * log_mass
                pull_lower = counts[i] * math.exp(-0.5 * lower**2 - LOG_ROOT_TWO_PI - log_mass)
                pull_upper = counts[i] * math.exp(-0.5 * upper**2 - LOG_ROOT_TWO_PI - log_mass)
        if i > 0:
            gradient[i - 1] -= pull_lower
        if i < last:
            gradient[i] = pull_upper
        lower, lower_tail, lower_density = upper, upper_tail, upper_density
    return total


@kernel
def _fill_log_probabilities(z: Floats, out: Floats) -> None:
    for row in range(z.shape[0]):
        lower, lower_tail = -math.inf, 0.0
        for i in range(z.shape[1] + 1):
            upper = z[row, i] if i < z.shape[1] else math.inf
            upper_tail = signed_tail(upper)[0] if i < z.shape[1] else 0.0
            out[row, i] = log_cell(lower, upper, lower_tail, upper_tail)
            lower, lower_tail = upper, upper_tail


def z_scores(mu: Floats, sigma: Floats, criteria: Floats) -> Floats:
    """Criteria shaped (..., criterion) in each row's own units, shaped (..., 2, criterion)."""
    return np.stack([criteria, (criteria - mu[..., None]) / sigma[..., None]], axis=-2)


def log_probabilities(z: Floats) -> Floats:
    """Ascending z-scores shaped (..., criterion) to log probabilities shaped (..., category)."""
    rows = np.array(z, dtype=float, order="C").reshape(-1, z.shape[-1])
    out = np.empty((len(rows), z.shape[-1] + 1))
    _fill_log_probabilities(rows, out)
    return out.reshape(*z.shape[:-1], -1)


def probabilities(z: Floats) -> Floats:
    """As `log_probabilities`, with rows that sum to 1 closely enough to simulate from."""
    cells = np.exp(log_probabilities(z))
    return cells / cells.sum(-1, keepdims=True)
