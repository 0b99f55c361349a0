"""The posterior predictive check of a study, for the same participants doing it again."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaincc, xlogy

from sdtcore.arrays import Floats, Progress
from sdtcore.errors import FitWarning
from sdtcore.hierarchy.design import participants
from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.result import StudyFit
from sdtcore.models.categories import probabilities
from sdtcore.summary import check_interval

POOR = 0.05
# The replicates: as many as hold this many counts, within these bounds.
REPLICATED_COUNTS = 4_000_000
FEWEST, MOST = 200, 1_000
BATCH_COUNTS = 200_000
MOST_BINS = 10


@dataclass(frozen=True, eq=False)
class PredictiveCheck:
    verdict: str
    # The smaller of the next two. Each errs toward .5, which leaves room for taking it.
    p_value: float
    # For counts summed over participants, which shows a misfit that they have in common.
    p_totals: float
    # For G² summed over participants, which shows misfits that would cancel in the totals.
    p_participants: float
    # cell, stimulus, response, observed, predicted, lower, upper: summed over participants.
    table: pd.DataFrame
    # participant, group, g_squared, expected, p_value, p_holm, poor: the worst first.
    participants: pd.DataFrame
    replicates: int

    @property
    def warnings(self) -> tuple[FitWarning, ...]:
        poor = self.p_value < POOR or self.participants["poor"].any()
        return (FitWarning("poor-fit", self.verdict),) if poor else ()


def predictive_check(
    fit: StudyFit, level: float = 0.95, progress: Progress | None = None
) -> PredictiveCheck:
    """Intervals of counts are equal-tailed."""
    check_interval(level, "equal-tailed")
    layout = fit.layout
    observed = _totals(layout, layout.counts)
    own, replicated, expected, totals = _replicate(fit, progress)
    bins = _bins(layout.counts)
    p_totals = _share(*(_freeman_tukey(values, expected, bins) for values in (totals, observed)))
    p_participants = _share(replicated.sum(1), own.sum(1))
    people = _people_table(layout, own, replicated)
    table = _counts_table(fit, observed, expected.mean(0), totals, level)
    p = min(p_totals, p_participants)
    verdict = _verdict(fit, p, people[people["poor"]], len(own))
    return PredictiveCheck(verdict, p, p_totals, p_participants, table, people, len(own))


def _replicate(fit: StudyFit, progress: Progress | None) -> list[Floats]:
    """By draw: each person's G² for their data and a replicate; expected and replicated totals."""
    layout, counts, rng = fit.layout, fit.layout.counts, np.random.default_rng(fit.seed)
    wanted = min(np.clip(REPLICATED_COUNTS // counts.size, FEWEST, MOST), len(fit.predictors))
    chosen = np.arange(wanted) * len(fit.predictors) // wanted
    trials, batch, parts = counts.sum(-1), max(1, BATCH_COUNTS // counts.size), []
    bins = _bins(counts)
    for start in range(0, wanted, batch):
        if progress:
            progress(start / wanted, "Simulating the study again")
        predictors = fit.predictors[chosen[start : start + batch]].astype(float)
        cells = probabilities(layout.z_scores(predictors))
        replica, expected = (
            rng.multinomial(trials.astype(np.int64), cells),
            trials[..., None] * cells,
        )
        misfits = (_g_squared(values, expected, bins) for values in (counts, replica))
        parts.append((*misfits, _totals(layout, expected), _totals(layout, replica)))
    return [np.concatenate(part) for part in zip(*parts, strict=True)]


def _bins(counts: np.ndarray) -> np.ndarray:
    """The first category of each bin. On a long scale most cells hold no trial or one, and a
    discrepancy over those would judge the prior on the criteria's spacing, not the model."""
    used = counts.reshape(-1, counts.shape[-1]).sum(0)
    if len(used) <= MOST_BINS:
        return np.arange(len(used))
    return np.unique(MOST_BINS * (used.cumsum() - used / 2) // used.sum(), return_index=True)[1]


def _g_squared(counts: np.ndarray, expected: Floats, bins: np.ndarray) -> Floats:
    counts, expected = (np.add.reduceat(values, bins, -1) for values in (counts, expected))
    return 2 * xlogy(counts, counts / np.maximum(expected, 1e-290)).sum((-1, -2, -3))


def _freeman_tukey(totals: Floats, expected: Floats, bins: np.ndarray) -> Floats:
    totals, expected = (np.add.reduceat(values, bins, -1) for values in (totals, expected))
    return ((np.sqrt(totals) - np.sqrt(expected)) ** 2).reshape(len(expected), -1).sum(1)


def _share(replicated: Floats, observed: Floats) -> float:
    return float((replicated >= observed).mean())


def _totals(layout: Layout, counts: np.ndarray) -> Floats:
    """From (..., person, noise slot, row, category) to the same by group."""
    sums = [counts[..., layout.group == g, :, :, :].sum(-4) for g in range(len(layout.groups))]
    return np.stack(sums, -4)


def _people_table(layout: Layout, own: Floats, replicated: Floats) -> pd.DataFrame:
    # Holm's correction needs smaller p-values than counting can give, so a gamma gives the tail.
    mean = np.maximum(replicated.mean(0), 1e-9)
    scale = np.maximum(replicated.var(0) / mean, 2)
    p = gammaincc(mean / scale, np.maximum(own, 0) / scale).mean(0)
    design = layout.design
    table = pd.DataFrame(
        {
            "participant": [person.participant for person in design.people],
            "group": [design.label(person.group) for person in design.people],
            "g_squared": own.mean(0),
            "expected": mean,
            "p_value": p,
        }
    ).sort_values("p_value", kind="stable", ignore_index=True)
    holm = (table["p_value"] * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
    return table.assign(p_holm=holm, poor=holm < POOR)


def _counts_table(
    fit: StudyFit, observed: Floats, predicted: Floats, replicas: Floats, level: float
) -> pd.DataFrame:
    """A noise row that serves several cells is shown with each of them."""
    layout, frames = fit.layout, []
    ends = np.quantile(replicas, [(1 - level) / 2, (1 + level) / 2], axis=0, method="inverted_cdf")
    values = np.zeros((4, *observed.shape[:-1], len(layout.used)))
    values[..., layout.used] = observed, predicted, *ends
    for cell in layout.design.cells:
        group, slot = layout.place(cell)
        noise_slot, position = divmod(slot, layout.served)
        for stimulus, row in ("noise", 0), ("signal", 1 + position):
            place = {"cell": layout.design.label(cell), "stimulus": stimulus}
            names = "observed", "predicted", "lower", "upper"
            numbers = dict(zip(names, values[:, group, noise_slot, row], strict=True))
            frames.append(pd.DataFrame(place | {"response": fit.data.labels} | numbers))
    whole = dict.fromkeys(("observed", "lower", "upper"), np.int64)
    return pd.concat(frames, ignore_index=True).astype(whole)


def _verdict(fit: StudyFit, p: float, poor: pd.DataFrame, replicates: int) -> str:
    shown = f"< {1 / replicates:.3f}" if p == 0 else f"= {p:.{2 if p > 0.1 else 3}f}"
    stated = f"predictive p {shown.replace('0.', '.')}"
    who = participants(zip(poor["participant"], poor["group"], strict=True))
    if p < POOR:
        remedy = "Treat the estimates as approximate; the evidence may not be Gaussian."
        if fit.model == "equal" and fit.data.categories > 2:
            remedy = "Try the unequal-variance model."
        return f"The model fits poorly ({stated}){f', worst for {who}' * (len(poor) > 0)}. {remedy}"
    if len(poor):
        return f"The model reproduces the counts overall ({stated}), but fits {who} poorly."
    if fit.data.categories <= 2 + (fit.model == "unequal"):
        return f"No misfit shows ({stated}), but so few categories cannot test the ROC's shape."
    return f"The model reproduces the observed counts ({stated}); no participant fits poorly."
