"""What the library says when the input, or a result, needs the user's attention."""

from dataclasses import dataclass


class DataError(ValueError):
    """Bad input. The message names the cell, column or argument, and the rule it breaks."""


class Cancelled(Exception):
    """Raised by a progress callback to stop a long job."""


@dataclass(frozen=True)
class FitWarning:
    """A reason to read a result with care: a stable code, and the cause and remedy in words."""

    code: str
    message: str
