"""Adding observations up into a study."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from sdtcore import limits
from sdtcore.errors import DataError
from sdtcore.readers import words
from sdtcore.readers.columns import Question
from sdtcore.readers.design import settle_design
from sdtcore.readers.reading import Observations, Reading
from sdtcore.readers.sheet import FILE, TIDY_COLUMNS, Column, grouped
from sdtcore.study import Cell, Row, Study

KINDS = ("noise", "signal")
BLANK_LEVEL = "(blank)"
MOST_COUNTS = 5_000_000


def assemble(reading: Reading, seen: Observations) -> Study:
    factors = settle_design(reading, seen)
    levels = [replace(c, codes=c.codes[seen.rows]) for c in factors]
    levels += [seen.level] if seen.level else []
    rows = _summed(reading, seen, levels)
    for index, column in enumerate(levels):
        rows = _with_shared_noise(reading, rows, index, column.name)
    rows = merged(rows)
    if not reading.sheet.is_tidy:
        rows = _sorted(rows, levels)
    names = [f"{c.name} level" if c.name.lower() in TIDY_COLUMNS else c.name for c in levels]
    study = Study(tuple(rows), seen.labels, tuple(names))
    _review(reading, study, factors)
    return replace(study, account=reading.account())


def _summed(reading: Reading, seen: Observations, levels: list[Column]) -> list[Row]:
    """A row for each file, participant, cell and stimulus that has any trials."""
    people = [replace(c, codes=c.codes[seen.rows]) for c in reading.people]
    files = [reading.sheet.files.codes[seen.rows]] if len(reading.sheet.parts) > 1 else []
    groups, first = grouped([*files, *(c.codes for c in people + levels), seen.stimulus])
    size = len(seen.labels)
    if len(first) * size > MOST_COUNTS:
        raise DataError(f"This design has more than {MOST_COUNTS:,} counts. Use fewer conditions.")
    counts = np.bincount(groups * size + seen.category, seen.weight, len(first) * size)

    def texts(column: Column) -> list[str]:
        return [column.label(column.values[code]) for code in column.codes[first].tolist()]

    ids = [" ".join(parts) for parts in zip(*map(texts, people), strict=True)]
    cells = list(zip(*map(texts, levels), strict=True)) if levels else [()] * len(ids)
    if files:
        _review_files(reading, ids, cells, files[0][first].tolist())
    table = counts.astype(np.int64).reshape(-1, size).tolist()
    return [
        Row(who, cell, "signal" if signal else "noise", tuple(row))
        for who, cell, signal, row in zip(ids, cells, seen.stimulus[first], table, strict=True)
        if any(row)
    ]


def _review_files(
    reading: Reading, ids: list[str], cells: Sequence[Cell], files: list[int]
) -> None:
    parts = reading.sheet.parts
    sources = defaultdict(set)
    for who, cell, file in zip(ids, cells, files, strict=True):
        sources[who, cell].add(file)
    repeated = {who: found for (who, _), found in sources.items() if len(found) > 1}
    for found in repeated.values():
        books = [parts[i].workbook for i in found if parts[i].workbook]
        if len(set(books)) < len(books) and not reading.given.keep:
            raise Question(
                "Several worksheets hold the same participant, and one may be a copy of another. "
                "Which should be counted?",
                "keep",
                [f"{FILE}={name}" for name in reading.sheet.files.values],
            )
    if repeated:
        reading.note(f"Trials from several files were added up for {words.quoted(repeated)}.")
    if unused := [parts[i].name for i in sorted(set(range(len(parts))) - set(files))]:
        reading.note(f"No row of {words.quoted(unused)} was counted.")


def _with_shared_noise(reading: Reading, rows: list[Row], index: int, factor: str) -> list[Row]:
    """Noise rows with no level, or with one of their own, serve every level of the factor."""
    noise, signal = ({row.cell[index] for row in rows if row.stimulus == kind} for kind in KINDS)
    # Where levels have noise trials of their own, a blank or odd level is a slip in the file.
    # Taking it as shared would give every level the same criteria.
    sharing = not (noise & signal) - {""} and signal != {""}
    shared = (noise & {""} if reading.sheet.is_tidy else noise) if sharing else set()
    if shared:
        own = f" ({words.quoted(sorted(filter(None, shared)))})" if any(shared) else ""
        reading.note(
            f"Noise trials{own} belong to no level of {words.quoted(factor)}, "
            "so all its levels share them."
        )
    if "" in signal | (noise - shared):
        reading.note(f"Trials with nothing in {words.quoted(factor)} are “{BLANK_LEVEL}”.")

    def level(row: Row) -> str | None:
        value = row.cell[index]
        return None if row.stimulus == "noise" and value in shared else value or BLANK_LEVEL

    return [r._replace(cell=(*r.cell[:index], level(r), *r.cell[index + 1 :])) for r in rows]


def merged(rows: list[Row]) -> list[Row]:
    sums: dict[tuple[str, Cell, str], Row] = {}
    for row in rows:
        if earlier := sums.get(row[:3]):
            row = row._replace(counts=tuple(map(sum, zip(earlier.counts, row.counts, strict=True))))
        sums[row[:3]] = row
    return list(sums.values())


def _ranks(values: Iterable[str | None], column: Column | None = None) -> dict[str | None, int]:
    """Declared order, or numeric order for numbers, or else order of appearance."""
    order = [value for value in dict.fromkeys(values) if value is not None]
    if column and (column.ordered or column.labels):
        coded = column.values if column.ordered else sorted(column.labels, key=_number_or_zero)
        declared = [column.label(value) for value in coded]
        order = list(dict.fromkeys([*declared, *order]))
    elif all(words.number(value) is not None for value in order):
        order.sort(key=_number_or_zero)
    return {None: -1} | {value: rank for rank, value in enumerate(order)}


def _number_or_zero(text: str) -> float:
    return words.number(text) or 0


def _sorted(rows: list[Row], levels: list[Column]) -> list[Row]:
    """By participant, unless only an order by condition brings up the levels in their order."""
    people = _ranks(row.participant for row in rows)
    ranks = [_ranks((row.cell[i] for row in rows), column) for i, column in enumerate(levels)]

    def cell(row: Row) -> list[int]:
        return [rank[level] for rank, level in zip(ranks, row.cell, strict=True)]

    rows = sorted(rows, key=lambda row: (people[row.participant], cell(row), row.stimulus))
    for i, rank in enumerate(ranks):
        met = [rank[level] for level in dict.fromkeys(row.cell[i] for row in rows) if level]
        if met != sorted(met):
            return sorted(rows, key=cell)
    return rows


def _review(reading: Reading, study: Study, factors: list[Column]) -> None:
    texts = chain(study.participants, study.factors, *study.levels.values())
    if len(longest := max(texts, key=len)) > limits.LABEL_LENGTH:
        raise DataError(
            f"The name {words.quoted(longest)} is longer than {limits.LABEL_LENGTH} characters."
        )
    for column in [*reading.people, *factors]:
        spellings = reading.sheet.respelled.get(column.name, {})
        if pairs := [f"{a}” as “{b}" for a, b in spellings.items()]:
            reading.note(f"In {words.quoted(column.name)}, read {words.quoted(pairs, 3)}.")
    have = {kind: {r.participant for r in study.rows if r.stimulus == kind} for kind in KINDS}
    for kind, other in (KINDS, KINDS[::-1]):
        if not have[other]:
            raise DataError(f"Only {kind} trials were counted. Sensitivity needs {other} ones too.")
        if lone := [who for who in study.participants if who not in have[other]]:
            reading.note(f"Only {kind} trials for participant {words.quoted(lone, 20)}.")
    if study.factors and (lone := _lone_cells(study, have["noise"] & have["signal"])):
        reading.note(f"Only signal or only noise trials for {words.quoted(lone)}.")


def _lone_cells(study: Study, people: set[str]) -> list[str]:
    """The cells of otherwise complete participants that have one kind of trial."""
    shared = {row.participant for row in study.rows if None in row.cell}
    kinds = defaultdict(list)
    for row in study.rows:
        if row.participant in people and row.participant not in shared:
            kinds[row.participant, row.cell].append(row.stimulus)
    return [f"{who}: {', '.join(map(str, cell))}" for (who, cell), k in kinds.items() if len(k) < 2]
