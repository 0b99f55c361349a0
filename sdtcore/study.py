"""Counts from many participants and conditions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from sdtcore import limits
from sdtcore.counts import Counts, category_labels
from sdtcore.errors import DataError

# One level for each factor. In a noise row, None means that the row serves every level.
Cell = tuple[str | None, ...]


class Row(NamedTuple):
    """One participant's responses to one kind of stimulus in one cell of the design."""

    participant: str
    cell: Cell
    stimulus: Literal["noise", "signal"]
    counts: tuple[int, ...]


@dataclass(frozen=True)
class Account:
    """What became of the rows of the files that a study was read from."""

    rows_used: int
    rows_skipped: Mapping[str, int]
    assumptions: tuple[str, ...] = ()
    # In words that name nobody, the part of those rows that the study holds. Empty for all.
    selection: str = ""


@dataclass(frozen=True)
class Study:
    """Rows of counts. A row that was not observed is absent, never zeros."""

    rows: tuple[Row, ...]
    labels: tuple[str, ...]
    factors: tuple[str, ...] = ()
    # Factors declared between participants: the same ID at two levels is then two people.
    between: tuple[str, ...] = ()
    # Their rows stay, so that an exclusion can be reported and undone.
    excluded: tuple[str, ...] = ()
    account: Account | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        category_labels(len(self.labels), self.labels)
        if len(self.factors) > limits.FACTORS:
            raise DataError(
                f"A study can have at most {limits.FACTORS} factors; "
                f"this one has {len(self.factors)}."
            )
        if len(self.participants) > limits.PARTICIPANTS:
            raise DataError(
                f"A study can have at most {limits.PARTICIPANTS:,} participants; "
                f"this one has {len(self.participants):,}."
            )
        _require_known("factor", self.between, self.factors)
        _require_known("participant", self.excluded, self.participants)
        self._check_rows()

    def _check_rows(self) -> None:
        if not self.rows:
            raise DataError("The study has no trials.")
        if len({row[:3] for row in self.rows}) < len(self.rows):
            raise DataError("The study has two rows for one participant, condition and stimulus.")
        for row in self.rows:
            who = f"Participant “{row.participant}”"
            if len(row.cell) != len(self.factors) or len(row.counts) != self.categories:
                raise DataError(f"{who} has a row that does not match the design or the scale.")
            if row.stimulus != "noise" and (row.stimulus != "signal" or None in row.cell):
                raise DataError(f"{who} has a row that is neither noise nor signal in a condition.")
            if min(row.counts) < 0 or not 0 < max(row.counts) <= limits.CELL_COUNT:
                raise DataError(
                    f"{who} has a row of zeros, or a count outside 0 to {limits.CELL_COUNT:,}."
                )

    @property
    def categories(self) -> int:
        return len(self.labels)

    @cached_property
    def participants(self) -> tuple[str, ...]:
        """Every ID in order of appearance, the excluded ones too."""
        return tuple(dict.fromkeys(row.participant for row in self.rows))

    @cached_property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """Each factor's levels in order of appearance."""
        return {
            name: tuple(dict.fromkeys(v for row in self.rows if (v := row.cell[i]) is not None))
            for i, name in enumerate(self.factors)
        }

    @cached_property
    def tables(self) -> dict[tuple[str, Cell], Counts]:
        """The table of each participant and cell that has both signal and noise trials."""
        noise: dict[str, list[Row]] = {}
        for row in self.rows:
            if row.stimulus == "noise":
                noise.setdefault(row.participant, []).append(row)
        tables = {}
        for row in self.rows:
            serving = [
                other.counts
                for other in noise.get(row.participant, [])
                if row.stimulus == "signal" and serves(other.cell, row.cell)
            ]
            if serving:
                together = map(sum, zip(*serving, strict=True))
                tables[row.participant, row.cell] = Counts(together, row.counts, self.labels)
        return tables

    def totals(self, stimulus: str) -> list[int]:
        """Counts summed over everyone: a check on an import, never a table to fit."""
        rows = [row.counts for row in self.rows if row.stimulus == stimulus]
        return [sum(row[i] for row in rows) for i in range(self.categories)]

    def excluding(self, participants: Iterable[str]) -> Self:
        """The study with exactly these participants left out of fits."""
        return replace(self, excluded=tuple(participants))


def serves(noise_cell: Cell, signal_cell: Cell) -> bool:
    """Whether a noise row in the first cell is the baseline for a signal row in the second."""
    return all(a is None or a == b for a, b in zip(noise_cell, signal_cell, strict=True))


def _require_known(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    if unknown := set(names) - set(known):
        raise DataError(f"The study has no {kind} called “{min(unknown)}”.")
