"""Reading a column as a scale of ratings or of confidence."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sdtcore import limits
from sdtcore.counts import category_labels
from sdtcore.errors import DataError
from sdtcore.readers import scales, words
from sdtcore.readers.columns import Question
from sdtcore.readers.reading import Reading
from sdtcore.readers.sheet import Column

_NUMBERED = re.compile(r"(\d{1,3}): ?(.*)", re.DOTALL)


class Scale(NamedTuple):
    """A scale's steps in order, each as the file writes it, and as it is shown."""

    steps: list[str]
    labels: list[str]
    # Only the numbers' order says which way it runs.
    assumed: bool = False

    def positions(self, column: Column) -> dict[str, int]:
        index = {words.key(step): i for i, step in enumerate(self.steps)}
        found = {
            v: index.get(words.key(v), index.get(words.key(column.label(v)))) for v in column.values
        }
        return {value: i for value, i in found.items() if i is not None}

    def reversed(self) -> "Scale":
        return Scale(self.steps[::-1], self.labels[::-1])

    @property
    def names(self) -> tuple[str, ...]:
        """The categories' labels; any two are No and Yes."""
        return category_labels(len(self.labels), self.labels if len(self.labels) > 2 else None)


def rating_scale(
    reading: Reading, column: Column, values: Sequence[str], *, backwards: bool = False
) -> Scale:
    """From surely noise to surely signal. Bare numbers run upwards, unless `backwards`."""

    def direction(labels: Sequence[str]) -> int:
        return scales.direction(labels) or -backwards

    what = "surely noise to surely signal"
    return _scale(reading, column, values, what, scales.evident_order, direction)


def confidence_scale(reading: Reading, column: Column, values: Sequence[str]) -> Scale:
    what = "least to most confident"
    return _scale(reading, column, values, what, scales.confidence_order, _confidence_direction)


def _confidence_direction(labels: Sequence[str]) -> int:
    first, last = words.strength(labels[0]), words.strength(labels[-1])
    return 0 if first is None or last is None else (first < last) - (first > last)


def _scale(
    reading: Reading,
    column: Column,
    values: Sequence[str],
    what: str,
    order: Callable[[Sequence[str]], list[str] | None],
    direction: Callable[[Sequence[str]], int],
) -> Scale:
    if reading.given.scale:
        return _given(reading.given.scale, column, values)
    if column.ordered:
        values = [value for value in column.values if not words.is_blank(value)]
    steps = _numeric_steps(reading, column, values)
    if len(steps or values) > limits.CATEGORIES:
        raise DataError(
            f"{words.quoted(column.name)} has {len(steps or values):,} different values, above "
            f"the limit of {limits.CATEGORIES} categories. Round or bin them first."
        )
    if steps is None:
        distinct = list({words.key(value): value for value in values}.values())
        steps = distinct if column.ordered and direction(distinct) else order(distinct)
    if steps is None:
        problem = f"In what order do the values of {words.quoted(column.name)} run, from {what}?"
        raise Question(problem, "scale", values)
    labels = [column.label(step) for step in steps]
    scale = Scale(steps, labels, assumed=not direction(labels))
    scale = scale.reversed() if direction(labels) < 0 else scale
    reading.chosen["scale"] = tuple(scale.steps)
    ends = " to ".join(map(words.quoted, (scale.labels[0], scale.labels[-1])))
    reading.note(f"{words.quoted(column.name)} runs in {len(steps)} steps from {ends}: {what}.")
    return scale


def _given(steps: Sequence[str], column: Column, values: Sequence[str]) -> Scale:
    scale = Scale(list(steps), [column.label(step) for step in steps])
    if len(set(map(words.key, steps))) < len(steps):
        raise Question("The scale lists a value twice.", "scale", values)
    if not scale.positions(column).keys() & set(values):
        raise Question(
            f"No value of {words.quoted(column.name)} is on that scale.", "scale", values
        )
    return scale


def _numeric_steps(reading: Reading, column: Column, values: Sequence[str]) -> list[str] | None:
    """The ascending steps of a scale of numbers, declared but unused ones too; None for words."""
    parsed = [words.number(value) for value in values]
    numbers = {number for number in parsed if number is not None}
    strays = 0 if column.ordered else len(numbers)
    if parsed.count(None) > strays or not numbers:
        return None
    worded = {value for value, number in zip(values, parsed, strict=True) if number is None}
    # Values such as BI-RADS 4A, or any that are common, are steps of the scale and not slips.
    common = worded and reading.live[column.where(worded.__contains__)].sum() > max(
        3, reading.size / 20
    )
    if common or any(re.fullmatch(r"\d+ ?[a-cA-C+-]", value) for value in worded):
        problem = f"{words.quoted(column.name)} mixes numbers with {words.quoted(sorted(worded))}."
        raise Question(
            f"{problem} List the values that are on the scale, in order.", "scale", sorted(values)
        )
    declared = {n for code in column.labels if (n := words.number(code)) is not None}
    steps = sorted(numbers | declared)
    if not column.ordered:
        steps = scales.without_missing_codes(steps)
        if (odd := scales.outlier(steps)) is not None and odd not in declared:
            rows = reading.sheet.places(column.where(lambda cell: words.number(cell) == odd), 3)
            raise Question(
                f"In {words.quoted(column.name)}, is {odd:g} ({rows}) on the scale, or a code for "
                "a missing answer? List the scale's values.",
                "scale",
                [f"{step:g}" for step in steps],
            )
        steps = scales.completed(steps)
    return [f"{step:.12g}" for step in steps]


def tidy_scale(values: Sequence[str]) -> Scale | None:
    """The scale that `tidy` writes as “1: sure new”, in which the numbers give the order."""
    found = sorted((int(m[1]), m[0], m[2]) for v in values if (m := _NUMBERED.fullmatch(v)))
    if [step for step, _, _ in found] != list(range(1, len(values) + 1)):
        return None
    return Scale([value for _, value, _ in found], [label for _, _, label in found])
