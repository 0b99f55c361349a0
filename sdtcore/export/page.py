"""The report: one HTML page that needs no other file and no script."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.metadata import version
from importlib.resources import files

from sdtcore import wording
from sdtcore.charts import Chart
from sdtcore.checks import Check, Checks, Table
from sdtcore.checks.tabulating import brief, estimates_note, tabulate
from sdtcore.export.prose import Paragraph
from sdtcore.hierarchy.result import StudyFit
from sdtcore.result import Fit

_TITLE = "Bayesian signal detection analysis"
_MOST_ROWS = 130
_MARKS = {"passed": "✓", "caution": "!", "neutral": "–"}


def render(
    fit: Fit,
    level: float,
    interval: str,
    paragraph: Paragraph,
    checks: Checks,
    figures: Sequence[tuple[Chart, bytes]],
) -> str:
    """`figures` holds each chart with its SVG."""
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    body = [
        f"<h1>{_TITLE}</h1>",
        f'<p class="lead">{escape(fit.sentence(level, interval))}</p>',
        *(f'<p class="warning"><b>Caution.</b> {escape(w.message)}</p>' for w in fit.warnings),
        _verdicts(checks),
        f'<h2>Text for the paper</h2><div class="paper">{paragraph.html}</div>',
        "<h2>Estimates</h2>",
        *map(_table, _estimates(fit, level, interval)),
        '<h2>Figures</h2><div class="figures">',
        *(_figure(number, *figure) for number, figure in enumerate(figures, 1)),
        "</div>",
        *map(_check, checks.values()),
        f"<footer>Made with sdtcore {version('sdtcore')}, seed {fit.seed}.</footer>",
    ]
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_TITLE}</title><style>{style}</style></head><body><main>\n"
        + "\n".join(body)
        + "\n</main></body></html>\n"
    )


def _verdicts(checks: Checks) -> str:
    items = (
        f'<li class="{check.status}"><span class="mark" title="{check.status}">'
        f'{_MARKS[check.status]}</span><span><a href="#{check.name}">{escape(check.title)}</a> '
        f"{escape(check.verdict)}</span></li>"
        for check in checks.values()
        if check.name != "conventions"
    )
    return f'<ul class="verdicts">{"".join(items)}</ul>'


def _estimates(fit: Fit, level: float, interval: str) -> Iterator[Table]:
    quantities = None
    if isinstance(fit, StudyFit):
        # The criteria of every cell would fill pages. The summary's CSV has them.
        main = fit.sensitivity, fit.bias, "mu", "sigma", "auc"
        differences = set(fit.contrasts(level, interval).index)
        quantities = [
            name
            for name in fit.draws
            if name not in differences and (name.partition("[")[0] in main or name.endswith(")"))
        ]
        if differences:
            yield _contrasts(fit, level, interval)
    summary = fit.summary(level, interval, quantities)
    text = wording.readable(summary).rename(index=wording.symbol).reset_index(names="Quantity")
    note = f"Lower and Upper are the ends of the {wording.interval_name(level, interval)}."
    if summary["data_bounds"].ne("both").any():
        note += f" {wording.OPEN_END_NOTE}"
    yield Table("Posterior summary", summary, text.drop(columns="Mode"), note)


def _contrasts(fit: StudyFit, level: float, interval: str) -> Table:
    frame = fit.contrasts(level, interval)
    records = frame[frame["measure"].isin([fit.sensitivity, fit.bias, "sigma"])].to_dict("records")
    text = [
        {
            "Measure": wording.symbol(row["measure"]),
            "Contrast": row["contrast"],
            "Difference": brief(row),
            "Probability of direction": _chance(row["probability_of_direction"]),
        }
        for row in records
    ]
    return tabulate("Contrasts", records, text, estimates_note(records, level, interval))


def _chance(probability: float) -> str:
    return wording.probability(probability).removeprefix("= ")


def _table(table: Table) -> str:
    return f'<div class="table{" long" * (len(table.text) > 20)}">{table.html(_MOST_ROWS)}</div>'


def _figure(number: int, chart: Chart, svg: bytes) -> str:
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return (
        f"<figure><figcaption><b>Figure {number}.</b> <i>{escape(chart.title)}</i></figcaption>"
        f'<img src="{source}" alt="{escape(chart.title)}">'
        f'<p class="note">{escape(chart.caption)}</p></figure>'
    )


def _check(check: Check) -> str:
    return (
        f'<section id="{check.name}"><h2>{escape(check.title)}</h2>'
        f'<p class="verdict">{escape(check.verdict)}</p>'
        f'<p class="explanation">{escape(check.explanation)}</p>'
        f"{''.join(map(_table, check.tables.values()))}</section>"
    )
