"""Widgets as this page uses them."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import panel as pn
from bokeh.models import CustomJSTickFormatter

from dashboard.state import Store
from dashboard.text import TERMS

_IN_DIGITS = "toLocaleString('en', {maximumSignificantDigits: 6})"


class Control:
    """A widget that tells the user's changes from the page's own, so that neither echoes."""

    def __init__(self, widget: Any, on_change: Callable[[Any], None]) -> None:
        self.widget, self._on_change, self._showing = widget, on_change, False
        widget.param.update(margin=0, sizing_mode="stretch_width", width=None)
        # Panel waits 50 ms to merge changes. Here `jobs.Latest` drops the ones overtaken.
        widget._debounce = 0
        widget.param.watch(self._changed, "value")

    def show(self, value: Any, **others: Any) -> None:
        self._showing = True
        try:
            self.widget.param.update(value=value, **others)
        finally:
            self._showing = False

    def _changed(self, event: Any) -> None:
        if not self._showing:
            self._on_change(event.new)


class LogSlider(Control):
    """A slider over several powers of ten. `whole` rounds its values."""

    def __init__(
        self, label: str, low: float, high: float, on_change: Callable[[Any], None],
        whole: bool = False, prefix: str = "",
    ) -> None:  # fmt: skip
        self._whole, self._range = whole, (math.log10(low), math.log10(high))
        shown = "Math.round(10 ** tick)" if whole else "Number((10 ** tick).toPrecision(2))"
        slider = pn.widgets.FloatSlider(
            label=label, start=self._range[0], end=self._range[1], value=self._range[0],
            step=(self._range[1] - self._range[0]) / 100, tooltips=False,
            format=CustomJSTickFormatter(code=f"return '{prefix}' + {shown}.{_IN_DIGITS}"),
        )  # fmt: skip
        super().__init__(slider, lambda position: on_change(self._value(position)))

    def _value(self, position: float) -> float:
        return round(10**position) if self._whole else float(f"{10**position:.2g}")

    def show(self, value: Any, **others: Any) -> None:
        # Moving the handle to where its rounded value lies would fight the user's drag.
        if self._value(self.widget.value) != value:
            position = math.log10(value)
            ends = {"start": min(self._range[0], position), "end": max(self._range[1], position)}
            super().show(position, **ends, **others)


def number(
    label: str,
    on_change: Callable[[Any], None],
    whole: bool = False,
    term: str = "",
    **options: Any,
) -> Control:
    """Unbounded: the library judges the value, and says what is wrong with it."""
    kind = pn.widgets.IntInput if whole else pn.widgets.FloatInput
    return Control(kind(label=label, value=None, description=TERMS.get(term), **options), on_change)


def menu(
    label: str, on_change: Callable[[Any], None], options: Any = (), term: str = ""
) -> Control:
    widget = pn.widgets.Select(label=label, options=options or [], description=TERMS.get(term))
    return Control(widget, on_change)


def button(label: str, on_click: Callable[[], None], primary: bool = False) -> pn.widgets.Button:
    colour = "primary" if primary else "default"
    return pn.widgets.Button(label=label, color=colour, margin=0, on_click=lambda _: on_click())


def tied(owner: Any, name: str, make: Callable[[Callable[[Any], None]], Control]) -> Any:
    """The widget of a control that shows and sets one parameter of `owner`."""
    control = make(lambda value: setattr(owner, name, value))
    control.show(getattr(owner, name))
    owner.param.watch(lambda event: control.show(event.new), name)
    return control.widget


class Fields:
    """Number boxes for some fields of one of the store's frozen settings objects."""

    def __init__(
        self, store: Store, setting: str, fields: dict[str, dict[str, Any]], **also: Any
    ) -> None:
        """`fields` holds the arguments of `number`. `also` is set on the store with each edit."""
        self._store, self._setting, self._also = store, setting, also
        self._controls = {
            name: number(on_change=self._edited, **kind) for name, kind in fields.items()
        }
        self.widgets = [control.widget for control in self._controls.values()]
        self._fault = f"{setting} {next(iter(fields))}"
        store.param.watch(self._follow, "changed")
        self._follow()

    def _follow(self, *_: object) -> None:
        if self._fault not in self._store.faults:
            for name, control in self._controls.items():
                control.show(getattr(getattr(self._store, self._setting), name))

    def _edited(self, _: object) -> None:
        values = {name: control.widget.value for name, control in self._controls.items()}
        current = getattr(self._store, self._setting)
        self._store.amend(
            self._setting, lambda: replace(current, **values), self._fault, **self._also
        )
