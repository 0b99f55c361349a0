"""A chart's marks as the columns of Bokeh data sources."""

from typing import Any

import numpy as np
from bokeh.core.property.vectorization import field, value

import sdtcore as sdt

Chart = sdt.charts.Chart
_COLOUR, _ALPHA = field("colour"), field("alpha")

# For each kind of mark, in drawing order, where its glyph finds each property.
FIELDS: dict[str, dict[str, Any]] = {
    "image": {name: field(name) for name in ("image", "x", "y", "dw", "dh")},
    "areas": {
        "xs": "x",
        "ys": "y",
        "fill_color": _COLOUR,
        "fill_alpha": _ALPHA,
        "line_color": None,
    },
    "lines": {
        "xs": "x",
        "ys": "y",
        "line_color": _COLOUR,
        "line_alpha": _ALPHA,
        "line_width": field("size"),
        "line_dash": field("style"),
    },
    "points": {
        "x": "x",
        "y": "y",
        "marker": field("style"),
        "size": field("size"),
        "fill_color": _COLOUR,
        "fill_alpha": field("fill"),
        "line_color": _COLOUR,
        "line_alpha": _ALPHA,
        "line_width": field("outline"),
    },
    "text": {
        "x": "x",
        "y": "y",
        "text": field("text"),
        "text_color": _COLOUR,
        "text_baseline": "bottom",
        "text_font": value("system-ui, sans-serif"),
        "text_font_size": "14px",
    },
}
_REACH = 0.06
# For each kind, the position and style of a mark that draws nothing.
_BLANKS = {
    "areas": ([[np.empty(0)]], "solid"),
    "lines": (np.empty(0), "solid"),
    "points": (np.nan, "circle"),
    "text": (np.nan, "solid"),
}


def columns(chart: Chart, kind: str, picked: Any, fewest: int) -> dict[str, Any]:
    """Blank marks make up `fewest` rows, as a source must never shrink: if the layout changes in
    the same update, BokehJS paints with the old rows' indices, fails, and drops the rest of it."""
    if kind == "image":
        return _image(chart)
    names = "x", "y", "colour", "alpha", "fill", "size", "outline", "style", "text"
    marks: list[tuple] = []
    for layer in chart.layers:
        if layer.kind != kind:
            continue
        style = layer.marker if kind == "points" else "dashed" if layer.dashed else "solid"
        outline = 1.6 if layer.hollow or layer.marker == "x" else 0
        for i, (x, y) in enumerate(zip(layer.x, layer.y, strict=True)):
            colour, alpha, size = layer.colour, layer.alpha, layer.size
            if layer.keys and layer.keys[i] == picked:
                colour, alpha, size = sdt.charts.PICKED, max(alpha, 0.5), size + 2.5
            fill, text = 0 if layer.hollow else alpha, layer.text[i] if layer.text else ""
            if kind == "areas":
                x, y = [[x]], [[y]]  # One polygon with no holes.
            marks.append((x, y, colour, alpha, fill, size, outline, style, text))
    nowhere, blank = _BLANKS[kind]
    marks += [(nowhere, nowhere, "white", 0, 0, 0, 0, blank, "")] * (fewest - len(marks))
    data: dict[str, Any] = {name: [mark[i] for mark in marks] for i, name in enumerate(names)}
    if kind in ("points", "text"):
        data |= {
            name: np.array(data[name], float)
            for name in ("x", "y", "alpha", "fill", "size", "outline")
        }
    return data


def _image(chart: Chart) -> dict[str, Any]:
    left, right, bottom, top = map(float, chart.image.extent if chart.image else (0, 1, 0, 1))
    values = np.ascontiguousarray(chart.image.values if chart.image else [[0]], dtype=np.float32)
    return {
        "image": [values],
        "x": [left],
        "y": [bottom],
        "dw": [right - left],
        "dh": [top - bottom],
    }


def nearest_key(chart: Chart, x: float, y: float) -> Any:
    """The key of the mark closest to a click, or None when none is close."""
    width, height = chart.x.high - chart.x.low, chart.y.high - chart.y.low
    best, shortest = None, _REACH
    for layer in chart.layers:
        for key, xs, ys in zip(layer.keys, layer.x, layer.y, strict=False):
            if np.size(xs) == 2:
                xs, ys = np.linspace(xs[0], xs[1], 60), np.linspace(ys[0], ys[1], 60)
            elif layer.kind == "areas":
                xs, ys = np.full(20, xs[np.argmax(ys)]), np.linspace(0, np.max(ys), 20)
            distance = np.min(np.hypot((xs - x) / width, (ys - y) / height))
            if distance < shortest:
                best, shortest = key, distance
    return best
