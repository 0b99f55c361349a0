"""The study model as arrays.

A person's *predictors* are mu and log sigma for each within-participant cell, then the middle
criterion and the log spread of the criteria for each noise cell, then the pattern of log gaps.
They are the sum of two linear maps: one of the population's coefficients, one of the person's
own normal *effects*.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from sdtcore.arrays import Floats, Integers
from sdtcore.errors import DataError
from sdtcore.hierarchy.design import Design
from sdtcore.study import Cell

# 320 MB of doubles.
MOST_WEIGHTS = 40_000_000
# Past this many coefficients, the cells share one population pattern of gaps.
MOST_PATTERN_COEFFICIENTS = 120


class Source(NamedTuple):
    """One between-participant SD: of a family's average, or of its effect of some factors."""

    family: str
    factors: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Layout:
    design: Design
    unequal: bool
    # Whether each category has any width. An inner one that nobody used has none.
    used: np.ndarray

    @property
    def gaps(self) -> int:
        return int(self.used.sum()) - 2

    @property
    def middle(self) -> int:
        """The index, on the declared scale, of the criterion that measures overall bias."""
        return (len(self.used) - 1) // 2

    @cached_property
    def declared_criteria(self) -> Integers:
        """For each criterion of the declared scale, which fitted criterion it is."""
        return np.cumsum(self.used)[:-1] - 1

    @property
    def anchor(self) -> int:
        return int(self.declared_criteria[self.middle])

    @cached_property
    def within(self) -> list[int]:
        """Positions of the within factors, those with shared noise last."""
        factors = self.design.factors
        positions = [i for i, factor in enumerate(factors) if factor.within]
        return sorted(positions, key=lambda i: factors[i].shared_noise)

    @cached_property
    def slots(self) -> dict[Cell, int]:
        """The index of each combination of within levels."""
        crossing = product(*(self.design.factors[i].levels for i in self.within))
        return {levels: i for i, levels in enumerate(crossing)}

    @cached_property
    def served(self) -> int:
        """How many signal rows each noise row serves."""
        return int(np.prod([len(f.levels) for f in self.design.factors if f.shared_noise]))

    @property
    def noise_slots(self) -> int:
        return len(self.slots) // self.served

    @cached_property
    def groups(self) -> dict[Cell, int]:
        return {g: i for i, g in enumerate(dict.fromkeys(p.group for p in self.design.people))}

    @cached_property
    def group(self) -> Integers:
        return np.array([self.groups[person.group] for person in self.design.people])

    @cached_property
    def baselines(self) -> list[Cell]:
        return list(dict.fromkeys(map(self.design.baseline, self.design.cells)))

    @property
    def shared_pattern(self) -> bool:
        return len(self.baselines) * (self.gaps - 1) > MOST_PATTERN_COEFFICIENTS

    @cached_property
    def starts(self) -> dict[str, int]:
        """Where each family's predictors begin, and where they all end."""
        patterns = 1 if self.shared_pattern else self.noise_slots
        sizes = {
            "mu": len(self.slots),
            "log_sigma": len(self.slots) * self.unequal,
            "bias": self.noise_slots,
            "log_spread": self.noise_slots * (self.gaps > 0),
            "log_gap": patterns * self.gaps,
        }
        return dict(zip([*sizes, "end"], np.cumsum([0, *sizes.values()]).tolist(), strict=True))

    @property
    def predictors(self) -> int:
        return self.starts["end"]

    @property
    def weights(self) -> int:
        """People x effects x (predictors + effects), which sets the sampler's memory."""
        effects = self.starts["log_gap"] + max(self.gaps - 1, 0)
        return len(self.design.people) * effects * (self.predictors + effects)

    @cached_property
    def families(self) -> list[str]:
        """Those whose averages correlate across people, the best measured first."""
        present = {"mu": True, "bias": True, "log_spread": self.gaps > 0, "log_sigma": self.unequal}
        return [family for family, there in present.items() if there]

    def place(self, cell: Cell) -> tuple[int, int]:
        """A cell's group and slot. A shared noise cell gives the first slot that it serves."""
        factors = self.design.factors
        group = tuple(None if f.within else level for f, level in zip(factors, cell, strict=True))
        levels = (factors[i].levels[0] if cell[i] is None else cell[i] for i in self.within)
        return self.groups[group], self.slots[tuple(levels)]

    @cached_property
    def counts(self) -> Floats:
        """Shaped (person, noise slot, row, category): the noise row, then those that it serves."""
        design = self.design
        shape = len(design.people), self.noise_slots, 1 + self.served, len(self.used)
        counts = np.zeros(shape)
        index = {person: i for i, person in enumerate(design.people)}
        slots = {cell: self.place(cell)[1] for cell in {row.cell for row in design.rows}}
        for row in design.rows:
            noise_slot, position = divmod(slots[row.cell], self.served)
            position = 1 + position if row.stimulus == "signal" else 0
            counts[index[design.person(row)], noise_slot, position] += row.counts
        return np.ascontiguousarray(counts[..., self.used])

    @cached_property
    def observed(self) -> np.ndarray:
        """Which of the rows of `counts` had any trials."""
        return self.counts.sum(-1) > 0

    @cached_property
    def population(self) -> tuple[Floats, list[str]]:
        """The map to each group's predictors, (group, predictor, coefficient), and families."""
        columns: list[tuple[str, Floats]] = []
        for baseline in self.baselines:
            cells = [cell for cell in self.design.cells if self.design.baseline(cell) == baseline]
            for family in self.families:
                for cell in cells if family in ("mu", "log_sigma") else cells[:1]:
                    group, slot = self.place(cell)
                    values = np.zeros(len(self.slots))
                    values[slot] = 1
                    column = np.zeros((len(self.groups), self.predictors))
                    column[group] = self._column(family, values, len(cells))
                    columns.append((family, column))
        for baseline in self.baselines[: 1 if self.shared_pattern else None]:
            group, slot = self.place(baseline)
            for pattern in contrast_basis(self.gaps):
                column = np.zeros((len(self.groups), self.predictors))
                start = self.pattern_start(slot // self.served)
                groups = slice(None) if self.shared_pattern else group
                column[groups, start : start + self.gaps] = pattern
                columns.append(("log_gap", column))
        return np.stack([c for _, c in columns], -1), [family for family, _ in columns]

    @cached_property
    def effects(self) -> tuple[Floats, list[Source]]:
        """The map from a person's effects, (predictor, effect), and the SD that governs each.

        The correlated averages come last. One person alone has no effects.
        """
        if len(self.design.people) == 1:
            return np.zeros((self.predictors, 0)), []
        columns = [
            (Source(family, names), self._column(family, values, self.served))
            for family in self.families
            for names, basis in self._terms(family)
            for values in basis
        ]
        for pattern in contrast_basis(self.gaps):
            column = np.zeros(self.predictors)
            column[self.starts["log_gap"] :].reshape(-1, self.gaps)[:] = pattern
            columns.append((Source("log_gap"), column))
        averages = [Source(family) for family in self.families]
        columns.sort(key=lambda column: column[0] in averages)
        return np.stack([c for _, c in columns], -1), [source for source, _ in columns]

    @cached_property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(self.effects[1]))

    @property
    def correlated(self) -> int:
        return len(self.families) if self.sources else 0

    def pattern_start(self, noise_slot: int) -> int:
        return self.starts["log_gap"] + (0 if self.shared_pattern else noise_slot * self.gaps)

    def observer(self, predictors: Floats, slot: int) -> tuple[Floats, Floats, Floats]:
        """Mu, sigma and the fitted criteria (on the last axis), from (..., predictor)."""
        starts, noise_slot = self.starts, slot // self.served
        mu = predictors[..., slot]
        sigma = np.exp(predictors[..., starts["log_sigma"] + slot]) if self.unequal else mu * 0 + 1
        criteria = np.zeros((*mu.shape, self.gaps + 1))
        if self.gaps:
            pattern = predictors[..., self.pattern_start(noise_slot) :][..., : self.gaps]
            spread = predictors[..., starts["log_spread"] + noise_slot, None]
            criteria[..., 1:] = np.cumsum(np.exp(spread + pattern) / self.gaps, -1)
        shift = predictors[..., starts["bias"] + noise_slot] - criteria[..., self.anchor]
        return mu, sigma, criteria + shift[..., None]

    def z_scores(self, predictors: Floats) -> Floats:
        """The criteria in each row's own units, shaped (..., noise slot, row, criterion)."""
        z = np.empty((*predictors.shape[:-1], self.noise_slots, 1 + self.served, self.gaps + 1))
        for slot in range(len(self.slots)):
            mu, sigma, criteria = self.observer(predictors, slot)
            noise_slot, position = divmod(slot, self.served)
            z[..., noise_slot, 0, :] = criteria
            z[..., noise_slot, 1 + position, :] = (criteria - mu[..., None]) / sigma[..., None]
        return z

    def _column(self, family: str, values: Floats, served: int) -> Floats:
        """The predictors that one unit of a family's effect adds, given its value in each slot."""
        column, start = np.zeros(self.predictors), self.starts[family]
        by_noise_slot = values.reshape(self.noise_slots, self.served)
        if family in ("mu", "log_sigma"):
            column[start : start + len(values)] = values
        else:
            column[start : start + self.noise_slots] = by_noise_slot[
                np.arange(self.noise_slots), np.abs(by_noise_slot).argmax(1)
            ]
        if family == "mu":
            # Bias is measured from midway between noise and the mean of the signals it serves.
            start = self.starts["bias"]
            column[start : start + self.noise_slots] = by_noise_slot.sum(1) / served / 2
        return column

    def _terms(self, family: str) -> list[tuple[tuple[str, ...], Floats]]:
        """The average, each main effect and each interaction, as contrasts over the slots.

        They are scaled so that an SD is that of a difference between two levels.
        """
        options = []
        for factor in (self.design.factors[i] for i in self.within):
            size = len(factor.levels)
            average: tuple[tuple[str, ...], Floats] = ((), np.ones((1, size)))
            effect = ((factor.name,), contrast_basis(size) / np.sqrt(2))
            fixed = factor.shared_noise and family in ("bias", "log_spread")
            options.append([average] if fixed else [average, effect])
        return [
            (sum((n for n, _ in term), ()), reduce(np.kron, [np.eye(1), *(b for _, b in term)]))
            for term in product(*options)
        ]


def layout_of(design: Design, model: str) -> Layout:
    used = design.used_categories.copy()
    used[[0, -1]] = True
    layout = Layout(design, model == "unequal", used)
    if layout.weights > MOST_WEIGHTS:
        raise DataError(
            f"{len(design.people):,} participants with {layout.predictors:,} values each are "
            f"{layout.weights / MOST_WEIGHTS:.1f} times the limit on a model's size. Use fewer "
            "participants, within-participant conditions or rating categories."
        )
    return layout


def contrast_basis(size: int) -> Floats:
    """Orthonormal rows that sum to zero. Each sets two halves of a run apart, so few are long."""
    rows, runs = [], [(0, size)]
    for start, end in runs:
        if end - start > 1:
            cut = (start + end) // 2
            row = np.zeros(size)
            row[start:cut], row[cut:end] = cut - end, cut - start
            rows.append(row / np.linalg.norm(row))
            runs += [(start, cut), (cut, end)]
    return np.array(rows).reshape(len(rows), size)
