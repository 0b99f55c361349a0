"""A `Chart` drawn by matplotlib, at the size at which a journal prints it."""

import io
import textwrap
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from sdtcore.charts.chart import POSTERIOR, Chart, Layer, Scale
from sdtcore.wording import halves

DPI = 300
# One column of a two-column page, in inches.
_COLUMN = 3.5
_POINTS_PER_PIXEL = 0.6
_ORDER = {"areas": 1, "lines": 2, "points": 3, "text": 4}
_MARKERS = {"circle": "o", "square": "s", "x": "x"}
# Journals ask for Arial or its like. The later fonts supply the letters that it lacks.
_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans"),
    *("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic"),
)
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# matplotlib's settings are global, and it reads some of them only when it saves.
_LOCK = threading.RLock()


class PrintFigure(Figure):
    """A figure that saves with editable text at 300 dpi, and shows itself in a notebook."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with _style():
            super().savefig(*args, **options)

    def to_bytes(self, format: str, dpi: int = DPI) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format=format, dpi=dpi, metadata=_UNDATED.get(format))
        return buffer.getvalue()

    def in_formats(self, formats: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Laying the figure out is half the time of saving it, so that is done only once."""
        for format in formats:
            yield format, self.to_bytes(format)
            self.set_layout_engine(None)

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png", dpi=150)


def draw(chart: Chart) -> PrintFigure:
    """Without a title: in a paper, that and the caption stand outside the figure."""
    with _style():
        figure = PrintFigure(figsize=_size(chart), layout="constrained")
        axes = figure.add_subplot(box_aspect=1 if chart.square else None)
        if chart.image:
            shades = LinearSegmentedColormap.from_list("posterior", ["white", POSTERIOR])
            axes.imshow(
                chart.image.values, shades, vmin=0, vmax=1, extent=chart.image.extent,
                origin="lower", aspect="auto", interpolation="nearest",
            )  # fmt: skip
        legend = {}
        for layer in chart.layers:
            artist = _draw_layer(axes, layer)
            if layer.legend and artist:
                legend[_label(layer.legend, 34)] = artist
        axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
        _mark_axis(axes.xaxis, chart.x, width=max(6, 54 // len(chart.x.ticks or [0])))
        _mark_axis(axes.yaxis, chart.y, width=30)
        if legend:
            figure.legend(
                legend.values(), legend, loc="outside upper center", ncols=_columns(legend)
            )
    return figure


@contextmanager
def _style() -> Iterator[None]:
    with _LOCK, matplotlib.rc_context(_settings()):
        yield


@cache
def _settings() -> Any:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": [*(name for name in _FONTS if name in installed), "sans-serif"],
        "font.sans-serif": ["Arial", "Helvetica", "DejaVu Sans"],
        "font.size": 8,
        "axes.labelsize": 9,
        "axes.linewidth": 0.7,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "xtick.major.width": 0.7,
        "ytick.major.width": 0.7,
        "legend.frameon": False,
        "legend.columnspacing": 1.1,
        "legend.handlelength": 1.5,
        "legend.handletextpad": 0.5,
        "legend.borderaxespad": 0.1,
        # A user's "$" is a dollar sign.
        "text.parse_math": False,
        "text.usetex": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "sdtcore",
        "savefig.dpi": DPI,
    }


def _size(chart: Chart) -> tuple[float, float]:
    if chart.square:
        return _COLUMN, _COLUMN + 0.15
    # Named rows, as in a forest plot, need a line each and room for their names.
    rows = [_label(text, 30) for _, text in chart.y.ticks or ()]
    if not rows:
        return _COLUMN, 2.7
    lines = max(text.count("\n") + 1 for text in rows)
    longest = max(len(line) for text in rows for line in text.splitlines() or [""])
    return _COLUMN + 0.06 * max(0, longest - 8), max(1.7, 0.9 + (0.03 + 0.12 * lines) * len(rows))


def _columns(legend: dict[str, Any]) -> int:
    """As many as fit across one column of the page."""
    widths = [max(map(len, text.splitlines() or [""])) + 6 for text in legend]
    fitting = (
        count
        for count in range(len(widths), 1, -1)
        if sum(part.max() for part in np.array_split(widths, count)) <= 64
    )
    return -(-len(widths) // -(-len(widths) // next(fitting, 1)))


def _label(text: str, width: int) -> str:
    """Wrapped, and without control characters, which SVG cannot hold."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    lines = halves(printable)
    if len(printable) > width >= max(map(len, lines)):
        return "\n".join(lines)
    return textwrap.fill(printable, width, max_lines=3, placeholder="…")


def _mark_axis(axis: Axis, scale: Scale, width: int) -> None:
    axis.set_label_text(_label(scale.label, 56))
    if scale.ticks is not None:
        axis.set_ticks([at for at, _ in scale.ticks], [_label(t, width) for _, t in scale.ticks])


def _draw_layer(axes: Axes, layer: Layer) -> Any:
    """What stands for the layer in the legend."""
    style: dict[str, Any] = {"alpha": layer.alpha, "zorder": _ORDER[layer.kind]}
    size = layer.size * _POINTS_PER_PIXEL
    if layer.kind == "text":
        for x, y, text in zip(layer.x, layer.y, layer.text, strict=True):
            axes.text(x, y, _label(text, 30), color=layer.colour, ha="center", va="bottom", **style)
        return None
    if layer.kind == "points":
        return axes.plot(
            layer.x, layer.y, linestyle="", marker=_MARKERS[layer.marker], markersize=size,
            color=layer.colour, markerfacecolor="none" if layer.hollow else layer.colour,
            markeredgewidth=0.8 if layer.hollow or layer.marker == "x" else 0, **style,
        )[0]  # fmt: skip
    shapes = [np.column_stack(mark) for mark in zip(layer.x, layer.y, strict=True)]
    if layer.kind == "areas":
        return axes.add_collection(PolyCollection(shapes, facecolor=layer.colour, lw=0, **style))
    dashes = "dashed" if layer.dashed else "solid"
    return axes.add_collection(
        LineCollection(shapes, color=layer.colour, lw=size, ls=dashes, **style)
    )
