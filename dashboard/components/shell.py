"""The bar across the top: tabs, links and files, and the browser's memory of the analysis."""

from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent

import sdtcore as sdt


class Shell(JSComponent):
    """The browser sends `{"action": ...}` messages to `on_action`, which may return a reply."""

    tabs = param.List(doc="(name, title) pairs")
    tab = param.String("result")
    status = param.String("empty")
    notice = param.String("", doc="Why a link or file was not opened")
    kept = param.Dict(
        {}, doc="What a reload restores: link, cells, and whether the address shows it"
    )
    largest_file = param.Integer(sdt.limits.ANALYSIS_BYTES)
    margin = param.Parameter(0)

    _esm = "shell.js"

    def __init__(self, on_action: Callable[..., dict[str, Any] | None], **params: Any) -> None:
        super().__init__(**params)
        self._on_action = on_action

    def _handle_msg(self, data: dict[str, Any]) -> None:
        if reply := self._on_action(**data):
            self._send_msg(reply)
