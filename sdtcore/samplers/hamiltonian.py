"""The default sampler: Hamiltonian Monte Carlo around a normal approximation.

The approximation's own dynamics are a rotation, which is followed exactly; only the difference
from the true posterior is integrated numerically (Shahbaba et al., 2014, split HMC). A posterior
that is close to normal then costs two gradients a draw, in any number of dimensions.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from sdtcore import diagnostics
from sdtcore.arrays import Floats, Progress
from sdtcore.compiled import inlined, kernel
from sdtcore.samplers.laplace import Approximation, approximate
from sdtcore.samplers.target import Target
from sdtcore.settings import Hamiltonian

# A little over a quarter turn leaves a draw independent of the last, in location and in spread.
_SHORTEST_TURN, _LONGEST_TURN = 1.3, 2.3
_LONGEST_STEP, _SHORTEST_STEP = 1.2, 0.004
# A step shorter than this means that the curvature at the mode describes the posterior poorly.
_GOOD_STEP = 0.55
_DIVERGENT_ENERGY = 1000.0
_TOLERATED_DIVERGENCES = 0.002
# Each later round aims for a higher acceptance rate, or keeps one draw in several.
_ACCEPTANCE = (0.8, 0.9, 0.95, 0.98)
_ROUNDS = 8
# Gradients × dimensions, after which no new round starts: some ten seconds.
_EFFORT = 3e8


@dataclass(frozen=True, eq=False)
class HamiltonianRun:
    # Shaped (chain, draw, parameter).
    draws: Floats
    acceptance: float
    divergences: int
    thinning: int
    warmup: int

    @property
    def diverged(self) -> bool:
        transitions = self.draws.shape[0] * self.draws.shape[1] * self.thinning
        return self.divergences > _TOLERATED_DIVERGENCES * transitions


class _Chains:
    """The state that carries over from one round to the next."""

    def __init__(self, target: Target, count: int, rng: np.random.Generator) -> None:
        self.target, self.rng = target, rng
        self.shape: Approximation = approximate(target)
        self.points = self.shape.sample(rng, count)
        _retreat(target.smooth, target.work, self.points, self.shape.centre)
        self.step, self.effort, self.length = 0.8, 0.0, 0

    def advance(self, draws: int, thinning: int = 1, aim: float = 0.0) -> tuple[Floats, float, int]:
        """Draws, acceptance rate and divergences. The step is tuned when there is an `aim`."""
        out = np.empty((len(self.points), draws, self.points.shape[1]))
        self.step, acceptance, divergences = _run(
            self.target.smooth, self.target.work, self.rng, self.points,
            self.shape.whiten(self.points), self.shape.centre, self.shape.axes,
            np.ascontiguousarray(self.shape.axes.T), self.step, aim, thinning, out,
        )  # fmt: skip
        self.length += draws * thinning
        self.effort += out.size * thinning * _LONGEST_TURN / self.step
        return out, acceptance, divergences

    def refit(self, free: Floats) -> None:
        self.shape = self.shape.refitted(free.reshape(-1, free.shape[-1]))


def sample(
    target: Target,
    settings: Hamiltonian,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> HamiltonianRun:
    """Sample, and go on with more care for as long as the chains diverge or mix badly."""
    chains = _Chains(target, settings.chains, rng)
    chains.advance(settings.warmup, aim=_ACCEPTANCE[0])
    care, thinning = 0, 1
    if chains.step < _GOOD_STEP:
        care = 1
        chains.refit(chains.advance(2 * settings.warmup, aim=_ACCEPTANCE[care])[0])
        chains.advance(settings.warmup, aim=_ACCEPTANCE[care])
    for _ in range(_ROUNDS):
        if progress:
            progress(min(chains.effort / _EFFORT, 1), "Sampling until the chains converge")
        warmup = chains.length
        free, acceptance, divergences = chains.advance(settings.draws, thinning)
        run = HamiltonianRun(target.constrain(free), acceptance, divergences, thinning, warmup)
        mixed = _mixed(run.draws)
        if (mixed and not run.diverged) or chains.effort > _EFFORT:
            break
        # Divergences too rare to move the acceptance rate are met with half the step.
        stubborn = run.diverged and care == len(_ACCEPTANCE) - 1
        longest = max(chains.step / 2, _SHORTEST_STEP / 4) if stubborn else math.inf
        if run.diverged or care == 0:
            care = min(care + 1, len(_ACCEPTANCE) - 1)
        if not mixed:
            thinning *= 2
        chains.refit(free)
        chains.advance(2 * settings.warmup, aim=_ACCEPTANCE[care])
        chains.step = min(chains.step, longest)
    return run


def _mixed(draws: Floats) -> bool:
    """Whether the draws are worth at least a quarter of their number, with a good R-hat."""
    chains, length, _ = draws.shape
    if chains < 2 or length < 200:
        return True  # Thinning could not bring so few to pass; the fit's warning says so.
    by_parameter = np.ascontiguousarray(draws.transpose(2, 0, 1))
    doubtful = by_parameter[_worst_batch_inflation(by_parameter) > 2.2]
    wanted = chains * length / 4
    return not len(doubtful) or bool(diagnostics.Convergence(doubtful).passes(wanted).all())


def _worst_batch_inflation(draws: Floats) -> Floats:
    """How much more the means of batches vary than they would for independent draws.

    The full diagnostics cost several times the sampling, so they see only what this doubts.
    """
    length = draws.shape[2] // 40 * 40
    centred = draws[..., :length] - draws.mean((1, 2), keepdims=True)
    distance = np.abs(centred)
    # Squashing stands in for ranking: a few remote draws must not hide how the rest mix.
    squash = 1 / (distance + distance.mean((1, 2), keepdims=True) + 1e-300)
    values = np.stack([centred * squash, distance * squash])
    scale = values.var((2, 3)) + 1e-300
    short = values.reshape(*values.shape[:3], 40, -1).mean(4)
    halves = short.reshape(*values.shape[:3], 2, -1).mean(4)
    # The few half-chain means are noisy, so they are held to a looser limit.
    inflation = np.maximum(short.var((2, 3)) * length / 40, halves.var((2, 3)) * length / 2 / 2.5)
    return np.where(scale > 1e-300, inflation / scale, np.inf).max(0)


@kernel
def _retreat(density: Any, work: Floats, points: Floats, mode: Floats) -> None:
    """Pull starting points in from where the approximation is far too generous."""
    slope = np.empty(len(mode))
    floor = density(mode, slope, work) - 10 - len(mode)
    for chain in range(len(points)):
        for _ in range(60):
            if density(points[chain], slope, work) > floor:
                break
            for i in range(len(mode)):
                points[chain, i] = (points[chain, i] + mode[i]) / 2


@inlined
def _multiply(matrix: Floats, vector: Floats, out: Floats) -> None:
    for i in range(len(out)):
        total = 0.0
        for j in range(len(out)):
            total += matrix[i, j] * vector[j]
        out[i] = total


@kernel
def _run(
    density: Any, work: Floats, rng: np.random.Generator, points: Floats, whitened: Floats,
    centre: Floats, axes: Floats, axes_transposed: Floats, step: float, aim: float, thinning: int,
    out: Floats,
) -> tuple[float, float, int]:  # fmt: skip
    """Advance every chain, in coordinates z that the approximation makes standard normal."""
    chains, draws, size = out.shape
    z, momentum, force = np.empty(size), np.empty(size), np.empty(size)
    free, slope, kept_force = np.empty(size), np.empty(size), np.empty(size)
    accepted, divergences, count, log_steps, averaged = 0.0, 0, 0, 0.0, 0
    for chain in range(chains):
        point, kept_z = points[chain], whitened[chain]
        kept_density = density(point, slope, work)
        _multiply(axes_transposed, slope, kept_force)
        for iteration in range(draws * thinning):
            turn = _SHORTEST_TURN + (_LONGEST_TURN - _SHORTEST_TURN) * rng.random()
            steps = math.ceil(turn / step)
            angle = turn / steps
            cos, sin = math.cos(angle), math.sin(angle)
            error = kept_density
            for i in range(size):
                z[i], force[i], momentum[i] = kept_z[i], kept_force[i], rng.standard_normal()
                error -= momentum[i] ** 2 / 2
            log_density = kept_density
            for _ in range(steps):
                for i in range(size):
                    pushed = momentum[i] + angle / 2 * (force[i] + z[i])
                    z[i], momentum[i] = cos * z[i] + sin * pushed, cos * pushed - sin * z[i]
                _multiply(axes, z, free)
                for i in range(size):
                    free[i] += centre[i]
                log_density = density(free, slope, work)
                if not kept_density - _DIVERGENT_ENERGY < log_density < math.inf:
                    log_density = -math.inf
                    break
                _multiply(axes_transposed, slope, force)
                for i in range(size):
                    momentum[i] += angle / 2 * (force[i] + z[i])
            error -= log_density
            for i in range(size):
                error += momentum[i] ** 2 / 2
            chance = 0.0
            if error < _DIVERGENT_ENERGY:
                chance = min(1.0, math.exp(-error))
            else:
                divergences += 1
            if rng.random() < chance:
                kept_density = log_density
                for i in range(size):
                    kept_z[i], kept_force[i], point[i] = z[i], force[i], free[i]
            accepted += chance
            count += 1
            if aim > 0:
                step *= math.exp((chance - aim) / (1 - aim) * 0.4 / math.sqrt(count + 4))
                step = min(max(step, _SHORTEST_STEP), _LONGEST_STEP)
                if 4 * count > chains * draws:
                    log_steps, averaged = log_steps + math.log(step), averaged + 1
            for i in range(size):
                out[chain, iteration // thinning, i] = point[i]
    return math.exp(log_steps / averaged) if averaged else step, accepted / count, divergences
