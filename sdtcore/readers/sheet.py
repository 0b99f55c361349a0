"""The rows of all the files as one table of text, whose columns are parsed on first use."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sdtcore.arrays import Integers
from sdtcore.readers import names, words

Mask = NDArray[np.bool_]
Grid = list[list[str]]

FILE = "file name"
TIDY_COLUMNS = ("participant", "stimulus", "rating", "count")
PREVIEW_ROWS = 8


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct value once, so that work on text does not grow with the number of rows."""

    name: str
    values: tuple[str, ...]
    codes: Integers
    # The file declares the order of `values`, as a printed table does.
    ordered: bool = False
    # SPSS value labels, or a legend in the column's name, by `words.key` of the value.
    labels: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, cells: Iterable[str], *, ordered: bool = False) -> Self:
        index: dict[str, int] = {}
        codes = [index.setdefault(cell, len(index)) for cell in cells]
        return cls(name, tuple(index), np.array(codes, dtype=np.intp), ordered)

    def label(self, value: str) -> str:
        return self.labels.get(words.key(value), value) if self.labels else value

    def matches(self, value: str, wanted: str) -> bool:
        return words.key(wanted) in (words.key(value), words.key(self.label(value)))

    def where(self, test: Callable[[str], bool]) -> Mask:
        hits = np.array([test(value) for value in self.values], dtype=bool)
        return hits.take(self.codes) if hits.any() else np.zeros(len(self.codes), dtype=bool)

    def recoded(self, meanings: Mapping[str, int]) -> Integers:
        """Each row's meaning, or -1 for a value that has none."""
        table = [meanings.get(value, -1) for value in self.values]
        return np.array(table, dtype=np.int16).take(self.codes)


class Part(NamedTuple):
    """One file or worksheet."""

    name: str
    size: int
    # The number, as a spreadsheet shows it, of the first row below the header.
    first_row: int
    workbook: str = ""


@dataclass(frozen=True)
class Block:
    """Files with the same header."""

    header: Sequence[str]
    parts: Sequence[Part]
    fetch: Callable[[int], Column]
    preview: Grid
    # Positions of columns, such as response times, in which most values differ.
    measured: frozenset[int] = frozenset()
    ragged: Mask | None = None
    printed: bool = False
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)


class Sheet:
    """Blocks stacked by column name. Values that differ only in spelling become one."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.parts = [part for block in blocks for part in block.parts]
        self.starts = np.cumsum([0] + [part.size for part in self.parts])
        self.size = int(self.starts[-1])
        self.respelled: dict[str, dict[str, str]] = {}
        self._positions = [_positions(block.header) for block in blocks]
        self._names = {k: n for found in self._positions[::-1] for k, (n, _) in found.items()}
        self.names = list(dict.fromkeys(self._names[k] for p in self._positions for k in p))
        self.measured = {
            self._names[k]
            for block, found in zip(blocks, self._positions, strict=True)
            for k, (_, position) in found.items()
            if position in block.measured
        }
        self._columns: dict[str, Column] = {}

    @cached_property
    def coded(self) -> list[str]:
        """The columns that may hold codes and not measurements."""
        return [name for name in self.names if name not in self.measured]

    @cached_property
    def roles(self) -> dict[str, tuple[str, int]]:
        return {name: role for name in self.names if (role := names.role(name))}

    @property
    def is_tidy(self) -> bool:
        """Whether the columns are exactly those that `tidy` writes."""
        ends = [words.folded(name) for name in self.names[:1] + self.names[-3:]]
        return ends == list(TIDY_COLUMNS)

    def find(self, name: str) -> str | None:
        """The file's own spelling of a column's name."""
        key = words.folded(name)
        return self._names.get(key) or (FILE if key == FILE else None)

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = self._stacked(name) if name in self.names else self.files
        return self._columns[name]

    def lacking(self, name: str) -> list[str]:
        """The files that have no such column."""
        pairs = zip(self.blocks, self._positions, strict=True)
        return [p.name for b, found in pairs if words.folded(name) not in found for p in b.parts]

    def place(self, row: int) -> str:
        index = int(np.searchsorted(self.starts, row, side="right")) - 1
        part = self.parts[index]
        return f"row {row - self.starts[index] + part.first_row} of {words.quoted(part.name)}"

    def places(self, rows: Mask, most: int = 5) -> str:
        found = np.flatnonzero(rows)
        more = f" and {len(found) - most:,} more" if len(found) > most else ""
        return ", ".join(self.place(row) for row in found[:most]) + more

    def preview(self) -> pd.DataFrame:
        rows = self.blocks[0].preview[:PREVIEW_ROWS]
        named = self._positions[0].values()
        return pd.DataFrame({n: [r[i] if i < len(r) else "" for r in rows] for n, i in named})

    @cached_property
    def files(self) -> Column:
        """The name of each row's file. Its codes are positions in `parts`."""
        stems = [re.sub(r"\.[A-Za-z]\w{1,4}(?=$| \[)", "", part.name) for part in self.parts]
        if len(set(stems)) < len(stems):
            stems = [part.name for part in self.parts]
        return Column(FILE, tuple(stems), np.arange(len(stems)).repeat(np.diff(self.starts)))

    def _stacked(self, name: str) -> Column:
        index: dict[str, int] = {}
        values: list[str] = []
        pieces, labels, ordered = [], _legend(name), False
        for block, positions in zip(self.blocks, self._positions, strict=True):
            found = positions.get(words.folded(name))
            piece = (
                block.fetch(found[1]) if found else Column(name, ("",), np.zeros(block.size, "i1"))
            )
            table = []
            for value in map(words.cleaned, piece.values):
                table.append(index.setdefault(words.spelling(value), len(values)))
                if table[-1] == len(values):
                    values.append(value)
                elif values[table[-1]] != value:
                    self.respelled.setdefault(name, {})[value] = values[table[-1]]
            same = table == list(range(len(table)))
            pieces.append(piece.codes if same else np.array(table, "i4").take(piece.codes))
            labels |= piece.labels
            ordered |= piece.ordered
        codes = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
        return Column(name, tuple(values), codes, ordered, labels)


def _positions(header: Sequence[str]) -> dict[str, tuple[str, int]]:
    """Each column's unique name and position, by its folded name."""
    found: dict[str, tuple[str, int]] = {}
    for position, cell in enumerate(header):
        name = cell.strip() or f"column {position + 1}"
        while words.folded(name) in found:
            name = f"{name} (column {position + 1})"
        found[words.folded(name)] = name, position
    return found


def _legend(name: str) -> dict[str, str]:
    """The value labels in a name such as “Rating (1 = sure old, 6 = sure new)”."""
    pairs = re.findall(r"(-?\d+)\s*=\s*([^,;/)\]]+)", name[:200])
    return {words.key(code): label.strip() for code, label in pairs}


def grouped(columns: Sequence[Integers]) -> tuple[Integers, Integers]:
    """Each row's combination of codes, numbered as they appear, and each one's first row."""
    keys, span = np.zeros(len(columns[0]), dtype=np.int64), 1
    for codes in columns:
        size = int(codes.max(initial=0)) + 1
        if span * size > 2**62:
            keys, span = pd.factorize(keys)[0], len(keys)
        keys *= size
        keys += codes
        span *= size
    groups, distinct = pd.factorize(keys)
    return groups, np.searchsorted(np.maximum.accumulate(groups), np.arange(len(distinct)))
