"""The design of a study, read from its rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from sdtcore.errors import DataError
from sdtcore.study import Cell, Row, Study
from sdtcore.wording import listing

MOST_CELLS = 256

Levels = tuple[str, ...]


class Person(NamedTuple):
    """An ID with its levels of the between factors: the same ID elsewhere is someone else."""

    participant: str
    group: Cell


@dataclass(frozen=True)
class Factor:
    name: str
    levels: Levels
    within: bool
    # One noise row, and so one set of criteria, serves every level.
    shared_noise: bool

    def describe(self) -> str:
        kind = "within" if self.within else "between"
        shared = "; its levels share their noise trials" if self.shared_noise else ""
        levels = listing([f"“{level}”" for level in self.levels], 12)
        return f"The factor “{self.name}” ({levels}) varies {kind} participants{shared}."


@dataclass(frozen=True, eq=False)
class Design:
    """What a fit takes a study to be. Factors with a single level play no part in it."""

    factors: tuple[Factor, ...]
    # The cells with both noise and signal trials, and the rest of the full crossing.
    cells: tuple[Levels, ...]
    missing: tuple[Levels, ...]
    people: tuple[Person, ...]
    # Rows that lack their other stimulus but are fitted, and rows in cells where everyone does.
    one_sided: tuple[Row, ...] = field(repr=False)
    left_out: tuple[Row, ...] = field(repr=False)
    rows: tuple[Row, ...] = field(repr=False)

    def describe(self) -> str:
        count = len(self.people)
        sentences = [f"{count:,} participant{'s' * (count != 1)}."]
        sentences += [factor.describe() for factor in self.factors]
        if self.missing:
            cells = listing([f"“{self.label(cell)}”" for cell in self.missing])
            sentences.append(f"There are no data with both noise and signal trials for {cells}.")
        if self.one_sided:
            sentences.append(f"Only one kind of stimulus was shown to {self.name(self.one_sided)}.")
        return " ".join(sentences)

    def label(self, cell: Cell) -> str:
        """A cell in words, leaving out the factors at None. Without factors it is empty."""
        pairs = zip(self._level_labels, cell, strict=True)
        return ", ".join(labels[level] for labels, level in pairs if level is not None)

    def name(self, rows: Iterable[Row]) -> str:
        """Whose rows these are, for a message."""
        return participants((row.participant, self.label(row.cell)) for row in rows)

    def person(self, row: Row) -> Person:
        return _person(self.factors, row)

    def baseline(self, cell: Cell) -> Cell:
        """The cell of the noise trials, and of the criteria, that serve this one."""
        return _baseline(self.factors, cell)

    @cached_property
    def used_categories(self) -> np.ndarray:
        return np.array([row.counts for row in self.rows]).sum(0) > 0

    @cached_property
    def positions(self) -> dict[Cell, int]:
        return {cell: i for i, cell in enumerate(self.cells)}

    @cached_property
    def _level_labels(self) -> list[dict[str, str]]:
        """Levels carry their factor's name where they could be taken for another factor's."""
        levels = [level for factor in self.factors for level in factor.levels]
        numeric = [factor for factor in self.factors if all(map(is_number, factor.levels))]
        return [
            {
                level: f"{factor.name}={level}" if clash else level or "(blank)"
                for level in factor.levels
            }
            for factor in self.factors
            for numbers in [factor in numeric and len(numeric) > 1]
            for clash in [numbers or any(levels.count(level) > 1 for level in factor.levels)]
        ]


def design_of(study: Study) -> Design:
    """A factor is within participants if anyone has two of its levels, unless declared between."""
    excluded = set(study.excluded)
    rows = [row for row in study.rows if row.participant not in excluded]
    if not rows:
        raise DataError("Every participant is excluded, so there is nothing to fit.")
    factors, rows = _read_factors(study, rows)
    if (size := prod(len(factor.levels) for factor in factors)) > MOST_CELLS:
        raise DataError(
            f"The design has {size:,} cells, above the limit of {MOST_CELLS}. "
            "Check that no column of items or trial numbers was taken for a condition."
        )
    crossing = list(product(*(factor.levels for factor in factors)))
    seen = {(row.stimulus, _place(factors, row)) for row in rows}
    cells = [c for c in crossing if {("signal", c), ("noise", _baseline(factors, c))} <= seen]
    if not cells:
        raise DataError(
            "No condition has both noise and signal trials, so there is nothing to fit."
        )
    places = {*cells, *(_baseline(factors, cell) for cell in cells)}
    kept = [row for row in rows if _place(factors, row) in places]
    return Design(
        factors=factors,
        cells=tuple(cells),
        missing=tuple(cell for cell in crossing if cell not in cells),
        people=tuple(dict.fromkeys(_person(factors, row) for row in kept)),
        one_sided=_one_sided(factors, kept),
        left_out=tuple(row for row in rows if _place(factors, row) not in places),
        rows=tuple(kept),
    )


def is_number(level: str) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+", level))


def level_in_words(factor: str, label: str) -> str:
    """A level that is only a number means nothing without its factor."""
    return f"{factor} {label}" if is_number(label) else f"“{label}”"


def participants(places: Iterable[tuple[str, str]]) -> str:
    """IDs, each with the label of a cell, as words."""
    cells: dict[str, list[str]] = {}
    for who, cell in dict.fromkeys(places):
        cells.setdefault(who, []).append(cell)
    names = [f"“{who}”" + f" ({'; '.join(own)})" * any(own) for who, own in cells.items()]
    return f"participant{'s' * (len(names) > 1)} {listing(names, 10)}"


def _read_factors(study: Study, rows: list[Row]) -> tuple[tuple[Factor, ...], list[Row]]:
    """The factors that vary, and the rows with cells to match."""
    factors, columns = [], []
    for i, name in enumerate(study.factors):
        own: dict[str, dict[str, None]] = {row.participant: {} for row in rows}
        for row in rows:
            if (level := row.cell[i]) is not None:
                own[row.participant][level] = None
        used = {level for levels in own.values() for level in levels}
        if len(used) < 2:
            continue
        column = [row.cell[i] for row in rows]
        within = name not in study.between and any(len(levels) > 1 for levels in own.values())
        if not within:
            column = [_group(name, row, i, own[row.participant]) for row in rows]
        levels = tuple(level for level in study.levels[name] if level in used)
        factors.append(Factor(name, levels, within, shared_noise=within and None in column))
        columns.append(column)
    cells = zip(*columns, strict=True) if columns else [()] * len(rows)
    return tuple(factors), [row._replace(cell=cell) for row, cell in zip(rows, cells, strict=True)]


def _group(factor: str, row: Row, position: int, own_levels: Iterable[str]) -> str | None:
    """A row's level of a between factor, which a noise row may leave unsaid."""
    levels = list(own_levels)
    if row.cell[position] is None and len(levels) > 1:
        raise DataError(
            f"“{factor}” cannot be between participants: the noise trials of participant "
            f"“{row.participant}” are shared by several of its levels."
        )
    return levels[0] if len(levels) == 1 else row.cell[position]


def _person(factors: Sequence[Factor], row: Row) -> Person:
    pairs = zip(factors, row.cell, strict=True)
    return Person(row.participant, tuple(None if f.within else level for f, level in pairs))


def _baseline(factors: Sequence[Factor], cell: Cell) -> Cell:
    return tuple(None if f.shared_noise else level for f, level in zip(factors, cell, strict=True))


def _place(factors: Sequence[Factor], row: Row) -> Cell:
    return _baseline(factors, row.cell) if row.stimulus == "noise" else row.cell


def _one_sided(factors: Sequence[Factor], rows: Sequence[Row]) -> tuple[Row, ...]:
    keys = [(row.participant, _baseline(factors, row.cell)) for row in rows]
    stimuli: dict[tuple[str, Cell], set[str]] = {}
    for key, row in zip(keys, rows, strict=True):
        stimuli.setdefault(key, set()).add(row.stimulus)
    return tuple(row for key, row in zip(keys, rows, strict=True) if len(stimuli[key]) == 1)
