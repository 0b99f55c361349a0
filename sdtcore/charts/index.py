"""Which plots there are for a fit."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sdtcore.charts import chains, model, posterior, study
from sdtcore.charts.chart import Chart
from sdtcore.result import Fit
from sdtcore.samplers.grid import GridRun
from sdtcore.table_result import TableFit


def catalogue(
    fit: Fit, level: float = 0.95, interval: str = "hpd"
) -> dict[str, Callable[[], Chart]]:
    """By name, the most useful first. Each chart is made when it is called for."""
    if not isinstance(fit, TableFit):
        return _of_study(fit, level, interval)
    charts: dict[str, Callable[[], Chart]] = {
        "roc": partial(model.roc, fit, level),
        "zroc": partial(model.z_roc, fit, level),
        "evidence": partial(model.evidence, fit),
    }
    for quantity in fit.headline:
        charts[quantity] = partial(posterior.marginal, fit, quantity, level, interval)
    charts["criteria"] = partial(posterior.criteria, fit)
    if isinstance(fit.run, GridRun):
        return charts | {"joint": partial(posterior.joint, fit)}
    return charts | {"trace": partial(chains.trace, fit, fit.parameters[0])}


def _of_study(fit: Any, level: float, interval: str) -> dict[str, Callable[[], Chart]]:
    charts: dict[str, Callable[[], Chart]] = {}
    for measure in study.compared(fit):
        charts[f"contrasts_{measure}"] = partial(study.contrasts, fit, measure, level, interval)
    charts["roc"] = partial(study.rocs, fit, level)
    charts["conditions"] = partial(study.conditions, fit, fit.sensitivity, level, interval)
    if len(fit.design.people) > 1:
        charts["participants"] = lambda: study.participants(
            fit.participants(level, interval, [fit.sensitivity]), None, level, interval
        )
    charts[fit.sensitivity] = partial(posterior.marginal, fit, fit.sensitivity, level, interval)
    return charts | {"trace": partial(chains.trace, fit, fit.parameters[0])}
