"""Workbooks, SPSS files, jsPsych's JSON and DataFrames."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sdtcore import limits
from sdtcore.errors import DataError
from sdtcore.readers import grids, names, words
from sdtcore.readers.printed import LARGEST, printed_block
from sdtcore.readers.sheet import PREVIEW_ROWS, Block, Column, Part

# A worksheet is unpacked as a full rectangle, however few of its cells are filled.
MOST_WORKSHEET_CELLS = 20_000_000


def require_size(what: str, size: int) -> None:
    if size > limits.IMPORT_BYTES:
        raise DataError(
            f"{what} {size / 2**20:,.0f} MB, above the limit of "
            f"{limits.IMPORT_BYTES // 2**20} MB for one import."
        )


def _damaged(name: str, kind: str) -> DataError:
    return DataError(f"{words.quoted(name)} is damaged, or is not {kind}. Save or export it again.")


def unpacked_size(name: str, data: bytes) -> int:
    """The size that a compressed file declares, found without unpacking it."""
    if data.startswith(b"$FL"):
        meta = _spss(name, data, metadataonly=True)[1]
        return max(len(data), (meta.number_rows or 0) * sum(meta.variable_storage_width.values()))
    if not data.startswith(b"PK\3\4"):
        return len(data)
    try:
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _damaged(name, "an Excel workbook") from None


def workbook_blocks(name: str, data: bytes) -> list[Block]:
    """The worksheet that looks most like data, and any others with the same header."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _require_compact(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise _damaged(name, "an Excel workbook") from None
    sheets = {title: rows for title, rows in sheets.items() if rows}
    blocks, errors = {}, [DataError(f"{words.quoted(name)} is empty.")]
    for title, rows in sheets.items():
        grid = [[_text(cell) for cell in row] for row in rows]
        try:
            blocks[title] = grids.grid_block(name, grid, name)
        except DataError as error:
            errors.append(error)
    if not blocks:
        raise errors[-1]
    best = max(blocks.values(), key=_promise)
    chosen = [title for title, block in blocks.items() if block.header == best.header]
    if unread := [title for title in sheets if title not in chosen]:
        note = "In {}, read sheet {}, not {}.".format(*map(words.quoted, (name, chosen, unread)))
        blocks[chosen[0]] = replace(blocks[chosen[0]], notes=(note,))
    if len(chosen) == 1:
        return [blocks[chosen[0]]]
    return [
        replace(blocks[t], parts=[blocks[t].parts[0]._replace(name=f"{name} [{t}]")])
        for t in chosen
    ]


def _promise(block: Block) -> tuple[int, int]:
    known = sum(bool(names.role(cell) or words.outcome(cell)) for cell in block.header)
    return min(known, 2), block.size


def _require_compact(name: str, data: bytes) -> None:
    if not data.startswith(b"PK"):
        return
    archive, cells = zipfile.ZipFile(io.BytesIO(data)), 0
    for entry in archive.namelist():
        if "worksheets/" in entry:
            xml = archive.read(entry)
            rows = max(map(int, re.findall(rb'<row r="(\d{1,9})"', xml)), default=0)
            letters = set(re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', xml))
            cells += rows * max(map(_column_number, letters), default=0)
    if cells > MOST_WORKSHEET_CELLS:
        raise DataError(
            f"{words.quoted(name)} spans more than {MOST_WORKSHEET_CELLS:,} cells. "
            "Delete the cells that lie far from the table, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:.15g}"
    return "" if cell is None else str(cell)


def _spss(name: str, data: bytes, **options: Any) -> tuple[Any, Any]:
    import pyreadstat

    try:
        return pyreadstat.read_sav(io.BytesIO(data), disable_datetime_conversion=True, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError):
        raise _damaged(name, "an SPSS data file") from None


def spss_block(name: str, data: bytes) -> Block:
    frame, meta = _spss(name, data)
    labels = {
        variable: {
            words.key(_text(code)): label
            for code, label in labelled.items()
            if not words.is_blank(label)
        }
        for variable, labelled in meta.variable_value_labels.items()
    }
    return _frame_block(name, frame, labels)


def json_block(name: str, text: str) -> Block:
    """jsPsych's list of trials, or several such lists one after another, as JATOS saves them."""
    try:
        trials = [trial for document in _documents(text) for trial in _trials(document)]
    except (ValueError, RecursionError):
        raise _damaged(name, "valid JSON") from None
    header = list(dict.fromkeys(field for trial in trials for field in trial))
    if not header or len(header) > grids.MOST_COLUMNS:
        raise DataError(f"{words.quoted(name)} holds no list of trials, as jsPsych saves them.")

    def cell(trial: Mapping[str, Any], field: str) -> str:
        value = trial.get(field)
        # A survey with one question nests its answer.
        single = isinstance(value, dict) and len(value) == 1
        return _text(next(iter(value.values())) if single else value)  # type: ignore[union-attr]

    sample = [[cell(trial, field) for field in header] for trial in trials[: grids.SAMPLE_ROWS]]
    return Block(
        header,
        [Part(name, len(trials), 1)],
        lambda i: Column.of(header[i], (cell(trial, header[i]) for trial in trials)),
        sample[:PREVIEW_ROWS],
        grids.measured(header, sample),
    )


def _documents(text: str) -> Iterator[Any]:
    decoder, start, position = json.JSONDecoder(), re.compile(r"\S"), 0
    while match := start.search(text, position):
        document, position = decoder.raw_decode(text, match.start())
        yield document


def _trials(document: Any) -> list[dict[str, Any]]:
    if isinstance(document, list):
        return [trial for item in document for trial in _trials(item)]
    if not isinstance(document, dict):
        return []
    for field in ("trials", "data", "results"):
        if isinstance(document.get(field), list):
            shared = {k: v for k, v in document.items() if not isinstance(v, list | dict)}
            return [shared | trial for trial in _trials(document[field])]
    return [document]


def dataframe_block(name: str, frame: pd.DataFrame) -> Block:
    if any(frame.index.names) or frame.index.inferred_type == "string":
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise DataError(f"{words.quoted(name)} is empty.")
    if max(frame.shape) <= LARGEST:
        grid = [list(map(_text, row)) for row in [frame.columns, *_cells(frame)]]
        if printed := printed_block(name, grid):
            return printed
    return _frame_block(name, frame, {})


def _cells(frame: pd.DataFrame) -> list[list[Any]]:
    return np.where(frame.isna(), "", frame.to_numpy(dtype=object)).tolist()


def _frame_block(name: str, frame: pd.DataFrame, labels: Mapping[str, Mapping[str, str]]) -> Block:
    header = [str(column) for column in frame.columns]

    def fetch(position: int) -> Column:
        cells = frame.iloc[:, position]
        ordered = isinstance(cells.dtype, pd.CategoricalDtype) and bool(cells.cat.ordered)
        if ordered:
            codes, values = cells.cat.codes.to_numpy(np.intp), cells.cat.categories
        else:
            hashable = cells.map(str, na_action="ignore") if cells.dtype == object else cells
            codes, values = pd.factorize(hashable)
        texts = ("", *map(_text, values.tolist()))
        return Column(header[position], texts, codes + 1, ordered, labels.get(header[position], {}))

    sample = [list(map(_text, row)) for row in _cells(frame.head(grids.SAMPLE_ROWS))]
    parts = [Part(name, len(frame), 1)]
    return Block(header, parts, fetch, sample[:PREVIEW_ROWS], grids.measured(header, sample))
