"""`sdt serve`."""

import os
import secrets
import sys
from importlib.util import find_spec
from pathlib import Path

import click

# Later options win, so the user's own override these.
DEFAULTS = [
    *("--address", "localhost"),
    # Long enough for a class that joins at once to be served, short enough to free memory.
    *("--unused-session-lifetime", "60000"),
    *("--check-unused-sessions", "10000"),
]


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def serve(options: tuple[str, ...]) -> None:
    """Start the dashboard. Takes the options of `panel serve`."""
    # A password needs a secret to sign its cookie. A random one only means that a restart logs out.
    if not any(option.startswith("--cookie-secret") for option in options):
        os.environ.setdefault("PANEL_COOKIE_SECRET", secrets.token_urlsafe(32))
    from panel.command import main as panel

    package = find_spec("dashboard")
    assert package and package.origin
    folder = Path(package.origin).parent
    login = "--basic-login-template", str(folder / "login.html")
    sys.argv = ["panel", "serve", str(folder), *DEFAULTS, *login, *options]
    panel()
