"""Rows that hold no data: empty ones, further headers, totals and copies of files."""

import re
from collections import defaultdict

import numpy as np

from sdtcore.readers import words
from sdtcore.readers.reading import NOT_A_TRIAL, Reading
from sdtcore.readers.sheet import Column, Mask, Sheet

TOTALS = "totals"
_FURNITURE = re.compile(r"#\s.*|end of file|[-=_:*]{3,}|```\w*", re.IGNORECASE)


def screen(reading: Reading) -> None:
    sheet = reading.sheet
    reading.skip(_empty(sheet), None)
    reading.require_rows()
    _skip_copies(reading)
    reading.skip(_further_headers(reading), NOT_A_TRIAL)
    if sheet.names[0] in sheet.coded and not sheet.is_tidy:
        reading.skip(sheet[sheet.names[0]].where(_is_furniture), NOT_A_TRIAL)
    masks = [np.zeros(b.size, bool) if b.ragged is None else b.ragged for b in sheet.blocks]
    ragged = reading.skip(np.concatenate(masks), "wrong number of cells")
    if ragged.any():
        reading.note(f"Skipped rows whose cells do not match the header: {sheet.places(ragged)}.")


def _is_furniture(cell: str) -> bool:
    return bool(_FURNITURE.fullmatch(cell))


def _empty(sheet: Sheet) -> Mask:
    empty = np.ones(sheet.size, dtype=bool)
    for name in [*sheet.coded, *sheet.measured]:
        if empty.any():
            empty &= sheet[name].where(lambda cell: not cell)
    return empty


def _skip_copies(reading: Reading) -> None:
    """Skip each file whose rows are those of an earlier one, however the two were saved."""
    sheet = reading.sheet
    printed = all(block.printed for block in sheet.blocks)
    kinds = defaultdict(list)
    for i, part in enumerate(sheet.parts):
        # Two people can well have the same small table, so there the names must agree too.
        if part.size:
            kinds[re.sub(r" \(\d+\)", "", part.name) if printed else ""].append(i)
    alike = list(kinds.values())
    for name in [*sheet.coded, *sheet.measured]:
        alike = [group for group in alike if len(group) > 1]
        if not alike:
            return
        alike = [same for group in alike for same in _split(reading, sheet[name], group)]
    for first, *copies in alike:
        if copies:
            rows = np.isin(sheet.files.codes, copies)
            reading.skip(rows, "duplicate file")
            reading.note(
                f"Skipped {words.quoted(sheet.parts[i].name for i in copies)}: every row is the "
                f"same as in {words.quoted(sheet.parts[first].name)}."
            )


def _split(reading: Reading, column: Column, parts: list[int]) -> list[list[int]]:
    same = defaultdict(list)
    for part in parts:
        rows = slice(*reading.sheet.starts[part : part + 2])
        same[column.codes[rows][reading.live[rows]].tobytes()].append(part)
    return list(same.values())


def _further_headers(reading: Reading) -> Mask:
    """Headers repeated where files were joined, and rows of units or of Qualtrics's questions."""
    sheet = reading.sheet
    columns = [sheet[name] for name in sheet.coded]
    rows = np.full(sheet.size, len(columns) > 1)
    for column in columns[-2:]:
        rows &= column.where(column.name.__eq__)
    for start, part in zip(sheet.starts, sheet.parts, strict=False):
        for row in range(start, start + min(2, part.size - 3)):
            if not _is_heading(reading, columns, row):
                break
            rows[row] = True
    return rows


def _is_heading(reading: Reading, columns: list[Column], row: int) -> bool:
    """Whether a row holds only text that is found nowhere else in its file."""
    cells = ((column, column.values[column.codes[row]]) for column in columns)
    return all(
        words.number(cell) is None
        and reading.tally(column).get(cell, 0) <= len(reading.sheet.parts)
        for column, cell in cells
        if cell
    )


def skip_totals(reading: Reading, *, counted: bool) -> None:
    """Skip rows labelled Total, Mean or the like. Counts may have a total for each participant."""
    for name in reading.sheet.coded:
        column = reading.sheet[name]
        texts = [value for value in column.values if not value[:1].isdigit()]
        role = reading.sheet.roles.get(name, ("",))[0]
        # In a list of words to remember, “total” is one of them.
        if len(texts) > 12 and role != "participant" and not counted:
            continue
        labels = {
            value
            for value in filter(words.is_total, texts)
            if reading.tally(column).get(value, 0) <= len(reading.sheet.parts)
            or (counted and "total" in words.tokens(value))
        }
        # Alone, these are someone's initials.
        if set(map(words.folded, labels)) - {"sd"}:
            rows = reading.skip(column.where(labels.__contains__), TOTALS)
            if rows.any():
                reading.note(
                    f"Skipped {words.quoted(sorted(labels))}: {reading.sheet.places(rows)}."
                )
