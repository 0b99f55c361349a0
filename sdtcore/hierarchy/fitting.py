"""Fitting a study, and carrying on until its chains have converged."""

from collections.abc import Callable

import numpy as np

from sdtcore import diagnostics, limits
from sdtcore.arrays import Floats, Progress
from sdtcore.errors import DataError
from sdtcore.hierarchy.design import design_of
from sdtcore.hierarchy.layout import Layout, layout_of
from sdtcore.hierarchy.quantities import Quantities
from sdtcore.hierarchy.result import StudyFit
from sdtcore.hierarchy.sampler import Sampler
from sdtcore.hierarchy.settings import Hierarchical, StudyPrior
from sdtcore.measures import stem
from sdtcore.study import Study
from sdtcore.validation import choice

# Iterations x cells x categories. With up to three measures for each, 310 MB of doubles.
MOST_CELL_VALUES = 13_000_000
# Iterations x the counts and an eighth of the weights: the largest model at the default length.
MOST_WORK = 3e10
# In a longer summary, the measures that only restate others go without diagnostics.
MOST_DIAGNOSED = 800
RESTATED = ("slope", "d_e", "auc", "c", "c_a", "log_beta")
# Chains that still disagree at this thinning are tuned afresh, at greater length.
RETUNED_AT = 4


def fit_study(
    study: Study,
    *,
    model: str,
    prior: StudyPrior,
    method: Hierarchical,
    seed: int = 1,
    progress: Progress | None = None,
) -> StudyFit:
    """`model` is "equal" or "unequal". The fraction that `progress` is given never falls."""
    if choice("model", model, ("equal", "unequal")) == "unequal" and study.categories == 2:
        raise DataError(
            "Two response categories cannot identify sigma. Use the equal-variance model."
        )
    layout = layout_of(design_of(study), model)
    most_thinning = _affordable_thinning(layout, method)

    def stage(start: float, end: float, words: str) -> Callable[[float], None]:
        return lambda done: progress(start + (end - start) * done, words) if progress else None

    sampler = Sampler(layout, prior, method, seed)
    sampler.start(stage(0, 0.02, "Finding a starting point"))
    sampler.warm_up(1, stage(0.02, 0.15, "Warming up"))
    sample = sampler.sample(1, stage(0.15, 0.8, "Sampling"))
    thinning, warmup, reached = 1, method.warmup, 0.8
    while True:
        draws = Quantities(layout, sample.positions)
        parameters = _diagnosed(draws)
        report = stage(reached, reached, "Checking convergence")
        if 2 * thinning > most_thinning or not _worth_more(draws, parameters, report):
            break
        report = stage(reached, (1 + reached) / 2, "Sampling for longer, to converge")
        if thinning == RETUNED_AT:
            sampler.warm_up(thinning, stage(reached, reached, "Warming up for longer"))
            warmup += thinning * (method.warmup + method.draws)
            sample = sampler.sample(2 * thinning, report)
        else:
            sample = sample.merged(sampler.sample(thinning, report))
        thinning, reached = 2 * thinning, (1 + reached) / 2
    stage(1, 1, "Done")(1)
    return StudyFit(
        data=study,
        model=model,
        prior=prior,
        method=method,
        seed=seed,
        draws=draws,
        parameters=parameters,
        predictors=sample.predictors.reshape(-1, *sample.predictors.shape[2:]),
        warmup=warmup,
        thinning=thinning,
    )


def _affordable_thinning(layout: Layout, method: Hierarchical) -> float:
    """How far the chains may be lengthened. A request that is too large as it stands is refused."""
    iterations, cells = method.chains * (method.draws + method.warmup), len(layout.design.cells)
    work = iterations * (layout.counts.size + layout.weights / 8) / MOST_WORK
    excess = max(work, iterations * cells * len(layout.used) / MOST_CELL_VALUES)
    if excess <= 1:
        parameters = len(layout.population[1]) + len(layout.sources)
        excess = iterations * parameters / limits.SAMPLED_VALUES
    if excess > 1:
        raise DataError(
            f"{iterations:,} iterations for {len(layout.group):,} participants in {cells} cells of "
            f"{len(layout.used)} categories are {excess:.1f} times the limit on a fit's size. Ask "
            "for fewer draws or chains, or use fewer conditions."
        )
    return min(method.max_thinning, 1 / work)


def _diagnosed(draws: Quantities) -> tuple[str, ...]:
    names = tuple(draws)
    if len(names) <= MOST_DIAGNOSED:
        return names
    return tuple(name for name in names if stem(name) not in RESTATED or " - " in name)


def _worth_more(draws: Quantities, names: tuple[str, ...], report: Callable[[float], None]) -> bool:
    """Whether some quantity has not converged, though there are draws enough for it to."""
    chains, length = draws.positions.shape[:2]
    if chains < 2 or chains * length <= diagnostics.ESS_LIMIT:
        return False
    doubts = {name: _doubt(draws[name]) for name in names}
    for name in sorted((name for name in names if not doubts[name] < 1), key=doubts.__getitem__)[
        ::-1
    ]:
        report(0)
        if not diagnostics.Convergence(draws[name][None]).passes().all():
            return True
    return False


def _doubt(draws: Floats) -> float:
    """A quick screen for the costly diagnostics: below 1, a quantity is far from failing them.

    It compares the means of halves, and of tenths, of the chains: for the draws, their distances
    from the centre, and how often they fall in each tail.
    """
    length = draws.shape[1] // 10 * 10
    ordered = np.sort(draws, axis=None)
    low, centre, high = ordered[[ordered.size // 20, ordered.size // 2, -ordered.size // 20]]
    inner = np.clip(draws[:, :length], ordered[ordered.size // 200], ordered[-ordered.size // 200])
    series = np.stack([inner, np.abs(inner - centre), inner <= low, inner >= high])
    tenths = series.reshape(4, -1, length // 10).mean(2)
    variance = series.reshape(4, -1).var(1) + 1e-300
    halves = tenths.reshape(4, -1, 5).mean(2)[:2].var(1, ddof=1) / variance[:2]
    ess = (variance * tenths.shape[1] / (tenths.var(1) + 1e-300)).min()
    return float(
        max(halves.max() / (diagnostics.RHAT_LIMIT - 1), 2.5 * diagnostics.ESS_LIMIT / ess)
    )
