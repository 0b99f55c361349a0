"""Plots of a study: its contrasts, its conditions and its participants."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from sdtcore import wording
from sdtcore.charts import chart
from sdtcore.charts.chart import CRITERION, POSTERIOR, PRIOR, Chart, Layer, Scale
from sdtcore.charts.model import CHANCE, RATE_SCALES, curve_with_band
from sdtcore.hierarchy.quantities import compared_measures
from sdtcore.hierarchy.result import StudyFit

MOST_CONTRASTS = 20
MOST_NAMED_ROWS = 60
_MOST_ROCS = 8


def compared(fit: StudyFit) -> list[str]:
    """The leading measure of sensitivity, of bias and of sigma, where it has contrasts."""
    leading = {family: m for m, family in reversed(compared_measures(fit.layout).items())}
    present = {measure for measure, _, _ in fit.draws.compared(fit.draws.contrasts)}
    return [measure for measure in reversed(leading.values()) if measure in present]


def contrasts(fit: StudyFit, measure: str, level: float = 0.95, interval: str = "hpd") -> Chart:
    every = [c for m, _, c in fit.draws.compared(fit.draws.contrasts) if m == measure]
    labels, name = [c.label for c in every[:MOST_CONTRASTS]], wording.symbol(measure)
    rows = _estimates(fit, [f"{measure}[{label}]" for label in labels], level, interval)
    layers = _intervals(rows, CRITERION if measure == fit.bias else POSTERIOR, level, interval)
    layers.append(chart.segments(0, 0, 0, len(labels) + 1, PRIOR, size=1, dashed=True))
    some = f" The first {len(labels)} of {len(every):,} are shown." * (len(every) > len(labels))
    return Chart(
        f"Differences in {name}",
        chart.spanning(f"Difference in {name}", rows["lower"], rows["upper"], 0, margin=0.08),
        _named_rows([label.replace(" - ", " − ") for label in labels], _sole_factor(fit)),
        layers,
        f"Population differences in {name}: posterior medians and "
        f"{wording.interval_name(level, interval)}s.{some}",
    )


def conditions(fit: StudyFit, measure: str, level: float = 0.95, interval: str = "hpd") -> Chart:
    labels, name = list(fit.cells)[:MOST_NAMED_ROWS], wording.symbol(measure)
    names = [f"{measure}[{label}]" if label else measure for label in labels]
    rows = _estimates(fit, names, level, interval)
    return Chart(
        f"Population {name}",
        chart.spanning(name, rows["lower"], rows["upper"], margin=0.12),
        _named_rows([label or "all" for label in labels], _sole_factor(fit)),
        _intervals(rows, POSTERIOR, level, interval),
        f"The typical participant's {name} in each condition: posterior medians and "
        f"{wording.interval_name(level, interval)}s.",
    )


def rocs(fit: StudyFit, level: float = 0.95) -> Chart:
    cells, layers = list(fit.cells.items()), []
    for i, (label, cell) in enumerate(cells[:_MOST_ROCS]):
        band, curve = curve_with_band(cell.mu, cell.sigma, level, chart.series_colour(i), label)
        # Dashes tell neighbours apart in a greyscale print.
        layers += [band, replace(curve, dashed=i % 2 == 1)]
    title = "ROC by condition" if len(cells) > 1 else "ROC"
    return Chart(
        title + f" (first {_MOST_ROCS} of {len(cells)})" * (len(cells) > _MOST_ROCS),
        *RATE_SCALES,
        [*layers, CHANCE],
        "The ROC at the population's mean parameters, which is that of a typical participant and "
        f"not the mean of their ROCs, with pointwise {100 * level:.6g}% credible bands.",
        square=True,
    )


def participants(
    pooled: pd.DataFrame, separate: pd.DataFrame | None, level: float = 0.95, interval: str = "hpd"
) -> Chart:
    """Rows of `StudyFit.participants` and of `StudyFit.separate`, for one quantity."""
    rows = pooled.sort_values("median", ascending=False, ignore_index=True)
    name, ids = wording.symbol(rows["quantity"].iloc[0]), rows["participant"].tolist()
    several = rows["cell"].nunique() > 1
    labels = [
        f"{who} ({cell})" if several else who for who, cell in zip(ids, rows["cell"], strict=True)
    ]
    style: dict[str, Any] = {"keys": ids, "dense": len(rows) > MOST_NAMED_ROWS}
    offset = 0.0 if separate is None else 0.17
    layers = _intervals(rows, POSTERIOR, level, interval, offset, "pooled", labels, **style)
    ends = [rows["lower"], rows["upper"]]
    if separate is not None:
        alone = rows[["participant", "cell"]].merge(separate, how="left")
        layers = (
            _intervals(alone, PRIOR, level, interval, -offset, "separate", labels, **style) + layers
        )
        ends += [alone["lower"], alone["upper"]]
    return Chart(
        f"Each participant's {name}",
        chart.spanning(name, *ends, margin=0.03),
        _named_rows(labels),
        layers,
        f"Each participant's {name}, in order: posterior medians and "
        f"{wording.interval_name(level, interval)}s from the hierarchical model"
        + ("." if separate is None else ", beside those from a separate fit of each."),
    )


def _estimates(fit: StudyFit, names: list[str], level: float, interval: str) -> pd.DataFrame:
    return pd.DataFrame([fit.estimate(name, level, interval) for name in names])


def _intervals(
    rows: pd.DataFrame, colour: str, level: float, interval: str, offset: float = 0,
    legend: str = "", labels: list[str] | None = None, keys: Any = (), dense: bool = False,
) -> list[Layer]:  # fmt: skip
    """From the top down."""
    height = len(rows) - np.arange(len(rows)) + offset
    tips = [
        wording.estimate(label, row) if np.isfinite(row["median"]) else ""
        for label, row in zip(
            labels or ["median"] * len(rows), rows.to_dict("records"), strict=True
        )
    ]
    # Each bar is two halves, out from the median. A half that only the prior ends is dashed.
    ends = np.r_[rows["lower"], rows["upper"]]
    bounds = rows["data_bounds"].fillna("both")
    limited = np.r_[bounds.isin(["both", "below"]), bounds.isin(["both", "above"])]
    medians, heights, both_keys = np.tile(rows["median"], 2), np.tile(height, 2), [*keys] * 2
    names = {
        True: "" if legend else wording.interval_name(level, interval),
        False: "set by the prior",
    }
    bars = [
        chart.segments(
            medians[half], heights[half], ends[half], heights[half], colour, legend=names[solid],
            size=0.6 if dense else 2.5 if solid else 1.2, alpha=0.35 if dense else 1,
            dashed=not solid, keys=list(compress(both_keys, half)),
        )
        for solid in names
        if (half := limited == solid).any()
    ]  # fmt: skip
    style: dict[str, Any] = {"size": 3 if dense else 8, "legend": legend or "median"}
    return [*bars, chart.points(rows["median"], height, colour, keys=keys, text=tips, **style)]


def _sole_factor(fit: StudyFit) -> str:
    """An axis title, without which levels such as 1 and 2 would mean nothing."""
    return fit.design.factors[0].name if len(fit.design.factors) == 1 else ""


def _named_rows(labels: list[str], title: str = "") -> Scale:
    if len(labels) > MOST_NAMED_ROWS:
        return Scale(f"{len(labels):,} rows, in order", -0.01 * len(labels), 1.01 * len(labels), ())
    ticks = tuple((len(labels) - i, label) for i, label in enumerate(labels))
    return Scale(title, 0.4, len(labels) + 0.6, ticks)
