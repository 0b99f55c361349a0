"""Whose each row is."""

import re

import numpy as np

from sdtcore import limits
from sdtcore.errors import DataError
from sdtcore.readers import names, roles, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import FILE, Column

_ID = re.compile(r"(p|s|pp|vp|vpn|sub|subj|subject|participant|obs|observer|reader)[-_ ]?\d+", re.I)
_STAGES = words.vocabulary(
    "block blocks phase session run date time day list set task type part stage rep repetition "
    "level contrast load size loop this"
)


def settle_people(reading: Reading) -> None:
    """Fill in `reading.people`, and skip the rows that are nobody's."""
    if reading.given.participant is None and (name := _proposed(reading)):
        reading.use_all("participant", [name])
        source = "named after their files" if name == FILE else f"in {words.quoted(name)}"
        reading.note(f"The participants are {source}.")
    for name in reading.chosen.get("participant", ()):
        column = reading.sheet[name]
        reading.people.append(
            _completed(reading, column) if "" in reading.tally(column) else column
        )
        require_few(name, len(reading.tally(column)) - ("" in reading.tally(column)))
    reading.require_rows()


def require_few(name: str, people: int) -> None:
    if people > limits.PARTICIPANTS:
        raise DataError(
            f"{words.quoted(name)} gives {people:,} participants, "
            f"above the limit of {limits.PARTICIPANTS:,}."
        )


def _proposed(reading: Reading) -> str | None:
    trials = not (reading.chosen.get("count") or "noise_counts" in reading.chosen)
    several = len(reading.sheet.parts) > 1
    ranks = {}
    for name, rank in reading.suggested("participant").items():
        tally = reading.tally(reading.sheet[name])
        # A bare “id” or “name” may be the trial's or the item's.
        doubtful = rank == names.POSSIBLE and trials
        if any(reading.sheet[name].values) and not (
            doubtful and (several or 4 * len(tally) > reading.size)
        ):
            ranks[name] = rank + 3 * (len(tally) == 1 and not several)
    if not ranks:
        ranks = {c.name: 0 for c in reading.free() if not several and _are_ids(reading, c)}
    found = roles.best(reading, "participant", ranks, "the participant")
    if found is None and not several and trials:
        _require_one_person(reading)
    return found or (FILE if several else None)


def _are_ids(reading: Reading, column: Column) -> bool:
    tally = reading.tally(column)
    return column.name not in reading.sheet.roles and all(map(_ID.fullmatch, tally))


def _require_one_person(reading: Reading) -> None:
    """Pooling people understates sensitivity, so ask about any column that reads like names."""
    candidates = [
        column.name
        for column in reading.free()
        if 2 < len(tally := reading.tally(column)) <= reading.size / 4
        and min(tally.values()) >= 4
        and column.name not in reading.sheet.roles
        and not _STAGES & set(words.tokens(column.name))
        and np.count_nonzero(np.diff(column.codes[reading.rows])) < len(tally)
    ]
    if candidates:
        problem = (
            "Which column holds the participant? If the rows are one person's, name no column."
        )
        raise Question(problem, "participant", candidates)


def _completed(reading: Reading, column: Column) -> Column:
    """Give blank rows their file's one ID, or its name if it has none; otherwise skip them."""
    sheet, files = reading.sheet, reading.sheet.files
    blank, codes, filled = column.values.index(""), column.codes.astype(np.intp), []
    for index, part in enumerate(sheet.parts):
        mine = codes[sheet.starts[index] : sheet.starts[index + 1]]
        ids = np.setdiff1d(mine, [blank])
        if len(ids) < 2 and (mine == blank).any():
            mine[:] = ids[0] if len(ids) else len(column.values) + index
            filled.append(part.name)
    name = words.quoted(column.name)
    if filled:
        reading.note(
            f"Where {name} is blank in {words.quoted(filled, 3)}, the participant is the file's "
            "one ID, or its name if it has none."
        )
    nobody = reading.live & (codes == blank)
    if np.count_nonzero(nobody) > reading.size / 2:
        raise DataError(f"{name} is blank in most rows ({sheet.places(nobody, 2)}). Fill it down.")
    if reading.skip(nobody, "no participant").any():
        reading.note(f"Skipped rows with nothing in {name}: {sheet.places(nobody)}.")
    return Column(column.name, column.values + files.values, codes, labels=column.labels)
