"""The compiled log posterior of the Gaussian models.

The free coordinates are chosen so that what the data pin down is close to a straight line:

- one criterion, the anchor, is a coordinate itself, and the others follow by log gaps;
- when a row's many trials all fall in one category, the gaps instead run out from that row's mean;
- a gap that only signal trials reach is measured in units of sigma;
- mu is replaced by the z-score of one criterion, the pivot, in the signal distribution.
"""

import math
from typing import Any

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.compiled import inlined, kernel
from sdtcore.models.categories import log_cell_ratio, row_log_likelihood, signed_tail
from sdtcore.samplers.target import density_ratio, smooth_density

# Rows of the work array. The first four are given; the rest are scratch space.
NOISE, SIGNAL, IN_SIGMAS, SETTINGS, CRITERIA, PULL, SIGNAL_PULL, STRETCH, SQUASH, ROOM = range(10)
WORK_ROWS = 10
# Entries of the SETTINGS row. ORIGIN is the row from whose mean the gaps run, or -1.
# A flat prior has precision 0, and an unbounded one infinite bounds.
(
    CATEGORIES, UNEQUAL, ANCHOR, ORIGIN, PIVOT,
    MU_MEAN, MU_PRECISION, MU_LOWER, MU_UPPER,
    SIGMA_MEAN, SIGMA_PRECISION, SIGMA_LOWER, SIGMA_UPPER,
    K_MEAN, K_PRECISION, K_LOWER, K_UPPER,
    K_SCALED, K_FREEDOM,
) = range(19)  # fmt: skip
SETTINGS_SIZE = 19


@inlined
def criterion_prior(settings: Floats, mu: float, sigma: float) -> tuple[float, float, float]:
    """The centre and precision of each criterion's prior, and the variance that scales it."""
    variance = (1 + sigma * sigma) / 2 + mu * mu / 4 if settings[K_SCALED] else 1.0
    return mu / 2 + settings[K_MEAN], settings[K_PRECISION] / variance, variance


@inlined
def _criteria_terms(
    settings: Floats, criteria: Floats, centre: float, precision: float
) -> tuple[float, float, float, float]:
    """The criteria's log prior without its scale factor, their mean, and how hard the prior pulls
    on each: a share of the mean's offset, and so much per unit of deviation from the mean."""
    size, freedom = criteria.size, settings[K_FREEDOM]
    mean = squares = 0.0
    for i in range(size):
        mean += criteria[i] / size
    for i in range(size):
        squares += precision * (criteria[i] - mean) ** 2
    offset = mean - centre
    if freedom == 0:
        return -(size * precision * offset**2 + squares) / 2, mean, precision * offset, precision
    power, leeway = freedom + size - 1, 1 + squares / size
    misfit = precision * offset**2 / leeway
    log_density = -(misfit + math.log(leeway) + power * math.log(1 + squares / freedom)) / 2
    by_squares = power / (freedom + squares) + (1 - misfit) / (size * leeway)
    return log_density, mean, precision * offset / (size * leeway), precision * by_squares


@inlined
def _log_prior(
    settings: Floats, mu: float, sigma: float, criteria: Floats, pull: Floats
) -> tuple[float, float, float]:
    """With its derivatives by mu and log sigma; those by the criteria are added to `pull`."""
    by_mu = -settings[MU_PRECISION] * (mu - settings[MU_MEAN])
    total, by_log_sigma = 0.5 * by_mu * (mu - settings[MU_MEAN]), 0.0
    if settings[SIGMA_PRECISION] > 0:
        log_sigma = math.log(sigma)
        by_log_sigma = -settings[SIGMA_PRECISION] * (log_sigma - settings[SIGMA_MEAN])
        total += 0.5 * by_log_sigma * (log_sigma - settings[SIGMA_MEAN]) - log_sigma
        by_log_sigma -= 1
    if settings[K_PRECISION] > 0:
        centre, precision, variance = criterion_prior(settings, mu, sigma)
        log_density, mean, pull_mean, pull_deviation = _criteria_terms(
            settings, criteria, centre, precision
        )
        total, squares = total + log_density, 0.0
        for i in range(criteria.size):
            excess = pull_mean + pull_deviation * (criteria[i] - mean)
            squares += excess * (criteria[i] - centre)
            pull[i] -= excess
            by_mu += excess / 2
        if settings[K_SCALED]:
            total -= criteria.size * math.log(variance) / 2
            by_variance = (squares - criteria.size) / (2 * variance)
            by_mu += by_variance * mu / 2
            by_log_sigma += by_variance * sigma * sigma
    return total, by_mu, by_log_sigma


@inlined
def _between(free: float, lower: float, upper: float) -> tuple[float, float, float]:
    """The value, its derivative, and the derivative of the log of that."""
    if upper == math.inf:
        return free, 1.0, 0.0
    odds = math.exp(free)
    rest = 1 / (1 + odds)
    return lower + (upper - lower) * odds * rest, (upper - lower) * odds * rest**2, 2 * rest - 1


@inlined
def _outward(step: int, anchor: int, from_mean: int) -> tuple[int, int, bool]:
    """The criterion placed at this step, its side of the anchor, and whether it follows another."""
    i, side = (anchor - 1 - step, -1) if step < anchor else (step + 1 - from_mean, 1)
    return i, side, not (from_mean and anchor - 1 <= i <= anchor)


@smooth_density
def smooth(free: Floats, gradient: Floats, work: Floats) -> float:
    """Leaves mu, sigma and the criteria in work[CRITERIA], the criteria first."""
    settings = work[SETTINGS]
    size, first = int(settings[CATEGORIES]) - 1, 1 + int(settings[UNEQUAL])
    anchor, from_mean, pivot = (
        int(settings[ANCHOR]),
        int(settings[ORIGIN] >= 0),
        int(settings[PIVOT]),
    )
    criteria, pull = work[CRITERIA, :size], work[PULL]

    sigma, sigma_stretch, sigma_bend = 1.0, 1.0, 0.0
    if first == 2 and settings[SIGMA_UPPER] == math.inf:
        sigma = math.exp(free[1])
        sigma_stretch, sigma_bend = sigma, 1.0
    elif first == 2:
        sigma, sigma_stretch, sigma_bend = _between(
            free[1], settings[SIGMA_LOWER], settings[SIGMA_UPPER]
        )
    anchor_stretch, anchor_bend = 1.0, 0.0
    if not from_mean:
        criteria[anchor], anchor_stretch, anchor_bend = _between(
            free[first + anchor], settings[K_LOWER], settings[K_UPPER]
        )
    mu, mu_stretch, mu_bend = 0.0, sigma, 0.0
    if pivot < 0:
        mu, mu_stretch, mu_bend = _between(free[0], settings[MU_LOWER], settings[MU_UPPER])
    origin = mu if settings[ORIGIN] == SIGNAL else 0.0
    total, jacobian = 0.0, sigma_stretch * anchor_stretch
    for step in range(size - 1 + from_mean):
        i, side, follows = _outward(step, anchor, from_mean)
        inner = criteria[i - side] if follows else origin
        bound = settings[K_UPPER] if side > 0 else settings[K_LOWER]
        per_room = 1 / (side * (bound - inner))
        gap = math.exp(free[first + i]) * (sigma if work[IN_SIGMAS, i] else 1.0)
        squash = 1 / (1 + gap * per_room)
        criteria[i] = inner + side * gap * squash
        work[STRETCH, i], work[SQUASH, i], work[ROOM, i] = gap * squash**2, squash, per_room
        jacobian *= work[STRETCH, i]
        if not 1e-100 < jacobian < 1e100:
            total, jacobian = total + math.log(jacobian), 1.0
    if pivot >= 0:
        mu = criteria[pivot] + sigma * free[0]
    work[CRITERIA, size], work[CRITERIA, size + 1] = mu, sigma

    slope = 1 / sigma
    total += math.log(jacobian * mu_stretch)
    total += row_log_likelihood(work[NOISE, : size + 1], criteria, 0.0, 1.0, pull)
    total += row_log_likelihood(work[SIGNAL, : size + 1], criteria, mu, slope, work[SIGNAL_PULL])
    log_prior, by_mu, by_log_sigma = _log_prior(settings, mu, sigma, criteria, pull)
    for i in range(size):
        signal_pull = work[SIGNAL_PULL, i] * slope
        pull[i] += signal_pull
        by_mu -= signal_pull
        by_log_sigma -= signal_pull * (criteria[i] - mu)

    # The chain rule, through the coordinates in the reverse of the order above.
    if pivot >= 0:
        pull[pivot] += by_mu
        by_log_sigma += by_mu * sigma * free[0] + 1
    for step in range(size - 2 + from_mean, -1, -1):
        i, side, follows = _outward(step, anchor, from_mean)
        used = 1 - work[SQUASH, i]
        gradient[first + i] = side * pull[i] * work[STRETCH, i] + 1 - 2 * used
        if follows:
            pull[i - side] += pull[i] * (1 - used * used) - side * 2 * used * work[ROOM, i]
        elif settings[ORIGIN] == SIGNAL:
            by_mu += pull[i]
        by_log_sigma += work[IN_SIGMAS, i] * gradient[first + i]
    if not from_mean:
        gradient[first + anchor] = pull[anchor] * anchor_stretch + anchor_bend
    gradient[0] = by_mu * mu_stretch + mu_bend
    if first == 2:
        gradient[1] = by_log_sigma * slope * sigma_stretch + sigma_bend
    return total + log_prior


@inlined
def _criterion_moved(
    below: float, above: float, lower: float, old: float, new: float, upper: float
) -> float:
    """The change in log likelihood of the counts below and above a criterion, in z-scores."""
    lower_tail = signed_tail(lower)[0] if lower > -math.inf else 0.0
    upper_tail = signed_tail(upper)[0] if upper < math.inf else 0.0
    old_tail, new_tail, change = signed_tail(old)[0], signed_tail(new)[0], 0.0
    if below > 0:
        cells = (lower, new, lower_tail, new_tail), (lower, old, lower_tail, old_tail)
        change += below * log_cell_ratio(*cells)
    if above > 0:
        cells = (new, upper, new_tail, upper_tail), (old, upper, old_tail, upper_tail)
        change += above * log_cell_ratio(*cells)
    return change


@inlined
def _signal_terms(work: Floats, mu: float, sigma: float, criteria: Floats) -> float:
    """The part of the log posterior that involves mu and sigma."""
    settings, counts = work[SETTINGS], work[SIGNAL, : criteria.size + 1]
    if not settings[MU_LOWER] <= mu <= settings[MU_UPPER]:
        return -math.inf
    if not settings[SIGMA_LOWER] < sigma <= settings[SIGMA_UPPER]:
        return -math.inf
    total = row_log_likelihood(counts, criteria, mu, 1 / sigma, work[PULL])
    return total + _log_prior(settings, mu, sigma, criteria, work[PULL])[0]


@density_ratio
def log_ratio(parameters: Floats, index: int, value: float, work: Floats) -> float:
    settings = work[SETTINGS]
    first = 1 + int(settings[UNEQUAL])
    mu, sigma, criteria = parameters[0], parameters[1] if first == 2 else 1.0, parameters[first:]
    if index < first:
        new_mu, new_sigma = (value, sigma) if index == 0 else (mu, value)
        after = _signal_terms(work, new_mu, new_sigma, criteria)
        return after - _signal_terms(work, mu, sigma, criteria)
    i = index - first
    k = criteria[i]
    lower = criteria[i - 1] if i > 0 else -math.inf
    upper = criteria[i + 1] if i + 1 < criteria.size else math.inf
    if not (lower < value < upper and settings[K_LOWER] <= value <= settings[K_UPPER]):
        return -math.inf
    change = 0.0
    if settings[K_PRECISION] > 0:
        centre, precision, _ = criterion_prior(settings, mu, sigma)
        criteria[i] = value
        change = _criteria_terms(settings, criteria, centre, precision)[0]
        criteria[i] = k
        change -= _criteria_terms(settings, criteria, centre, precision)[0]
    change += _criterion_moved(work[NOISE, i], work[NOISE, i + 1], lower, k, value, upper)
    slope = 1 / sigma
    z = (lower - mu) * slope, (k - mu) * slope, (value - mu) * slope, (upper - mu) * slope
    return change + _criterion_moved(work[SIGNAL, i], work[SIGNAL, i + 1], *z)


@kernel
def constrain(density: Any, free: Floats, work: Floats) -> Floats:
    """Rows of free coordinates to rows of (mu, sigma if it is free, criteria)."""
    size, first = int(work[SETTINGS, CATEGORIES]) - 1, 1 + int(work[SETTINGS, UNEQUAL])
    out = np.empty_like(free)
    for row in range(len(free)):
        density(free[row], out[row], work)
        for i in range(first + size):
            out[row, i] = work[CRITERIA, size + i if i < first else i - first]
    return out
