"""The study model written again in PyMC, from its description, for designs of one factor or none.

It is tuned as a careful user would: nutpie, tails by erfc, and a choice of how much to centre.
"""

from collections.abc import Collection
from itertools import combinations
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
from scipy.linalg import helmert

from sdtcore.arrays import Floats
from sdtcore.hierarchy import StudyPrior, design_of
from sdtcore.study import Study

CENTRINGS = {
    "non-centred": (),
    "partly centred": ("mu", "bias", "log_spread"),
    "mostly centred": ("mu", "bias", "log_spread", "log_gap"),
}


class Peer:
    def __init__(self, study: Study, centred: Collection[str]) -> None:
        design, self.prior, self.centred = design_of(study), StudyPrior(), centred
        self.factor = design.factors[0] if design.factors else None
        self.labels = [design.label(cell) for cell in design.cells]
        self.gaps = study.categories - 2
        self.families = ["mu", "bias", "log_spread", "log_sigma"][: 4 if self.gaps else 2]
        self.people = len(design.people)
        people = {person: i for i, person in enumerate(design.people)}
        rows = {
            (people[design.person(r)], design.positions[r.cell], r.stimulus): r.counts
            for r in design.rows
        }
        # Tables run through the people within each cell, or through the people alone.
        tables = sorted({key[:2] for key in rows}, key=lambda key: key[:: -1 if self.within else 1])
        self.membership = np.eye(len(self.labels))[[cell for _, cell in tables]]
        self.counts = np.array([rows[*t, s] for s in ("noise", "signal") for t in tables], float)
        with pm.Model() as model:
            self._build()
        self.compiled = nutpie.compile_pymc_model(model, var_names=list(self.reported))

    @property
    def within(self) -> bool:
        return bool(self.factor and self.factor.within)

    def sample(self, seed: int, draws: int = 1000, **options: Any) -> Any:
        return nutpie.sample(
            self.compiled,
            chains=4,
            cores=1,
            tune=1000,
            draws=draws,
            seed=seed,
            progress_bar=False,
            **options,
        )

    def named(self, trace: Any) -> dict[str, Floats]:
        """The population's parameters under the names of a fit's summary."""
        drawn = {name: trace.posterior[name].values for name in self.reported}
        names = [
            {"mu": "mu" if self.gaps else "d_prime", "bias": "c"}.get(f, f) for f in self.families
        ]
        named = {}
        for n, label in enumerate(self.labels):
            cell, mean = f"[{label}]" if label else "", drawn["mean"][..., n]
            named[names[0] + cell] = mean[..., 0]
            criteria = (mean[..., 1] + mean[..., 0] / 2)[..., None]
            if self.gaps:
                named["sigma" + cell] = np.exp(mean[..., 3])
                pattern = drawn["pattern"][..., n, :] @ helmert(self.gaps)
                criteria = (
                    criteria + np.exp(mean[..., 2, None] + pattern) @ self._gaps_to_criteria()
                )
            named |= {f"k{i + 1}{cell}": criteria[..., i] for i in range(self.gaps + 1)}
        for i, name in enumerate(names):
            named[f"sd({name})"] = drawn["sd"][..., i]
            if self.factor and self.within:
                named[f"sd({name}[effect of {self.factor.name}])"] = drawn["effect_sd"][..., i]
        if self.gaps:
            named["sd(log_gap)"] = drawn["gap_sd"]
        root = np.zeros((*drawn["sd"].shape, len(names)))
        for (j, k), entry in self._root(np, np.moveaxis(2 * drawn["partial"] - 1, -1, 0)).items():
            root[..., j, k] = entry
        for j, k in combinations(range(len(names)), 2):
            named[f"cor({names[j]}, {names[k]})"] = np.vecdot(root[..., j, :], root[..., k, :])
        return named

    @property
    def reported(self) -> tuple[str, ...]:
        ratings = ("pattern", "gap_sd") if self.gaps else ()
        return "mean", "sd", "partial", *ratings, *["effect_sd"] * self.within

    def _build(self) -> None:
        normals = [self.prior.of_population(family) for family in self.families]
        centre, width = np.array([(normal.mean, normal.sd) for normal in normals]).T[..., None]
        cells = len(self.labels)
        mean = pm.Flat("mean", shape=(len(normals), cells))
        # The quadratic form of cells that correlate by one half.
        z = (mean - centre) / width
        pm.Potential("cells", ((z.sum(1) ** 2).sum() / (cells + 1) - (z**2).sum()))
        values = self._within(mean) if self.within else self._averages(mean @ self.membership.T)
        criteria = (values[1] + values[0] / 2)[:, None]
        slope = 1.0
        if self.gaps:
            gaps = pt.exp(values[2][:, None] + self._patterns() @ helmert(self.gaps))
            criteria, slope = (
                criteria + gaps @ self._gaps_to_criteria(),
                pt.exp(-values[3])[:, None],
            )
        self._observe(pt.concatenate([criteria, (criteria - values[0][:, None]) * slope]))

    def _averages(self, means: Any) -> list[Any]:
        """Each family given the earlier ones, under an LKJ prior written as a C-vine."""
        size = len(self.families)
        sd = pm.HalfNormal("sd", [self.prior.of_sd(family, False) for family in self.families])
        shapes = self.prior.lkj + (size - 2 - np.tril_indices(size, -1)[1]) / 2
        root = self._root(pt, 2 * pm.Beta("partial", shapes, shapes) - 1)
        values: list[Any] = []
        scores: list[Any] = []
        for j, family in enumerate(self.families):
            centre = means[j] + sd[j] * sum(root[j, k] * scores[k] for k in range(j))
            value, score = self._normal(family, centre, sd[j] * root[j, j], self.people)
            values.append(value)
            scores.append(score)
        return values

    def _within(self, mean: Any) -> list[Any]:
        cells, size = len(self.labels), len(self.families)
        averages = self._averages(mean.mean(1))
        sd = pm.HalfNormal(
            "effect_sd", [self.prior.of_sd(family, True) for family in self.families]
        )
        raw = pm.Normal("effects", shape=(size, cells - 1, self.people))
        effects = (helmert(cells)[None, :, :, None] * raw[:, :, None, :]).sum(1) / np.sqrt(2)
        offsets = (mean - mean.mean(1, keepdims=True))[:, :, None] + sd[:, None, None] * effects
        return [(averages[j][None, :] + offsets[j]).ravel() for j in range(size)]

    def _patterns(self) -> Any:
        cells, shape = len(self.labels), (self.people, self.gaps - 1)
        pattern = pm.Normal("pattern", 0, self.prior.log_gap, shape=(cells, self.gaps - 1))
        sd = pm.HalfNormal("gap_sd", self.prior.sd_log_gap)
        if not self.within:
            return self._normal("log_gap", self.membership @ pattern, sd, shape)[0]
        own = self._normal("log_gap", pattern.mean(0), sd, shape)[0]
        return pt.concatenate([own + pattern[n] - pattern.mean(0) for n in range(cells)])

    def _normal(self, family: str, centre: Any, sd: Any, shape: Any) -> tuple[Any, Any]:
        if family in self.centred:
            value = pm.Normal(family, centre, sd, shape=shape)
            return value, (value - centre) / sd
        score = pm.Normal(family, shape=shape)
        return centre + sd * score, score

    def _root(self, xp: Any, partial: Any) -> dict[tuple[int, int], Any]:
        root, at = {}, 0
        for j in range(len(self.families)):
            rest = 1.0
            for k in range(j):
                root[j, k], rest = partial[at] * rest, rest * xp.sqrt(1 - partial[at] ** 2)
                at += 1
            root[j, j] = rest
        return root

    def _gaps_to_criteria(self) -> Floats:
        steps = np.triu(np.ones((self.gaps, self.gaps + 1)), 1)
        return (steps - steps[:, (self.gaps + 1) // 2, None]) / self.gaps

    def _observe(self, z: Any) -> None:
        counts = self.counts
        upper = 1.0 * (counts.cumsum(1)[:, :-1] > counts.sum(1, keepdims=True) / 2)
        sign, edge = 2 * upper - 1, np.zeros((len(counts), 1))
        base = np.diff(upper, prepend=0, append=1) + (counts == 0)
        tail = -sign / 2 * pt.erfc(sign / np.sqrt(2) * z)
        cells = base + pt.concatenate([tail, edge], axis=1) - pt.concatenate([edge, tail], axis=1)
        pm.Potential("counts", (counts * pt.log(cells)).sum())
