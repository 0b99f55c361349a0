"""Small pieces of HTML. Every function escapes the text that it is given."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import pandas as pd
import panel as pn

import sdtcore as sdt
from dashboard.components.html import Html
from dashboard.text import TERMS


def term(label: str, key: str) -> str:
    """A label that explains itself on hover, on a tap or from the keyboard."""
    if key not in TERMS:
        return escape(label)
    return f'<button class="term" data-explain="{escape(TERMS[key])}">{escape(label)}</button>'


def heading(text: str, key: str = "") -> str:
    return f"<h2>{term(text, key)}</h2>"


def note(text: str, kind: str = "quiet") -> str:
    """`kind` is quiet, good, warning or error."""
    return f'<p class="note {kind}">{escape(text)}</p>' if text else ""


def progress(done: float, step: str) -> str:
    bar = f'<progress value="{done:.3f}" aria-label="Progress"></progress>'
    return f'<p class="progress">{bar}{escape(step)}</p>'


def table(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """Unlike the other functions, this takes HTML. Each row starts with its name."""
    head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    inner = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="scroll {kind}" tabindex="0">{inner}</div>'


def frame(text: pd.DataFrame) -> str:
    """A DataFrame without its index. The first column names the rows."""
    rows = ([escape(str(cell)) for cell in row] for row in text.itertuples(index=False))
    return table([escape(str(column)) for column in text.columns], rows)


def summary(estimates: pd.DataFrame, level: float, interval: str) -> str:
    text = sdt.wording.readable(estimates)
    keys = {"Lower": "interval", "Upper": "interval", "R-hat": "rhat"}
    header = ["", *(term(column, keys.get(column, column.lower())) for column in text.columns)]
    rows = (
        [term(sdt.wording.symbol(name), sdt.wording.stem(name)), *cells]
        for name, *cells in text.itertuples()
    )
    footnote = f"Lower and Upper are the ends of the {sdt.wording.interval_name(level, interval)}."
    if (estimates["data_bounds"] != "both").any():
        footnote += f" {sdt.wording.OPEN_END_NOTE}"
    return table(header, rows) + note(footnote)


def html(text: str = "", *classes: str) -> Html:
    """A component whose `.object` is HTML, which must come from the functions above."""
    return Html(object=text, css_classes=list(classes))


def box(kind: str, *children: Any) -> pn.Column:
    """A container laid out by the classes of that name in `static/app.css`."""
    return pn.Column(*children, css_classes=kind.split(), margin=0)


def fill(container: pn.Column, *children: Any) -> None:
    """Assigning a box its own children again would make Bokeh walk the whole document."""
    if container.objects != list(children):
        container.objects = list(children)
