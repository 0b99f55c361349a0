"""Plots of a posterior's marginal and joint distributions."""

import numpy as np

from sdtcore import wording
from sdtcore.arrays import Floats
from sdtcore.charts import chart
from sdtcore.charts.chart import CRITERION, INK, POSTERIOR, PRIOR, Chart, Image, Layer, Scale
from sdtcore.errors import DataError
from sdtcore.measures import stem
from sdtcore.result import Fit
from sdtcore.samplers.grid import GridRun
from sdtcore.table_result import TableFit

EVIDENCE = "Evidence (noise SDs from the noise mean)"
_BIAS = ("k", "c", "c_a", "log_beta")
_LABELS_ACROSS = 15
# Past this many steps the grid's points would merge into a solid block.
_MOST_VISIBLE_STEPS = 45


def marginal(fit: Fit, quantity: str, level: float = 0.95, interval: str = "hpd") -> Chart:
    row = fit.estimate(quantity, level, interval)
    x, density = thinned(*fit.density(quantity))
    name, interval_name = wording.symbol(quantity), wording.interval_name(level, interval)
    colour = CRITERION if stem(quantity) in _BIAS else POSTERIOR
    inside = np.r_[row["lower"], x[(x > row["lower"]) & (x < row["upper"])], row["upper"]]
    peak_at_median = np.interp(row["median"], x, density)
    layers = [
        chart.band(inside, 0, np.interp(inside, x, density), colour, legend=interval_name),
        chart.line(x, density, colour),
        chart.segments(
            row["median"], 0, row["median"], peak_at_median, INK, size=1.5, legend="median"
        ),
    ]
    scale = chart.spanning(name, x, margin=0.04)
    if isinstance(fit, TableFit):
        across = np.linspace(scale.low, scale.high, 60)
        prior = fit.prior_density(quantity, across)
        layers.append(chart.line(across, prior, PRIOR, dashed=True, legend="prior"))
    caption = f"Posterior distribution of {name}: {wording.estimate(name, row, interval_name)}."
    return Chart(f"Posterior of {name}", scale, chart.density_scale(density.max()), layers, caption)


def criteria(fit: TableFit) -> Chart:
    numbers = range(1, fit.data.categories)
    curves = [thinned(*fit.density(f"k{i}"), most=64 if len(numbers) < 20 else 32) for i in numbers]
    x, y = [curve[0] for curve in curves], [curve[1] for curve in curves]
    scale = chart.spanning(EVIDENCE, *x, margin=0.02)
    closed_x, closed_y = [np.r_[v[0], v, v[-1]] for v in x], [np.r_[0, v, 0] for v in y]
    layers = [
        Layer("areas", closed_x, closed_y, CRITERION, alpha=0.15, keys=numbers),
        Layer("lines", x, y, CRITERION, size=1.6, keys=numbers),
        criterion_labels([a[b.argmax()] for a, b in curves], [v.max() for v in y], scale),
    ]
    return Chart(
        "All criteria",
        scale,
        chart.density_scale(max(v.max() for v in y)),
        layers,
        "Posterior distribution of each criterion between two neighbouring response categories.",
    )


def joint(fit: TableFit) -> Chart:
    """The grid's own posterior, with its points while there are few enough to see."""
    if not isinstance(run := fit.run, GridRun):
        raise DataError("The joint posterior is drawn from a grid; this fit used a sampler.")
    mu, k = run.mu.points, run.k.points
    name = "√2 d′" if fit.task == "2afc" else "d′"
    edge_x, edge_y = mu[[0, -1, -1, 0, 0]], k[[0, 0, -1, -1, 0]]
    layers = [chart.line(edge_x, edge_y, PRIOR, size=1, legend="bounds")]
    if len(mu) <= _MOST_VISIBLE_STEPS + 1:
        size = np.clip(60 / len(mu), 1.5, 6)
        at = mu.repeat(len(k)), np.tile(k, len(mu))
        layers.append(chart.points(*at, INK, size=size, alpha=0.7, legend="grid points"))
    # The axes always show where the posterior lies, so that bounds which cut it off are seen to.
    whole = run.draws.reshape(-1, 2) if fit.pilot is None else fit.pilot
    return Chart(
        f"Joint posterior of {name} and k",
        chart.spanning(name, mu, whole[:, 0]),
        chart.spanning("Criterion k", k, whole[:, 1]),
        layers,
        f"Joint posterior on a grid of {len(mu):,} × {len(k):,} points; darker is more probable.",
        Image(run.image.T, run.image_extent),
    )


def criterion_labels(x: Floats | list, y: Floats | list, scale: Scale) -> Layer:
    """As many labels as fit without touching."""
    x, y, shown = np.asarray(x), np.asarray(y), [0]
    for i in range(1, len(x)):
        if x[i] - x[shown[-1]] > (scale.high - scale.low) / _LABELS_ACROSS:
            shown.append(i)
    text = [wording.symbol(f"k{i + 1}") if len(x) > 1 else "k" for i in shown]
    return Layer("text", x[shown], y[shown], CRITERION, text=text, keys=[i + 1 for i in shown])


def thinned(x: Floats, density: Floats, most: int = 160) -> tuple[Floats, Floats]:
    """The visible part of a curve, at no more points than a screen can show."""
    visible = np.flatnonzero(density > density.max() * 3e-4)
    first, last = max(visible[0] - 1, 0), min(visible[-1] + 1, len(x) - 1)
    kept = np.linspace(first, last, min(most, last - first + 1)).round().astype(int)
    return x[kept], density[kept]
