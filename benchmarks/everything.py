"""Every feature through each interface, on small and large inputs. Usage: [PART ...]

The parts are install, library, command and browser. Times are wall-clock seconds.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import sdtcore as sdt
from benchmarks.painting import browser_tabs, settled, slider_to_paint, to_paint
from benchmarks.timing import print_table
from dashboard.view_state import TABS
from tests.browser.driver import ROOT, serving

SDT = str(Path(sys.executable).with_name("sdt"))
DATA: dict[str, Any] = {
    "Yes/no": sdt.Observer(0.9, 1, [0.2]).simulate(64, seed=11),
    "8 categories": sdt.Observer(1.7, 1.4, np.linspace(-1, 3, 7).tolist()).simulate(240, seed=12),
    "101 categories": sdt.Observer(2.4, 1.6, np.linspace(0, 5, 100).tolist()).simulate(
        150, seed=13
    ),
    "18 people": sdt.simulate_study(participants=18, trials=45, seed=14),
    "459 people": sdt.simulate_study(participants=459, trials=150, between=True, seed=15),
}
Times = dict[str, float]


def seconds(job: Callable[[], Any]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def run(*command: Any) -> None:
    subprocess.run(command, check=True, capture_output=True)


def as_csv(data: Any, folder: Path) -> Path:
    if isinstance(data, sdt.Counts):
        rows = sdt.Row("1", (), "noise", data.noise), sdt.Row("1", (), "signal", data.signal)
        data = sdt.Study(rows, data.labels)
    sdt.readers.tidy(data).to_csv(path := folder / "counts.csv", index=False)
    return path


def library(data: Any, folder: Path) -> Times:
    times = {"`read`": seconds(partial(sdt.read, as_csv(data, folder)))}
    fits: list[Any] = []
    times["`fit`"] = seconds(lambda: fits.append(sdt.fit(data)))
    jobs = {
        "`summary`": fits[0].summary,
        "Every check": partial(sdt.checks.check, fits[0]),
        "Paragraph": partial(sdt.export.paragraph, fits[0]),
        "Script": partial(sdt.export.script, fits[0]),
        **{
            f"ROC as {kind.upper()}": partial(
                sdt.export.figure, fits[0], "roc", folder / f"f.{kind}"
            )
            for kind in ("svg", "pdf", "png")
        },
        "Report": partial(sdt.export.report, fits[0], folder / "report.html"),
        "Every file": partial(sdt.export.save, fits[0], folder / "all"),
    }
    return times | {name: seconds(job) for name, job in jobs.items()}


def command(data: Any, folder: Path) -> Times:
    file = as_csv(data, folder)
    options: dict[str, list] = {
        "": [],
        " --check": ["--check"],
        " --report": ["--report", folder / "report.html"],
    }
    return {"`sdt counts`": seconds(partial(run, SDT, "counts", file))} | {
        f"`sdt fit{name}`": seconds(partial(run, SDT, "fit", file, *rest))
        for name, rest in options.items()
    }


def browser(new_tab: Callable, address: str, data: Any, folder: Path) -> Times:
    app, is_table = new_tab(), isinstance(data, sdt.Counts)
    app.visit(f"{address}#{sdt.document.to_link(sdt.Analysis(data))}")
    times = {"Open a link": settled(app)}
    if is_table:
        times["Edit a count"] = to_paint(app, lambda: app.cell("Noise", 1).fill("33"))
    for tab, (title, needs) in TABS.items():
        absent = needs == ("study" if is_table else "table") or (
            tab == "replay" and data.categories > 2
        )
        if tab != "result" and not absent:
            timer = seconds if tab in ("publish", "import") else partial(to_paint, app)
            times[f"{title} tab"] = timer(partial(app.tab, title))
            app.page.wait_for_timeout(500)
    if is_table:
        app.tab("Observer")
        times["True d′ slider"] = slider_to_paint(app, "True d′ (μ)")
        app.tab("Method")
        if data.categories == 2:
            times["N_g slider"] = slider_to_paint(app, "N_g")
        to_paint(app, lambda: app.choose("Method", "Metropolis (Okamoto)"))
        times["Widths slider"] = slider_to_paint(app, "All widths")
    app.tab("Publish")
    for label in "Report (HTML)", "Everything (ZIP)":
        times[f"Download: {label}"] = seconds(partial(app.download, label))
    app.page.context.close()
    return times


def compare(measure: Callable[[Any, Path], Times]) -> None:
    """After one unrecorded round on other data, which loads and compiles everything."""
    columns = []
    for data in (
        sdt.Counts([9, 5], [4, 9]),
        sdt.Counts([9, 5, 2], [2, 4, 9]),
        sdt.simulate_study(participants=5),
        *DATA.values(),
    ):
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(data, Path(folder)))
    del columns[: -len(DATA)]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = (
        [n, *(f"{c[n]:.{2 + (c[n] < 0.1)}f}" if n in c else "" for c in columns)] for n in names
    )
    print_table(["Seconds", *DATA], rows)


def install(folder: Path) -> Iterator[list[str]]:
    """From a git URL into an empty environment, outside the checkout."""
    scripts = folder / "env" / "bin"
    start = time.perf_counter()
    run(sys.executable, "-m", "venv", scripts.parent)
    run(scripts / "pip", "install", f"git+{ROOT.as_uri()}")
    yield ["Install", f"{time.perf_counter() - start:.1f}"]
    with browser_tabs() as new_tab:
        for name in "First start to first plot", "Later start to first plot":
            start = time.perf_counter()
            with serving(folder / "log", command=[scripts / "sdt", "serve"], cwd=folder) as (
                url,
                _,
            ):
                started = time.perf_counter() - start
                yield [name, f"{started + settled(new_tab().visit(url)):.1f}"]
    for code in "import sdtcore", "import sdtcore; sdtcore.fit":
        yield [f"`{code}`", f"{seconds(partial(run, scripts / 'python', '-Ic', code)):.2f}"]


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if "install" in parts:
            print_table(["Step", "Seconds"], install(Path(folder)))
        for name, measure in ("library", library), ("command", command):
            if name in parts:
                compare(measure)
        if "browser" in parts:
            with browser_tabs() as new_tab, serving(Path(folder, "log")) as (address, _):
                compare(partial(browser, new_tab, address))


if __name__ == "__main__":
    main(sys.argv[1:] or ["install", "library", "command", "browser"])
