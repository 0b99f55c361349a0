"""One user's data and settings, and the analysis that they amount to. No widgets live here."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import param
from param.parameterized import batch_call_watchers

import sdtcore as sdt
from dashboard.view_state import TABS, ViewState

SAMPLERS = {"grid": sdt.Grid, "metropolis": sdt.Metropolis, "hamiltonian": sdt.Hamiltonian}
INPUTS = [
    *("cells", "study", "model", "task", "prior", "study_prior", "method", *SAMPLERS),
    *("hierarchical", "seed", "level", "interval", "faults"),
]


@dataclass(frozen=True)
class Result:
    """A fit, with the analysis that asked for it. Its `view` holds every `ViewState` value."""

    analysis: sdt.Analysis
    fit: Any

    @property
    def intervals(self) -> tuple[float, str]:
        """The level and kind, as the library's functions take them."""
        return self.analysis.level, self.analysis.interval


class Store(param.Parameterized):
    cells = param.List([["No", "Yes"], ["", ""], ["", ""]], doc="Labels, noise and signal as typed")
    study: Any = param.ClassSelector(class_=sdt.Study, doc="If given, it takes the cells' place")
    model: Any = param.Selector(objects=["auto", "equal", "unequal"])
    task: Any = param.Selector(objects={"One stimulus a trial": "single-interval", "2AFC": "2afc"})
    prior = param.ClassSelector(class_=sdt.Prior, default=sdt.Prior())
    study_prior = param.ClassSelector(class_=sdt.StudyPrior, default=sdt.StudyPrior())
    method: Any = param.Selector(objects=["auto", *SAMPLERS])
    grid = param.ClassSelector(class_=sdt.Grid, default=sdt.Grid())
    metropolis = param.ClassSelector(class_=sdt.Metropolis, default=sdt.Metropolis())
    hamiltonian = param.ClassSelector(class_=sdt.Hamiltonian, default=sdt.Hamiltonian())
    hierarchical = param.ClassSelector(class_=sdt.Hierarchical, default=sdt.Hierarchical())
    seed = param.Parameter(1)
    level = param.Parameter(0.95)
    interval: Any = param.Selector(
        objects={"HPD (shortest)": "hpd", "Equal-tailed": "equal-tailed"}
    )
    faults = param.Dict({}, doc="For each setting whose controls hold something invalid, why")

    analysis = param.Parameter(None, doc="Of the last valid value of each input")
    table_problem = param.String("", doc="Why the cells are not a table")
    problem = param.String("", doc="Why there is no result for the inputs shown")
    result = param.Parameter(None, doc="The latest `Result`, which may be out of date")
    status: Any = param.Selector(
        objects=["empty", "working", "ready", "stale"], doc="`result` matches the inputs if ready"
    )
    changed = param.Event(doc="Fires once the outputs above have followed a change of input")

    def __init__(self) -> None:
        super().__init__()
        self.view = ViewState()
        # A click on a tab can arrive after the data that the tab applied to have gone.
        self.view.param.watch(self._leave_absent_tab, "tab")
        # One observer's file, whose account of skipped rows applies while the cells still match.
        self._imported: sdt.Study | None = None
        # The last table that was imported or simulated, and words that say so.
        self.origin: tuple[sdt.Counts | None, str] = None, ""
        self._earlier: deque[dict[str, Any]] = deque(maxlen=20)

    @property
    def categories(self) -> int:
        return self.study.categories if self.study else len(self.cells[0])

    @property
    def blank(self) -> bool:
        """Whether no count has been typed, which is not yet a mistake."""
        return not any(self.cells[1] + self.cells[2])

    @property
    def unequal(self) -> bool:
        return self.categories > 2 and self.model != "equal"

    @property
    def tabs(self) -> list[str]:
        kind = "study" if self.study else "table"
        return [tab for tab, (_, needs) in TABS.items() if needs in (kind, "any")]

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def open(self, analysis: sdt.Analysis) -> None:
        """Replace everything. A `DataError` leaves everything as it was."""
        view = ViewState.checked(analysis.view)
        values = {name: self.param[name].default for name in INPUTS}
        values |= {name: getattr(analysis, name) for name in ("task", "seed", "level", "interval")}
        values["model"] = analysis.model if analysis.data.categories > 2 else "auto"
        if (table := analysis.table) is None:
            values |= {"study": analysis.data, "study_prior": analysis.prior}
            # How many cores to use is the host's decision, not a link's.
            values["hierarchical"] = replace(analysis.method, cores=None)
        else:
            values |= {"cells": cells_of(table), "prior": analysis.prior}
            if analysis.method != "auto":
                name = type(analysis.method).__name__.lower()
                values |= {"method": name, name: analysis.method}
        self._remember(*INPUTS)
        self._note_source(analysis)
        with self._together():
            self.param.update(**values)
            self.view.param.update(**view)
            self.param.trigger("faults")

    def analyse(self, data: sdt.Counts | sdt.Study, tab: str = "", origin: str = "") -> None:
        """New data under the settings in force."""
        table = (analysis := sdt.Analysis(data)).table
        if table:
            self.origin = table, origin
        self._note_source(analysis)
        with self._together():
            self.replace_data(cells_of(table) if table else self.cells, None if table else data)
            self.view.param.update(tab=tab or self.view.tab, participant="")

    def replace_data(self, cells: list, study: Any = None) -> None:
        """Settings that do not apply to the new data return to their defaults."""
        self._remember("cells", "study")
        self._set_data(cells, study)

    def _set_data(self, cells: list, study: Any) -> None:
        categories = study.categories if study else len(cells[0])
        values: dict[str, Any] = {"cells": cells, "study": study}
        if categories != self.categories or bool(study) != bool(self.study):
            values |= {"metropolis": self._untuned(), "faults": {}}
        if categories == 2:
            values["model"] = "auto"
        elif self.method == "grid":
            values["method"] = "auto"
        if categories > 2 and self.prior.name == "uniform-rates":
            values["prior"] = sdt.Prior()
        self.param.update(**values)

    def undo(self) -> None:
        """Opening an analysis replaced the settings too, so undoing that restores them."""
        if self._earlier:
            earlier = self._earlier.pop()
            if "prior" in earlier:
                self.param.update(**earlier | {"faults": {}})
            else:
                self._set_data(**earlier)

    def choose_model(self, model: str) -> None:
        self.param.update(model=model, metropolis=self._untuned(), faults=self._without("start"))

    def amend(self, setting: str, build: Any, fault: str = "", **others: Any) -> None:
        """Set `setting` to `build()`, or record under `fault` why that is not possible."""
        try:
            self.param.update(
                **{setting: build()}, **others, faults=self._without(fault or setting)
            )
        except sdt.DataError as error:
            self.faults = self.faults | {fault or setting: str(error)}

    @contextmanager
    def _together(self) -> Iterator[None]:
        """The view's watchers wait too, or they would draw the old analysis in the new view."""
        with batch_call_watchers(self.view), batch_call_watchers(self):
            yield

    def _note_source(self, analysis: sdt.Analysis) -> None:
        if analysis.table and isinstance(analysis.data, sdt.Study):
            # A table's link is always in the address bar, so it must not hold the ID.
            self._imported = sdt.document.anonymous(analysis.data)

    def _without(self, fault: str) -> dict[str, str]:
        return {name: message for name, message in self.faults.items() if name != fault}

    def _untuned(self) -> sdt.Metropolis:
        self.view.width_factor = 1.0
        return replace(self.metropolis, widths=None, start=None)

    def _remember(self, *names: str) -> None:
        if self.status != "empty":
            self._earlier.append({name: getattr(self, name) for name in names})

    @param.depends(*INPUTS, watch=True)
    def _derive(self) -> None:
        analysis, table_problem, problem = self.analysis, "", next(iter(self.faults.values()), "")
        try:
            data = self.study or sdt.Counts(self.cells[1], self.cells[2], self.cells[0])
        except sdt.DataError as error:
            table_problem = problem = str(error)
            data = analysis and analysis.table
        # Whatever is valid goes into the analysis, so that a reload keeps it.
        try:
            analysis = self._analysis(data) if data else analysis
        except sdt.DataError as error:
            problem = problem or str(error)
        self.param.update(
            analysis=analysis,
            table_problem=table_problem,
            problem=problem,
            status="stale" if problem else "working",
        )
        self._leave_absent_tab()
        self.changed = True

    def _leave_absent_tab(self, *_: object) -> None:
        if self.view.tab not in self.tabs:
            self.view.tab = "result"

    def _analysis(self, data: sdt.Counts | sdt.Study) -> sdt.Analysis:
        prior: Any = self.study_prior
        method: Any = self.hierarchical
        if not self.study:
            prior, method = (
                self.prior,
                "auto" if self.method == "auto" else getattr(self, self.method),
            )
        if self._imported and data in self._imported.tables.values():
            data = self._imported
        settings = self.model, prior, method, self.seed, self.task, self.level, self.interval
        return sdt.Analysis(data, *settings)


def cells_of(table: sdt.Counts) -> list[list[str]]:
    return [list(map(str, row)) for row in (table.labels, table.noise, table.signal)]
