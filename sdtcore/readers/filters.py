"""The rows that the user keeps, and those that look like practice."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from sdtcore.readers import words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import NOT_KEPT, PRACTICE, Reading
from sdtcore.readers.sheet import FILE, Column, Mask

_PRACTICE = words.vocabulary(
    "practice practise prac pract practicing warmup warm übung uebung übungsblock 練習"
)
# These also name conditions, so they count only in a column about the stage of the session.
_TRAINING = words.vocabulary("training train tutorial demo example familiarization familiarisation")
_STUDY = words.vocabulary("study encoding learning learn")
_STAGES = words.vocabulary(
    "phase block blocks stage part task procedure running display section type mode"
)
_DENIALS = words.vocabulary("no non not post after retrieval end without")
_FILLERS = words.vocabulary("is trial trials block flag mode phase")
_LOOP_COUNTERS = (".thisn", ".thistrialn", ".thisrepn")


def apply_filters(reading: Reading) -> None:
    kept, filtered = _kept(reading)
    if not reading.sheet.is_tidy:
        for column, rows, reason, cause in _not_the_test(reading):
            rows &= reading.live
            if column.name in filtered or not rows.any():
                continue
            wanted = (
                reading.given.practice == "keep"
                or column.name in reading.chosen.get("condition", ())
                or not (reading.live & kept & ~rows).any()
            )
            if not wanted:
                reading.skip(rows, reason)
                reading.note(f"Skipped as {reason} the rows {cause}.")
                reading.chosen["practice"] = "skip"
            elif (rows & kept).any():
                reading.note(f"Counted the rows {cause}, though they look like {reason}.")
    reading.skip(~kept, NOT_KEPT)
    reading.require_rows()


def _kept(reading: Reading) -> tuple[Mask, set[str]]:
    """Values of one column are alternatives; every column must pass."""
    wanted: dict[str, list[str | None]] = defaultdict(list)
    for rule in reading.given.keep or ():
        cuts = [i for i, mark in enumerate(rule) if mark == "=" and reading.sheet.find(rule[:i])]
        if cuts and not reading.sheet.find(rule):
            wanted[reading.named("keep", rule[: cuts[0]])].append(rule[cuts[0] + 1 :])
        else:
            name = rule if reading.sheet.find(rule) else rule.partition("=")[0]
            wanted[reading.named("keep", name)].append(None)
    kept = np.ones(reading.sheet.size, dtype=bool)
    for name, values in wanted.items():
        kept &= np.logical_or.reduce([_holding(reading.sheet[name], value) for value in values])
    return kept, {name for name, values in wanted.items() if None not in values}


def _holding(column: Column, wanted: str | None) -> Mask:
    if wanted is None:
        return column.where(lambda cell: not words.is_blank(cell))
    # The ID 007 is not 7, so the same spelling wins over the same number.
    rows = column.where(lambda cell: words.folded(cell) == words.folded(words.cleaned(wanted)))
    rows = rows if rows.any() else column.where(lambda cell: column.matches(cell, wanted))
    if not rows.any():
        problem = f"No row has {words.quoted(wanted)} in {words.quoted(column.name)}."
        raise Question(problem, "keep", [f"{column.name}={v}" for v in column.values[:100] if v])
    return rows


def _not_the_test(reading: Reading) -> Iterator[tuple[Column, Mask, str, str]]:
    """Each sign of practice or of a study phase: its column, rows, reason and description."""
    sheet = reading.sheet
    for name in [*sheet.names, *([FILE] if len(sheet.parts) > 1 else [])]:
        parts, where = set(words.tokens(name)), f"where {words.quoted(name)}"
        marked = parts & (_PRACTICE | _TRAINING) and not parts & _DENIALS
        if marked and name.lower().endswith(_LOOP_COUNTERS):
            yield sheet[name], _holding(sheet[name], None), PRACTICE, f"{where} is filled in"
        elif name in sheet.measured or "group" in parts:
            continue
        elif marked and len(parts - _FILLERS) == 1 and (flags := _flags(sheet[name])):
            yield _marked(sheet[name], flags, PRACTICE)
        elif len(sheet[name].values) <= 12 or parts & _STAGES or name == FILE:
            yield from _stages(sheet[name], staged=bool(parts & _STAGES))


def _flags(column: Column) -> list[str]:
    return [
        v for v in column.values if words.key(column.label(v)) in {"1", "true", "yes", "y", "t"}
    ]


def _stages(column: Column, *, staged: bool) -> Iterator[tuple[Column, Mask, str, str]]:
    parts = {v: set(words.tokens(column.label(v))) for v in column.values if len(v) < 100}
    signs = _PRACTICE | _TRAINING if staged else _PRACTICE
    if practice := [v for v in parts if parts[v] & signs and not parts[v] & _DENIALS]:
        yield _marked(column, practice, PRACTICE)
    tested = staged and any(found & {"test", "recognition"} for found in parts.values())
    if tested and (study := [v for v in parts if parts[v] & _STUDY and "test" not in parts[v]]):
        yield _marked(column, study, "study phase")


def _marked(column: Column, values: list[str], reason: str) -> tuple[Column, Mask, str, str]:
    cause = f"where {words.quoted(column.name)} is {words.quoted(map(column.label, values), 3)}"
    return column, column.where(set(values).__contains__), reason, cause
