"""The one call that fits a table or a study."""

from dataclasses import replace
from typing import Any

from sdtcore import hierarchy
from sdtcore.analysis import Analysis
from sdtcore.arrays import Progress
from sdtcore.counts import Counts
from sdtcore.result import Fit
from sdtcore.study import Study
from sdtcore.table_fit import fit_table


def fit(
    data: Counts | Study,
    model: str = "auto",
    prior: Any = "default",
    method: Any = "auto",
    seed: int = 1,
    *,
    task: str = "single-interval",
    progress: Progress | None = None,
) -> Any:
    """The posterior for a table (a `TableFit`) or for a study (a `StudyFit`).

    model: "equal", "unequal", or "auto", which is equal for 2 categories and otherwise unequal.
    prior: a name, or a `Prior` (for a study, a `StudyPrior`).
    method: "auto", "grid", "metropolis", "hamiltonian", or a settings object such as `Grid(n=51)`.
    task: "2afc" divides the measures of sensitivity by √2.
    progress: called during a long fit with the share done and the step in words.
    """
    return run(Analysis(data, model, prior, method, seed, task), progress)


def run(analysis: Analysis, progress: Progress | None = None) -> Any:
    """Fit a saved or shared analysis."""
    shared: dict[str, Any] = {
        "model": analysis.variance,
        "prior": analysis.prior,
        "seed": analysis.seed,
    }
    result: Fit
    if (table := analysis.table) is not None:
        method = None if analysis.method == "auto" else analysis.method
        result = fit_table(table, method=method, progress=progress, **shared)
        if isinstance(analysis.data, Study):
            result = replace(result, source=analysis.data)
    else:
        assert isinstance(analysis.data, Study)
        result = hierarchy.fit_study(
            analysis.data, method=analysis.method, progress=progress, **shared
        )
    return result if analysis.task == result.task else result.for_task(analysis.task)


def analysis_of(result: Fit, level: float = 0.95, interval: str = "hpd") -> Analysis:
    """The analysis that gives this fit again."""
    settings = result.model, result.prior, result.method, result.seed, result.task
    data = getattr(result, "source", None) or result.data
    return Analysis(data, *settings, level=level, interval=interval)
