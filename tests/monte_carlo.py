"""Comparing draws with reference values, in Monte Carlo standard errors."""

import numpy as np
from arviz_stats.base import array_stats

# Some 2,000 comparisons are made in all; a correct sampler passes each with odds of 100,000 to 1.
Z = 4.5


def error_of(draws, probability=None):
    """The standard error of the mean, or of a quantile."""
    if probability is None:
        return float(array_stats.mcse(draws, method="mean"))
    return float(array_stats.mcse(draws, method="quantile", prob=probability))


def assert_agrees(draws, expected, probability=None, reference_error=0.0, rounding=0.0005):
    found = draws.mean() if probability is None else np.quantile(draws, probability)
    allowed = Z * np.hypot(error_of(draws, probability), reference_error) + rounding
    assert abs(found - expected) <= allowed, (
        f"{found:.4f} is not within {allowed:.4f} of {expected}"
    )


def assert_same_distribution(first, second):
    for probability in 0.05, 0.5, 0.95:
        expected = np.quantile(second, probability)
        assert_agrees(first, expected, probability, error_of(second, probability), rounding=0)
