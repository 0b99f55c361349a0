"""Files loaded once, and counted as often as the user corrects the mapping."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from sdtcore.arrays import Progress
from sdtcore.errors import DataError
from sdtcore.readers import words
from sdtcore.readers.assembly import assemble
from sdtcore.readers.columns import Columns
from sdtcore.readers.observing import observe
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import FILE
from sdtcore.readers.sources import Source, load_sheet
from sdtcore.study import Study


def _quietly(_done: float, _step: str) -> None:
    pass


@dataclass(frozen=True)
class Proposal:
    """The mapping as far as it is settled, and the study it gives or the `Question` it leaves."""

    columns: Columns
    result: Study | DataError


class Files:
    """One or more data files, held in memory."""

    def __init__(self, source: Source, progress: Progress | None = None) -> None:
        self._sheet = load_sheet(source, progress or _quietly)

    @property
    def names(self) -> list[str]:
        return [part.name for part in self._sheet.parts]

    @property
    def columns(self) -> list[str]:
        """Every column's name, and “file name”, which serves as one."""
        return list(dict.fromkeys([*self._sheet.names, self._sheet.find(FILE) or FILE]))

    def preview(self) -> pd.DataFrame:
        """The first few rows, as text."""
        return self._sheet.preview()

    def values(self, column: str, *, blanks: bool = True) -> dict[str, str]:
        """A column's distinct values, each with its label if the file gives one.

        Without `blanks`, the codes for a missing answer, such as NA and None, are left out.
        """
        found = self._sheet[Reading(self._sheet, Columns()).named("keep", column)]
        kept = (v for v in found.values if v and (blanks or not words.is_blank(v)))
        return {value: found.label(value) for value in kept}

    def propose(self, progress: Progress | None = None, **options: Any) -> Proposal:
        """Count the files, proposing whatever `options` leave open."""
        progress = progress or _quietly
        reading = Reading(self._sheet, Columns())
        result: Study | DataError
        try:
            reading.adopt(Columns.of(options))
            progress(0.7, "Finding the trials")
            seen = observe(reading)
            progress(0.9, "Counting")
            result = assemble(reading, seen)
        except DataError as error:
            result = error
        progress(1.0, "Done")
        return Proposal(reading.columns, result)


def read(source: Source, *, progress: Progress | None = None, **options: Any) -> Study:
    """Count the trials in a path, several paths, `Upload`s or a DataFrame.

    The options are the fields of `Columns`, such as `stimulus="isold"`, and are needed only where
    the files leave doubt; a `Question` then names the one to pass. The study's `account` says what
    was assumed and what became of every row.
    """
    result = Files(source, progress).propose(progress, **options).result
    if isinstance(result, DataError):
        raise result
    return result
