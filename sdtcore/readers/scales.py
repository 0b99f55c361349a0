"""The order of a rating scale's values."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from sdtcore import limits
from sdtcore.readers import words
from sdtcore.readers.words import NOISE, SIGNAL, UNKNOWN

# A scale no wider than this is used throughout, so a value far outside it is not a rating.
_SHORT_SCALE = 12
_MIDPOINT = words.vocabulary("uncertain unsure guess neutral equivocal questionable know not")


def evident_order(labels: Sequence[str]) -> list[str] | None:
    """The labels from noise to signal, if their numbers or their wording give the order."""
    for scores in (_numbers(labels), _wording(labels)):
        if None not in scores and len(set(scores)) == len(labels):
            ordered = [label for _, label in sorted(zip(scores, labels, strict=True))]
            return ordered[::-1] if direction(ordered) < 0 else ordered
    return None


def direction(labels: Sequence[str]) -> int:
    """1 if the wording runs from noise to signal, -1 if the other way, 0 if it does not say."""
    sides = [side for label in labels if (side := words.answer(label)) != UNKNOWN]
    if set(sides) != {NOISE, SIGNAL}:
        return 0
    return 1 if sides == sorted(sides) else -1 if sides == sorted(sides, reverse=True) else 0


def confidence_order(labels: Sequence[str]) -> list[str] | None:
    """The labels from least to most sure, if their wording or their numbers give the order."""
    for scores in ([words.strength(label) for label in labels], _numbers(labels)):
        if None not in scores and len(set(scores)) == len(labels):
            return [label for _, label in sorted(zip(scores, labels, strict=True))]
    return None


def _numbers(labels: Sequence[str]) -> list[float | None]:
    """Each label's number: all of it, or the one in “3: maybe new” or “R3”."""
    found = [re.findall(r"(?:^-)?\d+(?:[.,]\d+)?", words.folded(label)) for label in labels]
    return [words.number(numbers[0]) if numbers else None for numbers in found]


def _wording(labels: Sequence[str]) -> list[float | None]:
    signs = [{NOISE: -1, SIGNAL: 1, UNKNOWN: 0}[words.answer(label)] for label in labels]
    scores: list[float | None] = []
    for label, sign, number in zip(labels, signs, _numbers(labels), strict=True):
        size = words.strength(label) if number is None else number
        if not sign:
            scores.append(0 if _MIDPOINT & set(words.tokens(label)) else None)
        elif signs.count(sign) == 1:
            scores.append(sign)
        else:
            scores.append(None if size is None else sign * size)
    return scores if sum(map(abs, signs)) > 1 else [None]


def without_missing_codes(numbers: Sequence[float]) -> list[float]:
    """Ascending numbers without the codes, such as 99 and -9, that lie far from a short scale."""
    plain = [n for n in numbers if not re.fullmatch(r"-9|-?(9[789]+|88+|77+|66+)", f"{n:g}")]
    return [n for n in numbers if n in plain or not 0 < _span(plain) < _gap(n, plain)]


def outlier(numbers: Sequence[float]) -> float | None:
    """An end that lies apart from a short scale, and may or may not belong to it."""
    for end, others in ((numbers[0], numbers[1:]), (numbers[-1], numbers[:-1])):
        if _span(others):
            gap, step = _gap(end, others), min(b - a for a, b in pairwise(others))
            if gap > step and (end in (-1, 9) or gap > max(_span(others), 4 * step)):
                return end
    return None


def _span(numbers: Sequence[float]) -> float:
    """The width of a short scale; 0 for a long one."""
    span = numbers[-1] - numbers[0] if numbers else 0
    return span if span <= _SHORT_SCALE else 0


def _gap(value: float, others: Sequence[float]) -> float:
    return max(value - others[-1], others[0] - value)


def completed(numbers: Sequence[float]) -> list[float]:
    """Ascending numbers, with the unused steps between whole ones."""
    if len(numbers) < 2 or not all(number.is_integer() for number in numbers):
        return list(numbers)
    low, high = int(numbers[0]), int(numbers[-1])
    step = math.gcd(*(int(number) - low for number in numbers))
    step = step if step % 5 == 0 == low % 5 else 1
    if (high - low) // step >= limits.CATEGORIES:
        return list(numbers)
    # Scales such as -3 to 3 often have no zero.
    return [float(n) for n in range(low, high + 1, step) if n or n in numbers or low >= 0]
