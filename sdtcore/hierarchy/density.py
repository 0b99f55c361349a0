"""The log posterior of a study and its gradient, in coordinates that are close to independent.

The *population vector* holds the coefficients, the SDs (signed, so that zero is no boundary) and
the inverse tanh of the partial correlations. A person's effects are built from standard normal
*scores*, one after another: each from its conditional distribution under the current population
and a fixed Gaussian *message* that stands in for the person's data. The map is exact whatever the
messages are; good ones make the scores almost independent of the population.
"""

import math
from collections.abc import Callable
from typing import Any

from sdtcore.arrays import Floats, Integers
from sdtcore.compiled import inlined, kernel
from sdtcore.hierarchy.arrays import Messages, Model, Scratch
from sdtcore.models.categories import row_log_likelihood


def lean_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that allocates nothing, so threads need not count references to shared arrays."""
    compiled = kernel(function)
    compiled.targetoptions["_nrt"] = False
    return compiled


@lean_kernel
def set_population(model: Model, position: Floats, scratch: Scratch) -> None:
    """Each group's mean predictors, and the Cholesky factor of the effects' covariance."""
    means, root = scratch.means.flat, scratch.correlation_root
    scratch.means[:] = 0.0
    rows, columns, values = model.population
    for n in range(rows.size):
        means[rows[n]] += values[n] * position[columns[n]]
    for j in range(scratch.diagonal.size):
        scratch.diagonal[j] = position[model.sd_index[j]]
    first, at = scratch.diagonal.size - len(root), model.prior_mean.size
    for j in range(len(root)):
        rest, sd = 1.0, scratch.diagonal[first + j]
        for k in range(j):
            root[j, k] = math.tanh(position[at]) * rest
            scratch.lower[j, k] = sd * root[j, k]
            rest /= math.cosh(position[at])
            at += 1
        root[j, j] = rest
        scratch.diagonal[first + j] = sd * rest


@lean_kernel
def population_gradient(
    model: Model, position: Floats, scratch: Scratch, records: Floats, gradient: Floats
) -> float:
    """The log posterior, from everyone's records; `gradient` receives its derivative."""
    predictors, effects = scratch.means.shape[1], scratch.diagonal.size
    totals, root = scratch.totals, scratch.correlation_root
    totals[:] = 0.0
    scratch.mean_gradient[:] = 0.0
    gradient[:] = 0.0
    total = 0.0
    for person in range(len(records)):
        total += records[person, -1]
        _add(scratch.mean_gradient[model.group[person]], 1.0, records[person, 2 * predictors :])
        _add(totals, 1.0, records[person, 3 * predictors + effects :])
    for i in range(model.prior_mean.size):
        pull = 0.0
        for k in range(model.prior_mean.size):
            pull += model.prior_precision[i, k] * (model.prior_mean[k] - position[k])
        gradient[i] = pull
        total += 0.5 * pull * (position[i] - model.prior_mean[i])
    rows, columns, values = model.population
    for n in range(rows.size):
        gradient[columns[n]] += values[n] * scratch.mean_gradient.flat[rows[n]]
    size = len(root)
    first, at = effects - size, model.prior_mean.size
    for j in range(first):
        gradient[model.sd_index[j]] += totals[j]
    for j in range(size):
        sd = position[model.sd_index[first + j]]
        by_root = totals[effects + j * size :]
        later, rest = totals[first + j] * root[j, j], root[j, j]
        for k in range(j - 1, -1, -1):
            partial, cosh = math.tanh(position[at + k]), math.cosh(position[at + k])
            rest *= cosh
            # Under LKJ, each partial correlation has a symmetric beta distribution.
            shape = 2 * model.lkj + size - 2 - k
            total -= shape * math.log(cosh)
            gradient[at + k] = (
                sd * (by_root[k] * rest / cosh**2 - partial * later) - shape * partial
            )
            later += by_root[k] * root[j, k]
        gradient[model.sd_index[first + j]] += later
        at += j
    return total


@lean_kernel
def evaluate_people(
    model: Model,
    messages: Messages,
    scratch: Scratch,
    scores: Floats,
    remaining: Integers,
    records: Floats,
) -> None:
    """Fill the record of each person who has steps remaining. Only the last needs the density."""
    predictors = scratch.means.shape[1]
    inputs, by_input = scratch.inputs, scratch.input_gradient
    own, by_own = inputs[1 + predictors :], by_input[1 + predictors :]
    rows, columns, values = model.effects
    for person in range(len(scores)):
        if remaining[person] < 1:
            continue
        record, means = records[person], scratch.means[model.group[person]]
        by_predictor = record[predictors : 2 * predictors]
        for e in range(predictors):
            record[e] = inputs[1 + e] = means[e]
            by_predictor[e] = 0.0
        precision, weights = messages.precision[person], messages.weights[person]
        prior, jacobian = _build_effects(scratch, precision, weights, scores[person])
        for n in range(rows.size):
            record[rows[n]] += values[n] * own[columns[n]]
        # The compiler drops the logarithms from the branch that ignores the result.
        if remaining[person] == 1:
            likelihood = _log_likelihood(model, person, record, by_predictor, scratch.criteria)
            record[-1] = prior + math.log(jacobian) + likelihood
        else:
            _log_likelihood(model, person, record, by_predictor, scratch.criteria)
        for e in range(predictors):
            by_input[1 + e] = by_predictor[e]
        by_own[:] = 0.0
        for n in range(rows.size):
            by_own[columns[n]] += values[n] * by_predictor[rows[n]]
        _pull_back(scratch, precision, weights, scores[person], record[3 * predictors :])
        for e in range(predictors):
            record[2 * predictors + e] = by_input[1 + e]


@inlined
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(target.size):
        target[i] += factor * source[i]


@inlined
def _build_effects(
    scratch: Scratch, precision: Floats, weights: Floats, scores: Floats
) -> tuple[float, float]:
    """Put the effects at the end of `inputs`. Returns their log prior and the map's Jacobian."""
    inputs, lower, steps = scratch.inputs, scratch.lower, scratch.steps
    known, first = inputs.size - scores.size, scores.size - len(lower)
    prior, jacobian = 0.0, 1.0
    for j in range(scores.size):
        sd = scratch.diagonal[j]
        shrink = 1 / math.sqrt(1 + precision[j] * sd * sd)
        expected = pull = 0.0
        for k in range(j - first):
            expected += lower[j - first, k] * steps[0, first + k]
        for k in range(known + j):
            pull += weights[j, k] * inputs[k]
        pull -= precision[j] * expected
        standard = (sd * pull * shrink + scores[j]) * shrink
        inputs[known + j] = expected + sd * standard
        steps[0, j], steps[1, j], steps[2, j], steps[3, j] = standard, shrink, pull, -standard
        prior -= 0.5 * standard * standard
        jacobian *= shrink
        if jacobian < 1e-200:
            prior, jacobian = prior + math.log(jacobian), 1.0
    return prior, jacobian


@inlined
def _pull_back(
    scratch: Scratch, precision: Floats, weights: Floats, scores: Floats, out: Floats
) -> None:
    """`_build_effects` in reverse: the gradient by scores, `diagonal`, `lower` and the means."""
    by_input, lower, steps = scratch.input_gradient, scratch.lower, scratch.steps
    effects = scores.size
    known, first = by_input.size - effects, effects - len(lower)
    for j in range(effects - 1, -1, -1):
        sd, by_effect = scratch.diagonal[j], by_input[known + j]
        standard, shrink, pull = steps[0, j], steps[1, j], steps[2, j]
        out[j] = by_score = (steps[3, j] + by_effect * sd) * shrink
        by_pull = by_score * sd * shrink
        by_log_shrink = by_score * (2 * sd * pull * shrink + scores[j]) + 1
        out[effects + j] = by_effect * standard + shrink * (
            by_score * pull - by_log_shrink * precision[j] * sd * shrink
        )
        by_expected = by_effect - precision[j] * by_pull
        for k in range(j - first):
            out[2 * effects + (j - first) * len(lower) + k] = by_expected * steps[0, first + k]
            steps[3, first + k] += by_expected * lower[j - first, k]
        _add(by_input[: known + j], by_pull, weights[j])


@inlined
def _log_likelihood(
    model: Model, person: int, predictors: Floats, gradient: Floats, work: Floats
) -> float:
    """One person's rows; the derivative by each predictor is added to `gradient`."""
    criteria, gaps, by_z, by_criterion = work[0], work[1], work[2], work[3]
    _, noise_slots, rows, categories = model.counts.shape
    count, total = categories - 2, 0.0
    for slot in range(noise_slots):
        at = model.pattern_start + slot * model.pattern_step
        for g in range(count):
            gaps[g] = math.exp(predictors[model.spread_start + slot] + predictors[at + g]) / count
        criteria[model.anchor] = predictors[model.bias_start + slot]
        for g in range(model.anchor, count):
            criteria[g + 1] = criteria[g] + gaps[g]
        for g in range(model.anchor - 1, -1, -1):
            criteria[g] = criteria[g + 1] - gaps[g]
        by_criterion[:] = 0.0
        for row in range(rows):
            if not model.observed[person, slot, row]:
                continue
            cell = slot * (rows - 1) + row - 1
            free_sigma = row > 0 and model.sigma_start < model.bias_start
            mu = predictors[cell] if row > 0 else 0.0
            slope = math.exp(-predictors[model.sigma_start + cell]) if free_sigma else 1.0
            total += row_log_likelihood(model.counts[person, slot, row], criteria, mu, slope, by_z)
            by_mu = by_log_sigma = 0.0
            for g in range(count + 1):
                pull = by_z[g] * slope
                by_criterion[g] += pull
                by_mu -= pull
                by_log_sigma -= pull * (criteria[g] - mu)
            if row > 0:
                gradient[cell] = by_mu
            if free_sigma:
                gradient[model.sigma_start + cell] = by_log_sigma
        everything, below = 0.0, 0.0
        for g in range(count + 1):
            everything += by_criterion[g]
        gradient[model.bias_start + slot] = everything
        for g in range(count):
            below += by_criterion[g]
            by_log_gap = gaps[g] * (everything - below if g >= model.anchor else -below)
            gradient[at + g] += by_log_gap
            gradient[model.spread_start + slot] += by_log_gap
    return total
