"""Delimited text: CSV, TSV and columns separated by spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import pandas as pd
from charset_normalizer import from_bytes

from sdtcore.errors import DataError
from sdtcore.readers import grids, words
from sdtcore.readers.printed import LARGEST, printed_block
from sdtcore.readers.sheet import PREVIEW_ROWS, Block, Column, Grid, Mask, Part
from sdtcore.spreadsheet import restored

ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932", "euc_jp"]
SPACES = " "
_OURS = "\x01column"
# Rows x columns: short rows under a wide header would otherwise outgrow the size limit.
MOST_CELLS = 120_000_000


class Layout(NamedTuple):
    delimiter: str
    header: tuple[str, ...]


class Body(NamedTuple):
    """The lines of a file below its header."""

    name: str
    first_row: int
    text: str


def decoded(name: str, data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=10)
    match = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default="\0")
    text = str(match).removeprefix("\ufeff")
    if "\0" in text:
        raise DataError(
            f"{words.quoted(name)} is damaged or is not a table. "
            "Use CSV or other delimited text, xlsx, SPSS .sav or jsPsych JSON."
        )
    if text.lstrip().startswith("*** Header Start ***"):
        raise DataError(
            f"{words.quoted(name)} is E-Prime's raw log. Open the .edat file in E-DataAid, choose "
            "File > Export, and save it as tab-delimited text."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class TextFiles:
    """Collects files by their header, so that hundreds of them are parsed in one call."""

    def __init__(self) -> None:
        self._groups: dict[Layout, list[Body]] = {}
        self._printed: list[Block] = []
        self._heads: dict[str, tuple[Layout, int]] = {}

    def add(self, name: str, text: str) -> None:
        head = next((head for head in self._heads if text.startswith(head)), None)
        if head is None:
            delimiter = _delimiter(name, text)
            if printed := _printed(name, text, delimiter):
                self._printed.append(printed)
                return
            head, layout, first_row = _head(name, text, delimiter)
            self._heads[head] = layout, first_row
        layout, first_row = self._heads[head]
        body = Body(name, first_row, text[len(head) :].rstrip("\n"))
        self._groups.setdefault(layout, []).append(body)

    def blocks(self) -> list[Block]:
        groups = self._groups.items()
        return self._printed + [b for layout, bodies in groups for b in _blocks(layout, bodies)]


def _lines(text: str, count: int) -> list[str]:
    return [match[0] for match in islice(re.finditer(r".*\n|.+", text), count)]


def _cells(name: str, lines: Iterable[str], delimiter: str) -> Grid:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise _unclosed_quote(name) from None


def _unclosed_quote(name: str) -> DataError:
    return DataError(
        f"{words.quoted(name)} is damaged or is not a table: "
        "it has a quotation mark that never closes, or a line that never ends."
    )


def _delimiter(name: str, text: str) -> str:
    """The separator that gives the most lines the same number of cells."""
    lines = [line for line in _lines(text, grids.HEAD_ROWS) if line.strip() and line[0] != "#"]
    shares = {}
    for delimiter in ("\t", ";", ",", "|", SPACES):
        widths = Counter(map(len, _cells(name, lines, delimiter)))
        split = [count for width, count in widths.items() if width > 1]
        shares[delimiter] = (max(split, default=0) + sum(split)) / 2 / max(widths.total(), 1)
    spaces = shares.pop(SPACES)
    best = max(shares, key=lambda delimiter: shares[delimiter])
    if shares[best] < min(0.3, spaces) or shares[best] < spaces == 1:
        return SPACES
    if not shares[best]:
        raise DataError(
            f"{words.quoted(name)} is not a table: its lines do not divide into columns."
        )
    return best


def _printed(name: str, text: str, delimiter: str) -> Block | None:
    lines = _lines(text, LARGEST + 1)
    if delimiter != SPACES:
        return printed_block(name, _cells(name, lines, delimiter))
    # Labels may hold single spaces, and headings stand over the last columns.
    for gap in (r"\s{2,}|\t|(?<=\d) (?=\d)", r"\s+(?=[\d-]+(?:\s+\d+)*$)", r"\s+"):
        rows = [re.split(gap, line[:2000].strip()) for line in lines]
        width = max(map(len, rows))
        if block := printed_block(name, [[""] * (width - len(row)) + row for row in rows]):
            return block
    return None


def _head(name: str, text: str, delimiter: str) -> tuple[str, Layout, int]:
    """The text down to the end of the header, the layout, and the first row's number."""
    lines = _lines(text, 4 * grids.HEAD_ROWS)
    grid = _cells(name, lines, delimiter)
    top = grids.header_row(name, grid)
    header = grids.header_cells(grid, top)
    below = [row for row in grid[top + 1 : top + 20] if any(row)]
    # A cell may hold line breaks.
    end = top + 1 + sum(cell.count("\n") for row in grid[: top + 1] for cell in row)
    head = "".join(lines[:end])
    # R writes row names with no heading above them.
    longer = all(len(row) == len(header) + 1 and row[-1] for row in below)
    if below and longer and (delimiter != "," or text.startswith('"', len(head))):
        header = ["", *header]
    return head.removesuffix("\n") + "\n", Layout(delimiter, tuple(map(restored, header))), top + 2


def _blocks(layout: Layout, bodies: Sequence[Body]) -> list[Block]:
    name, width = bodies[0].name, len(layout.header)
    text = "\n".join(body.text for body in bodies)
    sizes = [body.text.count("\n") + 1 for body in bodies] if len(bodies) > 1 else []
    if len(text) * width > MOST_CELLS and (sum(sizes) or text.count("\n")) * width > MOST_CELLS:
        raise DataError(f"{words.quoted(name)} has more than {MOST_CELLS:,} cells.")
    sample = _cells(name, _lines(text, grids.SAMPLE_ROWS), layout.delimiter)
    measured = grids.measured(layout.header, sample)
    # A header of our own, with one column to spare, shows up rows that have too many cells.
    # Repeated as the first row, it stops pandas from taking 007 for the number 7.
    header = layout.delimiter.join(f"{_OURS}{i}" for i in range(width + 1))
    data = "\n".join([header, header, text, ""]).encode()
    try:
        columns = _parse(name, data, layout, set(range(width + 1)) - measured)
    except DataError:
        if not sizes:
            raise
        columns = {}
    if sizes and (not columns or sum(sizes) != len(columns[width].codes)):
        # Line breaks inside cells hide where each file ends.
        return [block for body in bodies for block in _blocks(layout, [body])]

    def fetch(position: int) -> Column:
        return columns.get(position) or _parse(name, data, layout, {position})[position]

    ragged: Mask = columns[width].where(lambda cell: bool(cell.strip()))
    if layout.delimiter == SPACES:
        # An empty cell leaves no mark, so the cells after it have moved left.
        ragged |= fetch(width - 1).where(lambda cell: not cell)
    sizes = sizes or [len(ragged)]
    parts = [Part(b.name, size, b.first_row) for b, size in zip(bodies, sizes, strict=True)]
    return [Block(layout.header, parts, fetch, sample[:PREVIEW_ROWS], measured, ragged)]


def _parse(name: str, data: bytes, layout: Layout, positions: set[int]) -> dict[int, Column]:
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if layout.delimiter == SPACES else layout.delimiter,
            usecols=sorted(positions),
            index_col=False,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        raise _unclosed_quote(name) from None
    return {int(i.removeprefix(_OURS)): _column(cells.array) for i, cells in frame.items()}


def _column(cells: pd.Categorical) -> Column:
    """The cells below our own first row."""
    values, ours, codes = cells.categories.tolist(), cells.codes[0], cells.codes[1:]
    name = values.pop(ours)
    return Column(name, tuple(map(restored, values)), codes - (codes > ours))
