"""A normal approximation to a posterior, in free coordinates."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.compiled import kernel
from sdtcore.samplers.target import Target

_MOST_NEWTON_STEPS = 200
_DIFFERENCE = 1e-4


@dataclass(frozen=True, eq=False)
class Approximation:
    """centre + axes @ z, for standard normal z."""

    centre: Floats
    axes: Floats

    def sample(self, rng: np.random.Generator, size: int, spread: float = 1.0) -> Floats:
        return self.centre + spread * rng.standard_normal((size, len(self.centre))) @ self.axes.T

    def whiten(self, points: Floats) -> Floats:
        """The z of each row."""
        return np.ascontiguousarray(np.linalg.solve(self.axes, (points - self.centre).T).T)

    def refitted(self, points: Floats) -> Self:
        """Match the moments of draws shaped (draw, dimension), as far as they can tell."""
        centre = points.mean(0)
        covariance = np.cov(self.whiten(points).T)
        # Few draws in many dimensions make the correlations mostly noise.
        trust = len(points) / (len(points) + 2 * len(centre))
        variances = np.diag(covariance.diagonal() + 1e-3)
        root = np.linalg.cholesky(trust * covariance + (1 - trust) * variances)
        return type(self)(centre, self.axes @ root)


def approximate(target: Target) -> Approximation:
    """The mode and the curvature there, by Newton's method.

    Curvature is measured along the axes of the step before, which keeps the differences accurate
    when a billion trials pin one direction and the prior alone holds another.
    """
    point, axes = target.guess.copy(), np.eye(len(target.guess))
    for _ in range(_MOST_NEWTON_STEPS):
        slope, change = _differences(target.smooth, target.work, point, axes)
        curvature = axes.T @ change
        values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
        axes = axes @ (vectors / np.sqrt(np.maximum(np.abs(values), 0.1)))
        pull = axes.T @ slope
        gain = _climb(target.smooth, target.work, point, axes @ pull)
        if gain < 0.02 and 0.1 < values.min() <= values.max() < 10:
            break
    return Approximation(point, axes)


@kernel
def _differences(density: Any, work: Floats, point: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """The gradient, and how fast it falls along each axis."""
    size = len(point)
    change, slope, probe = np.zeros((size, size)), np.empty(size), np.empty(size)
    for axis in range(size):
        for step in -_DIFFERENCE, _DIFFERENCE:
            for i in range(size):
                probe[i] = point[i] + step * axes[i, axis]
            density(probe, slope, work)
            for i in range(size):
                change[i, axis] -= slope[i] / (2 * step)
    density(point, slope, work)
    return slope, change


@kernel
def _climb(density: Any, work: Floats, point: Floats, step: Floats) -> float:
    """Move `point` by as much of `step` as improves the density, and return the gain."""
    slope, probe = np.empty(len(point)), np.empty(len(point))
    before, share = density(point, slope, work), 1.0
    for i in range(len(point)):
        # Coordinates are mostly logarithms, so a long step can overshoot onto a plateau.
        share = min(share, 3 / abs(step[i]))
    for _ in range(40):
        for i in range(len(point)):
            probe[i] = point[i] + share * step[i]
        gain = density(probe, slope, work) - before
        if 0 < gain < np.inf:
            for i in range(len(point)):
                point[i] = probe[i]
            return gain
        share /= 2
    return 0.0
