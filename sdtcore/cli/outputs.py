"""What `sdt fit` can do after fitting: check the model, and write files."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sdtcore as sdt

if TYPE_CHECKING:
    from sdtcore.arrays import Progress


@dataclass(frozen=True)
class Findings:
    """What is printed beside the estimates."""

    warnings: "tuple[sdt.FitWarning, ...]"
    checks: "tuple[sdt.checks.Check, ...]"
    paragraph: str


@dataclass(frozen=True)
class Outputs:
    check: bool
    paragraph: bool
    report: Path | None
    export: Path | None
    save: Path | None

    def __post_init__(self) -> None:
        """Refuse a doubtful name now, not after a long fit."""
        _require_safe("--report", self.report, (".html", ".htm"))
        _require_safe("--save", self.save, (".json",))

    def publication(
        self, fit: "sdt.Fit", analysis: "sdt.Analysis", progress: "Progress"
    ) -> "sdt.export.Publication":
        """With --check, every check is run; otherwise only the quick ones that an output shows."""
        publication = sdt.export.Publication(fit, analysis)
        if self.check:
            publication.checks(refit=True, progress=progress)
        return publication

    def findings(self, publication: "sdt.export.Publication") -> Findings:
        # A poor fit that a written output mentions is a warning in the terminal too.
        checked = self.check or self.paragraph or self.report or self.export
        poor_fit = publication.checks("predictive").warnings if checked else ()
        return Findings(
            publication.fit.warnings + poor_fit,
            tuple(publication.checks().values()) if self.check else (),
            publication.paragraph.text if self.paragraph else "",
        )

    def write(self, publication: "sdt.export.Publication") -> None:
        if self.save:
            sdt.export.write(self.save, publication.files["analysis.json"].make())
        if self.report:
            sdt.export.write(self.report, publication.report())
        if self.export:
            publication.save(self.export)
        for path in filter(None, (self.save, self.report, self.export)):
            click.echo(f"Wrote {path}", err=True)


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as one argument, `outputs`."""
    file = click.Path(dir_okay=False, path_type=Path)
    folder = click.Path(file_okay=False, path_type=Path)

    @click.option("--check", is_flag=True, help="Check the fit, the variance and the prior.")
    @click.option("--paragraph", is_flag=True, help="Also print the method and results, APA style.")
    @click.option("--report", type=file, metavar="OUT.html", help="Write a report as one page.")
    @click.option(
        "--export", type=folder, metavar="DIR", help="Write all text, tables and figures."
    )
    @click.option(
        "--save", type=file, metavar="OUT.json", help="Write the analysis, to open again."
    )
    @wraps(command)
    def gathered(**options: Any) -> None:
        outputs = Outputs(**{field.name: options.pop(field.name) for field in fields(Outputs)})
        command(outputs=outputs, **options)

    return gathered


def _require_safe(option: str, path: Path | None, endings: tuple[str, ...]) -> None:
    if path is None:
        return
    # "--report *.csv", with the report's own name forgotten, must not overwrite a data file.
    if path.is_file() and path.suffix.lower() not in endings:
        raise sdt.DataError(
            f"{option} would overwrite “{path}”. Give it a name that ends in {endings[0]}."
        )
    if not path.parent.is_dir():
        raise sdt.DataError(f"{option} cannot write “{path}”: its folder does not exist.")
