"""Runs once in each server process, before its first visitor."""

import sys


def on_server_loaded(server_context: object) -> None:
    from dashboard import outbox
    from dashboard.warm_up import warm_up

    outbox.repair()
    warm_up()
    # A quick job gives the interpreter up hundreds of times. Beside a slow job in Python, it would
    # wait the default 5 ms for each return.
    sys.setswitchinterval(0.0001)
