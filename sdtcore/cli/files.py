"""Data files on the command line: the column options, and `sdt counts`."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from sdtcore.study import Study

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = {
    "--stimulus COL": "What was shown.",
    "--signal-value V": "The stimulus value that means signal. Repeats.",
    "--noise-value V": "The one that means noise, if there are more than two. Repeats.",
    "--response COL": "The yes/no answer.",
    "--yes-value V": "The response that means yes. Repeats.",
    "--no-value V": "The one that means no, if there are more than two. Repeats.",
    "--blank skip|no": "Skip blank responses (the default), or count them as no.",
    "--correct COL": "Accuracy, in place of a response; serves counterbalanced keys.",
    "--confidence COL": "Confidence in the answer, folded with it into a rating.",
    "--rating COL": "One rating, from noise to signal.",
    "--scale V1,V2,...": "Ratings from surely noise to surely signal, or confidence from low up.",
    "--count COL": "The number of trials that a row stands for. Repeats, for each rating.",
    "--noise-counts COL,COL,...": "Columns of counts on noise trials, surely noise first.",
    "--signal-counts COL,COL,...": "Columns of counts on signal trials, in the same order.",
    "--participant COL": "Who; “file name” serves as a column, and '' means none. Repeats.",
    "--condition COL": "A factor of the design; '' means none. Repeats.",
    "--keep COL[=VALUE]": "Keep rows with that value, or with any value. Repeats.",
    "--practice skip|keep": "Skip rows that look like practice (the default), or keep them.",
}


def column_options(command: Command) -> Command:
    """Add the options that say which column is which. Pass their values to `read_study`."""
    for usage, text in reversed(_OPTIONS.items()):
        flag, metavar = usage.split()
        command = click.option(flag, metavar=metavar, help=text, multiple="Repeats" in text)(
            command
        )
    return command


def read_study(files: Sequence[str], **options: Any) -> "Study":
    """Read the files, and tell standard error what was assumed and what was skipped."""
    from sdtcore.readers import read

    study = read(files, **{name: value for name, value in options.items() if value != ()})
    assert study.account
    for assumption in study.account.assumptions:
        click.echo(assumption, err=True)
    click.echo(f"Rows used: {study.account.rows_used:,}", err=True)
    for reason, rows in study.account.rows_skipped.items():
        click.echo(f"Rows skipped ({reason}): {rows:,}", err=True)
    return study


@click.command()
@click.argument("files", nargs=-1, required=True)
@column_options
@click.option("--json", "as_json", is_flag=True, help="Print totals and the account of the rows.")
def counts(files: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Count the trials in FILES, and print tidy counts as CSV."""
    from sdtcore.readers import tidy
    from sdtcore.spreadsheet import to_csv

    study = read_study(files, **options)
    if as_json:
        click.echo(json.dumps(_overview(study)))
    else:
        click.echo(to_csv(tidy(study)), nl=False)


def _overview(study: "Study") -> dict[str, Any]:
    assert study.account
    return {
        "noise": study.totals("noise"),
        "signal": study.totals("signal"),
        "labels": study.labels,
        "participants": len(study.participants),
        "conditions": study.levels,
        "rows_used": study.account.rows_used,
        "rows_skipped": dict(study.account.rows_skipped),
        "assumptions": study.account.assumptions,
    }
