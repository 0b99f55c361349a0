"""A plot as plain data. The dashboard draws it on screen, and `sdtcore.export` for print."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

# One colour for each concept, from Okabe and Ito's palette for colour-blind readers.
NOISE = "#0072b2"
SIGNAL = "#d55e00"
POSTERIOR = "#00795c"
CRITERION = "#9c4f86"
PICKED = "#e69f00"
PRIOR = "#7b8591"
INK = "#1f2933"
_SERIES = (POSTERIOR, "#cc79a7", "#56b4e9", PICKED, NOISE, SIGNAL, INK, PRIOR)


def series_colour(index: int) -> str:
    """For chains and conditions."""
    return _SERIES[index % len(_SERIES)]


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks of one style. Areas are drawn first, then lines, points and text.

    For lines and areas (closed polygons), `x` and `y` hold one array for each mark; for points
    and text, one number for each.
    """

    kind: Literal["areas", "lines", "points", "text"]
    x: Any
    y: Any
    colour: str
    # The entry in the legend, if there is to be one.
    legend: str = ""
    alpha: float = 1.0
    # A line's width or a point's diameter, in screen pixels.
    size: float = 2.0
    dashed: bool = False
    marker: Literal["circle", "square", "x"] = "circle"
    hollow: bool = False
    # What text marks say; they are centred just above their position. For points, a tooltip.
    text: Sequence[str] = ()
    # What picking each mark selects: a criterion's number from 1, or a participant's ID.
    keys: Sequence[int | str] = ()


@dataclass(frozen=True, eq=False)
class Image:
    """Values from 0 (white) to 1 (`POSTERIOR`), shaped (y, x), with the first row at the bottom."""

    values: np.ndarray
    # Left, right, bottom, top.
    extent: tuple[float, float, float, float]


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    # (position, text) in place of numbers. An empty tuple hides the ticks.
    ticks: tuple[tuple[float, str], ...] | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Scale
    y: Scale
    layers: Sequence[Layer]
    # What the plot shows, for a figure's caption and for a reader who cannot see it.
    caption: str = ""
    image: Image | None = None
    square: bool = False


def line(x: Any, y: Any, colour: str, **style: Any) -> Layer:
    return Layer("lines", [np.asarray(x, float)], [np.asarray(y, float)], colour, **style)


def band(x: Any, lower: Any, upper: Any, colour: str, alpha: float = 0.22, **style: Any) -> Layer:
    x, lower, upper = np.broadcast_arrays(x, lower, upper)
    return Layer(
        "areas", [np.r_[x, x[::-1]]], [np.r_[upper, lower[::-1]]], colour, alpha=alpha, **style
    )


def segments(x0: Any, y0: Any, x1: Any, y1: Any, colour: str, **style: Any) -> Layer:
    x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1)))
    x, y = np.column_stack([x0, x1]).astype(float), np.column_stack([y0, y1]).astype(float)
    return Layer("lines", list(x), list(y), colour, **style)


def points(x: Any, y: Any, colour: str, size: float = 8, **style: Any) -> Layer:
    return Layer("points", np.atleast_1d(x), np.atleast_1d(y), colour, size=size, **style)


def spanning(label: str, *values: Any, margin: float = 0.05) -> Scale:
    """A scale that holds all the finite values."""
    every = np.concatenate([np.ravel(v) for v in values])
    low, high = every[np.isfinite(every)].min(), every[np.isfinite(every)].max()
    pad = margin * (high - low) if high > low else 0.5
    return Scale(label, float(low - pad), float(high + pad))


def density_scale(peak: float) -> Scale:
    """Only a density's shape matters to a reader, so its axis has no numbers."""
    return Scale("Density", 0, 1.12 * float(peak), ticks=())
