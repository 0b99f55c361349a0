"""`sdt serve`."""

import sys
from importlib.util import find_spec

import click

# Later options win, so the user's own override these.
DEFAULTS = [
    *("--address", "127.0.0.1"),
    # A page can reconnect only while its token lasts.
    *("--session-token-expiration", str(7 * 86_400)),
    # Long enough for a class that joins at once to be served, short enough to free memory.
    *("--unused-session-lifetime", "60000"),
    *("--check-unused-sessions", "10000"),
]


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def serve(options: tuple[str, ...]) -> None:
    """Start the dashboard. Takes the options of `panel serve`."""
    from panel.command import main as panel

    package = find_spec("dashboard")
    assert package and package.submodule_search_locations
    sys.argv = ["panel", "serve", package.submodule_search_locations[0], *DEFAULTS, *options]
    panel()
