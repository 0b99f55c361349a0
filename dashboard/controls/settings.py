"""The model, prior and interval: the settings that wait behind the first screen."""

from dataclasses import replace
from functools import partial

import panel as pn

from dashboard import markup
from dashboard.controls.priors import StudyPrior, TablePrior
from dashboard.controls.widgets import Control, menu, number, tied
from dashboard.state import Store

_MODELS = {"Unequal variance": "auto", "Equal variance": "equal"}


class Settings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._model = menu("Model", store.choose_model, _MODELS, term="model")
        self._level = number("Level (%)", self._set_level)
        self._between = Control(pn.widgets.CheckBoxGroup(), self._set_between)
        self._design = markup.box(
            "stack",
            markup.html(markup.note("Treat the same ID at two levels as two different people:")),
            self._between.widget,
        )
        self._priors: dict[bool, TablePrior | StudyPrior] = {}
        self._prior = markup.box("stack wide")
        task = partial(menu, "Task", options=store.param.task.get_range(), term="task")
        interval = partial(
            menu, "Interval", options=store.param.interval.get_range(), term="interval"
        )
        self.layout = markup.box(
            "card columns",
            markup.box("stack", self._model.widget, tied(store, "task", task), self._design),
            self._prior,
            markup.box("stack", tied(store, "interval", interval), self._level.widget),
        )
        store.param.watch(self._follow, "changed")
        self._follow()

    def _follow(self, *_: object) -> None:
        store, study = self._store, self._store.study
        self._model.show(
            "equal" if store.model == "equal" else "auto", visible=store.categories > 2
        )
        if "level" not in store.faults:
            self._level.show(round(100 * store.level, 6))
        self._design.visible = bool(study and study.factors)
        if study:
            self._between.show(list(study.between), options=list(study.factors))
        if bool(study) not in self._priors:
            self._priors[bool(study)] = StudyPrior(store) if study else TablePrior(store)
        markup.fill(self._prior, self._priors[bool(study)].layout)

    def _set_level(self, percent: float | None) -> None:
        store = self._store
        if percent is None or not 1 <= percent <= 99.99:
            store.faults = store.faults | {"level": "The level must be from 1% to 99.99%."}
        else:
            store.amend("level", lambda: round(percent / 100, 8))

    def _set_between(self, factors: list[str]) -> None:
        self._store.amend("study", lambda: replace(self._store.study, between=tuple(factors)))
