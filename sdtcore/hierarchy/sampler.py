"""Warm-up and sampling for a study, on as many cores as there are."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Event

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.hierarchy import arrays, surrogate
from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.moves import Chain, State, advance
from sdtcore.hierarchy.settings import Hierarchical, StudyPrior

# Each window's share of the warm-up, and how fast step sizes adapt in it.
WINDOWS = ((0.15, 0.6), (0.2, 0.4), (0.4, 0.25), (0.25, 0.12))
# Draws of everyone's predictors are kept up to this many numbers (80 MB), and this many draws.
PERSON_VALUES = 20_000_000
PERSON_DRAWS = 2_000
REPORT_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    # Shaped (chain, draw, ...); `predictors` has fewer draws, of (person, predictor).
    positions: Floats
    gradients: Floats
    predictors: Floats

    def merged(self, later: "Sample") -> "Sample":
        """Every other draw of this sample and its continuation."""
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return Sample(
            *(np.concatenate([a[:, 1::2], b[:, 1 - b.shape[1] % 2 :: 2]], 1) for a, b in pairs)
        )


class Sampler:
    """Chains that share their tuning. Each `report` is told the fraction of that step done."""

    def __init__(self, layout: Layout, prior: StudyPrior, method: Hierarchical, seed: int) -> None:
        self.layout, self.method = layout, method
        self.model = arrays.model_of(layout, prior)
        self.generators = np.random.default_rng(seed).spawn(method.chains)
        people, (predictors, effects) = len(layout.group), layout.effects[0].shape
        self.messages = arrays.Messages(
            np.zeros((people, effects)), np.zeros((people, effects, 1 + predictors + effects))
        )
        self.coefficients = len(layout.population[1])
        self.size = len(self.model.prior_mean) + layout.correlated * (layout.correlated - 1) // 2
        self.metric = np.zeros((self.size, self.size))
        self.chains: list[Chain] = []

    def start(self, report: Callable[[float], None]) -> None:
        """Scatter the chains about the mode of the surrogate."""
        for step, found in enumerate(surrogate.search(self.layout, self.model, self.messages)):
            report(step / surrogate.SEARCH_STEPS)
            approximation, covariance = found
        spread = self._spread_parameters(covariance)
        variance = np.full(len(spread), 1 / (len(self.layout.group) + 4))
        sds = len(self.layout.sources)
        variance[:sds] *= spread[:sds] ** 2 / 2
        self._set_metric(approximation, np.diag(1 / variance))
        centre = np.concatenate([approximation.coefficients, spread])
        self.chains = [self._chain(centre, rng) for rng in self.generators]

    def warm_up(self, thinning: int, report: Callable[[float], None]) -> None:
        done = 0.0
        for window, (share, rate) in enumerate(WINDOWS):
            draws = round(share * self.method.warmup)
            sample = self._run(draws, thinning, rate, _part(report, done, share))
            angles = np.exp(np.mean([np.log(chain.angles) for chain in self.chains], 0))
            for chain in self.chains:
                chain.angles[:] = angles
            if window < len(WINDOWS) - 1:
                self._retune(sample)
            done += share

    def sample(self, thinning: int, report: Callable[[float], None]) -> Sample:
        return self._run(self.method.draws, thinning, 0.0, report)

    def _chain(self, centre: Floats, rng: np.random.Generator) -> Chain:
        scores = rng.standard_normal(self.messages.precision.shape) / 2
        people = len(scores)
        position = centre + rng.standard_normal(self.size) @ self.metric
        records = np.zeros((people, arrays.record_size(self.layout)))
        current = State(
            position,
            np.zeros(self.size),
            np.zeros(self.size),
            scores,
            np.zeros_like(scores),
            records,
        )
        return Chain(
            current=current,
            proposed=State(*(array.copy() for array in current)),
            remaining=np.zeros(people, dtype=int),
            flight=np.zeros((people, 3)),
            angles=np.full(people + 1, 0.5),
            scratch=arrays.scratch_for(self.layout),
        )

    def _spread_parameters(self, covariance: Floats) -> Floats:
        """The SDs and correlations of the population vector that give this covariance."""
        _, each_source = np.unique(self.model.sd_index, return_index=True)
        first = len(covariance) - self.layout.correlated
        root = np.linalg.cholesky(covariance[first:, first:])
        rest = np.sqrt(np.cumsum(root[:, ::-1] ** 2, 1)[:, ::-1])
        below = np.tril_indices(len(root), -1)
        sds = np.sqrt(np.diagonal(covariance))[each_source]
        return np.concatenate([sds, np.arctanh(root[below] / rest[below])])

    def _retune(self, sample: Sample) -> None:
        settled = slice(sample.positions.shape[1] // 4, None)
        positions = sample.positions[:, settled].reshape(-1, self.size)
        sds = positions[:, self.model.sd_index]
        covariance = np.diag((sds**2).mean(0) + 1e-8)
        first = len(covariance) - self.layout.correlated
        root = correlation_roots(self.layout, positions) * sds[:, first:, None]
        covariance[first:, first:] = (root @ root.mT).mean(0) + 1e-8 * np.eye(root.shape[1])
        predictors = sample.predictors.mean((0, 1), dtype=float)
        found = surrogate.approximate(
            self.layout, self.model, predictors, covariance, self.messages
        )
        # The gradient's covariance is the mean curvature with the scores held still, as they are.
        gradients = sample.gradients[:, settled, self.coefficients :].reshape(len(positions), -1)
        curvature = gradients.T @ gradients / len(gradients)
        trust = len(gradients) / (len(gradients) + 10 * len(curvature))
        self._set_metric(found, trust * curvature + (1 - trust) * np.diag(np.diagonal(curvature)))

    def _set_metric(self, found: surrogate.Surrogate, spread_precision: Floats) -> None:
        cut = self.coefficients
        self.metric[:cut, :cut] = np.linalg.inv(np.linalg.cholesky(found.coefficient_precision))
        self.metric[cut:, cut:] = np.linalg.inv(np.linalg.cholesky(spread_precision))

    def _run(
        self, draws: int, thinning: int, learning_rate: float, report: Callable[[float], None]
    ) -> Sample:
        chains, people = len(self.chains), len(self.layout.group)
        room = min(PERSON_VALUES // (people * self.layout.predictors), PERSON_DRAWS)
        stride = -(-chains * draws // room)
        sample = Sample(
            np.empty((chains, draws, self.size)),
            np.empty((chains, draws, self.size)),
            np.empty((chains, -(-draws // stride), people, self.layout.predictors), np.float32),
        )
        done, stop = [0] * chains, Event()

        def run_chain(i: int) -> None:
            batch = 1
            while done[i] < draws and not stop.is_set():
                started, part = time.perf_counter(), slice(done[i], min(done[i] + batch, draws))
                advance(
                    *(self.model, self.messages, self.metric, self.chains[i], self.generators[i]),
                    *(thinning, learning_rate, part.start, part.stop, stride),
                    *(sample.positions[i], sample.gradients[i], sample.predictors[i]),
                )
                done[i] = part.stop
                batch *= 4 if time.perf_counter() - started < REPORT_SECONDS / 4 else 1

        with ThreadPoolExecutor(min(chains, self.method.cores or _cores())) as pool:
            jobs = [pool.submit(run_chain, i) for i in range(chains)]
            try:
                while wait(jobs, REPORT_SECONDS).not_done:
                    report(sum(done) / (chains * draws))
            finally:
                stop.set()
        for job in jobs:
            job.result()
        report(1.0)
        return sample


def correlation_roots(layout: Layout, positions: Floats) -> Floats:
    """The Cholesky factor of the correlations for each population vector, before the SDs' signs."""
    size = layout.correlated
    below = np.tril_indices(size, -1)
    partial = np.tile(np.eye(size), (*positions.shape[:-1], 1, 1))
    partial[..., *below] = np.tanh(positions[..., positions.shape[-1] - len(below[0]) :])
    rest = np.ones_like(partial)
    rest[..., 1:] = np.cumprod(np.sqrt(1 - partial[..., :-1] ** 2), -1)
    return partial * rest


def _part(report: Callable[[float], None], start: float, share: float) -> Callable[[float], None]:
    return lambda fraction: report(start + share * fraction)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
