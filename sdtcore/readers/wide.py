"""Counts that stand side by side, in a column for each outcome or category."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sdtcore.counts import category_labels
from sdtcore.errors import DataError
from sdtcore.readers import ratings, scales, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import Column
from sdtcore.readers.words import NOISE, SIGNAL, UNKNOWN

_DERIVED = words.vocabulary("rate rates rt p prop proportion pct percent z mean sd time adj")
_ANSWERS = {"response", "rating", "correct", "confidence"}


class CountColumn(NamedTuple):
    name: str
    # UNKNOWN if another column says which stimulus the row is about.
    stimulus: int
    category: int
    level: str = ""
    # The count is what this column leaves of a total: misses, from hits and the signal trials.
    out_of: str | None = None


class Wide(NamedTuple):
    columns: list[CountColumn]
    labels: tuple[str, ...]


def find_wide(reading: Reading) -> Wide | None:
    """The count columns, or None if the rows are trials or tidy counts."""
    given, chosen = reading.given, reading.chosen
    if given.noise_counts and given.signal_counts:
        return _listed(chosen["noise_counts"], chosen["signal_counts"])
    if given.count and len(given.count) > 1:
        columns = [CountColumn(name, UNKNOWN, i) for i, name in enumerate(chosen["count"])]
        return Wide(columns, category_labels(len(columns)))
    if given.count or reading.sheet.is_tidy or any(getattr(given, role) for role in _ANSWERS):
        return None
    roles = {role for role, rank in reading.sheet.roles.values() if rank == 0}
    if given.stimulus or "stimulus" in roles:
        if roles & _ANSWERS:
            return None
        if wide := _by_category(reading):
            return wide
    return None if given.stimulus else _by_outcome(reading) or _by_stimulus(reading)


def _listed(noise: Sequence[str], signal: Sequence[str]) -> Wide:
    if len(noise) != len(signal) or set(noise) & set(signal):
        raise DataError("Name one noise column and another signal column for each category.")
    columns = [
        CountColumn(name, stimulus, category)
        for stimulus, names in enumerate((noise, signal))
        for category, name in enumerate(names)
    ]
    return Wide(columns, category_labels(len(noise)))


def _splits(name: str) -> list[tuple[str, str]]:
    """Each way to cut a name in two between words, leading part first and then trailing."""
    parts = words.name_tokens(name)[:8]
    cuts = [(" ".join(parts[:i]), " ".join(parts[i:])) for i in range(1, len(parts))]
    return cuts + [(tail, head) for head, tail in cuts[::-1]]


def _by_outcome(reading: Reading) -> Wide | None:
    """Hits, misses, false alarms and correct rejections, perhaps once for each condition."""
    found: dict[tuple[str, int, int], list[str]] = defaultdict(list)
    rates = []
    for name in reading.sheet.names:
        ways = [(name, ""), *((word, rest) for word, rest in _splits(name) if word[1:])]
        cell, level = next(
            ((c, rest) for word, rest in ways if (c := words.outcome(word))), (None, "")
        )
        if cell and (_DERIVED & set(level.split()) or "%" in name):
            rates.append(name)
        elif cell and name not in reading.taken:
            found[level, *cell].append(name)
    columns = [CountColumn(_only(names), s, a, level) for (level, s, a), names in found.items()]
    columns += _remainders(reading, columns)
    paired = [
        c for c in columns if any(o[1:4] == (c.stimulus, 1 - c.category, c.level) for o in columns)
    ]
    plain = {c.stimulus for c in paired if not c.level}
    paired = [c for c in paired if not (c.level and c.stimulus in plain)]
    if {c.stimulus for c in paired} == {NOISE, SIGNAL}:
        return _proposed(reading, Wide(paired, category_labels(2)))
    _refuse_incomplete(reading, [c.name for c in columns if c.name[1:] and not c.level], rates)
    return None


def _only(names: list[str]) -> str:
    # A lone M or F is as likely something else.
    spelled = [name for name in names if name[1:]] or names
    if len(spelled) > 1:
        problem = "Several columns name the same outcome. Which hold the misses and the hits?"
        raise Question(problem, "signal_counts", spelled)
    return spelled[0]


def _remainders(reading: Reading, columns: list[CountColumn]) -> list[CountColumn]:
    """Misses and correct rejections, where the file gives the numbers of trials instead."""
    totals = {}
    for name in reading.sheet.names:
        parts = words.name_tokens(name)
        rest = "".join(p for p in parts if p not in {"n", "num", "total", "trials", "number", "of"})
        if rest != "".join(parts) or name.lower() in ("s", "n", "nsignal", "nnoise"):
            letter = {"s": SIGNAL, "n": NOISE}.get(name.lower(), UNKNOWN)
            totals[max(words.side(rest), words.side(rest[1:]), letter)] = name
    present = {(c.stimulus, c.category) for c in columns}
    # Alone, N is as likely the number of all trials.
    return [
        c._replace(category=0, out_of=totals[c.stimulus])
        for c in columns
        if totals.keys() >= {NOISE, SIGNAL} and not c.level and (c.stimulus, 0) not in present
    ]


def _refuse_incomplete(reading: Reading, outcomes: list[str], rates: list[str]) -> None:
    if reading.suggested("response") or reading.suggested("rating"):
        return
    rates += [name for name in reading.sheet.names if name.lower() in ("hr", "far", "hitrate")]
    if len(rates) > 1:
        raise DataError(
            f"{words.quoted(rates)} are rates, which do not say how many trials there were. Give "
            "the numbers of hits, misses, false alarms and correct rejections."
        )
    if len(outcomes) > 1:
        raise DataError(
            f"There are columns for {words.quoted(outcomes)}, but counts need all four of hits, "
            "misses, false alarms and correct rejections."
        )


def _by_stimulus(reading: Reading) -> Wide | None:
    """Names such as OLD_3new or s1, which join a stimulus to a category."""
    for end in (0, 1):
        found = {}
        for name in reading.sheet.names:
            if name not in reading.taken and (cell := _stimulus_and_category(name, end)):
                found[name] = cell
        sides = [side for side, _ in found.values()]
        if min(sides.count(NOISE), sides.count(SIGNAL)) > 1 and len(set(found.values())) == len(
            found
        ):
            return _scaled(reading, found)
    return None


def _stimulus_and_category(name: str, end: int) -> tuple[int, str] | None:
    parts = words.name_tokens(name)
    parts = parts[1:] if parts[:1] in (["n"], ["count"]) and len(parts) > 2 else parts
    if len(parts) < 2:
        return None
    word, rest = (parts[-1], parts[:-1]) if end else (parts[0], parts[1:])
    letter = {"s": SIGNAL, "n": NOISE}.get(word, UNKNOWN) if rest[0].isdigit() else UNKNOWN
    side, label = max(words.side(word), letter), " ".join(rest)
    return (side, label) if side != UNKNOWN and _is_category(label) else None


def _is_category(label: str) -> bool:
    parts = words.tokens(label)
    graded = any(map(str.isdigit, parts)) or words.answer(label) != UNKNOWN
    worded = bool(parts) and words.strength(label) is not None
    return (graded or worded) and not _DERIVED & set(parts) and not words.TOTALS & set(parts)


def _by_category(reading: Reading) -> Wide | None:
    """A row for each stimulus, and a column for each category."""
    plain = re.compile(
        r"(r|c|x|rating|resp|response|cat|category|conf)?[ _.-]?-?\d+", re.IGNORECASE
    )
    names = [name for name in reading.sheet.names if name not in reading.taken]
    labels = [n for n in names if plain.fullmatch(n)]
    labels = labels or [n for n in names if _is_category(n) and not n.startswith("column ")]
    if len(labels) < 2 or not (scales.evident_order(labels) or reading.given.scale):
        return None
    return _scaled(reading, {name: (UNKNOWN, name) for name in labels})


def _scaled(reading: Reading, found: dict[str, tuple[int, str]]) -> Wide:
    categories = Column.of("rating", (label for _, label in found.values()), ordered=False)
    scale = ratings.rating_scale(reading, categories, categories.values)
    positions = scale.positions(categories)
    if unplaced := [name for name, (_, label) in found.items() if label not in positions]:
        raise Question(
            f"The scale leaves out {words.quoted(unplaced)}.", "scale", categories.values
        )
    columns = [CountColumn(name, side, positions[label]) for name, (side, label) in found.items()]
    return _proposed(reading, Wide(columns, scale.names))


def _proposed(reading: Reading, wide: Wide) -> Wide:
    reading.taken.update(name for c in wide.columns for name in (c.name, c.out_of) if name)
    columns = sorted(wide.columns, key=lambda c: (c.level, c.category))
    simple = not any(c.level or c.out_of for c in columns)
    for side, option, what in (
        (UNKNOWN, "count", "Counts"),
        (NOISE, "noise_counts", "Noise counts"),
        (SIGNAL, "signal_counts", "Signal counts"),
    ):
        mine = [c for c in columns if c.stimulus == side]
        if mine:
            names = [f"{c.out_of} − {c.name}" if c.out_of else c.name for c in mine]
            reading.note(f"{what}, from no to yes: {words.quoted(names, 12)}.")
            reading.chosen[option] = tuple(names) if simple else None
    return wide
