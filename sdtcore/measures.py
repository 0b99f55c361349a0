"""Measures of sensitivity and bias, computed from every draw. Positive bias is conservative."""

import re

import numpy as np
from scipy.special import ndtr

from sdtcore.arrays import Floats

TASKS = ("single-interval", "2afc")


def equal_variance(d_prime: Floats, criteria: Floats) -> dict[str, Floats]:
    """`criteria` has one more leading axis than `d_prime`."""
    bias = criteria - d_prime / 2
    measures = {"d_prime": d_prime, "auc": ndtr(d_prime / np.sqrt(2))}
    measures |= numbered("k", criteria) | numbered("c", bias) | numbered("log_beta", bias * d_prime)
    if len(criteria) == 1:
        measures["hit_rate"] = ndtr(d_prime - criteria[0])
        measures["false_alarm_rate"] = ndtr(-criteria[0])
    return measures


def unequal_variance(mu: Floats, sigma: Floats, criteria: Floats) -> dict[str, Floats]:
    """`criteria` has one more leading axis than `mu` and `sigma`."""
    root_mean_square = np.sqrt((1 + sigma**2) / 2)
    d_a = mu / root_mean_square
    return {
        "mu": mu,
        "sigma": sigma,
        "slope": 1 / sigma,
        "d_a": d_a,
        "d_e": 2 * mu / (1 + sigma),
        "auc": ndtr(d_a / np.sqrt(2)),
        **numbered("k", criteria),
        **numbered("c_a", (criteria - mu / (1 + sigma)) / root_mean_square),
    }


def numbered(stem: str, values: Floats) -> dict[str, Floats]:
    return {f"{stem}{i + 1}": row for i, row in enumerate(values)}


def stem(quantity: str) -> str:
    """The measure behind a summary row: "c_a" for "c_a2[deep]", "mu" for "sd(mu)"."""
    return re.sub(r"^sd\(|\d*\)?(\[.*)?$", "", quantity, flags=re.DOTALL)


def task_factor(quantity: str, task: str) -> float:
    """Two intervals give the observer √2 times the separation of one, so sensitivity is divided.

    mu, sigma and the criteria stay on the axis on which the decision is made.
    """
    return 0.5**0.5 if task == "2afc" and stem(quantity) in ("d_prime", "d_a", "d_e") else 1.0
