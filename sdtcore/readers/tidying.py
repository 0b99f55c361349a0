"""A study as tidy counts."""

import pandas as pd

from sdtcore.counts import category_labels
from sdtcore.study import Study


def tidy(study: Study) -> pd.DataFrame:
    """A row for each participant, cell, stimulus and rating, which `read` reads back.

    A noise row that every level of a factor shares is blank in that factor's column.
    """
    ratings = _ratings(study.labels)
    records = [
        (row.participant, *row.cell, row.stimulus, rating, count)
        for row in study.rows
        for rating, count in zip(ratings, row.counts, strict=True)
    ]
    return pd.DataFrame(
        records, columns=["participant", *study.factors, "stimulus", "rating", "count"]
    )


def _ratings(labels: tuple[str, ...]) -> list[int] | list[str]:
    """Plain numbers where they say it all; otherwise “1: sure new”, which keeps the order too."""
    size = len(labels)
    if labels == category_labels(size):
        return list(range(1, size + 1))
    from_zero = list(range(size))
    if size > 2 and labels == tuple(map(str, from_zero)):
        return from_zero
    return [f"{i}: {label}" for i, label in enumerate(labels, 1)]
