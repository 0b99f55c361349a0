"""The equal- and unequal-variance Gaussian models of one table, under one prior."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logit, ndtri

from sdtcore import measures
from sdtcore.arrays import Floats
from sdtcore.counts import Counts
from sdtcore.models import gaussian_density as layout
from sdtcore.models.categories import log_probabilities, z_scores
from sdtcore.models.gaussian_surface import log_surface
from sdtcore.priors import EvidenceScaled, Prior, Uniform
from sdtcore.samplers.target import Target


@dataclass(frozen=True)
class Gaussian:
    """Noise is N(0, 1) and signal is N(mu, sigma²); ascending criteria cut them into categories."""

    table: Counts
    unequal: bool
    prior: Prior

    @property
    def parameters(self) -> tuple[str, ...]:
        criteria = (f"k{i}" for i in range(1, self.table.categories))
        return (*(("mu", "sigma") if self.unequal else ("d_prime",)), *criteria)

    def split(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Parameters shaped (..., parameter) to mu, sigma and criteria shaped (..., criterion)."""
        mu = values[..., 0]
        sigma = values[..., 1] if self.unequal else np.ones_like(mu)
        return mu, sigma, values[..., 1 + self.unequal :]

    def measures(self, values: Floats) -> dict[str, Floats]:
        columns = np.ascontiguousarray(np.moveaxis(values, -1, 0))
        if self.unequal:
            return measures.unequal_variance(columns[0], columns[1], columns[2:])
        return measures.equal_variance(columns[0], columns[1:])

    def z_scores(self, values: Floats) -> Floats:
        """Each criterion in each row's own distribution, shaped (..., 2, criterion)."""
        return z_scores(*self.split(values))

    def log_likelihood(self, values: Floats) -> Floats:
        counts = self.table.array
        cells = log_probabilities(self.z_scores(values))
        return (np.where(counts > 0, cells, 0.0) * counts).sum((-1, -2))

    def sample_prior(self, rng: np.random.Generator, size: int) -> Floats:
        mu = self.prior.mu.sample(rng, size)
        sigma = self.prior.sigma.sample(rng, size) if self.unequal else np.ones(size)
        family = self.prior.criteria
        criteria = family.sample(rng, (size, self.table.categories - 1))
        if isinstance(family, EvidenceScaled):
            criteria *= np.sqrt((1 + sigma**2) / 2 + mu**2 / 4)[:, None]
        if not isinstance(family, Uniform):
            criteria += mu[:, None] / 2
        return np.column_stack([mu, *([sigma] if self.unequal else []), np.sort(criteria)])

    @property
    def support(self) -> Floats:
        """The prior's bounds on mu and on the criteria, shaped (2, 2)."""
        return np.array([_bounds(self.prior.mu), _bounds(self.prior.criteria)])

    def log_surface(self, mu: Floats, k: Floats) -> tuple[Floats, Floats]:
        return log_surface(self._work(), self.prior.mu.log_density(mu), mu, k)

    def target(self) -> Target:
        work = self._work()

        def constrain(free: Floats) -> Floats:
            rows = np.ascontiguousarray(free.reshape(-1, free.shape[-1]))
            return layout.constrain(layout.smooth, rows, work).reshape(free.shape)

        return Target(layout.smooth, layout.log_ratio, work, self._guess(work), constrain)

    def _landmarks(self) -> tuple[int, int, int]:
        """The anchor, origin and pivot of the free coordinates; -1 where there is none."""
        counts = self.table.array
        # The criterion that splits a row most evenly is the one that the row pins down best.
        below, trials = counts.cumsum(1)[:, :-1], counts.sum(1)
        evenness = below * (trials[:, None] - below)
        splits = evenness.any(1)
        anchor, pivot = (_middle(np.flatnonzero(row == row.max())) for row in evenness)
        if not splits[0]:
            anchor = pivot if splits[1] else min(int(counts[0].argmax()), len(below[0]) - 1)
        if not splits[1] or isinstance(self.prior.mu, Uniform):
            pivot = -1
        if not splits[0] and self.prior.criteria == EvidenceScaled():
            # The odds that a row's mean lies outside the category of its 100 trials are 2^-100.
            for row in np.flatnonzero(~splits & (trials >= 100)):
                return int(counts[row].argmax()), int(row), pivot
        return anchor, -1, pivot

    def _work(self) -> Floats:
        counts, size = self.table.array, self.table.categories
        work = np.zeros((layout.WORK_ROWS, max(size + 1, layout.SETTINGS_SIZE)))
        work[: layout.SIGNAL + 1, :size] = counts
        anchor, origin, pivot = self._landmarks()
        index, used = np.arange(size - 1), np.flatnonzero(counts[0])
        category = np.where(index < anchor, index + 1, index)
        in_sigmas = (category < used[0]) | (category > used[-1])
        in_sigmas[max(anchor - (origin >= 0), 0) : anchor + 1] = origin == layout.SIGNAL
        work[layout.IN_SIGMAS, : size - 1] = self.unequal & in_sigmas
        sigma, criteria = self.prior.sigma if self.unequal else None, self.prior.criteria
        work[layout.SETTINGS, : layout.SETTINGS_SIZE] = (
            *(size, self.unequal, anchor, origin, pivot),
            *_moments(self.prior.mu), *_bounds(self.prior.mu),
            *_moments(sigma), *np.maximum(_bounds(sigma), 0),
            *_moments(criteria), *_bounds(criteria),
            isinstance(criteria, EvidenceScaled), getattr(criteria, "freedom", 0),
        )  # fmt: skip
        return work

    def _guess(self, work: Floats) -> Floats:
        """Free coordinates near the z-scores of the smoothed rates, with sigma close to 1."""
        settings = work[layout.SETTINGS]
        anchor, pivot = int(settings[layout.ANCHOR]), int(settings[layout.PIVOT])
        counts = self.table.array + 1 / self.table.categories
        rates = counts.cumsum(1)[:, :-1] / counts.sum(1, keepdims=True)
        z, weights = ndtri(rates), rates * (1 - rates)
        mu = float(np.average(z[0] - z[1], weights=1 / (1 / weights).sum(0)))
        gaps = np.average(np.diff(z), axis=0, weights=np.sqrt(weights[:, 1:] * weights[:, :-1]))
        criteria = np.log(np.maximum(gaps, 1e-12))
        if (origin := int(settings[layout.ORIGIN])) >= 0:
            inner = np.arange(max(anchor - 1, 0), min(anchor + 1, z.shape[1]))
            outer = criteria[: inner[0]], criteria[inner[-1] :]
            criteria = np.r_[outer[0], np.log(np.abs(z[origin, inner])), outer[1]]
        else:
            criteria = np.insert(criteria, anchor, _free(z[0, anchor], self.prior.criteria))
        return np.r_[
            -z[1, pivot] if pivot >= 0 else _free(mu, self.prior.mu),
            [_free(1.0, self.prior.sigma, otherwise=0.0)] * self.unequal,
            criteria,
        ]


def _middle(indices: np.ndarray) -> int:
    return int(indices[len(indices) // 2])


def _bounds(family: object) -> tuple[float, float]:
    return (family.lower, family.upper) if isinstance(family, Uniform) else (-math.inf, math.inf)


def _moments(family: object) -> tuple[float, float]:
    """The mean and precision."""
    sd = getattr(family, "sd", getattr(family, "spread", math.inf))
    return getattr(family, "mean", 0.0), sd**-2


def _free(value: float, family: object, otherwise: float | None = None) -> float:
    if not isinstance(family, Uniform):
        return value if otherwise is None else otherwise
    return logit(np.clip((value - family.lower) / (family.upper - family.lower), 1e-3, 1 - 1e-3))
