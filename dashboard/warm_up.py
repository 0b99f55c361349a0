"""Load, and on a first start compile, what the first visitor would otherwise wait for."""

import gc

import holoviews as hv

import sdtcore as sdt
from dashboard.examples import FIRST
from dashboard.page import Page
from dashboard.plot import overlay


def warm_up() -> None:
    print("Preparing the dashboard...", flush=True)
    for method in "metropolis", "grid":
        fit = sdt.fit(FIRST.table, method=method)
        fit.summary()
    Page()
    hv.render(overlay(sdt.charts.joint(fit)))
    # What is alive now lives as long as the process. Bokeh collects garbage after each visit,
    # and scanning all of this would pause every user.
    gc.collect()
    gc.freeze()
    print("The dashboard is ready.", flush=True)
