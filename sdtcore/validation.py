"""Checks on arguments. Each error names the argument, its value and the rule."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from sdtcore.errors import DataError


def number(name: str, value: Any, lowest: float, highest: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not lowest <= value <= highest:  # type: ignore[operator]
        raise DataError(
            f"{name} must be a number from {lowest:,.10g} to {highest:,.10g}; got {value!r:.40}."
        )
    return float(value)


def integer(name: str, value: Any, lowest: int, highest: int) -> int:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or not lowest <= int(value) <= highest:
        raise DataError(
            f"{name} must be a whole number from {lowest:,} to {highest:,}; got {value!r:.40}."
        )
    return int(value)


def choice(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise DataError(f"{name} must be one of {', '.join(options)}; got {value!r:.40}.")
    return value


def store(frozen: object, **values: object) -> None:
    """Put checked values back on a frozen dataclass, from its `__post_init__`."""
    for name, value in values.items():
        object.__setattr__(frozen, name, value)
