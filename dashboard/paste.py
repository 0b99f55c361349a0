"""Counts pasted from a spreadsheet or typed in rows, as the cells of the table."""

import operator
import re
from itertools import dropwhile, pairwise

import sdtcore as sdt

_NOISE = re.compile(r"noise|new|lure|foil|(?<!ab)normal", re.IGNORECASE)
_DENIED = re.compile(r"absent|without|\b(not?\b|non)", re.IGNORECASE)
_TOTAL = re.compile(r"totals?|sum|all", re.IGNORECASE)
_SIGNAL = re.compile(r"signal|old|target|present|abnormal", re.IGNORECASE)
_NAMED = re.compile(r"([^\d\t,;]*[^\W\d_][^\d\t,;=:]*?)[\s,;=:]*?[ \t,;=:]\[?(?= *-?\d)")
SHAPE = (
    "Paste two rows of counts, noise and then signal, with one count for each response category. "
    "A row of labels may come first."
)


def pasted(text: str, cells: list[list[str]], row: int | None = None) -> list[list[str]]:
    """The new cells. A single row replaces `row`, the one that it was pasted into."""
    lines = [line for line in text.splitlines() if line.strip() and not re.match(r"\s*K\s*=", line)]
    lines = [line for line in lines if not _TOTAL.fullmatch(_named(line)[0])]
    if len(lines) == 1 and row is not None:
        return _with_row(lines[0], cells, row)
    split = [sdt.split_row(line) for line in lines]
    # Three lines that each start with a label and hold two counts are categories, not rows.
    upright = len(lines) == 3 and all(
        len(cells) == 3
        and not cells[0].isdecimal()
        and cells[1].isdecimal()
        and not _row_called(cells[0])
        for cells in split
    )
    if (len(lines) > 3 or upright) and {len(cells) for cells in split} <= {2, 3}:
        lines = ["\t".join(column) for column in zip(*(["", *r][-3:] for r in split), strict=True)]
    if len(lines) not in (2, 3):
        raise sdt.DataError(SHAPE)
    (first_name, first), (second_name, second) = map(_named, lines[-2:])
    if _row_called(first_name) == 2 or _row_called(second_name) == 1:
        first, second = second, first
    labels = cells[0]
    if len(lines) == 3 and lines[0].strip():
        labels = sdt.split_row(lines[0])[-len(first) :]
        if len(labels) != len(first) or _are_counts(labels):
            raise sdt.DataError(SHAPE)
        if _TOTAL.fullmatch(labels[-1]) and len(labels) > 2:
            labels, first, second = labels[:-1], first[:-1], second[:-1]
    elif len(first) > 2 and all(map(_ends_in_its_sum, (first, second))):
        raise sdt.DataError("The last column is the sum of the others. Paste without it.")
    return _padded(labels, first, second)


def _with_row(line: str, cells: list[list[str]], row: int) -> list[list[str]]:
    if row == 0:
        return [scale_labels(len(cells[0]), sdt.split_row(line)), *cells[1:]]
    name, values = _named(line)
    # The other row loses nothing until it too is replaced.
    rows = {i: list(dropwhile(operator.not_, cells[i][::-1]))[::-1] for i in (1, 2)}
    rows[_row_called(name) or row] = values
    return _padded(cells[0], rows[1], rows[2])


def scale_labels(size: int, given: list[str] | None = None) -> list[str]:
    """Raises a `DataError` for a size or labels that no table can have."""
    return list(sdt.Counts([1] * size, [1] * size, given).labels)


def _named(line: str) -> tuple[str, list[str]]:
    """A row's name, such as "Data for Noise =", and its cells."""
    name = _NAMED.match(line)
    return (name[1], sdt.split_row(line[name.end() :])) if name else ("", sdt.split_row(line))


def _row_called(name: str) -> int | None:
    # "Noise + Signal" is a signal row; "Signal absent" and "No signal" are not.
    if _SIGNAL.search(name):
        return 1 if _DENIED.search(name) else 2
    return 1 if _NOISE.search(name) or name.lower() == "absent" else None


def _are_counts(cells: list[str]) -> bool:
    """Numbers in equal steps are labels."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 12]
    return len(numbers) == len(cells) and len({b - a for a, b in pairwise(numbers)}) > 1


def _ends_in_its_sum(row: list[str]) -> bool:
    numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 12]
    return len(numbers) == len(row) and sum(numbers[:-1]) == numbers[-1]


def _padded(labels: list[str], noise: list[str], signal: list[str]) -> list[list[str]]:
    size = max(len(noise), len(signal))
    rows = (row + [""] * (size - len(row)) for row in (noise, signal))
    return [scale_labels(size, labels if len(labels) == size else None), *rows]
