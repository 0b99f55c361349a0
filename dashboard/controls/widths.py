"""Sliders for the Metropolis sampler's proposal widths, and its starting point."""

from dataclasses import replace
from functools import partial

import panel as pn

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import Control, LogSlider, button
from dashboard.state import Store

_MOST_SLIDERS = 12
_NARROWEST, _WIDEST = 1e-12, 1000


class Widths:
    """Until a slider is moved the widths are tuned, and the sliders show what tuning found."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._used: dict[str, float] = {}
        self._sliders: dict[str, LogSlider] = {}
        self._master = LogSlider("All widths", 0.01, 100, self._scale, prefix="× ")
        self._each = markup.box("fields sliders")
        self._tune = button("Tune the widths", self._tune_widths)
        self._start = Control(
            pn.widgets.TextInput(placeholder="automatic, far apart"), self._set_start
        )
        self.start = self._start.widget
        self.layout = markup.box(
            "stack",
            markup.html(markup.heading("Proposal widths", "width")),
            self._master.widget,
            self._each,
            markup.box("row", self._tune),
        )
        self._master.show(store.view.width_factor)

    def show(self, fit: sdt.TableFit, traced: str = "") -> None:
        """With many parameters, only the `traced` one gets a slider of its own."""
        store, names = self._store, fit.parameters
        if fit.method == store.metropolis or tuple(self._used) != names:
            self._used = dict(zip(names, fit.run.widths.tolist(), strict=True))  # type: ignore[union-attr]
        shown = names if len(names) <= _MOST_SLIDERS else (traced,)
        if tuple(self._sliders) != shown:
            self._sliders = {
                name: LogSlider(sdt.wording.symbol(name), 0.001, 50, partial(self._set, name))
                for name in shown
            }
            self._each.objects = [slider.widget for slider in self._sliders.values()]
        for name, slider in self._sliders.items():
            slider.show(self._used[name])
        self._master.show(store.view.width_factor)
        self._tune.disabled = store.metropolis.widths is None
        if "start" not in store.faults:
            label = f"Start at ({sdt.wording.listing([*map(sdt.wording.symbol, names)], 4)})"
            self._start.show(_start_text(store.metropolis.start), label=label)

    def _use(self, widths: dict[str, float] | None) -> None:
        store = self._store
        self._used = widths or self._used
        store.param.update(method="metropolis", metropolis=replace(store.metropolis, widths=widths))

    def _set(self, name: str, width: float) -> None:
        self._use(self._used | {name: width})

    def _scale(self, factor: float) -> None:
        ratio, self._store.view.width_factor = factor / self._store.view.width_factor, factor
        self._use({n: min(max(w * ratio, _NARROWEST), _WIDEST) for n, w in self._used.items()})

    def _tune_widths(self) -> None:
        store = self._store
        store.view.width_factor = 1.0
        # Tuning happens during burn-in, so there has to be some.
        warmup = max(store.metropolis.warmup, 200)
        store.metropolis = replace(store.metropolis, widths=None, warmup=warmup)

    def _set_start(self, text: str) -> None:
        def build() -> sdt.Metropolis:
            try:
                start = [float(cell) for cell in sdt.split_row(text.replace("−", "-")) if cell]
            except ValueError:
                raise sdt.DataError(
                    "The starting point must be numbers, one for each parameter."
                ) from None
            return replace(self._store.metropolis, start=start)

        self._store.amend("metropolis", build, "start", method="metropolis")


def _start_text(start: object) -> str:
    values = start if isinstance(start, tuple) else () if start is None else (start,)
    return " ".join(f"{v[0]}={v[1]:g}" if isinstance(v, tuple) else f"{v:g}" for v in values)
