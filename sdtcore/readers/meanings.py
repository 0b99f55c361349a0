"""Which of a column's values mean signal, yes or correct, and which the opposite."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sdtcore.readers import words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import Column
from sdtcore.readers.words import NOISE, SIGNAL, UNKNOWN

Meanings = dict[str, int]

# Beside a value five times as common, another is a slip and not a second meaning.
_RARE = 0.2
_FLAG_PAIRS = [("0", "1"), ("n", "y"), ("f", "t"), ("-1", "1")]
_ACCURACY = dict.fromkeys(words.vocabulary("0 false no n incorrect wrong error falsch faux"), 0)
_ACCURACY |= dict.fromkeys(words.vocabulary("1 true yes y correct right wahr richtig vrai"), 1)


class Pair(NamedTuple):
    """The two meanings of a column, low then high, and the options that set them."""

    meanings: tuple[str, str]
    options: tuple[str, str]


STIMULUS = Pair(("noise", "signal"), ("noise_value", "signal_value"))
RESPONSE = Pair(("no", "yes"), ("no_value", "yes_value"))


def common(tally: Mapping[str, int]) -> list[str]:
    """The two commonest values, and any others that are not rare beside the second."""
    counts = list(tally.values())
    return [v for i, v in enumerate(tally) if i < 2 or counts[i] > _RARE * counts[1]]


def evident(column: Column, tally: Mapping[str, int], pair: Pair) -> Meanings:
    """What the values' own wording says, if it gives both meanings or covers every value."""
    labels = {value: column.label(value) for value in tally}
    for meanings in (_outcomes(labels, pair), named(labels), _flags(column, tally, pair)):
        if set(meanings.values()) == {NOISE, SIGNAL} or len(meanings) == len(tally):
            return meanings
    return {}


def named(labels: Mapping[str, str]) -> Meanings:
    return {v: side for v, label in labels.items() if (side := words.side(label)) != UNKNOWN}


def _outcomes(labels: Mapping[str, str], pair: Pair) -> Meanings:
    found = {v: cell for v, label in labels.items() if label[1:] and (cell := words.outcome(label))}
    return {v: cell[pair is RESPONSE] for v, cell in found.items()} if len(found) > 1 else {}


def _flags(column: Column, tally: Mapping[str, int], pair: Pair) -> Meanings:
    """Yes and no, true and false, 1 and 0: answers to the question in the column's name."""
    keys = {value: words.key(column.label(value)) for value in tally}
    meanings = {v: side for v in tally if (side := words.answer(column.label(v))) != UNKNOWN}
    usual = {keys[value] for value in common(tally) if value not in meanings}
    letters = [("n", "s"), ("n", "sn")] if pair is STIMULUS else []
    for codes in [*_FLAG_PAIRS, *letters, ("n", "o")]:
        if usual == set(codes) or (codes == _FLAG_PAIRS[0] and set() < usual < set(codes)):
            meanings |= {v: codes.index(key) for v, key in keys.items() if key in codes}
    name = " ".join(words.name_tokens(column.name)).removeprefix("is").removeprefix("said")
    asks_for_noise = words.side(name.removeprefix("say")) == NOISE
    return {value: side ^ asks_for_noise for value, side in meanings.items()}


def accuracy(column: Column, tally: Mapping[str, int]) -> Meanings:
    keys = {value: words.key(column.label(value)) for value in tally}
    meanings = {value: _ACCURACY[key] for value, key in keys.items() if key in _ACCURACY}
    return meanings if tally and meanings.keys() >= set(common(tally)) else {}


def settle(
    reading: Reading, column: Column, tally: Mapping[str, int], pair: Pair, known: Meanings
) -> Meanings:
    """The user's word, completed from the `known` meanings; or a question."""
    given = [getattr(reading.given, option) or () for option in pair.options]
    meanings: Meanings = {}
    for side, wanted in enumerate(given):
        for value in _matching(column, wanted, pair.options[side], list(tally)):
            if meanings.setdefault(value, side) != side:
                problem = f"{words.quoted(value)} cannot mean both {' and '.join(pair.meanings)}."
                raise Question(problem, pair.options[side], tally)
    if not any(given):
        meanings = known or _ask(reading, column, tally, pair, SIGNAL)
    elif not all(given):
        side = NOISE if given[SIGNAL] else SIGNAL
        meanings |= dict.fromkeys(
            _opposite(reading, column, tally, pair, side, meanings, known), side
        )
    sides = [[value for value in meanings if meanings[value] == side] for side in (NOISE, SIGNAL)]
    reading.chosen |= dict(zip(pair.options, map(tuple, sides), strict=True))
    literal = set(map(words.key, meanings)) <= set(pair.meanings)
    if (not any(given) or len(tally) > 2) and not literal:
        said = [
            f"{words.quoted(map(column.label, values), 4)} means {meaning}"
            for values, meaning in zip(sides[::-1], pair.meanings[::-1], strict=True)
            if values
        ]
        reading.note(f"In {words.quoted(column.name)}, {' and '.join(said)}.")
    return meanings


def _matching(column: Column, wanted: Sequence[str], option: str, present: list[str]) -> list[str]:
    found = []
    for name in wanted:
        values = [value for value in column.values if column.matches(value, name)]
        if not values:
            problem = f"No row has {words.quoted(name)} in {words.quoted(column.name)}."
            raise Question(problem, option, present)
        found += values
    return found


def _opposite(
    reading: Reading,
    column: Column,
    tally: Mapping[str, int],
    pair: Pair,
    side: int,
    given: Meanings,
    known: Meanings,
) -> list[str]:
    """The values that mean `side`, when the user named only the other side's."""
    rest = {value: count for value, count in tally.items() if value not in given}
    theirs = {known.get(value) for value in given}
    if len(theirs) == 1 and None not in theirs:
        return [value for value in rest if value in known and known[value] not in theirs]
    usual = [value for value, count in rest.items() if count > _RARE * max(rest.values())]
    return usual if len(usual) < 2 else list(_ask(reading, column, rest, pair, side))


def _ask(
    reading: Reading, column: Column, tally: Mapping[str, int], pair: Pair, side: int
) -> Meanings:
    problem = f"Which value of {words.quoted(column.name)} means {pair.meanings[side]}?"
    if len(tally) > 2:
        rarest = list(tally)[-1]
        rows = reading.sheet.places(column.where(rarest.__eq__) & reading.live, 3)
        problem += f" The rarest, {words.quoted(rarest)}, is in {rows}."
        problem += " If these are ratings, name the column as the rating." * (pair is RESPONSE)
    raise Question(problem, pair.options[side], sorted(tally)[:100])
