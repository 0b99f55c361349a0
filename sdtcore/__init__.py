"""Bayesian signal detection theory."""

from sdtcore.counts import Counts
from sdtcore.errors import Cancelled, DataError, FitWarning
from sdtcore.study import Row, Study

__all__ = ["Cancelled", "Counts", "DataError", "FitWarning", "Row", "Study"]
