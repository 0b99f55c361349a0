"""Each plot, described once for screen and print."""

from sdtcore.charts import study
from sdtcore.charts.chains import autocorrelation, trace
from sdtcore.charts.chart import PICKED, POSTERIOR, Chart, Layer, Scale
from sdtcore.charts.index import catalogue
from sdtcore.charts.model import evidence, observer_roc, roc, z_roc
from sdtcore.charts.posterior import criteria, joint, marginal

__all__ = [
    "PICKED",
    "POSTERIOR",
    "Chart",
    "Layer",
    "Scale",
    "autocorrelation",
    "catalogue",
    "criteria",
    "evidence",
    "joint",
    "marginal",
    "observer_roc",
    "roc",
    "study",
    "trace",
    "z_roc",
]
