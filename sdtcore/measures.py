"""Measures of sensitivity and bias, computed from every draw. Positive bias is conservative."""

import numpy as np
from scipy.special import ndtr

from sdtcore.arrays import Floats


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
