"""A chart on screen. HoloViews lays it out once; after that, updates write to its data sources."""

import weakref
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # Registers the backend without a notebook's start-up code.
import numpy as np
import panel as pn
from bokeh.events import Tap
from bokeh.models import BasicTicker, FixedTicker, HoverTool
from bokeh.palettes import interp_palette

import sdtcore as sdt
from dashboard import markup
from dashboard.plot_data import FIELDS, columns, nearest_key

Chart = sdt.charts.Chart
# The height at which two rows of plots fit a laptop's screen.
SHORT = 190
_LONGEST_TICK = 26
_AXIS = {
    "axis_label_text_font": "system-ui, sans-serif",
    "axis_label_text_font_style": "normal",
    "axis_label_text_font_size": "13px",
    "major_label_text_font": "system-ui, sans-serif",
    "major_label_text_font_size": "12px",
    "axis_line_color": "#9aa5b1",
    "major_tick_line_color": "#9aa5b1",
    "minor_tick_line_color": None,
    "major_tick_in": 0,
}
_SHADES = list(interp_palette(("#ffffff", "#5dbfa3", sdt.charts.POSTERIOR), 64))


def _kinds(chart: Chart) -> list[str]:
    """In drawing order. All the marks of one kind share one element, which keeps plots cheap."""
    present = {layer.kind for layer in chart.layers} | ({"image"} if chart.image else set())
    return [kind for kind in FIELDS if kind in present]


def overlay(chart: Chart, kinds: list[str] | None = None) -> hv.Overlay:
    """One element for each kind of mark, holding placeholders until `Plot` writes to it."""
    corners = np.array([[0.0, 0], [1, 0], [1, 1]])
    elements = {
        "image": lambda: hv.Image(np.eye(2)).opts(cmap=_SHADES, clim=(0, 1), backend="bokeh"),
        "areas": lambda: hv.Polygons([corners]),
        "lines": lambda: hv.Path([corners]),
        "points": lambda: hv.Points(corners),
        "text": lambda: hv.Labels([(0, 0, "")]),
    }
    return hv.Overlay([elements[kind]() for kind in kinds or _kinds(chart)])


class Plot:
    """A card with a title, a legend and a chart. `term` names the title's explanation.

    A new kind of mark means laying the plot out again, unless the plot `expects` that kind.
    """

    def __init__(
        self,
        term: str = "",
        on_pick: Callable[[Any], None] | None = None,
        height: int = 270,
        expects: Sequence[str] = (),
    ) -> None:
        self._term, self._on_pick, self.height = term, on_pick, height
        self._chart: Chart | None = None
        self._picked: Any = None
        self._kinds = list(expects)
        self._figure: Any = None
        self._header = markup.html("", "plot-header")
        self._pane = pn.pane.HoloViews(
            backend="bokeh", linked_axes=False, margin=0, sizing_mode="stretch_width"
        )
        self.card = markup.box("card plot", self._header, self._pane)

    def __panel__(self) -> pn.Column:
        return self.card

    def show(self, chart: Chart, picked: Any = None) -> None:
        """`picked` is the key of the marks to highlight."""
        self._chart, self._picked = chart, picked
        self._header.object = markup.heading(chart.title, self._term) + _legend(chart)
        self.card.css_classes = ["card", "plot", *["square"] * chart.square]
        if self._pane.object is not None and set(_kinds(chart)) <= set(self._kinds):
            self._write()
            return
        self._kinds = [kind for kind in FIELDS if kind in self._kinds or kind in _kinds(chart)]
        # HoloViews keeps options in a process-wide store, where a strong hook would leak the page.
        bind = weakref.WeakMethod(self._bind)
        self._pane.object = overlay(chart, self._kinds).opts(
            backend="bokeh",
            hooks=[lambda plot, _: (method := bind()) and method(plot.state)],
            responsive=True,
            height=self.height,
            toolbar=None,
            show_legend=False,
            apply_ranges=False,
        )

    def _bind(self, figure: Any) -> None:
        self._figure = figure
        figure.update(tools=[], title=None, outline_line_color=None, min_border_right=12)
        # WebGL gains nothing at this size, and is slow on machines without a graphics card.
        figure.output_backend = "canvas"
        figure.toolbar.update(active_drag=None, active_scroll=None)
        for axis in figure.axis:
            axis.update(**_AXIS)
        for kind, renderer in zip(self._kinds, figure.renderers, strict=True):
            renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
            renderer.glyph.update(**FIELDS[kind])
            if kind == "points":
                figure.add_tools(HoverTool(renderers=[renderer], tooltips="@text", visible=False))
        if self._on_pick:
            figure.on_event(Tap, self._tapped)
        self._write()

    def _write(self) -> None:
        chart, figure = self._chart, self._figure
        if chart is None or figure is None:
            return
        figure.update(
            height=self.height, html_attributes={"role": "img", "aria-label": chart.caption}
        )
        for kind, renderer in zip(self._kinds, figure.renderers, strict=True):
            source = renderer.data_source
            source.data = columns(chart, kind, self._picked, len(source.data.get("colour", ())))
            if kind == "points":
                tips = any(source.data["text"])
                figure.hover[0].tooltips = "@text" if tips else None
        _set_scale(figure.x_range, figure.below[0], chart.x)
        _set_scale(figure.y_range, figure.left[0], chart.y)
        if chart.x.ticks is None:
            # Named rows can leave little width for the numbers below them.
            figure.below[0].ticker.desired_num_ticks = 4 if chart.y.ticks else 6

    def _tapped(self, event: Tap) -> None:
        if self._chart and self._on_pick and event.x is not None and event.y is not None:
            self._on_pick(nearest_key(self._chart, event.x, event.y))


def _set_scale(span: Any, axis: Any, scale: sdt.charts.Scale) -> None:
    span.update(start=scale.low, end=scale.high)
    axis.axis_label = _literal(scale.label)
    if scale.ticks is None:
        if isinstance(axis.ticker, FixedTicker):
            axis.update(ticker=BasicTicker(), major_label_overrides={})
        return
    if not isinstance(axis.ticker, FixedTicker):
        axis.ticker = FixedTicker()
    labels = {float(at): _literal(_wrapped(text)) for at, text in scale.ticks}
    axis.ticker.ticks, axis.major_label_overrides = list(labels), labels


def _wrapped(label: str) -> str:
    """A long contrast breaks at its sign, and only then loses the middle of each half."""
    if len(label) <= _LONGEST_TICK:
        return label
    half = _LONGEST_TICK // 2
    lines = sdt.wording.halves(label)
    return "\n".join(x if len(x) <= 2 * half else f"{x[:half]}…{x[-half:]}" for x in lines)


def _literal(text: str) -> str:
    """Bokeh reads text as TeX when it starts with $$, \\[ or \\(."""
    return f"\u200b{text}" if text.startswith(("$", "\\")) else text


def _legend(chart: Chart) -> str:
    entries = []
    for layer in chart.layers:
        shape = layer.marker if layer.kind == "points" else layer.kind
        classes = " ".join([shape, *["dashed"] * layer.dashed, *["hollow"] * layer.hollow])
        if layer.legend:
            key = f'<i class="{classes}" style="color:{layer.colour}"></i>'
            entries.append(f"<span>{key}{escape(layer.legend)}</span>")
    return f'<p class="legend">{"".join(entries)}</p>'
