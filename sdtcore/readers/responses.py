"""Whether each row's answer was yes or no."""

import numpy as np

from sdtcore.arrays import Integers
from sdtcore.readers import meanings, roles, words
from sdtcore.readers.columns import Question
from sdtcore.readers.meanings import RESPONSE, Meanings
from sdtcore.readers.reading import NO_RESPONSE, Reading
from sdtcore.readers.sheet import Column, Mask

# Chance agreement with the accuracy column is a half; reversed coding gives none.
_REVERSED = 0.95


def from_response(reading: Reading, name: str, stimulus: Integers) -> Integers:
    column = reading.use("response", name)
    reading.require_everywhere(name)
    given, tally = reading.given, reading.filled(column)
    if not given.response:
        reading.note(f"The response is in {words.quoted(name)}.")
    if not tally:
        raise Question(f"{words.quoted(name)} is empty.", "response", reading.sheet.names)
    _settle_blanks(reading, column, tally)
    known = _known(reading, column, tally)
    correct = roles.answer_column(reading, "correct", "the accuracy")
    if (
        not (known or given.yes_value or given.no_value)
        and correct
        and _scores(reading, correct, column, stimulus)
    ):
        return from_accuracy(reading, correct, stimulus)
    sides = meanings.settle(reading, column, tally, RESPONSE, known)
    if given.blank == "no":
        sides = {value: 0 for value in column.values if words.is_blank(value)} | sides
    reading.skip(column.where(lambda cell: cell not in sides and words.is_blank(cell)), NO_RESPONSE)
    reading.skip_strays(column, column.where(lambda cell: cell not in sides))
    said = column.recoded(sides)
    if correct:
        _compare(reading, column, reading.sheet[correct], said == stimulus)
    return said


def _settle_blanks(reading: Reading, column: Column, tally: dict[str, int]) -> None:
    blanks = reading.size - sum(tally.values())
    if reading.given.blank is None and len(tally) == 1 and blanks > reading.size / 10:
        raise Question(
            f"{words.quoted(column.name)} is either {words.quoted(tally)} or blank, as in a "
            "go/no-go task. Does a blank mean no, or should those rows be skipped?",
            "blank",
            ["no", "skip"],
        )


def _known(reading: Reading, column: Column, tally: dict[str, int]) -> Meanings:
    """What the responses mean, by their wording or by having the stimulus's own values."""
    known = meanings.evident(column, tally, RESPONSE)
    shown = reading.sheet[reading.chosen["stimulus"]]
    sides = {
        words.key(shown.label(value)): side
        for side, option in enumerate(meanings.STIMULUS.options)
        for value in reading.chosen[option]
    }
    keys = {value: words.key(column.label(value)) for value in tally}
    echoed = {value: sides[key] for value, key in keys.items() if key in sides}
    if shown is column:
        return known
    if set(keys.values()) >= {"0", "1"}:
        # jsPsych logs a button's position, and a 1 may echo a stimulus that is coded backwards.
        backwards = sides.get("0") == 1 and words.answer(column.name) == words.UNKNOWN
        return {} if _has_buttons(reading) or (backwards and not column.labels) else known
    if echoed.keys() >= set(meanings.common(tally)):
        return echoed
    if len(tally) == 1 and reading.given.blank == "no":
        return known or dict.fromkeys(tally, 1)
    # “Old” is no longer yes once the user calls the new items the signal.
    swapped = any(words.side(key) == 1 - side for key, side in sides.items())
    return {} if swapped else known


def _has_buttons(reading: Reading) -> bool:
    plugin = reading.sheet.find("trial_type")
    return bool(plugin) and any("button" in v for v in reading.tally(reading.sheet[plugin or ""]))


def _accuracy(reading: Reading, column: Column) -> Integers:
    sides = meanings.accuracy(column, reading.filled(column))
    if not sides:
        raise Question(
            f"{words.quoted(column.name)} holds {words.quoted(reading.tally(column))}. Accuracy is "
            "1 or 0, true or false, or correct or incorrect.",
            "correct",
            roles.few_valued(reading, 2),
        )
    return column.recoded(sides)


def _scores(reading: Reading, correct: str, keys: Column, stimulus: Integers) -> bool:
    """Whether the accuracy scores these keys: long runs of rows then give each key one meaning."""
    usual = meanings.common(reading.filled(keys))
    right = _accuracy(reading, reading.sheet[correct])
    key = keys.recoded({value: i for i, value in enumerate(usual)})
    rows = reading.live & (key >= 0) & (right >= 0)
    mapping = (key ^ right ^ stimulus)[rows]
    if len(usual) != 2 or not len(mapping):
        return False
    if np.count_nonzero(np.diff(mapping)) <= len(mapping) / 8:
        return True
    # Rows in any order: the meaning must then be the same throughout each participant.
    people = (
        reading.sheet[n].codes[rows]
        for n in reading.chosen.get("participant") or reading.suggested("participant")
    )
    return any(
        not np.intersect1d(codes[mapping == 0], codes[mapping == 1]).size for codes in people
    )


def from_accuracy(reading: Reading, name: str, stimulus: Integers) -> Integers:
    response = reading.chosen.get("response") or roles.logged_response(reading, name)
    column = reading.use("correct", name)
    reading.require_everywhere(name)
    if not reading.given.correct:
        reading.note(f"Each answer is worked out from the accuracy in {words.quoted(name)}.")
    right = _accuracy(reading, column)
    said = stimulus ^ right ^ 1
    if response:
        # Programs score a missed trial as an error, which would count as the opposite answer.
        keys = reading.use("response", response)
        _settle_blanks(reading, keys, reading.filled(keys))
        if (
            reading.given.blank != "no"
            and reading.skip(keys.where(words.is_blank), NO_RESPONSE).any()
        ):
            reading.note(f"Rows with nothing in {words.quoted(response)} have no response.")
    reading.skip(column.where(words.is_blank), NO_RESPONSE)
    reading.skip_strays(column, right < 0)
    return said


def _compare(reading: Reading, response: Column, correct: Column, matched: Mask) -> None:
    """Check the reading against the file's own scoring."""
    right = _accuracy(reading, correct) if reading.filled(correct) else np.full(len(matched), -1)
    scored = reading.live & (right >= 0)
    differing = np.count_nonzero(scored & (matched != right))
    if not differing:
        return
    scoring = words.quoted(correct.name)
    problem = f"Read this way, {differing:,} rows disagree with the accuracy in {scoring}."
    stated = reading.given.yes_value or reading.given.no_value
    if not stated and differing >= max(10, _REVERSED * np.count_nonzero(scored)):
        problem += f" Which value of {words.quoted(response.name)} means yes?"
        raise Question(problem, "yes_value", reading.filled(response))
    reading.note(f"{problem} If the keys were counterbalanced, count by accuracy instead.")
