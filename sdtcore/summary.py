"""Point and interval estimates from sorted draws, shaped (quantity, draw)."""

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.validation import choice, number

INTERVALS = {"hpd": "HPD", "equal-tailed": "equal-tailed"}


def check_interval(level: float, interval: str) -> None:
    number("level", level, 0.001, 0.99999)
    choice("interval", interval, INTERVALS)


def quantile(ordered: Floats, probability: float) -> Floats:
    position = probability * (ordered.shape[1] - 1)
    below = min(int(position), ordered.shape[1] - 2)
    return ordered[:, below] + (position - below) * (ordered[:, below + 1] - ordered[:, below])


def credible_interval(ordered: Floats, level: float, interval: str) -> tuple[Floats, Floats]:
    check_interval(level, interval)
    if interval == "equal-tailed":
        return quantile(ordered, (1 - level) / 2), quantile(ordered, (1 + level) / 2)
    # Chen and Shao: the shortest of the intervals that hold this share of the draws.
    count = ordered.shape[1]
    inside = min(int(level * count), count - 1)
    first = (ordered[:, inside:] - ordered[:, : count - inside]).argmin(1)
    rows = np.arange(len(ordered))
    return ordered[rows, first], ordered[rows, first + inside]


def estimates(ordered: Floats, level: float, interval: str) -> dict[str, Floats]:
    """The columns median, mean, sd, lower and upper."""
    lower, upper = credible_interval(ordered, level, interval)
    return {
        "median": quantile(ordered, 0.5),
        "mean": ordered.mean(1),
        "sd": ordered.std(1, ddof=1),
        "lower": lower,
        "upper": upper,
    }


def probability_of_direction(draws: Floats) -> float:
    """The posterior probability of the more likely sign."""
    return float(max((draws > 0).mean(), (draws < 0).mean()))
