"""Names and numbers as a reader sees them, the same on the page, in a terminal and in a paper."""

import math
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from sdtcore.measures import stem as stem
from sdtcore.summary import INTERVALS

_SYMBOLS = {
    "d_prime": "d′",
    "mu": "μ",
    "sigma": "σ",
    "slope": "zROC slope",
    "d_a": "dₐ",
    "d_e": "dₑ",
    "auc": "AUC",
    "c_a": "cₐ",
    "log_beta": "log β",
    "log_sigma": "log σ",
    "log_spread": "log spread",
    "log_gap": "log gaps",
    "hit_rate": "hit rate",
    "false_alarm_rate": "false-alarm rate",
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SET_BY_PRIOR = "set by prior"
OPEN_END_NOTE = (
    "Where the data give no limit on one side, that end and the values in brackets come from the "
    "prior. They are not findings."
)


def symbol(quantity: str) -> str:
    """A summary row's name in the field's notation: "d_a[deep]" becomes "dₐ[deep]"."""
    if spread := re.fullmatch(r"sd\((.*)\)", quantity, flags=re.DOTALL):
        return f"SD of {symbol(spread[1])}"
    if pair := re.fullmatch(r"cor\((\w+), (\w+)\)", quantity):
        return f"Correlation of {symbol(pair[1])} and {symbol(pair[2])}"
    parts = re.fullmatch(r"([a-z_]+)(\d*)(.*)", quantity, flags=re.DOTALL)
    if not parts:
        return quantity
    return _SYMBOLS.get(parts[1], parts[1]) + parts[2].translate(_SUBSCRIPTS) + parts[3]


def decimal(value: float, digits: int = 2) -> str:
    return "" if math.isnan(value) else f"{value:z.{digits}f}".replace("-", "−")


def digits_for(row: Any, fewest: int = 2) -> int:
    """Enough decimals to tell the ends of a summary row's interval apart."""
    width = row["upper"] - row["lower"]
    return min(max(fewest, 1 - math.floor(math.log10(width))), 7) if width > 0 else fewest


def probability(value: float) -> str:
    """With its relation sign, as a finite sample never shows a probability to be 0 or 1."""
    return (
        "> .99"
        if value > 0.99
        else "< .01"
        if value < 0.01
        else f"= {value:.2f}".replace("0.", ".")
    )


def interval_name(level: float, interval: str) -> str:
    return f"{100 * level:.6g}% {INTERVALS[interval]} interval"


def estimate(name: str, row: Any, interval: str = "") -> str:
    """A summary row in a phrase, such as "d′ = 1.35 [0.97, 1.73]". It gives no open end."""
    median, lower, upper = (decimal(row[c], digits_for(row)) for c in ("median", "lower", "upper"))
    match row.get("data_bounds", "both"):
        case "below":
            end = f"lower end of the {interval}; " if interval else ""
            return f"{name} is at least {lower} ({end}the data give no upper limit)"
        case "above":
            end = f"upper end of the {interval}; " if interval else ""
            return f"{name} is at most {upper} ({end}the data give no lower limit)"
        case "neither":
            return f"{name} is not limited by these data"
    return f"{name} = {median}{', ' if interval else ''}{interval} [{lower}, {upper}]"


def direction(row: Any, reference: float) -> int:
    """1 or -1 when an end of the interval that the data set clears the reference, else 0."""
    above = row["lower"] > reference and row["data_bounds"] in ("both", "below")
    below = row["upper"] < reference and row["data_bounds"] in ("both", "above")
    return int(above) - int(below)


def readable_row(row: Any, columns: Sequence[str], fewest: int = 3) -> dict[str, str]:
    """These columns and the interval as text. An end that the data leave open gets no number."""
    digits, bounds = digits_for(row, fewest), row["data_bounds"]
    layout = "{}" if bounds == "both" else "({})"
    text = {column: layout.format(decimal(row[column], digits)) for column in columns}
    for end, side in ("lower", "below"), ("upper", "above"):
        text[end] = decimal(row[end], digits) if bounds in ("both", side) else SET_BY_PRIOR
    return text


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """A summary as text."""
    rows, sampled = [], summary["ess"].notna().any()
    for row in summary.to_dict("records"):
        text = readable_row(row, ["median", "mean", "mode", "sd"])
        if sampled:
            text |= {"ESS": decimal(row["ess"], 0), "R-hat": decimal(row["rhat"], 3)}
        rows.append(text)
    titles = {"sd": "SD"} | {
        c: c.capitalize() for c in ("median", "mean", "mode", "lower", "upper")
    }
    return pd.DataFrame(rows, index=summary.index).rename(columns=titles)


def halves(contrast: str) -> list[str]:
    """A contrast's label, broken before its main sign. Other text stays in one piece."""
    sign = "×" if " × " in contrast else "−"
    first, found, second = contrast.partition(f" {sign} ")
    return [first, f"{sign} {second}"] if found else [first]


def listing(items: Sequence[str], most: int = 6) -> str:
    """ "a, b and c", cut short when it is long."""
    if len(items) > most:
        return f"{', '.join(items[: most - 1])} and {len(items) - most + 1} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
