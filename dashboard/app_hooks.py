"""Runs once in each server process, before its first visitor."""


def on_server_loaded(server_context: object) -> None:
    from dashboard.warm_up import warm_up

    warm_up()
