"""One call for each output.

An output runs the checks that it reports, except those that refit a study. To include these, pass
the result of `sdtcore.checks.check` as `checks`.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sdtcore.charts import Chart
from sdtcore.checks import Checks
from sdtcore.errors import DataError
from sdtcore.export.publication import FORMATS, Publication, drawn
from sdtcore.export.writing import write
from sdtcore.result import Fit
from sdtcore.validation import choice

if TYPE_CHECKING:
    from sdtcore.export.drawing import PrintFigure


def paragraph(
    fit: Fit, level: float = 0.95, interval: str = "hpd", *, checks: Checks | None = None
) -> str:
    """Method, results and references in APA style."""
    return Publication.of(fit, level, interval, checks).paragraph.text


def figure(
    source: Fit | Chart,
    name: str = "roc",
    path: str | PathLike[str] | None = None,
    *,
    level: float = 0.95,
    interval: str = "hpd",
) -> "PrintFigure":
    """A matplotlib figure of a chart, or of a fit's plot or quantity of that name.

    path: also write it there, as SVG, PDF or 300 dpi PNG by the name's ending.
    """
    format = Path(path).suffix.lower().removeprefix(".") if path is not None else "svg"
    choice("A figure's file ending", format, FORMATS)
    if isinstance(source, Fit):
        source = Publication.of(source, level, interval).chart(name)
    if not isinstance(source, Chart):
        raise DataError(f"A figure needs a fit or a chart; got a {type(source).__name__}.")
    result = drawn(source)
    if path is not None:
        write(path, result.to_bytes(format))
    return result


def report(
    fit: Fit,
    path: str | PathLike[str] | None = None,
    level: float = 0.95,
    interval: str = "hpd",
    *,
    checks: Checks | None = None,
) -> str:
    """One HTML page that needs no other file, also written to `path` if there is one."""
    page = Publication.of(fit, level, interval, checks).report()
    if path is not None:
        write(path, page)
    return page


def script(fit: Fit, level: float = 0.95, interval: str = "hpd") -> str:
    """Python that repeats the analysis, with the counts in it."""
    return Publication.of(fit, level, interval).script()


def save(
    fit: Fit,
    folder: str | PathLike[str],
    level: float = 0.95,
    interval: str = "hpd",
    *,
    checks: Checks | None = None,
) -> None:
    """Every output, into a folder. An earlier export there is replaced."""
    Publication.of(fit, level, interval, checks).save(folder)
