"""Which plots there are for a fit."""

from collections.abc import Callable
from functools import partial

from sdtcore.charts import chains, model, posterior
from sdtcore.charts.chart import Chart
from sdtcore.result import Fit
from sdtcore.samplers.grid import GridRun
from sdtcore.table_result import TableFit


def catalogue(fit: Fit, level: float = 0.95, interval: str = "hpd") -> dict[str, Callable[[], Chart]]:
    """By name, the most useful first. Each chart is made when it is called for."""
    assert isinstance(fit, TableFit)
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
