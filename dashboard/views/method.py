"""How the posterior was computed: the grid or the chains, with the controls that shape them."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import Fields, LogSlider, button, menu, number, tied
from dashboard.controls.widths import Widths
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.views.base import View

_METHODS = {
    "Automatic": "auto",
    "Grid (Okamoto)": "grid",
    "Metropolis (Okamoto)": "metropolis",
    "Fast sampler (Hamiltonian)": "hamiltonian",
}
_BOUNDS = {"mu_min": "d′ from", "mu_max": "d′ to", "k_min": "k from", "k_max": "k to"}
_LENGTHS: dict[str, dict[str, Any]] = {
    "chains": {"label": "Chains", "whole": True, "term": "chains"},
    "draws": {"label": "Draws", "whole": True, "step": 500},
    "warmup": {"label": "Burn-in", "whole": True, "term": "burn_in", "step": 100},
}
_WINDOWS = {"The whole run": 0, "The first 200": 200, "The first 2,000": 2000}
_ADVICE = {
    "too narrow": "Nearly every proposal is accepted, but the steps are so small that the chains crawl. Widen them.",
    "too wide": "Most proposals land where the posterior is low and are rejected, so the chains stand still. Narrow them.",
    "good": "The chains take sizeable steps and still accept enough of them.",
}
_PLOT_HEIGHT = 190


class MethodView(View):
    follows = ("parameter", "window")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._method = menu("Method", self._choose)
        self._settings, self._output = markup.box("stack"), markup.box("stack dims")
        controls = markup.box("card stack controls", self._method.widget, self._settings)
        self.layout = markup.box("beside", controls, self._output)
        self._lengths: dict[str, Any] = {}
        store.param.watch(self._follow, "changed")
        self._follow()

    @cached_property
    def _grid(self) -> "_GridParts":
        return _GridParts(self.store)

    @cached_property
    def _chains(self) -> "_ChainParts":
        return _ChainParts(self.store)

    @cached_property
    def _widths(self) -> Widths:
        return Widths(self.store)

    def _choose(self, method: str) -> None:
        # The controls of the method that is left disappear, and their faults with them.
        faults = {k: v for k, v in self.store.faults.items() if k.startswith(("prior", "level"))}
        self.store.param.update(method=method, faults=faults)

    def _follow(self, *_: object) -> None:
        store = self.store
        options = {k: v for k, v in _METHODS.items() if v != "grid" or store.categories == 2}
        self._method.show(store.method, options=options, visible=not store.study)
        if store.problem and (store.study or store.method != "auto"):
            self._show_settings("hierarchical" if store.study else store.method)

    def _show_settings(self, name: str) -> None:
        if name == "grid":
            self._settings.objects = [self._grid.controls]
            return
        if name not in self._lengths:
            also = {} if name == "hierarchical" else {"method": name}
            boxes = Fields(self.store, name, _LENGTHS, **also).widgets
            seed = tied(self.store, "seed", partial(number, "Seed", whole=True, term="seed"))
            self._lengths[name] = markup.box("fields", *boxes, seed)
        parts = [self._lengths[name]]
        if name == "metropolis":
            parts = [self._widths.layout, *parts, self._widths.start]
        self._settings.objects = parts

    def prepare(self, result: Result) -> Any:
        is_grid = isinstance(result.fit.method, sdt.Grid)
        return result.fit, (_GridParts if is_grid else _ChainParts).prepare(result)

    def draw(self, prepared: Any) -> None:
        fit, content = prepared
        parts = self._grid if isinstance(fit.method, sdt.Grid) else self._chains
        parts.draw(fit, *content)
        if isinstance(fit.method, sdt.Metropolis):
            self._widths.show(fit, traced=content[0])
        self._show_settings(type(fit.method).__name__.lower())
        self._output.objects = [parts.output]


class _GridParts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._size = LogSlider("N_g", 3, sdt.limits.GRID_STEPS, self._resize, whole=True)
        boxes = {name: {"label": label, "step": 0.1} for name, label in _BOUNDS.items()}
        self._bounds = Fields(store, "grid", boxes, method="grid").widgets
        self._reset = button("Find the bounds for me", self._free_bounds)
        self.controls = markup.box(
            "stack",
            markup.html(markup.heading("Grid size", "grid")),
            self._size.widget,
            markup.html(markup.heading("Bounds")),
            markup.box("fields", *self._bounds),
            markup.box("row", self._reset),
        )
        self._plots = [
            Plot(term, height=_PLOT_HEIGHT)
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
        grid = self._store.grid
        self._size.show(grid.n)
        self._reset.disabled = grid == sdt.Grid(grid.n)
        for box, bound in zip(self._bounds, fit.run.bounds.values(), strict=True):
            box.placeholder = f"{bound:.6g} (found)"
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.show(chart)


class _ChainParts:
    def __init__(self, store: Store) -> None:
        self._parameter = menu("Parameter", partial(setattr, store.view, "parameter"))
        window = tied(store.view, "window", partial(menu, "Iterations", options=_WINDOWS))
        self._verdict, self._table = markup.html("", "grow"), markup.html("", "card")
        self._plots = [
            Plot(term, height=_PLOT_HEIGHT) for term in ("trace", "autocorrelation", "posterior")
        ]
        self.output = markup.box(
            "stack",
            markup.box("row menus", self._verdict, self._parameter.widget, window),
            markup.box("plots pairs", *self._plots[:2], self._table, self._plots[2]),
        )

    @staticmethod
    def prepare(result: Result) -> tuple:
        fit, view = result.fit, result.analysis.view
        name = view["parameter"] if view["parameter"] in fit.parameters else fit.parameters[0]
        charts = (
            sdt.charts.trace(fit, name, view["window"] or None),
            sdt.charts.autocorrelation(fit, name),
            sdt.charts.marginal(fit, name, *result.intervals),
        )
        return name, _verdict(fit), _diagnostics(fit), charts

    def draw(self, fit: Any, name: str, verdict: str, table: str, charts: tuple) -> None:
        self._parameter.show(name, options={sdt.wording.symbol(p): p for p in fit.parameters})
        self._verdict.object, self._table.object = verdict, table
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.show(chart)


def _verdict(fit: Any) -> str:
    if not isinstance(fit.method, sdt.Metropolis):
        failed = any(warning.code == "not-converged" for warning in fit.warnings)
        words = f"The chains have {'not ' * failed}converged. {fit.describe_method()}"
        return markup.note(words, "warning" if failed else "good")
    verdicts = fit.run.verdicts
    worst = max(("too narrow", "too wide"), key=verdicts.count)
    if worst not in verdicts:
        return markup.note(f"The widths are good. {_ADVICE['good']}", "good")
    names = [
        sdt.wording.symbol(p) for p, v in zip(fit.parameters, verdicts, strict=True) if v == worst
    ]
    subject = (
        "The widths are"
        if len(names) == len(verdicts)
        else f"For {sdt.wording.listing(names)}, the width is"
    )
    return markup.note(f"{subject} {worst}. {_ADVICE[worst]}", "warning")


def _diagnostics(fit: Any) -> str:
    checks, decimal = fit.convergence, sdt.wording.decimal
    columns = {
        "": [markup.term(sdt.wording.symbol(p), sdt.wording.stem(p)) for p in fit.parameters],
        markup.term("ESS", "ess"): [decimal(value, 0) for value in checks.ess],
        markup.term("R-hat", "rhat"): [decimal(value, 3) or "none" for value in checks.rhat],
    }
    if isinstance(fit.method, sdt.Metropolis):
        columns[markup.term("Accepted", "acceptance")] = [f"{r:.0%}" for r in fit.run.acceptance]
        columns[markup.term("Width is", "width")] = fit.run.verdicts
    rows = zip(*columns.values(), strict=True)
    return f'<div class="short">{markup.table(list(columns), rows)}</div>'
