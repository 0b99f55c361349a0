"""The `sdt` command."""

import atexit
import gc
import sys
from typing import Any

import click

from sdtcore.cli.files import counts
from sdtcore.cli.fit import fit
from sdtcore.cli.serve import serve
from sdtcore.errors import DataError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except DataError as error:
            click.echo(f"Error: {error}", err=True)
            context.exit(2)


@click.group(cls=_Commands, commands=[fit, counts, serve])
@click.version_option(package_name="sdtcore")
def sdt() -> None:
    """Bayesian signal detection theory."""


def main() -> None:
    # Results hold Greek letters, which Windows cannot write to a pipe in its own encoding.
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    if sys.argv[1:2] != ["serve"]:
        # A short run is mostly imports, and searching them for garbage would add half to it.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    sdt()
