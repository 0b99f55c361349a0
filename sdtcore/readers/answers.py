"""Each row's response category: from a yes or no, accuracy, a rating, or confidence."""

from collections import Counter

import numpy as np

from sdtcore import limits
from sdtcore.arrays import Integers
from sdtcore.counts import category_labels
from sdtcore.errors import DataError
from sdtcore.readers import meanings, ratings, roles, scales, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import NO_RESPONSE, Reading
from sdtcore.readers.responses import from_accuracy, from_response
from sdtcore.readers.sheet import Column, Mask

Categories = tuple[Integers, tuple[str, ...]]

# In fewer trials, confidence and answer can line up by chance.
_FEW_TRIALS = 20


def read_answers(reading: Reading, stimulus: Integers) -> Categories:
    """The category of each row of the sheet, and their labels. Rows without one are skipped."""
    given = reading.given
    if given.rating:
        return _rated(reading, reading.sheet[reading.chosen["rating"]])
    rating, response = _rating_and_response(reading)
    if rating and not response:
        return _proposed_rating(reading, rating)
    confidence = _confidence_column(reading)
    if response:
        said = from_response(reading, response, stimulus)
    elif correct := roles.answer_column(reading, "correct", "the accuracy"):
        said = from_accuracy(reading, correct, stimulus)
    elif confidence and not given.confidence and not roles.few_valued(reading, 2):
        return _proposed_rating(reading, confidence)
    else:
        problem = "Which column holds the response? It may also be a rating, or the accuracy."
        raise Question(problem, "response", roles.few_valued(reading, 12))
    if given.confidence != "" and (graded := confidence or rating):
        return _graded(reading, reading.sheet[graded], said, is_confidence=bool(confidence))
    return said, category_labels(2)


def _rating_and_response(reading: Reading) -> tuple[str | None, str | None]:
    given = reading.given
    if given.correct:
        return None, None
    rating = None
    if not given.response and not given.confidence:
        rating = roles.answer_column(reading, "rating", "the rating")
    response = roles.answer_column(reading, "response", "the response")
    if response and not given.confidence and _is_rating(reading, reading.sheet[response]):
        if rating:
            raise Question("Which column holds the rating?", "rating", [response, rating])
        return response, None
    return rating, response or (None if rating else _outcome_column(reading))


def _outcome_column(reading: Reading) -> str | None:
    """A stimulus column of hits, misses and so on gives the answer too."""
    column = reading.sheet[reading.chosen["stimulus"]]
    return column.name if all(map(words.outcome, reading.filled(column))) else None


def _confidence_column(reading: Reading) -> str | None:
    given = reading.given
    if given.confidence is not None or not (given.response or given.correct):
        return roles.answer_column(reading, "confidence", "the confidence")
    if unused := reading.suggested("confidence") | reading.suggested("rating"):
        reading.note(f"The answers are counted as yes or no, without {words.quoted(unused)}.")
    return None


def _is_rating(reading: Reading, column: Column) -> bool:
    """Whether a column that is called the response holds a scale."""
    if reading.given.yes_value or reading.given.no_value:
        return False
    if reading.given.scale:
        return True
    tally = reading.filled(column)
    usual = meanings.common(tally)
    labels = list({words.key(value): column.label(value) for value in tally}.values())
    if len(labels) < 3:
        return False
    if sum(words.number(value) is not None for value in tally) > 2:
        steps = scales.without_missing_codes(
            sorted({n for v in tally if (n := words.number(v)) is not None})
        )
        return len(steps) > 3 and (len(usual) > 2 or set(map(words.key, usual)) != {"0", "1"})
    return bool(scales.evident_order(labels))


def _proposed_rating(reading: Reading, name: str) -> Categories:
    reading.note(f"The rating is in {words.quoted(name)}.")
    reading.chosen["response"] = None
    return _rated(reading, reading.use("rating", name))


def _answered(reading: Reading, column: Column) -> list[str]:
    """Skip the rows that leave the column blank, and return its other values."""
    reading.require_everywhere(column.name)
    listed = set(map(words.key, reading.given.scale or ()))
    reading.skip(
        column.where(lambda v: words.is_blank(v) and words.key(v) not in listed), NO_RESPONSE
    )
    reading.require_rows()
    return list(reading.tally(column))


def _placed(reading: Reading, column: Column, scale: ratings.Scale) -> Integers:
    positions = scale.positions(column)
    reading.skip_strays(column, column.where(lambda cell: cell not in positions))
    return column.recoded(positions)


def _rated(reading: Reading, column: Column) -> Categories:
    values = _answered(reading, column)
    if reading.sheet.is_tidy and not reading.given.scale and (own := ratings.tidy_scale(values)):
        return _placed(reading, column, own), tuple(own.labels)
    scale = ratings.rating_scale(reading, column, values)
    if len(scale.steps) < 2:
        problem = f"{words.quoted(column.name)} only ever holds one value. List the whole scale."
        raise Question(problem, "scale", values)
    reading.assumed_scale = scale.steps if scale.assumed else []
    return _placed(reading, column, scale), scale.names


def _graded(reading: Reading, column: Column, said: Integers, *, is_confidence: bool) -> Categories:
    """Join the answer with a graded column, which is confidence in it or a whole rating."""
    name, asked = words.quoted(column.name), bool(reading.given.confidence)
    if not asked and len(reading.filled(column)) > limits.CATEGORIES // 2:
        reading.note(f"The answers are counted as yes or no: {name} has too many different values.")
        return said, category_labels(2)
    values = _answered(reading, column)
    no, yes = (_tally_in(reading, column, said == answer) for answer in (0, 1))
    way = _halves(list(no), list(yes))
    if way and not (asked and (reading.given.scale or reading.size < _FEW_TRIALS)):
        reading.note(f"{name} already includes the answer, and is read as the rating.")
        scale = ratings.rating_scale(reading, column, values, backwards=way < 0)
        return _placed(reading, column, scale), scale.names
    if not asked and (not is_confidence or _nearly_halves(no, yes)):
        raise Question(
            f"Is {name} confidence in the answer? If it runs from noise to signal, name it as the "
            "rating; to leave it out, name only the response.",
            "confidence",
            [column.name],
        )
    reading.use("confidence", column.name)
    scale = ratings.confidence_scale(reading, column, values)
    steps = len(scale.steps)
    if 2 * steps > limits.CATEGORIES:
        raise DataError(
            f"With the answer, the {steps} steps of {name} make {2 * steps} categories, above the "
            f"limit of {limits.CATEGORIES}. Round or bin them first."
        )
    reading.note(f"The answer and {name} make {2 * steps} ratings, from surest no to surest yes.")
    sureness = _placed(reading, column, scale)
    return np.where(said == 1, steps + sureness, steps - 1 - sureness), category_labels(2 * steps)


def _tally_in(reading: Reading, column: Column, rows: Mask) -> Counter[str]:
    counts = np.bincount(column.codes[rows & reading.live])
    return Counter({column.values[code]: int(counts[code]) for code in np.flatnonzero(counts)})


def _nearly_halves(no: Counter[str], yes: Counter[str]) -> bool:
    """Whether the values all but give the answer away, as no measure of confidence would."""
    fewer = min(no.total(), yes.total())
    # A scale with a midpoint has one value that goes with both answers.
    apart = (no & yes).total() < fewer / 10 or len(no & yes) == 1 < min(len(no), len(yes)) - 1
    return fewer >= _FEW_TRIALS and len(no | yes) > 3 and apart


def _halves(no: list[str], yes: list[str]) -> int:
    """1 if every value after a yes is above every value after a no, -1 if below, otherwise 0."""
    lows, highs = ([n for v in part if (n := words.number(v)) is not None] for part in (no, yes))
    if min(len(lows), len(highs)) < 2:
        return scales.direction([*no, *yes]) if not set(no) & set(yes) else 0
    return (max(lows) < min(highs)) - (max(highs) < min(lows))
