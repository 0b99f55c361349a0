"""Numbers as the cells of a check's tables."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sdtcore import wording
from sdtcore.arrays import Floats
from sdtcore.checks.result import Table
from sdtcore.result import Fit
from sdtcore.summary import estimates

NO_FINITE_ANSWER = "no finite answer"
OPEN_NOTE = "“At least” and “at most” give the one end of an interval that the data set."
_HEADINGS = {"beta": "β", "g_squared": "G²", "chi_squared": "χ²"}
_NOTATION = ("c", "k", "d_prime")

Record = dict[str, Any]


def cell(value: Any, digits: int = 3) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return wording.decimal(value, digits) or "—"


def p_text(value: float, replicates: int = 1_000) -> str:
    """With its relation sign. Three decimals near .05, so that rounding never hides the side."""
    if value < (least := max(0.001, 1 / replicates)):
        return f"< {least:.3f}".replace("0.", ".")
    return wording.probability(value) if value > 0.1 else f"= {value:.3f}".replace("0.", ".")


def p_cell(value: float) -> str:
    return "—" if math.isnan(value) else p_text(value).removeprefix("= ")


def brief(row: Any) -> str:
    """A summary row in one cell, with no end that the data leave open."""
    digits = wording.digits_for(row)
    median, lower, upper = (wording.decimal(row[c], digits) for c in ("median", "lower", "upper"))
    return {
        "both": f"{median} [{lower}, {upper}]",
        "below": f"at least {lower}",
        "above": f"at most {upper}",
        "neither": wording.SET_BY_PRIOR,
    }[row["data_bounds"]]


def estimated(draws: Floats, level: float, interval: str, data_bounds: str) -> Record:
    """A summary row without the mode and the diagnostics, which cost most of a summary's time."""
    columns = estimates(np.sort(draws, axis=None)[None], level, interval)
    row: Record = {name: float(columns[name][0]) for name in ("median", "sd", "lower", "upper")}
    return row | {"data_bounds": data_bounds}


def posterior_clause(fit: Fit, row: Record) -> str:
    """The Bayesian half of a verdict that compares sensitivity with a classical value."""
    if row["data_bounds"] == "both":
        return f"the posterior median is {cell(row['median'], 2)}"
    return f"by the posterior, {wording.estimate(wording.symbol(fit.sensitivity), row)}"


def in_cell(measure: str, label: str) -> str:
    """The name of a measure in a study's cell or contrast. A study without factors has no label."""
    return f"{measure}[{label}]" if label else measure


def estimates_note(rows: Sequence[Record], level: float, interval: str) -> str:
    note = f"Posterior medians with {wording.interval_name(level, interval)}s."
    return f"{note} {OPEN_NOTE}" if any(row["data_bounds"] != "both" for row in rows) else note


def heading(column: str) -> str:
    if column in _NOTATION:
        return wording.symbol(column)
    words = wording.symbol(column).replace("_", " ")
    return _HEADINGS.get(column, words[:1].upper() + words[1:])


def tabulate(
    caption: str,
    records: Sequence[Record] | pd.DataFrame,
    text: Sequence[Mapping[str, Any]],
    note: str = "",
) -> Table:
    """`text` holds the reader's rows, by their headings."""
    cells = [{key: cell(value) for key, value in row.items()} for row in text]
    return Table(caption, pd.DataFrame(records), pd.DataFrame(cells, dtype=object), note)
