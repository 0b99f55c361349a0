"""Results as CSV for Excel and JASP: one header row, and numbers alone in numeric columns."""

import io
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from sdtcore import spreadsheet
from sdtcore.checks.tabulating import in_cell
from sdtcore.hierarchy.result import StudyFit
from sdtcore.result import Fit

Maker = Callable[[], pd.DataFrame]

_MANY_CELLS = 100_000
_NOTES = {
    "both": "",
    "below": "The data give no upper limit. Report the lower end only; the rest is the prior's.",
    "above": "The data give no lower limit. Report the upper end only; the rest is the prior's.",
    "neither": "The data give no limit. These values are the prior's.",
}


def tables(fit: Fit, level: float, interval: str) -> dict[str, tuple[str, Maker]]:
    """By name, each with its description."""

    def labelled(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(level=level, interval=interval)

    sheets: dict[str, tuple[str, Maker]] = {
        "summary": (
            "Every estimate with its interval and diagnostics.",
            lambda: labelled(fit.summary(level, interval).reset_index()),
        ),
    }
    if isinstance(fit, StudyFit):
        if fit.draws.contrasts:
            sheets["contrasts"] = (
                "Every contrast and interaction, with its probability of direction.",
                lambda: labelled(_contrasts(fit, level, interval)),
            )
        sheets["participants"] = (
            "Partially pooled medians and intervals, one row for each participant and condition.",
            lambda: labelled(_participants(fit, level, interval)),
        )
    return sheets | {"draws": ("The posterior draws, one in each row.", lambda: _draws(fit))}


def csv_of(make: Maker) -> bytes:
    """The byte order mark is what makes Excel read UTF-8."""
    frame = _without_open_ends(make())
    numbers = frame.select_dtypes("float").columns
    # One "inf" would turn its whole column into text.
    frame[numbers] = frame[numbers].where(np.isfinite(frame[numbers]))
    if (
        frame.size < _MANY_CELLS
        or not frame.select_dtypes(exclude="number").empty
        or frame.isna().any(axis=None)
    ):
        return spreadsheet.to_csv(frame).encode("utf-8-sig")
    # Millions of draws: NumPy writes nine digits five times faster than pandas writes all of them.
    file = io.BytesIO()
    file.write(spreadsheet.to_csv(frame.head(0)).encode("utf-8-sig"))
    np.savetxt(file, frame.to_numpy(), fmt="%.9g", delimiter=",")
    return file.getvalue()


def _without_open_ends(frame: pd.DataFrame) -> pd.DataFrame:
    if "data_bounds" not in frame or (bounds := frame["data_bounds"]).eq("both").all():
        return frame
    return frame.assign(
        lower=frame["lower"].where(bounds.isin(["both", "below"])),
        upper=frame["upper"].where(bounds.isin(["both", "above"])),
        note=bounds.map(_NOTES),
    )


def _contrasts(fit: StudyFit, level: float, interval: str) -> pd.DataFrame:
    frame = fit.contrasts(level, interval).reset_index()
    # With a hyphen, Excel would read "2 - 1" as a date.
    dates = r"^(\d+) - (\d+)$"
    return frame.assign(contrast=frame["contrast"].replace(dates, r"\1 − \2", regex=True))


def _participants(fit: StudyFit, level: float, interval: str) -> pd.DataFrame:
    """A column for each measure and each factor, which is the layout that JASP analyses."""
    long, design = fit.participants(level, interval), fit.design
    # Where everyone is at a ceiling, each participant's estimate is as open as the population's.
    bounds = map(cache(fit.data_bounds), map(in_cell, long["quantity"], long["cell"]))
    long = _without_open_ends(long.assign(data_bounds=list(bounds)))
    rows = long.drop_duplicates(["participant", "cell"])
    columns = {"participant": rows["participant"].to_numpy(), "condition": rows["cell"].to_numpy()}
    if len(design.factors) > 1:
        levels = {design.label(cell): cell for cell in design.cells}
        for i, factor in enumerate(design.factors):
            columns[f"factor_{factor.name}"] = [levels[label][i] for label in rows["cell"]]
    for name, values in long.groupby("quantity", sort=False):
        for column, ending in ("median", ""), ("lower", "_lower"), ("upper", "_upper"):
            columns[f"{name}{ending}"] = values[column].to_numpy()
        if name == fit.sensitivity and "note" in values:
            columns[f"{name}_note"] = values["note"].to_numpy()
    return pd.DataFrame(columns).drop(columns=[] if design.factors else ["condition"])


def _draws(fit: Fit) -> pd.DataFrame:
    chain, draw = np.indices(next(iter(fit.draws.values())).shape).reshape(2, -1) + 1
    columns = {name: values.ravel() for name, values in fit.draws.items()}
    return pd.DataFrame({"chain": chain, "draw": draw, **columns})
