"""How the posterior was computed: the grid or the chains, with the controls that shape them."""

from functools import cached_property, partial
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import Fields, menu, number, tied
from dashboard.controls.widths import Widths
from dashboard.state import Result, Store
from dashboard.views.base import View
from dashboard.views.chain_parts import ChainParts
from dashboard.views.grid_parts import GridParts

_METHODS = {
    "Automatic": "auto",
    "Grid (Okamoto)": "grid",
    "Metropolis (Okamoto)": "metropolis",
    "Fast sampler (Hamiltonian)": "hamiltonian",
}
_LENGTHS: dict[str, dict[str, Any]] = {
    "chains": {"label": "Chains", "whole": True, "term": "chains"},
    "draws": {"label": "Draws", "whole": True, "step": 500},
    "warmup": {"label": "Burn-in", "whole": True, "term": "burn_in", "step": 100},
}


class MethodView(View):
    follows = ("parameter", "window")
    # A setting that prevents a fit is corrected here.
    needs_result = False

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
    def _grid(self) -> GridParts:
        return GridParts(self.store)

    @cached_property
    def _chains(self) -> ChainParts:
        return ChainParts(self.store)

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
            markup.fill(self._settings, self._grid.controls)
            return
        if name not in self._lengths:
            also = {} if name == "hierarchical" else {"method": name}
            boxes = Fields(self.store, name, _LENGTHS, **also).widgets
            seed = tied(self.store, "seed", partial(number, "Seed", whole=True, term="seed"))
            self._lengths[name] = markup.box("fields", *boxes, seed)
        parts = [self._lengths[name]]
        if name == "metropolis":
            parts = [self._widths.layout, *parts, self._widths.start]
        markup.fill(self._settings, *parts)

    def prepare(self, result: Result) -> Any:
        is_grid = isinstance(result.fit.method, sdt.Grid)
        return result.fit, (GridParts if is_grid else ChainParts).prepare(result)

    def draw(self, prepared: Any) -> None:
        fit, content = prepared
        parts = self._grid if isinstance(fit.method, sdt.Grid) else self._chains
        parts.draw(fit, *content)
        if isinstance(fit.method, sdt.Metropolis):
            self._widths.show(fit, traced=content[0])
        self._show_settings(type(fit.method).__name__.lower())
        markup.fill(self._output, parts.output)
