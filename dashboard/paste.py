"""Counts pasted from a spreadsheet or typed in rows, as the cells of the table."""

import re

import sdtcore as sdt

_NOISE = re.compile(r"noise|new|lure|absent|foil|(?<!ab)normal", re.IGNORECASE)
_SIGNAL = re.compile(r"signal|old|target|present|abnormal", re.IGNORECASE)
_NAMED = re.compile(r"([^\d\t,;]*[^\W\d_][^\d\t,;=:]*?)[\s,;=:]*?[ \t,;=:]\[?(?= *-?\d)")
SHAPE = (
    "Paste two rows of counts, noise and then signal, with one count for each response category. "
    "A row of labels may come first."
)


def pasted(text: str, cells: list[list[str]], row: int | None = None) -> list[list[str]]:
    """The new cells. A single row replaces `row`, the one that it was pasted into."""
    lines = [line for line in text.splitlines() if line.strip() and not re.match(r"\s*K\s*=", line)]
    if len(lines) == 1 and row is not None:
        name, values = _named(lines[0]) if row else ("", sdt.split_row(lines[0]))
        new = [*cells]
        new[_row_called(name) or row] = values
        size = len(values)
        # The other row loses nothing until it too is replaced.
        size = max(size, *(len(r) for r in new[1:] if any(r))) if row else len(cells[0])
        return _padded(new[0] if len(new[0]) == size else None, new[1], new[2], size)
    split = [sdt.split_row(line) for line in lines]
    if len(lines) > 3 and {len(cells) for cells in split} <= {2, 3}:
        lines = ["\t".join(column) for column in zip(*(["", *r][-3:] for r in split), strict=True)]
    if len(lines) not in (2, 3):
        raise sdt.DataError(SHAPE)
    (first_name, first), (second_name, second) = map(_named, lines[-2:])
    if _row_called(first_name) == 2 or _row_called(second_name) == 1:
        first, second = second, first
    size = max(len(first), len(second))
    labels = cells[0] if len(cells[0]) == size else None
    if len(lines) == 3 and lines[0].strip():
        labels = sdt.split_row(lines[0])[-size:]
        if len(labels) != size or (
            not first_name and all(map(str.isdigit, labels)) and not _counts_up(labels)
        ):
            raise sdt.DataError(SHAPE)
    return _padded(labels, first, second, size)


def default_labels(size: int) -> list[str]:
    return list(sdt.Counts([1] * size, [1] * size).labels)


def _named(line: str) -> tuple[str, list[str]]:
    """A row's name, such as "Data for Noise =", and its cells."""
    name = _NAMED.match(line)
    return (name[1], sdt.split_row(line[name.end() :])) if name else ("", sdt.split_row(line))


def _row_called(name: str) -> int | None:
    # "Noise + Signal" is a signal row.
    return 2 if _SIGNAL.search(name) else 1 if _NOISE.search(name) else None


def _counts_up(labels: list[str]) -> bool:
    numbers = list(map(int, labels))
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _padded(
    labels: list[str] | None, noise: list[str], signal: list[str], size: int
) -> list[list[str]]:
    return [labels or default_labels(size), *(r + [""] * (size - len(r)) for r in (noise, signal))]
