"""One observer's table of counts."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sdtcore import limits
from sdtcore.arrays import Floats
from sdtcore.errors import DataError

YES_NO_CELLS = {
    "noise": ("correct rejections", "false alarms"),
    "signal": ("misses", "hits"),
}


@dataclass(frozen=True, init=False)
class Counts:
    """How often each response category was used, from surely noise to surely signal."""

    noise: tuple[int, ...]
    signal: tuple[int, ...]
    labels: tuple[str, ...]

    def __init__(
        self, noise: Iterable[Any], signal: Iterable[Any], labels: Iterable[str] | None = None
    ) -> None:
        rows = {"noise": _cells("noise", noise), "signal": _cells("signal", signal)}
        size = len(rows["noise"])
        if size != len(rows["signal"]):
            raise DataError(
                f"The noise row has {size} counts and the signal row has {len(rows['signal'])}. "
                "Both need one count for each response category."
            )
        object.__setattr__(self, "labels", category_labels(size, labels))
        for name, cells in rows.items():
            row = tuple(whole_count(cell, _place(name, i, size)) for i, cell in enumerate(cells))
            if not any(row):
                raise DataError(f"The {name} row is all zeros. It needs at least one trial.")
            object.__setattr__(self, name, row)

    @classmethod
    def yes_no(cls, *, hits: int, misses: int, false_alarms: int, correct_rejections: int) -> Self:
        return cls(noise=[correct_rejections, false_alarms], signal=[misses, hits])

    @classmethod
    def from_text(cls, noise: str, signal: str) -> Self:
        """Two rows as people type them: "6 18 34" or "6,18,34"."""
        return cls(split_row(noise), split_row(signal))

    @property
    def categories(self) -> int:
        return len(self.noise)

    @property
    def array(self) -> Floats:
        """Shaped (2, category), noise first."""
        return np.array([self.noise, self.signal], dtype=float)

    @property
    def rates(self) -> Floats:
        """The observed false-alarm and hit rates at each criterion, shaped (2, criterion)."""
        counts = self.array
        return 1 - counts.cumsum(1)[:, :-1] / counts.sum(1, keepdims=True)


def split_row(text: str) -> list[str]:
    """The cells of a typed or pasted row. An empty cell between two separators stays."""
    text = text.strip(" \r\n[]()")
    for separator in "\t", ";":
        if separator in text:
            return [cell.strip() for cell in text.split(separator)]
    # Where spaces alone separate some cells, a comma inside a cell is part of its number.
    spaced = re.search(r"[^\s,]\s+[^\s,]", text)
    return re.split(r"\s*,\s+|\s+" if spaced else r"\s*,\s*", text)


def category_labels(size: int, labels: Iterable[str] | None = None) -> tuple[str, ...]:
    """Check a scale's size and labels; without labels, "No" and "Yes" or the numbers from 1."""
    if not 2 <= size <= limits.CATEGORIES:
        raise DataError(
            f"A table needs 2 to {limits.CATEGORIES} response categories; this one has {size}."
        )
    if labels is None:
        return ("No", "Yes") if size == 2 else tuple(str(i + 1) for i in range(size))
    names = tuple(map(str, labels))
    if len(names) != size:
        raise DataError(f"There are {len(names)} labels for {size} response categories.")
    if max(map(len, names)) > limits.LABEL_LENGTH:
        raise DataError(f"A category's label can have at most {limits.LABEL_LENGTH} characters.")
    return names


def whole_count(cell: Any, place: str) -> int:
    """`cell`, a number or typed text, as a number of trials. `place` starts the error message."""
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        raise DataError(f"{place} is empty. Enter 0 if there were no such trials.")
    shown = str(cell).strip()[:30]
    if isinstance(cell, str) and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", shown):
        raise DataError(f"{place} is “{shown}”. Write a whole number with no separators.")
    try:
        value = float(cell.replace(",", ".") if isinstance(cell, str) else cell)
    except OverflowError:
        value = math.inf
    except (TypeError, ValueError):
        value = math.nan
    if math.isnan(value) or isinstance(cell, bool | np.bool_):
        raise DataError(f"{place} is “{shown}”, which is not a number.")
    if value < 0:
        raise DataError(f"{place} is {shown}. A count cannot be negative.")
    if value > limits.CELL_COUNT:
        raise DataError(f"{place} is {shown}, above the limit of {limits.CELL_COUNT:,}.")
    if not value.is_integer():
        kind = "looks like a rate" if value < 1 else "is not a whole number"
        raise DataError(f"{place} is {shown}, which {kind}. Enter the numbers of trials.")
    return int(value)


def _cells(name: str, row: Iterable[Any]) -> list[Any]:
    if isinstance(row, str | bytes | Mapping | set) or not np.iterable(row):
        raise DataError(f"{name} must be a list of counts, such as [75, 25]; got {row!r:.40}.")
    return list(row)


def _place(row: str, index: int, size: int) -> str:
    meaning = f" ({YES_NO_CELLS[row][index]})" if size == 2 else ""
    return f"The {row} count in category {index + 1}{meaning}"
