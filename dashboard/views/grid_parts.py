"""The Method tab for a grid: its size and bounds, and what they do to the posterior."""

from dataclasses import replace
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import Fields, LogSlider, button
from dashboard.plot import SHORT, Plot
from dashboard.state import Result, Store

_BOUNDS = {"mu_min": "d′ from", "mu_max": "d′ to", "k_min": "k from", "k_max": "k to"}


class GridParts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._size = LogSlider("N_g", 3, sdt.limits.GRID_STEPS, self._resize, whole=True)
        boxes = {name: {"label": label, "step": 0.1} for name, label in _BOUNDS.items()}
        self._bounds = Fields(store, "grid", boxes, method="grid").widgets
        self.controls = markup.box(
            "stack",
            markup.html(markup.heading("Grid size", "grid")),
            self._size.widget,
            markup.html(markup.heading("Bounds")),
            markup.box("fields", *self._bounds),
            markup.box("row", button("Find the bounds for me", self._free_bounds)),
        )
        self._plots = [
            Plot(term, height=SHORT, expects=["points"])
            for term in ("joint", "posterior", "grid_error", "posterior")
        ]
        self.output = markup.box("plots pairs", *self._plots)
        self._size.show(store.grid.n)

    def _resize(self, n: int) -> None:
        self._store.param.update(method="grid", grid=replace(self._store.grid, n=n))

    def _free_bounds(self) -> None:
        self._store.amend("grid", lambda: sdt.Grid(self._store.grid.n), "grid mu_min")

    @staticmethod
    def prepare(result: Result) -> tuple:
        fit = result.fit
        d_prime, k = (
            sdt.teaching.against_fine_grid(fit, q, *result.intervals) for q in ("d_prime", "k1")
        )
        return sdt.charts.joint(fit), d_prime, sdt.teaching.error_by_size(fit), k

    def draw(self, fit: Any, *charts: sdt.charts.Chart) -> None:
        self._size.show(self._store.grid.n)
        for box, bound in zip(self._bounds, fit.run.bounds.values(), strict=True):
            box.placeholder = f"{bound:.6g} (found)"
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.show(chart)
