"""From a sheet in any layout to a list of observations."""

from dataclasses import asdict

import numpy as np

from sdtcore.arrays import Integers
from sdtcore.errors import DataError
from sdtcore.readers import words
from sdtcore.readers.answers import read_answers
from sdtcore.readers.columns import Columns, Question
from sdtcore.readers.filters import apply_filters
from sdtcore.readers.frequencies import count_column, whole_counts
from sdtcore.readers.people import settle_people
from sdtcore.readers.reading import NOT_A_TRIAL, Observations, Reading
from sdtcore.readers.screening import TOTALS, screen, skip_totals
from sdtcore.readers.sheet import TIDY_COLUMNS, Column, Mask
from sdtcore.readers.stimuli import read_stimulus
from sdtcore.readers.wide import CountColumn, Wide, find_wide
from sdtcore.readers.words import UNKNOWN

# With enough trials, an area under the ROC this far below chance is a scale that runs backwards.
_BACKWARDS_AUC = 0.35
_ENOUGH_TRIALS = 60


def observe(reading: Reading) -> Observations:
    screen(reading)
    if reading.sheet.is_tidy:
        _adopt_tidy(reading)
    wide = find_wide(reading)
    if not reading.sheet.is_tidy:
        skip_totals(
            reading, counted=bool(wide or reading.given.count or reading.suggested("count"))
        )
    apply_filters(reading)
    return _side_by_side(reading, wide) if wide else _one_below_another(reading)


def _adopt_tidy(reading: Reading) -> None:
    names, given = reading.sheet.names, reading.given
    own = dict(zip(TIDY_COLUMNS, names[:1] + names[-3:], strict=True))
    proposed = {
        "participant": [own["participant"]],
        "condition": names[1:-3],
        "stimulus": own["stimulus"],
        "rating": None if given.response or given.correct or given.confidence else own["rating"],
        "count": [own["count"]],
    }
    unset = {option: value for option, value in proposed.items() if getattr(given, option) is None}
    reading.adopt(Columns.of(asdict(given) | unset))


def _one_below_another(reading: Reading) -> Observations:
    """Trials, or tidy counts."""
    stimulus = read_stimulus(reading)
    category, labels = read_answers(reading, stimulus)
    reading.require_rows()
    count = count_column(reading)
    settle_people(reading)
    rows = reading.rows
    weight = whole_counts(reading, count, reading.live)[rows] if count else None
    seen = Observations(rows, stimulus[rows], category[rows], labels, weight)
    if len(reading.assumed_scale) > 2 and (not count or reading.sheet.blocks[0].printed):
        _require_forwards(reading, seen)
    return seen


def _require_forwards(reading: Reading, seen: Observations) -> None:
    size = len(seen.labels)
    counts = np.bincount(seen.stimulus * size + seen.category, seen.weight, 2 * size)
    noise, signal = counts.reshape(2, size).astype(float)
    wins = signal @ (noise.cumsum() - noise / 2)
    if counts.sum() >= _ENOUGH_TRIALS and wins < _BACKWARDS_AUC * noise.sum() * signal.sum():
        raise Question(
            f"Signal trials have the lower values of {words.quoted(reading.chosen['rating'])}, so "
            "the scale may run backwards. List its values from surely noise to surely signal.",
            "scale",
            reading.assumed_scale[::-1],
        )


def _side_by_side(reading: Reading, wide: Wide) -> Observations:
    sheet = reading.sheet
    shown = read_stimulus(reading) if wide.columns[0].stimulus == UNKNOWN else None
    # A row of counts that is blank throughout was not observed.
    absent: dict[tuple[int, str], Mask] = {}
    for c in wide.columns:
        blank = sheet[c.name].where(words.is_blank)
        absent[c.stimulus, c.level] = blank & absent.get((c.stimulus, c.level), True)
    reading.require_everywhere(*(c.name for c in wide.columns))
    reading.skip(np.logical_and.reduce(list(absent.values())), NOT_A_TRIAL)
    reading.require_rows()
    counts = np.array(
        [_wide_counts(reading, c, ~absent[c.stimulus, c.level]) for c in wide.columns]
    )
    _skip_unlabelled_total(reading, counts, [c.name for c in wide.columns])
    settle_people(reading)
    rows, width = np.flatnonzero(reading.live), len(wide.columns)
    _, stimulus, category, levels, _ = zip(*wide.columns, strict=True)
    level = Column.of("condition", levels)
    return Observations(
        rows.repeat(width),
        np.tile(stimulus, len(rows)) if shown is None else shown[rows].repeat(width),
        np.tile(category, len(rows)),
        wide.labels,
        counts[:, rows].T.ravel(),
        Column(level.name, level.values, np.tile(level.codes, len(rows))) if any(levels) else None,
    )


def _wide_counts(reading: Reading, column: CountColumn, observed: Mask) -> Integers:
    rows = observed & reading.live
    counts = whole_counts(reading, reading.sheet[column.name], rows)
    if column.out_of:
        counts = whole_counts(reading, reading.sheet[column.out_of], rows) - counts
        if (rows & (counts < 0)).any():
            raise DataError(
                f"{words.quoted(column.name)} is larger than {words.quoted(column.out_of)} in "
                f"{reading.sheet.places(rows & (counts < 0))}."
            )
    return counts * rows


def _skip_unlabelled_total(reading: Reading, counts: Integers, names: list[str]) -> None:
    *others, last = np.flatnonzero(reading.live)
    first = reading.sheet[reading.sheet.names[0]]
    labelled = first.name not in names and first.values[first.codes[last]].lower() not in (
        "",
        "all",
    )
    # By chance, one person's counts are sometimes the sum of two others'.
    if len(others) > 1 + labelled and (counts[:, others].sum(1) == counts[:, last]).all():
        reading.skip(np.arange(reading.sheet.size) == last, TOTALS)
        reading.note(f"Skipped {reading.sheet.place(int(last))}, the sum of the rows above it.")
