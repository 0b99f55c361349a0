"""Observed counts beside those that the model predicts, as a table and as a chart.

Both take rows of stimulus, response, observed, predicted, lower and upper, ordered by stimulus and
then response. A study has such rows for each condition.
"""

import numpy as np
import pandas as pd

from sdtcore import wording
from sdtcore.charts import chart
from sdtcore.charts.chart import INK, NOISE, SIGNAL, Chart, Layer, Scale
from sdtcore.checks.result import Table
from sdtcore.checks.tabulating import tabulate

STIMULI = ("noise", "signal")
_TITLE = "Observed and predicted counts"
_MOST_TICKS = 12
_MOST_CONDITIONS = 4
_MOST_PLACES = 21
_NUMBERS = ["observed", "predicted", "lower", "upper"]


def counts_table(counts: pd.DataFrame, level: float) -> Table:
    text = []
    for noise, signal in zip(*(_of(counts, s).to_dict("records") for s in STIMULI), strict=True):
        shown = {"Condition": noise["condition"]} if noise.get("condition") else {}
        shown["Response"] = noise["response"]
        for name, row in ("Noise", noise), ("Signal", signal):
            outside = not row["lower"] <= row["observed"] <= row["upper"]
            shown[f"{name} observed"] = f"{row['observed']}{'*' * outside}"
            shown[f"{name} predicted"] = f"{row['predicted']:.1f} [{row['lower']}, {row['upper']}]"
        text.append(shown)
    note = f"Predicted means with {wording.interval_name(level, 'equal-tailed')}s."
    if not counts["observed"].between(counts["lower"], counts["upper"]).all():
        note += " * Outside the interval."
    return tabulate(_TITLE, counts, text, note)


def counts_chart(counts: pd.DataFrame, size: int, level: float) -> Chart:
    """`size` is the number of categories."""
    boxes = f"{wording.interval_name(level, 'equal-tailed')} (boxes)"
    title, name, every = _TITLE, "Trials", len(counts) // (2 * size)
    caption = (
        f"Observed counts (points), each with its posterior predictive mean (lines) and {boxes}."
    )
    if "condition" in counts:
        # A study's totals are so large that their intervals would be too thin to see.
        counts = _worst_conditions(counts, size)
        counts = counts.assign(**counts[_NUMBERS].sub(counts["predicted"], axis=0))
        title, name = "Observed minus predicted counts", "Observed − predicted trials"
        caption = f"{title} (points), summed over participants, each with its predictive {boxes}."
    shown = len(counts) // (2 * size)
    if shown < every:
        title += f" (worst {shown} of {every} conditions)"
    places = (np.arange(shown)[:, None] * (size + 1) + np.arange(size)).ravel()
    ticks = [(i, counts["response"].iloc[i]) for i in range(0, size, -(-size // _MOST_TICKS))]
    label = "Response"
    if every > 1:
        centres = places.reshape(shown, size).mean(1)
        ticks = list(zip(centres, counts["condition"].unique(), strict=True))
        label = "Responses, from surely noise to surely signal"
    marks = [_marks(_of(counts, stimulus), places) for stimulus in STIMULI]
    return Chart(
        title,
        Scale(label, -0.6, places[-1] + 0.6, tuple(ticks)),
        chart.spanning(name, counts[_NUMBERS].to_numpy(float), 0),
        [layer for pair in zip(*marks, strict=True) for layer in pair],
        caption,
    )


def misfit(counts: pd.DataFrame) -> pd.Series:
    """On the square-root scale, where every count varies about equally."""
    return (counts["observed"] ** 0.5 - counts["predicted"] ** 0.5) ** 2


def _of(counts: pd.DataFrame, stimulus: str) -> pd.DataFrame:
    return counts[counts["stimulus"] == stimulus]


def _worst_conditions(counts: pd.DataFrame, size: int) -> pd.DataFrame:
    room = int(np.clip(_MOST_PLACES // (size + 1), 1, _MOST_CONDITIONS))
    worst = misfit(counts).groupby(counts["condition"]).sum().nlargest(room)
    return counts[counts["condition"].isin(worst.index)]


def _marks(rows: pd.DataFrame, places: np.ndarray) -> list[Layer]:
    """The boxes, the lines and the points of one stimulus."""
    stimulus = rows["stimulus"].iloc[0]
    noise = stimulus == "noise"
    x, colour = (places - 0.18, NOISE) if noise else (places + 0.18, SIGNAL)
    left, right, mean = x - 0.15, x + 0.15, rows["predicted"].to_numpy()
    corners_x = list(np.column_stack([left, right, right, left]))
    corners_y = list(rows[["lower", "lower", "upper", "upper"]].to_numpy(float))
    tips = [f"{wording.decimal(n, 0)} {stimulus} trials" for n in rows["observed"]]
    return [
        Layer("areas", corners_x, corners_y, colour, f"{stimulus}, predicted", alpha=0.3),
        chart.segments(left, mean, right, mean, colour),
        chart.points(
            x, rows["observed"].to_numpy(float), INK, float(np.clip(90 / len(x), 2, 7)), text=tips,
            marker="circle" if noise else "square", hollow=noise, legend=f"{stimulus}, observed",
        ),
    ]  # fmt: skip
