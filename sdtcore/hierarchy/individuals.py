"""Each participant's own values: pooled by the study's model, or fitted separately."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from sdtcore.arrays import Floats, Integers, Progress
from sdtcore.counts import Counts
from sdtcore.errors import DataError
from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.quantities import measures_of, observer
from sdtcore.identification import Open, open_sides
from sdtcore.measures import task_factor
from sdtcore.summary import estimates
from sdtcore.table_fit import fit_table

COLUMNS = ["participant", "cell", "quantity", "median", "mean", "sd", "lower", "upper"]
BATCH_VALUES = 500_000


def members(layout: Layout) -> Iterator[tuple[str, int, Integers]]:
    """Each cell's label and slot, and the people who had trials of their own in it."""
    for cell in layout.design.cells:
        group, slot = layout.place(cell)
        rows = layout.observed[:, slot // layout.served]
        present = rows.any(1) if layout.served == 1 else rows[:, 1 + slot % layout.served]
        yield layout.design.label(cell), slot, np.flatnonzero(present & (layout.group == group))


def tables(layout: Layout, slot: int, people: Integers) -> Iterator[tuple[int, Counts]]:
    """Each of these people who had both stimuli in the slot, with their table."""
    noise_slot, position = divmod(slot, layout.served)
    rows = np.zeros((2, len(layout.used)), dtype=np.int64)
    for person in people:
        rows[:, layout.used] = layout.counts[person, noise_slot, [0, 1 + position]]
        if rows.any(1).all():
            yield int(person), Counts(rows[0].tolist(), rows[1].tolist())


def open_cells(layout: Layout) -> list[dict[str, Open]]:
    """For each cell, the measures that every table in it leaves open on the same side."""
    cells = []
    for _, slot, people in members(layout):
        common: dict[str, Open] | None = None
        for _, table in tables(layout, slot, people):
            own = open_sides(table, layout.unequal)
            both = {
                name: Open(sides.below and own[name].below, sides.above and own[name].above)
                for name, sides in (common or own).items()
            }
            if not (common := {name: sides for name, sides in both.items() if any(sides)}):
                break
        cells.append(common or {})
    return cells


def pooled(
    layout: Layout,
    predictors: Floats,
    task: str,
    level: float,
    interval: str,
    quantities: Sequence[str] | None,
) -> pd.DataFrame:
    """`predictors` is shaped (draw, person, predictor)."""
    ids = np.array([person.participant for person in layout.design.people], dtype=object)
    batch, frames = max(1, BATCH_VALUES // (len(predictors) * len(layout.used))), []
    for label, slot, everyone in members(layout):
        for people in np.split(everyone, range(batch, len(everyone), batch)):
            own = predictors[:, people].swapaxes(0, 1).astype(float, order="C")
            found = _chosen(measures_of(layout, observer(layout, own, slot)), quantities)
            ordered = np.stack([found[name] * task_factor(name, task) for name in found], 1)
            ordered.sort()
            place = {"person": people.repeat(len(found)), "quantity": list(found) * len(people)}
            values = estimates(ordered.reshape(-1, len(predictors)), level, interval)
            frames.append(pd.DataFrame({"cell": label} | place | values))
    table = pd.concat(frames).sort_values("person", kind="stable", ignore_index=True)
    return table.assign(participant=ids[table["person"]], data_bounds="both")[
        [*COLUMNS, "data_bounds"]
    ]


def separate(
    layout: Layout,
    task: str,
    seed: int,
    level: float,
    interval: str,
    progress: Progress | None,
    quantities: Sequence[str] | None,
) -> pd.DataFrame:
    """One fit of each table that has both stimuli, under the default prior for a table."""
    design, model = layout.design, "unequal" if layout.unequal else "equal"
    places = [
        (person, label, table)
        for label, slot, people in members(layout)
        for person, table in tables(layout, slot, people)
    ]
    fitted: dict[Counts, list[tuple]] = {}
    rows = []
    for done, (person, label, table) in enumerate(sorted(places, key=lambda place: place[0])):
        if progress:
            progress(done / len(places), "Fitting each participant separately")
        if table not in fitted:
            fit = fit_table(table, model=model, seed=seed).for_task(task)
            found = _chosen(dict(fit.draws), quantities)
            values = estimates(np.sort([x.ravel() for x in found.values()]), level, interval)
            numbers = (values[column] for column in COLUMNS[3:])
            fitted[table] = list(zip(found, *numbers, map(fit.data_bounds, found), strict=True))
        rows += [(design.people[person].participant, label, *row) for row in fitted[table]]
    return pd.DataFrame(rows, columns=[*COLUMNS, "data_bounds"])


def _chosen(found: dict[str, Floats], quantities: Sequence[str] | None) -> dict[str, Floats]:
    if unknown := [name for name in quantities or () if name not in found]:
        raise DataError(f"Participants have no quantity called “{unknown[0]}”.")
    return {name: found[name] for name in quantities or found}
