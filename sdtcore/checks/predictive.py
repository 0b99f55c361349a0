"""The posterior predictive check (Gelman, Meng & Stern, 1996), with G² as the discrepancy."""

import numpy as np
import pandas as pd
from scipy.special import xlogy

from sdtcore.arrays import Floats, Progress
from sdtcore.checks import study
from sdtcore.checks.rates import categories_used
from sdtcore.checks.replicas import STIMULI, counts_chart, counts_table, misfit
from sdtcore.checks.result import Check
from sdtcore.checks.tabulating import p_text
from sdtcore.errors import FitWarning
from sdtcore.hierarchy.predictive import POOR
from sdtcore.hierarchy.result import StudyFit
from sdtcore.models.categories import log_probabilities
from sdtcore.result import Fit
from sdtcore.table_result import TableFit

_REPLICATES = 4_000


def predictive(
    fit: Fit, level: float = 0.95, interval: str = "hpd", progress: Progress | None = None
) -> Check:
    """Observed against predicted counts. Intervals of counts are always equal-tailed."""
    if isinstance(fit, StudyFit):
        return study.predictive(fit, level, progress)
    assert isinstance(fit, TableFit)
    counts = fit.data.array
    values = fit.values[:: max(1, len(fit.values) // _REPLICATES)]
    log_cells = log_probabilities(fit.gaussian.z_scores(values))
    cells, totals = np.exp(log_cells), counts.sum(1)
    cells /= cells.sum(-1, keepdims=True)
    replicas = np.random.default_rng(fit.seed).multinomial(totals.astype(np.int64), cells)
    p = float((_g_squared(replicas, log_cells) >= _g_squared(counts, log_cells)).mean())
    ends = np.quantile(replicas, [(1 - level) / 2, (1 + level) / 2], axis=0, method="inverted_cdf")
    table = pd.DataFrame(
        {
            "stimulus": np.repeat(STIMULI, fit.data.categories),
            "response": fit.data.labels * 2,
            "observed": fit.data.noise + fit.data.signal,
            "predicted": (totals[:, None] * cells.mean(0)).ravel(),
            "lower": ends[0].ravel(),
            "upper": ends[1].ravel(),
        }
    )
    verdict, status, finding = _verdict(fit, p, table)
    return Check(
        "predictive",
        verdict,
        status,
        f"Each of {len(values):,} posterior draws simulated the experiment again. The p-value is "
        "the share of simulated tables that depart from the model (by G²) at least as far as "
        "the data do. Values near .5 are expected; below .05 the fit is poor.",
        {"counts": counts_table(table, level)},
        {"p_value": p},
        counts_chart(table, fit.data.categories, level),
        (FitWarning("poor-fit", verdict),) if p < POOR else (),
        finding,
    )


def _g_squared(counts: np.ndarray, log_cells: Floats) -> Floats:
    shares = counts / counts.sum(-1, keepdims=True)
    return 2 * (xlogy(counts, shares) - counts * np.maximum(log_cells, -1e30)).sum((-1, -2))


def _verdict(fit: TableFit, p: float, table: pd.DataFrame) -> tuple[str, str, str]:
    """The verdict, its status, and the same for a paper."""
    stated = f"p {p_text(p)}"
    opening = "A posterior predictive check of G² (Gelman et al., 1996)"
    saturated = categories_used(fit.data) <= 2 + (fit.model == "unequal")
    if p >= POOR and saturated:
        verdict = (
            f"These data cannot test the model: it has a parameter for every rate (predictive "
            f"{stated})."
        )
        return (
            verdict,
            "neutral",
            "The model has a parameter for every rate, so its fit is untested.",
        )
    if p >= POOR:
        verdict = f"The model reproduces the observed counts (predictive {stated})."
        return verdict, "passed", f"{opening} showed no misfit, {stated}."
    worst = table.loc[misfit(table).idxmax()]
    remedy = "Treat the estimates as approximate; the evidence may not be Gaussian."
    if saturated:
        remedy = "The prior conflicts with the data: use a wider one."
    elif fit.model == "equal":
        remedy = "Try the unequal-variance model."
    verdict = (
        f"The model fits poorly (predictive {stated}), worst for {worst.stimulus} trials rated "
        f"“{worst.response}”. {remedy}"
    )
    finding = f"{opening} showed that the model fit poorly, {stated}, so estimates are approximate."
    return verdict, "caution", finding
