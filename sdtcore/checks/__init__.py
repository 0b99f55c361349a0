"""What a reviewer asks after a fit. Each check takes a table's fit or a study's."""

from sdtcore.checks.classical import classical
from sdtcore.checks.conventions import conventions
from sdtcore.checks.likelihood import MaximumLikelihood, maximum_likelihood
from sdtcore.checks.predictive import predictive
from sdtcore.checks.result import TITLES, Check, Checks, Table
from sdtcore.checks.sensitivity import prior_sensitivity
from sdtcore.checks.suite import check, refits
from sdtcore.checks.variances import variances

__all__ = [
    "TITLES",
    "Check",
    "Checks",
    "MaximumLikelihood",
    "Table",
    "check",
    "classical",
    "conventions",
    "maximum_likelihood",
    "predictive",
    "prior_sensitivity",
    "refits",
    "variances",
]
