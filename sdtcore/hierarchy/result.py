"""The result of fitting a study."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from sdtcore import wording
from sdtcore.arrays import Floats, Progress
from sdtcore.errors import FitWarning
from sdtcore.hierarchy import cautions, description, individuals
from sdtcore.hierarchy.contrasts import main_effects
from sdtcore.hierarchy.design import Design
from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.quantities import Population, Quantities, compared_measures
from sdtcore.hierarchy.settings import Hierarchical, StudyPrior
from sdtcore.identification import Open
from sdtcore.result import Fit
from sdtcore.study import Study
from sdtcore.summary import check_interval, probability_of_direction

CONTRAST_COLUMNS = ["measure", "family", "kind", "factors", "given", "contrast"]
ESTIMATE_COLUMNS = ["median", "mean", "sd", "lower", "upper"]
HEADLINE_CONTRASTS = 3


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class StudyFit(Fit):
    data: Study
    prior: StudyPrior
    method: Hierarchical
    draws: Quantities
    # Some of the draws of everyone's predictors, shaped (draw, person, predictor).
    predictors: Floats
    # What the sampler did: its iterations before the first draw, and for each draw.
    warmup: int
    thinning: int

    @property
    def layout(self) -> Layout:
        return self.draws.layout

    @property
    def design(self) -> Design:
        return self.layout.design

    @property
    def cells(self) -> dict[str, Population]:
        """By label, which is empty if there are no factors. Always on the decision axis."""
        return self.draws.cells

    @property
    def bias(self) -> str:
        """The measure of overall bias: that of the middle criterion."""
        return next(m for m, family in compared_measures(self.layout).items() if family == "bias")

    @property
    def headline(self) -> tuple[str, ...]:
        """The quantities that a report leads with."""
        leading = [self.sensitivity, self.bias, *["sigma"] * self.layout.unequal]
        first = self.draws.compared(self.draws.contrasts[:HEADLINE_CONTRASTS])
        differences = [
            f"{name}[{contrast.label}]" for name, _, contrast in first if name in leading
        ]
        spread = f"sd({'mu' if self.layout.unequal else 'd_prime'})"
        return (*differences, *leading, *[spread] * bool(self.layout.sources))

    @property
    def nbytes(self) -> int:
        return self.draws.nbytes + self.draws.positions.nbytes + self.predictors.nbytes

    def data_bounds(self, quantity: str) -> str:
        measure, weights = self.draws.definition(quantity)
        sides = Open(False, False)
        for cell, weight in weights:
            if own := self._open_cells[cell].get(measure):
                sides |= own if weight > 0 else own.mirrored
        return sides.data_bounds

    def for_task(self, task: str) -> Self:
        return replace(self, task=task, draws=Quantities(self.layout, self.draws.positions, task))

    def contrasts(self, level: float = 0.95, interval: str = "hpd") -> pd.DataFrame:
        """Every pairwise contrast and interaction, indexed by its name in `draws`.

        `given` holds the levels of the other factors, and is empty if they are averaged over.
        """
        check_interval(level, interval)
        rows = {}
        for measure, family, contrast in self.draws.compared(self.draws.contrasts):
            name, factors = f"{measure}[{contrast.label}]", " × ".join(contrast.factors)
            found = self.estimate(name, level, interval)
            rows[name] = (
                *(measure, family, contrast.kind, factors, contrast.given, contrast.label),
                *(found[column] for column in ESTIMATE_COLUMNS),
                probability_of_direction(self.draws[name]),
                found["data_bounds"],
            )
        columns = [*CONTRAST_COLUMNS, *ESTIMATE_COLUMNS, "probability_of_direction", "data_bounds"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="quantity"), columns)

    def participants(
        self, level: float = 0.95, interval: str = "hpd", quantities: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """Partially pooled estimates: a row for each participant, cell and quantity."""
        return individuals.pooled(
            self.layout, self.predictors, self.task, level, interval, quantities
        )

    def separate(
        self,
        level: float = 0.95,
        interval: str = "hpd",
        progress: Progress | None = None,
        quantities: Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """As `participants`, from a fit of each table by itself under the default prior."""
        check_interval(level, interval)
        return individuals.separate(
            self.layout, self.task, self.seed, level, interval, progress, quantities
        )

    def sentence(self, level: float = 0.95, interval: str = "hpd") -> str:
        if not self.draws.contrasts:
            whose = "the typical participant's " * bool(self.layout.sources)
            bias = self.estimate(self.bias, level, interval)
            lean = ("not clear", "conservative", "liberal")[wording.direction(bias, 0)]
            first = self._against_chance(f"{whose}sensitivity", level, interval)
            return f"{first} Bias is {lean}: {wording.estimate(wording.symbol(self.bias), bias)}."
        sensitivity = self._findings(self.sensitivity, "sensitivity", level, interval)
        return " ".join([*sensitivity, *self._findings(self.bias, "bias", level, interval)])

    def _findings(self, measure: str, family: str, level: float, interval: str) -> Iterator[str]:
        """Each of a few contrasts. Of more, the clearest."""
        compared = self.draws.compared(main_effects(self.draws.contrasts))
        contrasts = [contrast for name, _, contrast in compared if name == measure]
        rows = [self.estimate(f"{measure}[{c.label}]", level, interval) for c in contrasts]
        sides = [wording.direction(row, 0) for row in rows]
        leading, shown, among = family == "sensitivity", list(range(len(rows))), ""
        if len(rows) > (HEADLINE_CONTRASTS if leading else 1):
            several = len(self.design.factors) > 1
            kind = "main effects and interactions" if several else "contrasts"
            if not (clear := [i for i in shown if sides[i]]):
                yield f"All {len(rows):,} {kind} in {family} are inconclusive."
                return
            shown = [max(clear, key=lambda i: abs(rows[i]["median"]) / rows[i]["sd"])]
            which = "the only clear one" if len(clear) == 1 else "the clearest"
            among = f" ({which} of {len(rows):,} contrasts)"
        for i in shown:
            named = wording.interval_name(level, interval) * (leading and i == shown[0])
            stated = wording.estimate(f"Δ{wording.symbol(measure)}", rows[i], named)
            yield f"{contrasts[i].claim(family, sides[i])}{among}: {stated}."

    def describe_model(self) -> str:
        return description.model(self.layout, self.task)

    def describe_prior(self) -> str:
        return description.prior(self.layout, self.prior, self.task)

    def describe_method(self) -> str:
        chains, thinned = self.method.chains, f", keeping one in {self.thinning}"
        return (
            f"Hamiltonian Monte Carlo{' within Gibbs' * bool(self.layout.sources)} with {chains} "
            f"chain{'s' * (chains > 1)} of {self.method.draws:,} draws after {self.warmup:,} of "
            f"warm-up{thinned * (self.thinning > 1)} (seed {self.seed})."
        )

    @cached_property
    def _open_cells(self) -> list[dict[str, Open]]:
        return individuals.open_cells(self.layout)

    def _review(self) -> Iterator[FitWarning]:
        yield from self._not_converged(
            "Ask for more draws, use the default prior or the equal-variance model, or look for "
            "a participant whose responses are unlike the rest."
        )
        yield from cautions.below_chance(self.draws, self.predictors)
        yield from cautions.prior_driven(self.draws, self.prior, self._open_cells)
        yield from cautions.incomplete_data(self.design)
        yield from cautions.unused_categories(self.design, self.data.labels)
