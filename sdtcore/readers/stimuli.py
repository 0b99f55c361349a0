"""Which rows are signal and which are noise."""

from dataclasses import replace

from sdtcore.arrays import Integers
from sdtcore.errors import DataError
from sdtcore.readers import meanings, roles, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.words import NOISE


def read_stimulus(reading: Reading) -> Integers:
    """NOISE or SIGNAL for each row of the sheet. Rows that are neither are skipped."""
    if reading.sheet.find("rows") and reading.sheet.blocks[0].printed:
        _orient(reading)
    column = roles.stimulus_column(reading)
    reading.require_everywhere(column.name)
    tally = reading.filled(column)
    # Beside a single kind of target, “none” is the other stimulus and not a blank.
    nothing = {v: n for v, n in reading.tally(column).items() if words.key(v) == "none"}
    tally |= nothing if len(tally) == 1 else {}
    if not tally:
        raise Question(f"{words.quoted(column.name)} is empty.", "stimulus", reading.sheet.names)
    known = meanings.evident(column, tally, meanings.STIMULUS)
    if nothing.keys() <= tally.keys() and nothing:
        known = {value: int(value not in nothing) for value in tally}
    sides = meanings.settle(reading, column, tally, meanings.STIMULUS, known)
    reading.skip_non_trials(column.where(lambda cell: cell not in sides and words.is_blank(cell)))
    reading.skip_strays(column, column.where(lambda cell: cell not in sides))
    if len(set(sides.values())) < 2:
        kind, other = ("noise", "signal") if NOISE in sides.values() else ("signal", "noise")
        raise DataError(
            f"{words.quoted(column.name)} holds only {kind} trials ({words.quoted(tally)}). "
            f"Sensitivity needs {other} trials too."
        )
    return column.recoded(sides)


def _orient(reading: Reading) -> None:
    """A 2 x 2 table whose rows and columns have the same kind of label can be read two ways."""
    if "stimulus" not in reading.chosen:
        problem = "Are the stimuli the table's rows or its columns?"
        raise Question(problem, "stimulus", ["rows", "columns"])
    if not reading.given.rating and not reading.given.response:
        reading.adopt(
            replace(
                reading.given, rating="columns" if reading.chosen["stimulus"] == "rows" else "rows"
            )
        )
