"""The baseline for the sliders: the Method tab's plots, rebuilt in `pn.bind` on every move."""

from collections.abc import Sequence
from typing import Any

import holoviews as hv
import numpy as np
import panel as pn

import sdtcore as sdt
from dashboard.examples import FIRST

hv.extension("bokeh")


def built(chart: sdt.charts.Chart) -> Any:
    elements = []
    if image := chart.image:
        left, right, bottom, top = image.extent
        picture = hv.Image(image.values[::-1], bounds=(left, bottom, right, top))
        elements.append(picture.opts(cmap="Greens"))
    for layer in chart.layers:
        marks = [np.column_stack(mark) for mark in zip(layer.x, layer.y, strict=True)]
        style = {"color": layer.colour, "alpha": layer.alpha}
        if layer.kind == "points":
            elements.append(hv.Points((layer.x, layer.y)).opts(size=layer.size, **style))
        else:
            elements.append(
                (hv.Polygons if layer.kind == "areas" else hv.Path)(marks).opts(**style)
            )
    limits = {"xlim": (chart.x.low, chart.x.high), "ylim": (chart.y.low, chart.y.high)}
    return hv.Overlay(elements).opts(
        title=chart.title, xlabel=chart.x.label, width=470, height=215, toolbar=None, **limits
    )


def plots(charts: Sequence[sdt.charts.Chart]) -> Any:
    return pn.GridBox(*(pn.pane.HoloViews(built(c), linked_axes=False) for c in charts), ncols=2)


def grid(log_n: float) -> Any:
    fit = sdt.fit(FIRST.table, method=sdt.Grid(round(10**log_n)))
    marginals = (sdt.teaching.against_fine_grid(fit, q, 0.95, "hpd") for q in ("d_prime", "k1"))
    return plots([sdt.charts.joint(fit), sdt.teaching.error_by_size(fit), *marginals])


def chains(log_factor: float) -> Any:
    fit = sdt.fit(FIRST.table, method=sdt.Metropolis(np.array([0.35, 0.25]) * 10**log_factor))
    fit.summary()
    kinds = sdt.charts.trace, sdt.charts.autocorrelation, sdt.charts.marginal
    return plots([kind(fit, "d_prime") for kind in kinds])


hv.renderer("bokeh").webgl = False
view: Any
if "widths" in pn.state.session_args:
    slider, view = pn.widgets.FloatSlider(label="All widths", start=-2, end=2, step=0.04), chains
else:
    slider, view = pn.widgets.FloatSlider(label="N_g", start=0.48, end=3.7, step=0.03), grid
pn.Row(slider, pn.bind(view, slider)).servable()
