"""The record of one attempt to count a sheet: what was chosen, assumed and skipped."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sdtcore.arrays import Integers
from sdtcore.errors import DataError
from sdtcore.readers import words
from sdtcore.readers.columns import Columns, Question
from sdtcore.readers.sheet import Column, Mask, Sheet, grouped
from sdtcore.study import Account

PRACTICE = "practice"
NOT_A_TRIAL = "not a trial"
NO_RESPONSE = "no response"
STRAY = "stray value"
NOT_KEPT = "not kept"


class Observations(NamedTuple):
    """Trials, or counts of them. Each array has one entry for each of `rows`."""

    rows: Integers | slice
    stimulus: Integers
    category: Integers
    labels: tuple[str, ...]
    weight: Integers | None = None
    # The condition, where it is part of the count columns' names.
    level: Column | None = None


class Reading:
    def __init__(self, sheet: Sheet, given: Columns) -> None:
        self.sheet = sheet
        self.chosen: dict[str, Any] = {}
        self.notes = [note for block in sheet.blocks for note in block.notes]
        self.live: Mask = np.ones(sheet.size, dtype=bool)
        self.size = sheet.size
        self._skipped: dict[str, Mask] = {}
        self._tallies: dict[str, dict[str, int]] = {}
        # Columns that have a role, and so are proposed for no other.
        self.taken: set[str] = set()
        # The columns that together say whose each row is.
        self.people: list[Column] = []
        # The steps of a rating scale whose direction rests on its numbers alone.
        self.assumed_scale: list[str] = []
        self.adopt(given)

    def adopt(self, given: Columns) -> None:
        """Take these options as the user's own."""
        self.given = given
        for option in ("stimulus", "response", "correct", "confidence", "rating"):
            if name := getattr(given, option):
                self.use(option, name)
        for option in ("participant", "condition", "count", "noise_counts", "signal_counts"):
            if several := getattr(given, option):
                self.use_all(option, several)

    @property
    def columns(self) -> Columns:
        """The given options with the reader's own choices filled in."""
        return replace(self.given, **self.chosen)

    @property
    def rows(self) -> Integers | slice:
        return slice(None) if self.size == self.sheet.size else np.flatnonzero(self.live)

    def named(self, option: str, name: str) -> str:
        if found := self.sheet.find(name):
            return found
        raise Question(f"There is no column {words.quoted(name)}.", option, self.sheet.names)

    def use(self, option: str, name: str) -> Column:
        self.chosen[option] = found = self.named(option, name)
        self.taken.add(found)
        return self.sheet[found]

    def use_all(self, option: str, several: Iterable[str]) -> list[Column]:
        self.chosen[option] = found = tuple(dict.fromkeys(self.named(option, n) for n in several))
        self.taken.update(found)
        return [self.sheet[name] for name in found]

    def suggested(self, option: str) -> dict[str, int]:
        """The free columns whose names suggest the role, and how surely."""
        roles = {name: role for name, role in self.sheet.roles.items() if name not in self.taken}
        return {name: rank for name, (role, rank) in roles.items() if role == option}

    def free(self) -> list[Column]:
        return [self.sheet[name] for name in self.sheet.coded if name not in self.taken]

    def tally(self, column: Column) -> dict[str, int]:
        """How many of the remaining rows hold each value."""
        if column.name not in self._tallies:
            codes = column.codes if self.size == self.sheet.size else column.codes[self.live]
            counts = np.bincount(codes, minlength=len(column.values)).tolist()
            pairs = zip(column.values, counts, strict=True)
            self._tallies[column.name] = {value: count for value, count in pairs if count}
        return self._tallies[column.name]

    def filled(self, column: Column) -> dict[str, int]:
        """The tally without blanks, commonest first."""
        tally = sorted(self.tally(column).items(), key=lambda item: -item[1])
        return {value: count for value, count in tally if not words.is_blank(value)}

    def distinct(self, columns: Iterable[Column]) -> int:
        """How many combinations of these columns' values the remaining rows hold."""
        rows = self.rows
        codes = [column.codes[rows] for column in columns]
        return len(grouped(codes)[1]) if codes else 1

    def skip(self, rows: Mask, reason: str | None) -> Mask:
        """Set rows aside, and return those that were still in use. Empty rows have no reason."""
        rows = rows & self.live
        if count := int(np.count_nonzero(rows)):
            self.live &= ~rows
            self.size -= count
            self._tallies.clear()
            if reason:
                self._skipped[reason] = rows | self._skipped.get(reason, False)
        return rows

    def skip_non_trials(self, rows: Mask) -> None:
        """Rows that are no trials say so, even if a filter reached them first."""
        if not rows.any():
            return
        for reason in (PRACTICE, NOT_KEPT):
            if reason in self._skipped:
                moved = self._skipped[reason] & rows
                self._skipped[reason] &= ~rows
                self._skipped[NOT_A_TRIAL] = moved | self._skipped.get(NOT_A_TRIAL, False)
        self.skip(rows, NOT_A_TRIAL)

    def skip_strays(self, column: Column, rows: Mask) -> None:
        rows = self.skip(rows, STRAY)
        if rows.any():
            values = [column.values[code] for code in np.unique(column.codes[rows])]
            self.note(
                f"Skipped the stray value {words.quoted(values)} in {words.quoted(column.name)}: "
                f"{self.sheet.places(rows)}."
            )

    def note(self, text: str) -> None:
        self.notes.append(text)

    def require_rows(self) -> None:
        if not self.size:
            skipped = "; ".join(f"{why}: {n:,}" for why, n in self.account().rows_skipped.items())
            files = words.quoted([part.name for part in self.sheet.parts], 3)
            cause = f"every row was skipped ({skipped})" if skipped else "there is only a header"
            raise DataError(f"There are no trials in {files}: {cause}.")

    def require_everywhere(self, *columns: str) -> None:
        for name in columns:
            if lacking := self.sheet.lacking(name):
                raise DataError(
                    f"There is no column {words.quoted(name)} in {words.quoted(lacking, 3)}. "
                    "Leave that out, or give its columns the names that the other files use."
                )

    def account(self) -> Account:
        counts = {reason: int(np.count_nonzero(rows)) for reason, rows in self._skipped.items()}
        return Account(self.size, {r: n for r, n in counts.items() if n}, tuple(self.notes))
