"""Okamoto's grid approximation to a posterior of two parameters (section 2 of his paper)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.compiled import kernel
from sdtcore.errors import DataError
from sdtcore.settings import BOUNDS, Grid

DRAWS = (4, 4_000)
_IMAGE_SIDE = 96
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2

# (mu, k) -> the log posterior relative to each row's peak, shaped (mu, k), and those peaks.
LogSurface = Callable[[Floats, Floats], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Axis:
    """A marginal distribution on the grid. Each point's weight is spread over its own cell."""

    points: Floats
    weights: Floats

    @property
    def step(self) -> float:
        return float(self.points[1] - self.points[0])

    @property
    def edges(self) -> Floats:
        return np.r_[self.points[0], self.points[:-1] + self.step / 2, self.points[-1]]

    def quantiles(self, probabilities: Floats) -> Floats:
        """`probabilities` ascend."""
        return _quantiles(self.weights, self.edges, probabilities)


@dataclass(frozen=True, eq=False)
class GridRun:
    mu: Axis
    k: Axis
    # The joint posterior relative to its peak, at no more than 96 points a side.
    image: Floats
    image_extent: tuple[float, float, float, float]
    # Shaped (chain, draw, parameter). They serve the measures that depend on both parameters.
    draws: Floats

    @property
    def bounds(self) -> dict[str, float]:
        ends = self.mu.points[0], self.mu.points[-1], self.k.points[0], self.k.points[-1]
        return dict(zip(BOUNDS, map(float, ends), strict=True))


def find_bounds(pilot: Floats, support: Floats) -> dict[str, float]:
    """Round numbers well outside pilot draws of (mu, k), inside the prior's own bounds."""
    centre = np.median(pilot, axis=0)
    ends = centre + 1.7 * (np.stack([pilot.min(0), pilot.max(0)]) - centre)
    digits = 1 - np.floor(np.log10(np.ptp(ends, axis=0) + 1e-9))
    lower = np.floor(ends[0] * 10**digits) / 10**digits
    upper = np.ceil(ends[1] * 10**digits + 1e-6) / 10**digits
    found = np.column_stack([np.maximum(lower, support[:, 0]), np.minimum(upper, support[:, 1])])
    return dict(zip(BOUNDS, found.ravel().tolist(), strict=True))


def evaluate(surface: LogSurface, grid: Grid, rng: np.random.Generator) -> GridRun:
    """`grid` has all four bounds."""
    mu_min, mu_max, k_min, k_max = (getattr(grid, name) for name in BOUNDS)
    mu, k = np.linspace(mu_min, mu_max, grid.n + 1), np.linspace(k_min, k_max, grid.n + 1)
    rows, peaks = surface(mu, k)
    if not np.isfinite(peaks.max()):
        raise DataError("No point of the grid lies inside the prior's bounds. Move its bounds.")
    np.exp(rows, out=rows)
    heights = np.exp(peaks - peaks.max())
    row_sums, k_weights = _sums(rows, heights)
    mu_axis = Axis(mu, heights * row_sums / (heights @ row_sums))
    k_axis = Axis(k, k_weights / k_weights.sum())

    # Evenly spread quantiles, not random ones, leave almost no Monte Carlo error.
    index = np.arange(math.prod(DRAWS))
    mu_draws = mu_axis.quantiles((index + 0.5) / len(index))
    row_of_draw = np.rint((mu_draws - mu_min) / mu_axis.step).astype(np.int64)
    shares = (index * _GOLDEN_RATIO + 0.5) % 1
    order = np.argsort(row_of_draw + shares)
    k_draws = np.empty(len(index))
    k_draws[order] = _conditional_quantiles(
        rows, row_sums, row_of_draw[order], shares[order], k_axis.edges
    )
    draws = np.column_stack([mu_draws, k_draws])[rng.permutation(len(index))]

    stride = math.ceil(len(mu) / _IMAGE_SIDE)
    image = rows[::stride, ::stride] * heights[::stride, None]
    half_mu, half_k = stride * mu_axis.step / 2, stride * k_axis.step / 2
    extent = mu_min - half_mu, mu[::stride][-1] + half_mu, k_min - half_k, k[::stride][-1] + half_k
    return GridRun(mu_axis, k_axis, image, extent, draws.reshape(*DRAWS, 2))


@kernel
def _sums(rows: Floats, heights: Floats) -> tuple[Floats, Floats]:
    across, down = np.zeros(rows.shape[0]), np.zeros(rows.shape[1])
    for i in range(rows.shape[0]):
        total, height = 0.0, heights[i]
        for j in range(rows.shape[1]):
            total += rows[i, j]
            down[j] += height * rows[i, j]
        across[i] = total
    return across, down


@kernel
def _quantiles(weights: Floats, edges: Floats, shares: Floats) -> Floats:
    """A cell's density slopes as its neighbours do. If flat, HPD ends would snap to its edges."""
    out = np.empty(len(shares))
    cell, last, passed = 0, len(weights) - 1, 0.0
    for i, share in enumerate(shares):
        while cell < last and passed + weights[cell] < share:
            passed += weights[cell]
            cell += 1
        within = min(1.0, (share - passed) / weights[cell])
        if 0 < cell < last:
            tilt = min(1.0, max(-1.0, (weights[cell + 1] - weights[cell - 1]) / weights[cell] / 4))
            within *= 2 / (1 - tilt + math.sqrt((1 - tilt) ** 2 + 4 * tilt * within))
        out[i] = edges[cell] + within * (edges[cell + 1] - edges[cell])
    return out


@kernel
def _conditional_quantiles(
    rows: Floats, row_sums: Floats, which: np.ndarray, shares: Floats, edges: Floats
) -> Floats:
    """A quantile of k within each row named. The requests ascend by row, then by share."""
    out = np.empty(len(which))
    row, cell, passed = -1, 0, 0.0
    for draw in range(len(which)):
        if which[draw] != row:
            row, cell, passed = which[draw], 0, 0.0
        wanted = shares[draw] * row_sums[row]
        while cell < rows.shape[1] - 1 and passed + rows[row, cell] < wanted:
            passed += rows[row, cell]
            cell += 1
        within = min(1.0, (wanted - passed) / rows[row, cell])
        out[draw] = edges[cell] + within * (edges[cell + 1] - edges[cell])
    return out
