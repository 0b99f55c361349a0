"""The result of a check: a verdict, then the detail."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

import pandas as pd

from sdtcore.charts import Chart
from sdtcore.errors import FitWarning

TITLES = {
    "predictive": "Does the model fit?",
    "variances": "Is unequal variance needed?",
    "prior_sensitivity": "Does the prior matter?",
    "classical": "What do the classical numbers say?",
    "conventions": "What would other tools call it?",
}
_NUMBER = re.compile(r"[(<> −.]*[\d∞]|—|$|at least|at most|set by prior|no finite")


@dataclass(frozen=True, eq=False)
class Table:
    caption: str
    # The numbers, for a program.
    data: pd.DataFrame
    # The same for a reader: rounded, in the field's notation, and with no open end.
    text: pd.DataFrame
    note: str = ""

    def grid(self, most_rows: int) -> str:
        """An HTML table element, with every cell escaped."""
        cells = self.text.to_numpy()[:most_rows]
        # The first column names the rows, even where the names are numbers.
        kinds = ["", *(' class="number"' * all(map(_NUMBER.match, c)) for c in cells.T[1:])]

        def row(tag: str, texts: Iterable[str]) -> str:
            pairs = zip(kinds, map(escape, texts), strict=True)
            return f"<tr>{''.join(f'<{tag}{kind}>{text}</{tag}>' for kind, text in pairs)}</tr>"

        head, body = row("th", self.text.columns), "".join(row("td", texts) for texts in cells)
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"

    def footnote(self, most_rows: int) -> str:
        cut = f" The first {most_rows} of {len(self.text):,} rows; the exported CSV has them all."
        return (self.note + cut * (len(self.text) > most_rows)).strip()

    def html(self, most_rows: int = 60) -> str:
        return (
            f'<p class="caption"><i>{escape(self.caption)}</i></p>{self.grid(most_rows)}'
            f'<p class="note">{escape(self.footnote(most_rows))}</p>'
        )

    def plain(self, most_rows: int = 60) -> str:
        grid = self.text.head(most_rows).to_string(index=False)
        return "\n".join(
            [self.caption, grid, textwrap.fill(self.footnote(most_rows), 100)]
        ).rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    name: str
    verdict: str
    # "passed", "caution", or "neutral" where there is nothing to pass or fail.
    status: str
    explanation: str = ""
    tables: Mapping[str, Table] = field(default_factory=dict)
    # The verdict's own numbers, such as "p_value" or "log_bayes_factor".
    values: Mapping[str, float] = field(default_factory=dict)
    chart: Chart | None = None
    warnings: tuple[FitWarning, ...] = ()
    # The method and the finding as sentences of a paper, if they belong in one.
    prose: str = ""

    @property
    def title(self) -> str:
        return TITLES[self.name]

    def __repr__(self) -> str:
        lines = self.title, textwrap.fill(self.verdict, 100), textwrap.fill(self.explanation, 100)
        tables = (table.plain() for table in self.tables.values())
        return "\n\n".join(["\n".join(filter(None, lines)), *tables])

    def _repr_html_(self) -> str:
        return (
            f"<h3>{escape(self.title)}</h3><p><b>{escape(self.verdict)}</b></p>"
            f"<p>{escape(self.explanation)}</p>"
            + "".join(table.html() for table in self.tables.values())
        )


class Checks(Mapping[str, Check]):
    """Checks of one fit, by name."""

    def __init__(self, checks: Sequence[Check] = ()) -> None:
        self._checks = {check.name: check for check in checks}

    def __getitem__(self, name: str) -> Check:
        return self._checks[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._checks)

    def __len__(self) -> int:
        return len(self._checks)

    @property
    def warnings(self) -> tuple[FitWarning, ...]:
        return tuple(warning for check in self.values() for warning in check.warnings)

    def __repr__(self) -> str:
        return "\n\n\n".join(map(repr, self.values()))

    def _repr_html_(self) -> str:
        return "".join(check._repr_html_() for check in self.values())
