"""Everything that can be exported from one fit, each made in memory when it is asked for."""

import io
import re
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from sdtcore import charts, document
from sdtcore.analysis import Analysis
from sdtcore.arrays import Progress
from sdtcore.charts import Chart
from sdtcore.checks import TITLES, Check, Checks, check, refits
from sdtcore.export import page, prose, scripting, sheets, writing
from sdtcore.fitting import analysis_of
from sdtcore.result import Fit
from sdtcore.validation import choice

if TYPE_CHECKING:
    from sdtcore.export.drawing import PrintFigure

FORMATS = ("svg", "pdf", "png")


class File(NamedTuple):
    description: str
    make: Callable[[], bytes]


@dataclass(frozen=True, eq=False)
class Publication:
    fit: Fit
    # The analysis that gave the fit. It knows the interval, and which rows of a file were skipped.
    analysis: Analysis
    # The checks of this fit and interval that have been run. Others are added as they are needed.
    checked: dict[str, Check] = field(default_factory=dict)

    @classmethod
    def of(
        cls, fit: Fit, level: float = 0.95, interval: str = "hpd", checks: Checks | None = None
    ) -> Self:
        return cls(fit, analysis_of(fit, level, interval), dict(checks or {}))

    def checks(self, *names: str, refit: bool = False, progress: Progress | None = None) -> Checks:
        """Those named, or all. One that refits a study is run only if `refit` allows it."""
        names, slow = names or tuple(TITLES), () if refit else refits(self.fit)
        missing = [name for name in names if name not in self.checked and name not in slow]
        self.checked.update(check(self.fit, *self._interval, only=missing, progress=progress))
        return Checks([self.checked[name] for name in names if name in self.checked])

    @property
    def paragraph(self) -> prose.Paragraph:
        checks = self.checks("predictive", "variances", "prior_sensitivity")
        return prose.compose(self.fit, self.analysis, checks)

    @cached_property
    def charts(self) -> dict[str, Callable[[], Chart]]:
        """By name, the most useful first."""
        return charts.catalogue(self.fit, *self._interval) | {"predictive": self._predictive_chart}

    def chart(self, name: str) -> Chart:
        """One of `charts`, or the posterior of any quantity in the summary."""
        if name not in self.charts and name in self.fit.draws:
            return charts.marginal(self.fit, name, *self._interval)
        return self.charts[choice("A figure's name (or a quantity)", name, self.charts)]()

    def figure(self, name: str, format: str) -> bytes:
        return drawn(self.chart(name)).to_bytes(choice("format", format, FORMATS))

    def figure_file(self, name: str, format: str) -> str:
        """A file name that any system accepts, whatever a condition is called."""
        number = list(self.charts).index(name) + 1
        return f"figure_{number:02}_{re.sub('[^A-Za-z0-9]+', '_', name).strip('_')[:40]}.{format}"

    def report(self) -> str:
        shown = [make() for make in self.charts.values()]
        return self._report([(chart, drawn(chart).to_bytes("svg")) for chart in shown])

    def _report(self, figures: list[tuple[Chart, bytes]]) -> str:
        return page.render(self.fit, *self._interval, self.paragraph, self.checks(), figures)

    def script(self) -> str:
        return scripting.script_of(self.analysis)

    @cached_property
    def files(self) -> dict[str, File]:
        """Everything but the figures and the checks' tables, by file name."""
        texts: dict[str, tuple[str, Callable[[], str]]] = {
            "report.html": ("The whole report, to open in a browser or print.", self.report),
            "paragraph.txt": ("Method, results and references.", lambda: self.paragraph.text),
            "analysis.py": ("A Python script that repeats the analysis.", self.script),
            "analysis.json": (
                "The analysis, to open again.",
                partial(document.to_json, self.analysis),
            ),
        }
        files = {
            name: File(about, partial(_encoded, make)) for name, (about, make) in texts.items()
        }
        for name, (about, make) in sheets.tables(self.fit, *self._interval).items():
            files[f"{name}.csv"] = File(about, partial(sheets.csv_of, make))
        if all(map(find_spec, ("xarray", "h5netcdf", "h5py"))):
            files["draws.nc"] = File("The posterior draws as netCDF, for ArviZ.", self._netcdf)
        return files

    def everything(self, progress: Progress | None = None) -> dict[str, bytes]:
        """`files`, every figure in every format, the checks' tables, and a list of them all."""
        charts = {name: make() for name, make in self.charts.items()}
        drawings: dict[str, dict[str, bytes]] = {}
        for name, chart in charts.items():
            if progress:
                progress(0.8 * len(drawings) / len(charts), f"Drawing {chart.title}")
            drawings[name] = dict(drawn(chart).in_formats(FORMATS))
        files = dict(self.files)
        report = partial(self._report, [(charts[name], drawings[name]["svg"]) for name in charts])
        files["report.html"] = File(files["report.html"].description, partial(_encoded, report))
        for name, chart in charts.items():
            for format, content in drawings[name].items():
                about = f"{chart.title}. {chart.caption}"
                files[self.figure_file(name, format)] = File(about, partial(bytes, content))
        for name, result in self.checks().items():
            for key, table in result.tables.items():
                make_csv = partial(sheets.csv_of, table.data.copy)
                files[f"{name}_{key}.csv"] = File(f"{table.caption}. {table.note}", make_csv)
        made: dict[str, bytes] = {}
        for name, file in files.items():
            if progress:
                progress(0.8 + 0.2 * len(made) / len(files), f"Making {name}")
            made[name] = file.make()
        listing = writing.contents({name: file.description for name, file in files.items()})
        return made | {writing.CONTENTS: listing.encode()}

    def archive(self, progress: Progress | None = None) -> bytes:
        """`everything`, as a ZIP file."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in self.everything(progress).items():
                archive.writestr(name, content)
        return buffer.getvalue()

    def save(self, folder: str | PathLike[str], progress: Progress | None = None) -> None:
        writing.write_folder(folder, self.everything(progress))

    @property
    def _interval(self) -> tuple[float, str]:
        return self.analysis.level, self.analysis.interval

    def _predictive_chart(self) -> Chart:
        chart = self.checks("predictive")["predictive"].chart
        assert chart
        return chart

    def _netcdf(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "draws.nc")
            self.fit.to_datatree().to_netcdf(str(path), engine="h5netcdf")
            return path.read_bytes()


def drawn(chart: Chart) -> "PrintFigure":
    # matplotlib takes a second to import, which text and tables need not pay.
    from sdtcore.export.drawing import draw

    return draw(chart)


def _encoded(make: Callable[[], str]) -> bytes:
    return make().encode()
