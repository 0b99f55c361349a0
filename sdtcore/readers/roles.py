"""Proposing the columns that hold the stimulus and the answer."""

from collections.abc import Mapping

import numpy as np

from sdtcore.errors import DataError
from sdtcore.readers import meanings, names, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import Column

_FEW = 12


def best(reading: Reading, option: str, ranks: Mapping[str, int], what: str) -> str | None:
    """The surest candidate. A tie is a question, unless the columns say the same thing."""
    top = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    if len(top) > 1:
        together = reading.distinct(reading.sheet[name] for name in top)
        same = all(len(reading.tally(reading.sheet[name])) == together for name in top)
        # Two keyed or 0/1 columns can divide the rows alike and still mean opposite things.
        if not same or (option not in ("stimulus", "participant")):
            raise Question(f"Which column holds {what}?", option, top)
    return top[0] if top else None


def stimulus_column(reading: Reading) -> Column:
    if name := reading.chosen.get("stimulus"):
        return reading.sheet[name]
    what = "the stimulus, that is, whether signal or noise was shown"
    ranks = {
        c.name: rank for c in reading.free() if (rank := _stimulus_rank(reading, c)) is not None
    }
    name = best(reading, "stimulus", ranks, what)
    if name is None:
        _require_related(reading)
        raise Question(f"Which column holds {what}?", "stimulus", few_valued(reading, 4))
    reading.note(f"The stimulus is in {words.quoted(name)}.")
    return reading.use("stimulus", name)


def _stimulus_rank(reading: Reading, column: Column) -> int | None:
    role, rank = reading.sheet.roles.get(column.name, ("", 0))
    if role not in ("", "stimulus", "condition") or len(column.values) > 300:
        return None
    if role != "stimulus" and all(
        words.answer(column.label(v)) < 0 and not words.outcome(v) for v in column.values
    ):
        return None
    tally = reading.filled(column)
    if not tally or len(meanings.common(tally)) > _FEW:
        return None
    known = meanings.evident(column, tally, meanings.STIMULUS)
    both = len(set(known.values())) == 2
    if role == "stimulus" and rank == names.EXACT:
        return 0 if both else 1 if len(meanings.common(tally)) == 2 else 3
    if both and len(set(meanings.named({v: column.label(v) for v in known}).values())) == 2:
        return 1
    keyed = names.is_answer_key("".join(words.tokens(column.name))) and "1" not in known
    return 2 if both and (keyed or all(map(words.outcome, known))) else None


def _require_related(reading: Reading) -> None:
    sheet = reading.sheet
    roles = {role for role, _ in sheet.roles.values()} - {"participant", "count", "condition"}
    if not roles and not few_valued(reading, 4):
        raise DataError(
            f"{words.quoted(sheet.parts[0].name)} does not look like detection data. It needs "
            "trials with a stimulus and a response, or counts of hits, misses, false alarms and "
            f"correct rejections. Its columns are {words.quoted(sheet.names)}."
        )


def few_valued(reading: Reading, most: int) -> list[str]:
    """The free columns that keep repeating a few values."""
    tallies = {column.name: reading.filled(column) for column in reading.free()}
    return [
        name
        for name, tally in tallies.items()
        if 2 <= len(meanings.common(tally)) <= most
        and sum(tally.values()) >= 1.5 * len(tally)
        and reading.sheet.roles.get(name, ("",))[0] != "participant"
        and ".this" not in name
        and np.count_nonzero(np.diff(reading.sheet[name].codes)) >= len(reading.sheet.parts)
    ]


def answer_column(reading: Reading, option: str, what: str) -> str | None:
    """The column, if any, that is named for the role and filled in on the trials."""
    if getattr(reading.given, option) is not None:
        return reading.chosen.get(option)
    ranks = {}
    for name, rank in reading.suggested(option).items():
        if name in reading.sheet.measured and option in ("response", "correct"):
            continue
        tally = reading.filled(reading.sheet[name])
        if option == "correct" and not meanings.accuracy(reading.sheet[name], tally):
            continue
        # The key that closes the instructions is logged on one trial at most.
        if sum(tally.values()) > min(reading.size / 20, 2 * len(reading.sheet.parts)):
            ranks[name] = rank + 2 * (len(tally) < 2)
    if option == "correct" and list(ranks.values()).count(min(ranks.values(), default=0)) > 1:
        return _sibling(reading.chosen.get("response"), list(ranks))
    return best(reading, option, ranks, what)


def _sibling(name: str | None, others: list[str]) -> str | None:
    """The one of `others` from the same component: `key_resp.corr` for `key_resp.keys`."""
    stem = name.rpartition(".")[0] if name else ""
    return next((other for other in others if stem and other.rpartition(".")[0] == stem), None)


def logged_response(reading: Reading, correct: str) -> str | None:
    """The response beside an accuracy column, whose blanks tell a timeout from an error."""
    if reading.given.response is not None:
        return reading.chosen.get("response")
    sibling = _sibling(correct, list(reading.suggested("response")))
    return sibling or answer_column(reading, "response", "the response")
