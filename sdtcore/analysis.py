"""One complete description of an analysis. It serves the link, the file, the script and caches."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sdtcore.counts import Counts
from sdtcore.errors import DataError
from sdtcore.hierarchy.settings import STUDY_PRIORS, Hierarchical, StudyPrior
from sdtcore.measures import TASKS
from sdtcore.priors import PRIORS, Prior
from sdtcore.settings import Grid, Hamiltonian, Method, Metropolis
from sdtcore.study import Study
from sdtcore.summary import check_interval
from sdtcore.validation import choice, integer, store

MODELS = ("auto", "equal", "unequal")
METHODS: dict[str, type[Method]] = {
    "grid": Grid,
    "metropolis": Metropolis,
    "hamiltonian": Hamiltonian,
}
LARGEST_SEED = 2**53


@dataclass(frozen=True)
class Analysis:
    """Names of priors and methods are replaced by their numbers, so no later default alters it.

    Two analyses are equal when they give the same posterior.
    """

    data: Counts | Study
    model: str = "auto"
    prior: Any = "default"
    method: Any = "auto"
    seed: int = 1
    task: str = "single-interval"
    level: float = field(default=0.95, compare=False)
    interval: str = field(default="hpd", compare=False)
    # What the dashboard was showing. The library only carries it.
    view: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.data, Counts | Study):
            raise DataError(
                "The data must be a table from sdt.Counts or a study from sdt.read; "
                f"got a {type(self.data).__name__}."
            )
        choice("model", self.model, MODELS)
        choice("task", self.task, TASKS)
        check_interval(self.level, self.interval)
        if self.model == "unequal" and self.data.categories == 2:
            raise DataError(
                "The unequal-variance model needs 3 or more response categories. Two give a single "
                "point on the ROC, which cannot identify sigma. Use the equal-variance model."
            )
        store(self, seed=integer("seed", self.seed, 0, LARGEST_SEED))
        if self.table is None:
            store(self, prior=self._study_prior(), method=self._study_method())
        else:
            store(self, prior=self._table_prior(), method=self._table_method())

    @property
    def table(self) -> Counts | None:
        """The data, when they are a single table."""
        if isinstance(self.data, Counts):
            return self.data
        lone = len(self.data.rows) == 2 and len(self.data.tables) == 1 and not self.data.excluded
        return next(iter(self.data.tables.values())) if lone else None

    @property
    def variance(self) -> str:
        """The model, with "auto" decided."""
        automatic = "equal" if self.data.categories == 2 else "unequal"
        return automatic if self.model == "auto" else self.model

    def _table_prior(self) -> Prior:
        if isinstance(self.prior, Prior):
            return self.prior
        if choice("prior", self.prior, PRIORS) == "uniform-rates" and self.data.categories > 2:
            raise DataError(
                "The uniform-rates prior is defined for yes/no data only; this table has "
                f"{self.data.categories} categories. Use default, flat or vague."
            )
        return PRIORS[self.prior]

    def _table_method(self) -> Method | str:
        method = self.method
        if not isinstance(method, Grid | Metropolis | Hamiltonian):
            if choice("method", method, ("auto", *METHODS)) == "auto":
                return "auto"
            method = METHODS[method]()
        if isinstance(method, Grid) and self.data.categories > 2:
            raise DataError(
                f"The grid method is for yes/no data; this table has {self.data.categories} "
                "categories. Use the automatic method or Metropolis."
            )
        return method

    def _study_prior(self) -> StudyPrior:
        if isinstance(self.prior, StudyPrior):
            return self.prior
        return STUDY_PRIORS[choice("For a study, prior", self.prior, STUDY_PRIORS)]

    def _study_method(self) -> Hierarchical:
        if isinstance(self.method, Hierarchical):
            return self.method
        choice("For a study, method", self.method, ("auto",))
        return Hierarchical()
