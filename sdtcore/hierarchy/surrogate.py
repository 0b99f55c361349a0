"""A Gaussian stand-in for each person's likelihood. It steers the sampler and never the result."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.hierarchy.arrays import Messages, Model
from sdtcore.hierarchy.layout import Layout
from sdtcore.models.categories import LOG_ROOT_TWO_PI, probabilities

# People are taken in batches of about this many numbers, to keep memory level.
BATCH_VALUES = 1_000_000
SEARCH_STEPS = 12
LONGEST_STEP = 0.75


@dataclass(frozen=True, eq=False)
class Surrogate:
    """The linear mixed model that matches the study's near given predictors and covariance."""

    messages: Messages
    coefficient_precision: Floats
    coefficients: Floats
    # Summed over people: the conditional covariance of their effects.
    uncertainty: Floats


def approximate(
    layout: Layout, model: Model, predictors: Floats, covariance: Floats, out: Messages
) -> Surrogate:
    """Expand each likelihood about a person's `predictors`. The messages are written to `out`."""
    population, effects = layout.population[0], layout.effects[0]
    size = population.shape[-1]
    prior_root = np.linalg.inv(np.linalg.cholesky(covariance))
    prior_scale = np.diagonal(prior_root)
    information = np.zeros((len(population), layout.predictors, layout.predictors + 1))
    uncertainty = np.zeros_like(covariance)
    for people in _batches(layout):
        quadratic = _quadratic(layout, predictors[people], layout.counts[people])
        crossed = effects.T @ quadratic
        root = _reverse_cholesky(crossed[..., 1:] @ effects + prior_root.T @ prior_root)
        inverse = np.linalg.inv(root)
        whitened = inverse.mT @ crossed
        scale = np.diagonal(root, axis1=1, axis2=2)[..., None]
        out.precision[people] = np.maximum(scale[..., 0] ** 2 - prior_scale**2, 0)
        earlier = np.tril(prior_scale[:, None] * prior_root - scale * root, -1)
        linear = scale * whitened
        out.weights[people] = np.concatenate([linear[..., :1], -linear[..., 1:], earlier], -1)
        np.add.at(information, layout.group[people], quadratic - whitened[..., 1:].mT @ whitened)
        uncertainty += (inverse @ inverse.mT).sum(0)
    stacked = population.reshape(-1, size)
    precision = stacked.T @ (information[..., 1:] @ population).reshape(-1, size)
    precision += model.prior_precision[:size, :size]
    pull = (
        stacked.T @ information[..., 0].ravel() + (model.prior_precision @ model.prior_mean)[:size]
    )
    return Surrogate(out, precision, np.linalg.solve(precision, pull), uncertainty)


def search(layout: Layout, model: Model, out: Messages) -> Iterator[tuple[Surrogate, Floats]]:
    """Fisher scoring and EM towards a place to start: each surrogate, with the next covariance."""
    population, (effects, sources) = layout.population[0], layout.effects
    people, first = len(layout.group), len(sources) - layout.correlated
    start = np.array([{"mu": 1.0, "log_spread": 0.5}.get(f, 0.0) for f in layout.population[1]])
    predictors = (population @ start)[layout.group]
    covariance = guess = np.diag(
        np.minimum(0.25 / model.prior_precision.diagonal()[model.sd_index], 0.25)
    )
    alike = np.equal.outer(model.sd_index, model.sd_index)
    for _ in range(SEARCH_STEPS):
        surrogate = approximate(layout, model, predictors, covariance, out)
        means = (population @ surrogate.coefficients)[layout.group]
        own = _expected_effects(out, means, covariance)
        step = means + own @ effects.T - predictors
        predictors += step / np.maximum(np.abs(step).max(1, keepdims=True) / LONGEST_STEP, 1)
        moments = (own.T @ own + surrogate.uncertainty + 2 * guess) / (people + 2)
        covariance = np.diag(alike @ np.diagonal(moments) / alike.sum(1))
        covariance[first:, first:] = moments[first:, first:]
        yield surrogate, covariance


def _expected_effects(messages: Messages, means: Floats, covariance: Floats) -> Floats:
    root = np.linalg.inv(np.linalg.cholesky(covariance))
    known = 1 + means.shape[1]
    inputs = np.zeros((len(means), known + len(root)))
    inputs[:, 0], inputs[:, 1:known] = 1, means
    for j, row in enumerate(root):
        pull = np.vecdot(messages.weights[:, j], inputs) - row[j] * (inputs[:, known:] @ row)
        inputs[:, known + j] = pull / (messages.precision[:, j] + row[j] ** 2)
    return inputs[:, known:]


def _batches(layout: Layout) -> Iterator[slice]:
    size = max(1, BATCH_VALUES // (layout.counts[0].size * layout.predictors))
    return (slice(start, start + size) for start in range(0, len(layout.counts), size))


def _quadratic(layout: Layout, predictors: Floats, counts: Floats) -> Floats:
    """Each log likelihood as b·x - x·H·x/2, with H the Fisher information: the columns b, H."""
    people, size = predictors.shape
    nudge = 1e-6
    z = layout.z_scores(predictors[:, None] + np.eye(size + 1, size, -1) * nudge)
    cells = np.maximum(probabilities(z[:, 0]), 1e-12)
    density = np.exp(-(z[:, :1] ** 2) / 2 - LOG_ROOT_TWO_PI)
    slopes = np.diff(density * (z[:, 1:] - z[:, :1]) / nudge, prepend=0, append=0)
    by_log_cell = (slopes / cells[:, None]).reshape(people, size, -1)
    # Where a cell holds far more than expected, its count is the better guide to the curvature.
    weight = np.maximum(counts.sum(-1, keepdims=True) * cells, counts / 10).reshape(people, 1, -1)
    information = (by_log_cell * weight) @ by_log_cell.mT
    linear = by_log_cell @ counts.reshape(people, -1, 1) + information @ predictors[..., None]
    return np.concatenate([linear, information], -1)


def _reverse_cholesky(precision: Floats) -> Floats:
    """Lower-triangular U with UᵀU = precision: row j gives effect j, given the earlier ones."""
    return np.linalg.cholesky(precision[:, ::-1, ::-1])[:, ::-1, ::-1].mT
