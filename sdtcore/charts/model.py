"""Plots of the model itself: the evidence distributions and the ROC that follows from them."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from sdtcore import wording
from sdtcore.arrays import Floats
from sdtcore.charts import chart
from sdtcore.charts.chart import (
    CRITERION,
    INK,
    NOISE,
    POSTERIOR,
    PRIOR,
    SIGNAL,
    Chart,
    Layer,
    Scale,
)
from sdtcore.charts.posterior import EVIDENCE, criterion_labels
from sdtcore.observer import Observer
from sdtcore.summary import quantile
from sdtcore.table_result import TableFit

_Z_FALSE_ALARMS = np.r_[-9, -6, np.linspace(-4, 4, 57), 6, 9]
_BAND_DRAWS = 1_000
CHANCE = chart.line([0, 1], [0, 1], PRIOR, size=1, dashed=True)
RATE_SCALES = Scale("False-alarm rate", -0.02, 1.02), Scale("Hit rate", -0.02, 1.02)


def evidence(source: TableFit | Observer) -> Chart:
    """For a fit, at the posterior medians."""
    observer = source if isinstance(source, Observer) else source.median_observer
    criteria, layers = np.array(observer.criteria), []
    z = np.linspace(-3.6, 3.6, 73)
    curves = {"noise": (0, 1, NOISE), "signal": (observer.mu, observer.sigma, SIGNAL)}
    for name, (mean, sd, colour) in curves.items():
        x, height = mean + sd * z, np.exp(-z * z / 2) / sd
        layers += [
            chart.band(x, 0, height, colour, alpha=0.14),
            chart.line(x, height, colour, legend=name),
        ]
    top, keys = 1.04 * max(1, 1 / observer.sigma), range(1, len(criteria) + 1)
    ends = [-3.4, 3.4, observer.mu - 3.2 * observer.sigma, observer.mu + 3.2 * observer.sigma]
    scale = chart.spanning(EVIDENCE, ends, criteria, margin=0.02)
    width = 1.5 if len(criteria) < 20 else 0.6
    layers += [
        chart.segments(
            criteria, 0, criteria, top, CRITERION, size=width, keys=keys, legend="criterion"
        ),
        criterion_labels(criteria, np.full(len(criteria), top), scale),
    ]
    return Chart(
        "Evidence distributions",
        scale,
        chart.density_scale(top),
        layers,
        "The evidence on noise and signal trials, and the criteria that cut it into responses"
        + ("." if isinstance(source, Observer) else ", at the posterior medians."),
    )


def roc(fit: TableFit, level: float = 0.95) -> Chart:
    layers = [*_curve_and_points(fit, level), CHANCE]
    return Chart("ROC", *RATE_SCALES, layers, _caption("ROC", level), square=True)


def z_roc(fit: TableFit, level: float = 0.95) -> Chart:
    *curve, observed, predicted = (_on_z_scale(layer) for layer in _curve_and_points(fit, level))
    limit = min(max(2.5, np.abs([predicted.x, predicted.y]).max(initial=0) + 0.4), 5)
    chance = chart.line([-limit, limit], [-limit, limit], PRIOR, size=1, dashed=True)
    return Chart(
        "zROC",
        Scale("z(false-alarm rate)", -limit, limit),
        Scale("z(hit rate)", -limit, limit),
        [*curve, chance, observed, predicted],
        f"{_caption('zROC', level)} Observed rates of 0 or 1 have no z-score and are left out.",
        square=True,
    )


def observer_roc(observer: Observer) -> Chart:
    hits = ndtr((_Z_FALSE_ALARMS + observer.mu) / observer.sigma)
    layers = [
        chart.line(ndtr(_Z_FALSE_ALARMS), hits, POSTERIOR, legend="true ROC"),
        CHANCE,
        _rate_points(observer.rates, CRITERION, marker="square", legend="true rates"),
    ]
    caption = "The hit and false-alarm rates that this observer gives at each criterion."
    return Chart("ROC", *RATE_SCALES, layers, caption, square=True)


def curve_with_band(
    mu: Floats, sigma: Floats, level: float, colour: str, legend: str, band_legend: str = ""
) -> list[Layer]:
    """The pointwise median and equal-tailed band of the ROCs of these draws."""
    stride = max(1, mu.size // _BAND_DRAWS)
    z_hits = (_Z_FALSE_ALARMS[:, None] + mu.ravel()[::stride]) / sigma.ravel()[::stride]
    z_hits.sort()
    lower, median, upper = (ndtr(quantile(z_hits, (1 + side * level) / 2)) for side in (-1, 0, 1))
    x = ndtr(_Z_FALSE_ALARMS)
    return [
        chart.band(x, lower, upper, colour, alpha=0.18, legend=band_legend),
        chart.line(x, median, colour, legend=legend),
    ]


def _curve_and_points(fit: TableFit, level: float) -> list[Layer]:
    mu, sigma, _ = fit.gaussian.split(fit.values)
    size = 9 if fit.data.categories < 20 else 5
    predicted = fit.median_observer.rates
    return [
        *curve_with_band(mu, sigma, level, POSTERIOR, "", f"{100 * level:.6g}% band"),
        _rate_points(fit.data.rates, INK, size=size + 2, hollow=True, legend="observed"),
        _rate_points(predicted, CRITERION, size=size - 2, marker="square", legend="predicted"),
    ]


def _rate_points(rates: Floats, colour: str, **style: Any) -> Layer:
    keys = range(1, rates.shape[1] + 1)
    tips = [
        f"{wording.symbol(f'k{i}')} {style['legend']}: hits {hit:.3f}, false alarms {false:.3f}"
        for i, false, hit in zip(keys, *rates, strict=True)
    ]
    return chart.points(rates[0], rates[1], colour, keys=keys, text=tips, **style)


def _on_z_scale(layer: Layer) -> Layer:
    if layer.kind != "points":
        x, y = (list(ndtri(np.clip(v, 1e-15, 1 - 1e-15))) for v in (layer.x, layer.y))
        return replace(layer, x=x, y=y)
    x, y = ndtri(layer.x), ndtri(layer.y)
    kept = np.flatnonzero(np.isfinite(x) & np.isfinite(y)).tolist()
    keys, text = [layer.keys[i] for i in kept], [layer.text[i] for i in kept]
    return replace(layer, x=x[kept], y=y[kept], keys=keys, text=text)


def _caption(name: str, level: float) -> str:
    return (
        f"Posterior median {name} with its pointwise {100 * level:.6g}% credible band. Circles are "
        "the observed rates, and squares the rates predicted at the posterior medians."
    )
