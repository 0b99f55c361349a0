"""The classical measures that follow directly from a table's rates."""

import math

import numpy as np
from scipy.special import ndtri

from sdtcore.counts import Counts
from sdtcore.measures import task_factor
from sdtcore.study import Study

CORRECTIONS = ("raw", "log-linear", "1/2N")


def categories_used(data: Counts | Study) -> int:
    rows = [data.noise, data.signal] if isinstance(data, Counts) else [r.counts for r in data.rows]
    return int(np.any(rows, axis=0).sum())


def middle_criterion(categories: int) -> int:
    """The number, from 1, of the criterion between the two halves of the scale."""
    return (categories + 1) // 2


def from_rates(table: Counts, correction: str, task: str) -> dict[str, float]:
    """At the middle criterion. A raw rate of 0 or 1 gives infinite or undefined (NaN) values."""
    counts = table.array
    yes, trials = counts[:, middle_criterion(table.categories) :].sum(1), counts.sum(1)
    rates = {
        "raw": yes / trials,
        "log-linear": (yes + 0.5) / (trials + 1),
        "1/2N": np.clip(yes, 0.5, trials - 0.5) / trials,
    }[correction]
    z_false, z_hit = map(float, ndtri(rates))
    return {
        "hit_rate": float(rates[1]),
        "false_alarm_rate": float(rates[0]),
        "d_prime": (z_hit - z_false) * task_factor("d_prime", task),
        "c": -(z_hit + z_false) / 2,
        "k": -z_false,
        "beta": math.exp((z_false**2 - z_hit**2) / 2),
    }


def empirical_auc(table: Counts) -> tuple[float, float]:
    """The trapezoidal area, and its standard error by DeLong's method (NaN for a single trial)."""
    counts = table.array
    trials = counts.sum(1)
    shares = counts / trials[:, None]
    # The share of the other row that a trial in each category outranks, ties counting half.
    placements = (shares.cumsum(1) - shares / 2)[::-1]
    means = (shares * placements).sum(1)
    if trials.min() < 2:
        return float(means[1]), math.nan
    variances = (shares * (placements - means[:, None]) ** 2).sum(1) / (trials - 1)
    return float(means[1]), math.sqrt(variances.sum())
