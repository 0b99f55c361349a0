"""The two Hamiltonian moves of a chain: each person's scores, then the population.

People are accepted or rejected one by one, so the cost of an iteration is linear in their number.
Both moves kick by tan(angle / 2) and drift by sin(angle), which is a leapfrog step that turns a
standard normal through that angle exactly: a quarter turn gives an independent draw. Most of
the momentum is kept from one iteration to the next (Horowitz, 1991), so that the two moves push on
together in directions where each alone would creep.
"""

import math
from typing import NamedTuple

import numpy as np

from sdtcore.arrays import Floats, Integers
from sdtcore.compiled import inlined
from sdtcore.hierarchy.arrays import Messages, Model, Scratch
from sdtcore.hierarchy.density import (
    evaluate_people,
    lean_kernel,
    population_gradient,
    set_population,
)

MOST_STEPS = 64
LARGEST_ANGLE = 2.0
# More for the population would slow the mixing of its spread, which R-hat also watches.
PERSON_PERSISTENCE = 0.8
POPULATION_PERSISTENCE = 0.7
# A rejection reverses the momentum, which costs most when it is the population's.
PERSON_ACCEPTANCE = 0.87
POPULATION_ACCEPTANCE = 0.94


class State(NamedTuple):
    position: Floats
    gradient: Floats
    momentum: Floats
    scores: Floats
    score_momentum: Floats
    records: Floats


class Chain(NamedTuple):
    current: State
    proposed: State
    remaining: Integers
    # For each person: the kick, the drift and the starting energy.
    flight: Floats
    # The largest angle of a step for each person, and last for the population.
    angles: Floats
    scratch: Scratch


@lean_kernel
def advance(
    model: Model,
    messages: Messages,
    metric: Floats,
    chain: Chain,
    rng: np.random.Generator,
    thinning: int,
    learning_rate: float,
    start: int,
    stop: int,
    stride: int,
    positions: Floats,
    gradients: Floats,
    predictors: np.ndarray,
) -> None:
    """Make draws `start` to `stop`, keeping everyone's predictors from one in `stride`.

    The rows of `metric` are directions in which the population vector has about unit variance.
    """
    current, scratch, remaining = chain.current, chain.scratch, chain.remaining
    if start == 0:
        remaining[:] = 1
        set_population(model, current.position, scratch)
        evaluate_people(model, messages, scratch, current.scores, remaining, current.records)
    for draw in range(start, stop):
        for _ in range(thinning):
            _move_people(model, messages, chain, rng, learning_rate)
            _move_population(model, messages, metric, chain, rng, learning_rate)
        _copy(positions[draw], current.position)
        _copy(gradients[draw], current.gradient)
        if draw % stride == 0:
            for person in range(len(current.records)):
                _copy(predictors[draw // stride, person], current.records[person])


@inlined
def _copy(target: np.ndarray, source: Floats) -> None:
    for i in range(target.size):
        target[i] = source[i]


@inlined
def _refreshed(momentum: float, kept: float, rng: np.random.Generator) -> float:
    return kept * momentum + math.sqrt(1 - kept * kept) * rng.standard_normal()


@inlined
def _plan(largest: float, rng: np.random.Generator) -> tuple[int, float, float]:
    """The steps, kick and drift of about a quarter turn."""
    turn = 1.25 + 0.6 * rng.random()
    # Now and then the steps are much shorter, which frees a chain from a narrow place.
    if rng.random() < 0.04:
        largest *= 0.25
    steps = min(math.ceil(turn / largest), MOST_STEPS)
    angle = min(turn / steps, largest)
    return steps, math.tan(angle / 2), math.sin(angle)


@inlined
def _accept(
    gain: float, angles: Floats, index: int, learning_rate: float, rng: np.random.Generator
) -> bool:
    chance = math.exp(min(gain, 0.0)) if math.isfinite(gain) else 0.0
    if learning_rate > 0:
        target = POPULATION_ACCEPTANCE if index == angles.size - 1 else PERSON_ACCEPTANCE
        change = math.exp(learning_rate * (chance - target))
        angles[index] = min(angles[index] * change, LARGEST_ANGLE)
    return rng.random() < chance


@inlined
def _move_people(
    model: Model, messages: Messages, chain: Chain, rng: np.random.Generator, learning_rate: float
) -> None:
    current, proposed, momentum = chain.current, chain.proposed, chain.proposed.score_momentum
    remaining, flight = chain.remaining, chain.flight
    people, effects = momentum.shape
    at, longest = 3 * chain.scratch.means.shape[1], 0
    for person in range(people):
        remaining[person], kick, drift = _plan(chain.angles[person], rng)
        longest = max(longest, remaining[person])
        energy = -current.records[person, -1]
        for j in range(effects):
            fresh = _refreshed(current.score_momentum[person, j], PERSON_PERSISTENCE, rng)
            current.score_momentum[person, j] = -fresh
            energy += 0.5 * fresh * fresh
            momentum[person, j] = fresh + kick * current.records[person, at + j]
            proposed.scores[person, j] = current.scores[person, j] + drift * momentum[person, j]
        flight[person, 0], flight[person, 1], flight[person, 2] = kick, drift, energy
    set_population(model, current.position, chain.scratch)
    for _ in range(longest):
        evaluate_people(
            model, messages, chain.scratch, proposed.scores, remaining, proposed.records
        )
        for person in range(people):
            kick, drift, energy = flight[person, 0], flight[person, 1], flight[person, 2]
            record = proposed.records[person]
            remaining[person] -= 1
            if remaining[person] > 0:
                for j in range(effects):
                    momentum[person, j] += 2 * kick * record[at + j]
                    proposed.scores[person, j] += drift * momentum[person, j]
            elif remaining[person] == 0:
                gain = energy + record[-1]
                for j in range(effects):
                    momentum[person, j] += kick * record[at + j]
                    gain -= 0.5 * momentum[person, j] ** 2
                if _accept(gain, chain.angles, person, learning_rate, rng):
                    _copy(current.scores[person], proposed.scores[person])
                    _copy(current.score_momentum[person], momentum[person])
                    _copy(current.records[person], record)


@inlined
def _move_population(
    model: Model,
    messages: Messages,
    metric: Floats,
    chain: Chain,
    rng: np.random.Generator,
    learning_rate: float,
) -> None:
    current, proposed, momentum = chain.current, chain.proposed, chain.proposed.momentum
    position, gradient, scratch = proposed.position, proposed.gradient, chain.scratch
    size = position.size
    steps, kick, drift = _plan(chain.angles[-1], rng)
    gain = -population_gradient(model, current.position, scratch, current.records, current.gradient)
    _copy(position, current.position)
    _copy(gradient, current.gradient)
    for i in range(size):
        momentum[i] = _refreshed(current.momentum[i], POPULATION_PERSISTENCE, rng)
        current.momentum[i] = -momentum[i]
        gain += 0.5 * momentum[i] ** 2
    density = 0.0
    for step in range(steps + 1):
        force = kick if step in (0, steps) else 2 * kick
        for i in range(size):
            push = 0.0
            for k in range(size):
                push += metric[i, k] * gradient[k]
            momentum[i] += force * push
        if step == steps:
            break
        for i in range(size):
            speed = drift * momentum[i]
            for k in range(size):
                position[k] += speed * metric[i, k]
        chain.remaining[:] = steps - step
        set_population(model, position, scratch)
        evaluate_people(model, messages, scratch, current.scores, chain.remaining, proposed.records)
        density = population_gradient(model, position, scratch, proposed.records, gradient)
    gain += density
    for i in range(size):
        gain -= 0.5 * momentum[i] ** 2
    if _accept(gain, chain.angles, len(current.scores), learning_rate, rng):
        _copy(current.position, position)
        _copy(current.momentum, momentum)
        _copy(current.gradient, gradient)
        for person in range(len(current.records)):
            _copy(current.records[person], proposed.records[person])
