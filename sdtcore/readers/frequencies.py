"""Columns that hold numbers of trials."""

from collections.abc import Iterable

import numpy as np

from sdtcore.arrays import Integers
from sdtcore.counts import whole_count
from sdtcore.errors import DataError
from sdtcore.readers import roles, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import Column, Mask

_TRIALWISE = words.vocabulary("trial rt time index item case block session age column")


def count_column(reading: Reading) -> Column | None:
    """The column of tidy counts, or None if each row is one trial."""
    if reading.given.count is not None:
        return reading.sheet[reading.chosen["count"][0]] if reading.given.count else None
    named = {n: r for n, r in reading.suggested("count").items() if _has_numbers(reading, n)}
    name = roles.best(reading, "count", named, "the counts")
    if name is None:
        _require_trials(reading)
        return None
    # “N” and “frequency” also name the level of an n-back task, a trial's number or a tone.
    if not _one_row_a_cell(reading, name):
        if _are_trials(reading, name):
            reading.note(f"Each row is one trial: {words.quoted(name)} is not read as a count.")
            return None
        if reading.distinct(_others(reading, name, reading.sheet.coded)) < reading.size:
            raise _question([name])
    reading.note(f"Each row stands for the number of trials in {words.quoted(name)}.")
    return reading.use_all("count", [name])[0]


def _has_numbers(reading: Reading, name: str) -> bool:
    return any(words.number(value) is not None for value in reading.tally(reading.sheet[name]))


def _others(reading: Reading, name: str, names: Iterable[str]) -> list[Column]:
    return [reading.sheet[other] for other in names if other != name]


def _one_row_a_cell(reading: Reading, name: str) -> bool:
    """Whether no two rows have the same participant, condition, stimulus and answer."""
    known = [
        *_others(reading, name, reading.taken | reading.sheet.roles.keys()),
        reading.sheet.files,
    ]
    return reading.distinct(known) == reading.size


def _are_trials(reading: Reading, name: str) -> bool:
    parts = [set(words.tokens(other)) for other in reading.sheet.names]
    timed = any(found & {"trial", "rt"} and not found & {"type", "mean"} for found in parts)
    return timed or len(reading.tally(reading.sheet[name])) == 1


def _require_trials(reading: Reading) -> None:
    """A table with one row for each cell, and a column of whole numbers, is likely counts."""
    whole = [
        column.name
        for column in reading.free()
        if column.name not in reading.sheet.roles
        and not _TRIALWISE & set(words.tokens(column.name))
        and all(map(str.isdigit, reading.tally(column)))
        and len(reading.tally(column)) > 2
    ]
    if whole and _one_row_a_cell(reading, ""):
        raise _question(whole)


def _question(candidates: list[str]) -> Question:
    problem = "Which column holds the number of trials? If each row is one trial, name no column."
    return Question(problem, "count", candidates)


def whole_counts(reading: Reading, column: Column, rows: Mask) -> Integers:
    """The column as whole numbers. Only `rows` must hold one."""
    reading.require_everywhere(column.name)
    table = np.zeros(len(column.values), dtype=np.int64)
    for code in np.flatnonzero(np.bincount(column.codes[rows])):
        try:
            table[code] = whole_count(column.values[code], "")
        except DataError as error:
            place = reading.sheet.places(rows & (column.codes == code), 1)
            raise DataError(f"The count {words.quoted(column.name)} in {place}{error}") from None
    return table.take(column.codes)
