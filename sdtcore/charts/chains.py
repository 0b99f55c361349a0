"""Plots of how Markov chains moved."""

import math

import numpy as np

from sdtcore import diagnostics, wording
from sdtcore.charts import chart
from sdtcore.charts.chart import INK, POSTERIOR, PRIOR, Chart, Scale
from sdtcore.result import Fit
from sdtcore.samplers.metropolis import MetropolisRun

_TRACE_POINTS = 1_600
_LAGS = 60


def trace(fit: Fit, parameter: str, first: int | None = None) -> Chart:
    """Every chain, or its `first` iterations. Metropolis chains are shown from their start."""
    run, name = getattr(fit, "run", None), wording.symbol(parameter)
    chains, burn_in = fit.draws[parameter], 0
    if isinstance(run, MetropolisRun) and parameter in fit.parameters:
        path = run.path[..., fit.parameters.index(parameter)]
        chains, burn_in = path * fit.scale_of(parameter), run.warmup
    chains = chains[:, : first and first + 1]
    length = chains.shape[1]
    x = np.arange(0, length, math.ceil(length * len(chains) / (_TRACE_POINTS + 4)))
    y = chart.spanning(name, chains[:, x])
    layers = [
        chart.line(
            x,
            values[x],
            chart.series_colour(i),
            size=1,
            alpha=0.85,
            legend=f"chain {i + 1}" * (i < 4),
        )
        for i, values in enumerate(chains)
    ]
    if burn_in:
        layers.append(chart.band([0, burn_in], y.low, y.high, PRIOR, alpha=0.16, legend="burn-in"))
    if isinstance(run, MetropolisRun):
        layers.append(
            chart.points(np.zeros(len(chains)), chains[:, 0], INK, size=7, legend="start")
        )
    caption = f"The value of {name} in each chain. Chains that have converged overlap as one band."
    return Chart(
        f"Trace of {name}", chart.spanning("Iteration", x, margin=0.015), y, layers, caption
    )


def autocorrelation(fit: Fit, parameter: str) -> Chart:
    values = diagnostics.autocorrelation(fit.draws[parameter], _LAGS)
    lags, name = np.arange(len(values)), wording.symbol(parameter)
    return Chart(
        f"Autocorrelation of {name}",
        Scale("Lag (iterations apart)", -1, _LAGS + 1),
        Scale("Correlation", -0.4, 1.05),
        [chart.segments(lags, 0, lags, values, POSTERIOR, size=2.5)],
        "How alike draws are this many iterations apart. The sooner it falls to 0, the better.",
    )
