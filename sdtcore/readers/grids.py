"""Finding the table in a grid of cells."""

from collections import Counter
from collections.abc import Sequence

from sdtcore.errors import DataError
from sdtcore.readers import names, words
from sdtcore.readers.printed import printed_block, spanning
from sdtcore.readers.sheet import PREVIEW_ROWS, Block, Column, Grid, Part
from sdtcore.readers.words import NOISE, SIGNAL

HEAD_ROWS = 60
SAMPLE_ROWS = 1000
MOST_COLUMNS = 5000


def header_row(name: str, grid: Grid) -> int:
    """The index of the row that names the columns, below any titles."""
    if max(map(len, grid), default=0) > MOST_COLUMNS:
        raise DataError(f"{words.quoted(name)} has more than {MOST_COLUMNS:,} columns.")
    texts = [
        set() if is_comment(row) else {c for c in row if c.strip() and words.number(c) is None}
        for row in grid[:HEAD_ROWS]
    ]
    most = max(map(len, texts), default=0)
    if not most:
        raise DataError(
            f"{words.quoted(name)} has no names above its columns or beside its rows. Add a header "
            "such as “stimulus, response”, or label the rows “noise” and “signal”."
        )
    full = [i for i, cells in enumerate(texts) if len(cells) >= max(most - 1, 1)]
    widths = [sum(bool(cell.strip()) for cell in grid[i]) for i in full]
    # A title or a line of metadata can hold as much text as a short header, but fills fewer cells.
    wide = [i for i, width in zip(full, widths, strict=True) if width >= max(widths) - 1]
    return max(wide, key=lambda i: (_named(grid[i]), len(texts[i]), -i))


def header_cells(grid: Grid, top: int) -> list[str]:
    """The header, joined with a row above it in which “old” and “new” span repeated names."""
    header = grid[top]
    spans = spanning(grid[top - 1] if top else [], len(header))
    if not {NOISE, SIGNAL} <= set(map(words.side, spans)):
        return header
    repeats = Counter(header)
    pairs = zip(spans, header, strict=True)
    return [f"{span} {cell}" if repeats[cell] > 1 else cell for span, cell in pairs]


def _named(row: Sequence[str]) -> int:
    """How many of a row's first cells read as the names of columns."""
    return min(2, sum(names.is_role(cell) for cell in row[:40]))


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].startswith("#") and not any(row[1:])


def measured(header: Sequence[str], sample: Grid) -> frozenset[int]:
    """The columns in which most values differ, and which are probably never needed."""
    varied = (
        i
        for i in range(len(header))
        if len({row[i] for row in sample if i < len(row)}) > max(len(sample) / 2, 130)
    )
    return frozenset(i for i in varied if (names.role(header[i]) or [""])[0] != "participant")


def grid_block(name: str, grid: Grid, workbook: str = "") -> Block:
    """A worksheet's cells, as a printed table or as rows below a header."""
    if printed := printed_block(name, grid, workbook):
        return printed
    top = header_row(name, grid)
    header, body = header_cells(grid, top), grid[top + 1 :]
    return Block(
        header,
        [Part(name, len(body), top + 2, workbook)],
        lambda i: Column.of(header[i], (row[i] for row in body)),
        body[:PREVIEW_ROWS],
        measured(header, body[:SAMPLE_ROWS]),
    )
