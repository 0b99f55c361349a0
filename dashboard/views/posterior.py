"""One table's posterior in detail: any marginal, the criteria, the zROC and the joint."""

from functools import partial
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import menu
from dashboard.plot import Plot
from dashboard.state import Result, Store
from dashboard.views.base import View


class PosteriorView(View):
    follows = ("criterion", "quantity")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._quantity = menu("Show", partial(setattr, store.view, "quantity"))
        self._criterion = menu("Follow a criterion", partial(setattr, store.view, "criterion"))
        pick = self.pick_criterion
        self._plots = (
            *(Plot("posterior"), Plot("posterior"), Plot("zroc", pick)),
            *(Plot("k", pick), Plot("joint")),
        )
        menus = markup.box("row menus", self._quantity.widget, self._criterion.widget)
        rows = markup.box("plots", *self._plots[:3]), markup.box("plots", *self._plots[3:])
        self.layout = markup.box("stack", menus, markup.box("stack dims", *rows))

    def prepare(self, result: Result) -> Any:
        fit, view = result.fit, result.analysis.view
        usual = fit.gaussian.parameters[0]
        first = view["quantity"] if view["quantity"] in fit.draws else usual
        second = f"k{view['criterion']}"
        if second not in fit.draws:
            second = "sigma" if fit.model == "unequal" else fit.headline[1]
        charts = [
            *(sdt.charts.marginal(fit, name, *result.intervals) for name in (first, second)),
            sdt.charts.z_roc(fit, result.analysis.level),
            sdt.charts.criteria(fit),
            sdt.charts.joint(fit) if isinstance(fit.method, sdt.Grid) else None,
        ]
        return fit, first, charts

    def draw(self, prepared: Any) -> None:
        fit, first, charts = prepared
        picked, labels = self.store.view.criterion, fit.data.labels
        self._quantity.show(first, options={sdt.wording.symbol(name): name for name in fit.draws})
        between = {
            f"{sdt.wording.symbol(f'k{i}')}: {labels[i - 1]} | {labels[i]}": i
            for i in range(1, len(labels))
        }
        self._criterion.show(picked if picked < len(labels) else 0, options={"None": 0} | between)
        for plot, chart in zip(self._plots, charts, strict=True):
            plot.card.visible = chart is not None
            if chart:
                plot.show(chart, picked)
