"""Every check in one call."""

from collections.abc import Iterable

from sdtcore.arrays import Progress
from sdtcore.checks.classical import classical
from sdtcore.checks.conventions import conventions
from sdtcore.checks.predictive import predictive
from sdtcore.checks.rates import categories_used
from sdtcore.checks.result import TITLES, Checks
from sdtcore.checks.sensitivity import prior_sensitivity, within
from sdtcore.checks.variances import variances
from sdtcore.result import Fit
from sdtcore.summary import check_interval
from sdtcore.table_result import TableFit
from sdtcore.validation import choice

_CHECKS = {
    function.__name__: function
    for function in (predictive, variances, prior_sensitivity, classical, conventions)
}


def check(
    fit: Fit,
    level: float = 0.95,
    interval: str = "hpd",
    *,
    only: str | Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Checks:
    """All the checks of a fit, or `only` those named. The same fit gives the same results.

    progress: called with the share done and the step in words. It may raise `Cancelled`.
    """
    check_interval(level, interval)
    asked = _CHECKS if only is None else [only] if isinstance(only, str) else only
    names = [choice("A check's name", name, _CHECKS) for name in asked]
    results = []
    for i, name in enumerate(names):
        if part := within(progress, i, len(names), TITLES[name]):
            part(0, "")
        results.append(_CHECKS[name](fit, level, interval, part))
    return Checks(results)


def refits(fit: Fit) -> tuple[str, ...]:
    """The checks that fit a whole study again, and so take longer than the fit did."""
    if isinstance(fit, TableFit):
        return ()
    return ("variances",) * (fit.model == "equal" and categories_used(fit.data) > 2) + (
        "prior_sensitivity",
    )
