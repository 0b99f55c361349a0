"""From the sampler's population vectors to the named quantities of a summary."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sdtcore import measures
from sdtcore.arrays import Floats
from sdtcore.hierarchy.contrasts import Contrast, Weights, averages, contrasts_of
from sdtcore.hierarchy.layout import Layout, Source
from sdtcore.hierarchy.sampler import correlation_roots

# The summary lists this many contrasts of each measure. The rest are there when asked for.
LISTED_CONTRASTS = 120


@dataclass(frozen=True, eq=False)
class Population:
    """Draws for a cell's typical participant, shaped (chain, draw) and (chain, draw, criterion)."""

    mu: Floats
    sigma: Floats
    criteria: Floats


def observer(layout: Layout, predictors: Floats, slot: int) -> Population:
    mu, sigma, criteria = layout.observer(predictors, slot)
    return Population(mu, sigma, criteria[..., layout.declared_criteria])


def measures_of(layout: Layout, values: Population) -> dict[str, Floats]:
    criteria = np.moveaxis(values.criteria, -1, 0)
    if layout.unequal:
        return measures.unequal_variance(values.mu, values.sigma, criteria)
    return measures.equal_variance(values.mu, criteria)


def compared_measures(layout: Layout) -> dict[str, str]:
    """The measures whose contrasts are reported, each with its family. The first of each leads."""
    if layout.unequal:
        sensitivity, rest = ("d_a", "mu", "auc"), {f"c_a{layout.middle + 1}": "bias"}
        return dict.fromkeys(sensitivity, "sensitivity") | rest | {"sigma": "sigma"}
    return dict.fromkeys(("d_prime", "auc"), "sensitivity") | {f"c{layout.middle + 1}": "bias"}


class Quantities(Mapping[str, Floats]):
    """Iterates over the summary's rows, and also answers for any measure of "A - B"."""

    def __init__(self, layout: Layout, positions: Floats, task: str = measures.TASKS[0]) -> None:
        self.layout, self.positions, self.task = layout, positions, task
        self.contrasts = contrasts_of(layout.design)
        self._averages = averages(layout.design)
        self._by_cell = [measures_of(layout, values) for values in self.cells.values()]
        self._spreads = _spreads(layout, positions)

    @cached_property
    def cells(self) -> dict[str, Population]:
        layout, design = self.layout, self.layout.design
        maps, cells = layout.population[0], {}
        for cell in design.cells:
            group, slot = layout.place(cell)
            predictors = self.positions[..., : maps.shape[-1]] @ maps[group].T
            cells[design.label(cell)] = observer(layout, predictors, slot)
        return cells

    @property
    def nbytes(self) -> int:
        return self.positions[..., 0].nbytes * len(self._by_cell) * len(self._by_cell[0]) * 2

    def compared(self, contrasts: list[Contrast]) -> Iterator[tuple[str, str, Contrast]]:
        """Each measure, its family and each of these contrasts that means something for it."""
        for measure, family in compared_measures(self.layout).items():
            for contrast in contrasts:
                if family != "bias" or not contrast.across_shared_noise:
                    yield measure, family, contrast

    def definition(self, name: str) -> tuple[str, Weights]:
        """A name's measure, and each cell's weight in it. An SD or correlation has none."""
        if name in self._spreads:
            return name, ()
        measure, bracket, rest = str(name).partition("[")
        if measure not in self._by_cell[0] or (bracket and not rest.endswith("]")):
            raise KeyError(name)
        if not (weights := self._averages.get(rest[:-1]) or self._difference(measure, rest[:-1])):
            raise KeyError(name)
        return measure, weights

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> Floats:
        if name in self._spreads:
            return self._spreads[name] * measures.task_factor(name, self.task)
        measure, weights = self.definition(name)
        total = np.sum([weight * self._by_cell[n][measure] for n, weight in weights], 0)
        return total * measures.task_factor(measure, self.task)

    @cached_property
    def _names(self) -> list[str]:
        names = [
            f"{measure}[{label}]" if label else measure
            for measure in self._by_cell[0]
            for label in self._averages
        ]
        listed = self.compared(self.contrasts[:LISTED_CONTRASTS])
        differences = [f"{measure}[{contrast.label}]" for measure, _, contrast in listed]
        return list(dict.fromkeys([*names, *differences, *self._spreads]))

    @cached_property
    def _spellings(self) -> dict[str, Weights]:
        return {
            label: tuple((n, sign * weight) for n, weight in contrast.weights)
            for contrast in self.contrasts
            for label, sign in contrast.spellings()
        }

    def _difference(self, measure: str, label: str) -> Weights:
        """Empty if there is none, as for bias between cells that share their criteria."""
        weights = self._spellings.get(label, ())
        for first, plus in self._averages.items() if not weights else ():
            if label.startswith(f"{first} - ") and (
                minus := self._averages.get(label[len(first) + 3 :])
            ):
                weights = plus + tuple((n, -weight) for n, weight in minus)
        if measures.stem(measure) not in ("k", "c", "c_a", "log_beta", "false_alarm_rate"):
            return weights
        design, net = self.layout.design, dict.fromkeys(self.layout.baselines, 0.0)
        for n, weight in weights:
            net[design.baseline(design.cells[n])] += weight
        return weights if any(abs(weight) > 1e-9 for weight in net.values()) else ()


def _spreads(layout: Layout, positions: Floats) -> dict[str, Floats]:
    """The between-participant SDs, and the correlations of participants' averages."""
    first = len(layout.population[1])
    signed = {source: positions[..., first + i] for i, source in enumerate(layout.sources)}
    names = {"bias": "c", "mu": "mu" if layout.unequal else "d_prime"}
    spreads = {}
    correlated = [Source(family) for family in layout.families[: layout.correlated]]
    for source in dict.fromkeys([*correlated, *signed]):
        effect = f"[effect of {' × '.join(source.factors)}]" if source.factors else ""
        spreads[f"sd({names.get(source.family, source.family)}{effect})"] = np.abs(signed[source])
    roots = correlation_roots(layout, positions)
    for i, j in zip(*np.triu_indices(len(correlated), 1), strict=True):
        pair = ", ".join(names.get(correlated[n].family, correlated[n].family) for n in (i, j))
        sign = np.sign(signed[correlated[i]] * signed[correlated[j]])
        spreads[f"cor({pair})"] = sign * np.vecdot(roots[..., i, :], roots[..., j, :])
    return spreads
