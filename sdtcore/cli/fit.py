"""`sdt fit`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sdtcore as sdt
from sdtcore.cli.files import column_options, read_study
from sdtcore.cli.outputs import Outputs, output_options

if TYPE_CHECKING:
    from sdtcore.arrays import Progress

SETTINGS = ("model", "prior", "method", "seed", "task", "level", "interval")


@click.command()
@click.argument("files", nargs=-1)
@click.option("--noise", metavar="N1,N2,...", help="Counts on noise trials, surely noise first.")
@click.option("--signal", metavar="S1,S2,...", help="Counts on signal trials, in the same order.")
@column_options
@click.option("--model", help="auto (the default), equal or unequal.")
@click.option("--prior", help="default, flat, vague or uniform-rates; for a study, also narrow.")
@click.option("--method", help="auto (the default), grid, metropolis or hamiltonian.")
@click.option("--task", help="single-interval (the default) or 2afc.")
@click.option("--seed", type=int, help="The same seed gives the same draws. Default 1.")
@click.option("--level", type=float, help="Of the intervals. Default 0.95.")
@click.option("--interval", help="hpd (the default) or equal-tailed.")
@click.option("--exclude", multiple=True, metavar="ID", help="Leave a participant out. Repeats.")
@click.option("--between", multiple=True, metavar="FACTOR", help="Its levels are different people.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@output_options
def fit(as_json: bool, outputs: Outputs, **options: Any) -> None:
    """Fit a table of counts, data FILES, a saved analysis or a link."""
    from sdtcore.cli import printing

    analysis = _analysis(**options)
    with _progress_bar(shown=analysis.table is None) as progress:
        result = sdt.run(analysis, progress)
        publication = outputs.publication(result, analysis, progress)
    found = outputs.findings(publication)
    for warning in found.warnings:
        click.echo(f"Warning ({warning.code}): {warning.message}", err=True)
    show = printing.as_json if as_json else printing.as_text
    click.echo(show(result, analysis.level, analysis.interval, found))
    outputs.write(publication)


def _analysis(
    files: tuple[str, ...],
    noise: str | None,
    signal: str | None,
    exclude: tuple[str, ...],
    between: tuple[str, ...],
    **columns: Any,
) -> "sdt.Analysis":
    settings = {name: value for name in SETTINGS if (value := columns.pop(name)) is not None}
    saved = _saved(files[0]) if len(files) == 1 else None
    data: sdt.Counts | sdt.Study
    if files and noise is None and signal is None:
        data = saved.data if saved else read_study(files, **columns)
    elif not files and noise is not None and signal is not None:
        data = sdt.Counts.from_text(noise, signal)
    else:
        raise sdt.DataError("Give either data files, or both --noise and --signal.")
    if exclude or between:
        if not isinstance(data, sdt.Study):
            raise sdt.DataError("--exclude and --between apply to a study, not to one table.")
        data = replace(data, excluded=data.excluded + exclude, between=data.between + between)
    return replace(saved, data=data, **settings) if saved else sdt.Analysis(data, **settings)


def _saved(argument: str) -> "sdt.Analysis | None":
    """The analysis in a link or a saved file; None for a data file."""
    if "#sdt=" in argument:
        return sdt.document.from_link(argument)
    try:
        with Path(argument).open("rb") as file:
            text = file.read(sdt.limits.ANALYSIS_BYTES + 1)
    except OSError:
        return None  # The reader of data files says why.
    is_analysis = f'"{sdt.document.FORMAT}"'.encode() in text and b"{" in text[:8]
    return sdt.document.from_json(text) if is_analysis else None


@contextmanager
def _progress_bar(shown: bool) -> Iterator["Progress"]:
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1, bar_format=layout, leave=False, disable=not shown) as bar:

        def advance(done: float, step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(done - bar.n)

        yield advance
