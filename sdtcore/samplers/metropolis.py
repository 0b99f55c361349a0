"""Okamoto's componentwise Metropolis sampler (section 3 of his paper)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.compiled import kernel
from sdtcore.errors import DataError
from sdtcore.samplers.laplace import approximate
from sdtcore.samplers.target import Target
from sdtcore.settings import Metropolis, by_parameter

# The acceptance rate at which a one-dimensional random walk mixes fastest.
BEST_ACCEPTANCE = 0.44
RECORDED_SWEEPS = 5_000


@dataclass(frozen=True, eq=False)
class MetropolisRun:
    # Shaped (chain, 1 + warm-up + draws, parameter): the start, then the state after each sweep.
    path: Floats
    warmup: int
    # One for each parameter, after warm-up.
    widths: Floats
    acceptance: Floats
    # The first chain's first sweeps, shaped (sweep, parameter, 2): each value proposed, and the
    # log of its posterior density over the current value's.
    proposals: Floats

    @property
    def draws(self) -> Floats:
        return self.path[:, 1 + self.warmup :]

    @property
    def verdicts(self) -> list[str]:
        """For each width, from its acceptance rate. Mixing is near its best from 20% to 70%."""
        return [
            "too narrow" if rate > 0.7 else "too wide" if rate < 0.2 else "good"
            for rate in self.acceptance
        ]


def sample(
    target: Target, names: tuple[str, ...], settings: Metropolis, rng: np.random.Generator
) -> MetropolisRun:
    given = by_parameter("widths", settings.widths, names)
    shape = approximate(target)
    tuned = np.isnan(given)
    widths = np.where(tuned, _first_widths(target.constrain(shape.sample(rng, 500))), given)

    path = np.empty((settings.chains, 1 + settings.warmup + settings.draws, len(names)))
    # R-hat relies on chains that start further apart than the posterior is wide.
    dispersed = target.constrain(shape.sample(rng, settings.chains, spread=2.0))
    start = by_parameter("start", settings.start, names)
    path[:, 0] = np.where(np.isnan(start), dispersed, start)
    proposals = np.empty((min(RECORDED_SWEEPS, path.shape[1] - 1), len(names), 2))
    accepted = np.zeros(len(names))
    refused = _sweep(
        target.log_ratio, target.work, rng, path, settings.warmup, widths, tuned, accepted,
        proposals,
    )  # fmt: skip
    if refused >= 0:
        raise DataError(
            f"The chains cannot start there (see {names[refused]}). Starting criteria must ascend, "
            "sigma must be positive, and every value must lie inside the prior's bounds."
        )
    acceptance = accepted / (settings.chains * settings.draws)
    return MetropolisRun(path, settings.warmup, widths, acceptance, proposals)


def _first_widths(draws: Floats) -> Floats:
    """2.4 times each parameter's SD with the others held still."""
    sd = draws.std(0) + 1e-12
    correlation = np.cov((draws / sd).T) + 1e-12 * np.eye(len(sd))
    return 2.4 * sd / np.sqrt(np.linalg.inv(correlation).diagonal())


@kernel
def _sweep(
    log_ratio: Any, work: Floats, rng: np.random.Generator, path: Floats, warmup: int,
    widths: Floats, tuned: np.ndarray, accepted: Floats, proposals: Floats,
) -> int:  # fmt: skip
    """Fill `path`. Returns the index of an impossible starting value, or -1."""
    chains, length, size = path.shape
    for chain in range(chains):
        for i in range(size):
            if not math.isfinite(log_ratio(path[chain, 0], i, path[chain, 0, i], work)):
                return i
    # The chains advance together, so that they share one set of tuned widths.
    for sweep in range(1, length):
        gain = 1 / math.sqrt(sweep * chains + 10)
        for chain in range(chains):
            state = path[chain, sweep]
            for i in range(size):
                state[i] = path[chain, sweep - 1, i]
            for i in range(size):
                # Every proposal uses the same random numbers whatever the widths, so that with
                # the seed held still a change of width is the only thing that changes.
                jump, hurdle = rng.standard_normal(), -rng.standard_exponential()
                proposed = state[i] + widths[i] * jump
                change = log_ratio(state, i, proposed, work)
                if chain == 0 and sweep <= len(proposals):
                    proposals[sweep - 1, i, 0], proposals[sweep - 1, i, 1] = proposed, change
                moved = change > hurdle
                state[i] = proposed if moved else state[i]
                if sweep > warmup:
                    accepted[i] += moved
                elif tuned[i]:
                    widths[i] *= math.exp(gain * (moved - BEST_ACCEPTANCE))
    return -1
