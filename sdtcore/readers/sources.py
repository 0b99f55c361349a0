"""From paths, uploads and DataFrames to one sheet."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from sdtcore import limits
from sdtcore.arrays import Progress
from sdtcore.errors import DataError
from sdtcore.readers import formats, words
from sdtcore.readers.sheet import Block, Sheet
from sdtcore.readers.text import TextFiles, decoded

_EXPORT_FIRST = {
    ".edat": "an E-Prime data file. In E-DataAid, choose File > Export and save tab-delimited text",
    ".psydat": "PsychoPy's own record. Use the .csv file that PsychoPy saved beside it",
    ".zip": "an archive. Unpack it, and use the files inside",
}


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory."""

    name: str
    data: bytes = field(repr=False)


File: TypeAlias = str | os.PathLike[str] | Upload | pd.DataFrame
Source: TypeAlias = File | Iterable[File]


def load_sheet(source: Source, progress: Progress) -> Sheet:
    files = _files(source)
    formats.require_size("The files come to", sum(map(_size, files)))
    blocks: list[Block] = []
    texts, size = TextFiles(), 0
    for done, (name, file) in enumerate(zip(_names(files), files, strict=True)):
        progress(0.5 * done / len(files), f"Opening file {done + 1:,} of {len(files):,}")
        if isinstance(file, pd.DataFrame):
            blocks.append(formats.dataframe_block(name, file))
            continue
        data = _contents(name, file)
        size += formats.unpacked_size(name, data)
        formats.require_size("Unpacked, the files come to", size)
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            blocks += formats.workbook_blocks(name, data)
        elif data.startswith(b"$FL"):
            blocks.append(formats.spss_block(name, data))
        elif not (text := decoded(name, data)) or text.isspace():
            raise DataError(f"{words.quoted(name)} is empty.")
        elif re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', text) or name.lower().endswith(".json"):
            blocks.append(formats.json_block(name, text))
        else:
            texts.add(name, text)
    progress(0.5, "Reading the rows")
    return Sheet(blocks + texts.blocks())


def _files(source: Source) -> list[Path | Upload | pd.DataFrame]:
    single = isinstance(source, str | bytes | pd.DataFrame) or not isinstance(source, Iterable)
    files = [source] if single else list(source)  # type: ignore[arg-type]
    if not files:
        raise DataError("There are no files to read.")
    for file in files:
        if not isinstance(file, str | os.PathLike | Upload | pd.DataFrame):
            raise DataError(
                f"Give a path, several paths or a DataFrame, not {type(file).__name__}."
            )
    return [Path(file) if isinstance(file, str | os.PathLike) else file for file in files]


def _names(files: list[Path | Upload | pd.DataFrame]) -> list[str]:
    """Each file's name, with its folder or a number where another file has the same."""
    names = ["table" if isinstance(file, pd.DataFrame) else file.name for file in files]
    shared = Counter(names)
    names = [
        f"{file.parent.name}/{name}" if shared[name] > 1 and isinstance(file, Path) else name
        for name, file in zip(names, files, strict=True)
    ]
    seen: Counter[str] = Counter()
    for i, name in enumerate(names):
        seen[name] += 1
        names[i] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names


def _size(file: Path | Upload | pd.DataFrame) -> int:
    if isinstance(file, Path):
        return file.stat().st_size if os.path.isfile(file) else 0  # noqa: PTH113
    return len(file.data) if isinstance(file, Upload) else 0


def _contents(name: str, file: Path | Upload) -> bytes:
    if advice := _EXPORT_FIRST.get(Path(name).suffix.lower().rstrip("23")):
        raise DataError(f"{words.quoted(name)} is {advice}.")
    if isinstance(file, Upload):
        return file.data
    try:
        with file.open("rb") as stream:
            # A pipe declares no size.
            return stream.read((_size(file) or limits.IMPORT_BYTES) + 1)
    except OSError as error:
        raise DataError(f"Cannot read “{file}”: {error.strerror}.") from None
