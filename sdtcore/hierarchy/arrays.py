"""The study model and a chain's working memory, in the form that the kernels take."""

from typing import NamedTuple

import numpy as np

from sdtcore.arrays import Floats, Integers
from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.settings import StudyPrior


class Sparse(NamedTuple):
    rows: Integers
    columns: Integers
    values: Floats


class Model(NamedTuple):
    counts: Floats
    observed: np.ndarray
    group: Integers
    population: Sparse
    effects: Sparse
    # Where each effect's SD is in the population vector.
    sd_index: Integers
    prior_mean: Floats
    prior_precision: Floats
    lkj: float
    # Where each family's predictors begin; `pattern_step` is 0 if noise slots share a pattern.
    sigma_start: int
    bias_start: int
    spread_start: int
    pattern_start: int
    pattern_step: int
    anchor: int


class Messages(NamedTuple):
    """Effect j's message has this precision, and a linear term of weights · (1, means, effects)."""

    precision: Floats
    weights: Floats


class Scratch(NamedTuple):
    """One chain's working memory. The first four are set by `set_population`."""

    means: Floats
    diagonal: Floats
    lower: Floats
    correlation_root: Floats
    inputs: Floats
    input_gradient: Floats
    steps: Floats
    criteria: Floats
    totals: Floats
    mean_gradient: Floats


def model_of(layout: Layout, prior: StudyPrior) -> Model:
    population, families = layout.population
    effects, sources = layout.effects
    normals = [prior.of_population(family) for family in families]
    scales = [prior.of_sd(source.family, bool(source.factors)) for source in layout.sources]
    precision = np.diag(np.r_[np.zeros(len(families)), np.array(scales) ** -2.0])
    for family in set(families):
        own = np.flatnonzero(np.array(families) == family)
        precision[np.ix_(own, own)] = np.linalg.inv(prior.covariance(family, len(own)))
    starts = layout.starts
    return Model(
        counts=layout.counts,
        observed=layout.observed,
        group=layout.group,
        population=_sparse(population.reshape(-1, len(families))),
        effects=_sparse(effects),
        sd_index=np.array([len(families) + layout.sources.index(s) for s in sources], dtype=int),
        prior_mean=np.array([normal.mean for normal in normals] + [0.0] * len(scales)),
        prior_precision=precision,
        lkj=prior.lkj,
        sigma_start=starts["log_sigma"],
        bias_start=starts["bias"],
        spread_start=starts["log_spread"],
        pattern_start=starts["log_gap"],
        pattern_step=layout.pattern_start(1) - layout.pattern_start(0),
        anchor=layout.anchor,
    )


def scratch_for(layout: Layout) -> Scratch:
    predictors, effects = layout.effects[0].shape
    square = layout.correlated, layout.correlated
    return Scratch(
        means=np.zeros((len(layout.groups), predictors)),
        diagonal=np.zeros(effects),
        lower=np.zeros(square),
        correlation_root=np.zeros(square),
        inputs=np.ones(1 + predictors + effects),
        input_gradient=np.zeros(1 + predictors + effects),
        steps=np.zeros((4, effects)),
        criteria=np.zeros((4, layout.gaps + 1)),
        totals=np.zeros(effects + layout.correlated**2),
        mean_gradient=np.zeros((len(layout.groups), predictors)),
    )


def record_size(layout: Layout) -> int:
    """A person's record: the predictors, the gradients by predictors, group means, scores,
    `diagonal` and `lower`, and last the log density."""
    predictors, effects = layout.effects[0].shape
    return 3 * predictors + 2 * effects + layout.correlated**2 + 1


def _sparse(matrix: Floats) -> Sparse:
    rows, columns = np.nonzero(matrix)
    return Sparse(rows.astype(np.uint32), columns.astype(np.uint32), matrix[rows, columns])
