"""The conditions, and what tells the rows of a table of counts apart."""

import numpy as np

from sdtcore import limits
from sdtcore.arrays import Integers
from sdtcore.errors import DataError
from sdtcore.readers import words
from sdtcore.readers.columns import Question
from sdtcore.readers.people import require_few
from sdtcore.readers.reading import Observations, Reading
from sdtcore.readers.sheet import Column, grouped
from sdtcore.readers.words import SIGNAL

MOST_LEVELS = 200
_MOST_PROPOSED_LEVELS = 30


def settle_design(reading: Reading, seen: Observations) -> list[Column]:
    """The factors. `reading.people` may gain a column."""
    factors = [reading.sheet[name] for name in reading.chosen.get("condition", ())]
    if reading.given.condition is None:
        factors = _proposed(reading, seen)
    if seen.weight is not None:
        factors += _separating(reading, seen, factors)
    if factors and reading.given.condition is None:
        reading.use_all("condition", [column.name for column in factors])
        reading.note(f"The conditions are in {words.quoted(reading.chosen['condition'])}.")
    _separate_groups(reading, factors)
    for column in factors:
        if len(reading.tally(column)) > MOST_LEVELS:
            raise DataError(
                f"{words.quoted(column.name)} has {len(reading.tally(column)):,} different values, "
                f"above the limit of {MOST_LEVELS} levels for a condition."
            )
    if not reading.people:
        reading.note("All the rows are taken to be one participant's.")
        reading.people.append(
            reading.sheet.files if len(reading.sheet.parts) == 1 else _same(reading)
        )
    if seen.weight is None:
        _note_unused(reading)
    return factors


def _same(reading: Reading) -> Column:
    return Column("participant", ("1",), np.zeros(reading.sheet.size, dtype=np.int8))


def _proposed(reading: Reading, seen: Observations) -> list[Column]:
    ranks = reading.suggested("condition")
    factors: list[Column] = []
    for name in sorted(ranks.keys() - reading.sheet.measured, key=list(ranks).index):
        column = reading.sheet[name]
        levels = np.count_nonzero(np.bincount(column.codes[seen.rows][seen.stimulus == SIGNAL]))
        adds = reading.distinct([*factors, column]) > reading.distinct(factors) if factors else True
        if 1 < levels <= _MOST_PROPOSED_LEVELS and adds:
            factors.append(column)
    if len(factors) > limits.FACTORS:
        problem = f"Which columns, {limits.FACTORS} at most, hold the conditions?"
        raise Question(problem, "condition", [column.name for column in factors])
    return factors


def _separating(reading: Reading, seen: Observations, factors: list[Column]) -> list[Column]:
    """Further factors, without which two rows of counts would fall in the same cell."""
    assert seen.weight is not None
    if np.bincount(np.arange(reading.sheet.size)[seen.rows], seen.weight).max() <= 1:
        return []  # Each row is one trial, marked as a hit or a miss.
    base: list[Integers] = [seen.stimulus, seen.category, reading.sheet.files.codes[seen.rows]]
    base += [seen.level.codes] if seen.level else []

    def cells(columns: list[Column]) -> int:
        known = [*reading.people, *factors, *columns]
        return len(grouped(base + [column.codes[seen.rows] for column in known])[1])

    added: list[Column] = []
    while (now := cells(added)) < len(seen.stimulus):
        free = [c for c in reading.free() if _is_label(reading, c) and cells([*added, c]) > now]
        if not reading.people and reading.given.participant is None:
            reading.people.append(_people_of_counts(reading, seen, free))
        elif free and reading.given.condition is None and len(factors + added) < limits.FACTORS:
            added.append(min(free, key=lambda c: (_is_numeric(c), len(reading.tally(c)))))
        else:
            reading.note("Rows of counts for the same participant and condition were added up.")
            break
    return added


def _is_label(reading: Reading, column: Column) -> bool:
    totals = words.is_total(column.name) or column.name.lower() in ("s", "n")
    numbers = (words.number(value) for value in reading.tally(column))
    return not totals and all(number is None or number.is_integer() for number in numbers)


def _is_numeric(column: Column) -> bool:
    return all(words.number(value) is not None for value in column.values if value)


def _people_of_counts(reading: Reading, seen: Observations, free: list[Column]) -> Column:
    """With no column called participant: the rows' own labels, or their numbers."""
    side_by_side = len(seen.stimulus) > reading.size and "stimulus" not in reading.chosen
    first = reading.sheet[reading.sheet.names[0]]
    if (
        side_by_side
        and first.name not in reading.taken
        and len(reading.tally(first)) == reading.size
    ):
        reading.note(f"The participants are in {words.quoted(first.name)}.")
        return reading.use_all("participant", [first.name])[0]
    if not side_by_side or not all(map(_is_numeric, free)):
        problem = (
            "Which column holds the participant? If the rows are one person's, name no column."
        )
        raise Question(problem, "participant", [column.name for column in free])
    require_few("A row for each", reading.size)
    reading.note("Each row is taken to be one participant, numbered from 1.")
    numbers = tuple(map(str, range(reading.size + 1)))
    return Column("participant", numbers, np.cumsum(reading.live))


def _separate_groups(reading: Reading, factors: list[Column]) -> None:
    """Groups are made of different people, even if each numbers its own from 1."""
    for column in factors:
        if reading.people and "group" in words.tokens(column.name) and not reading.sheet.is_tidy:
            if reading.distinct([column, *reading.people]) == reading.distinct(reading.people):
                continue
            recur = f"The same IDs recur in each {words.quoted(column.name)}, and are taken to be"
            if reading.given.participant is None and "participant" in reading.chosen:
                reading.people.insert(0, column)
                reading.chosen["participant"] = (column.name, *reading.chosen["participant"])
                reading.note(f"{recur} different people.")
            else:
                reading.note(
                    f"{recur} the same people. If not, name it as a participant column too."
                )


def _note_unused(reading: Reading) -> None:
    """Name the columns that vary within a participant as a condition would."""
    people = sum(len(reading.tally(column)) for column in reading.people)
    unused = [
        column.name
        for column in reading.free()
        if 1 < len(column.values) <= 6
        and column.name not in reading.sheet.roles
        and "." not in column.name
        and len(reading.filled(column)) > 1
        and _varies(reading, column, people)
    ]
    if unused:
        reading.note(f"Not taken as a condition: {words.quoted(unused, 5)}.")


def _varies(reading: Reading, column: Column, people: int) -> bool:
    changes = int(np.count_nonzero(np.diff(column.codes[reading.rows])))
    return changes >= max(people, len(reading.sheet.parts)) or len(column.values) < people
