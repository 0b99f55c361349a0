"""HTML whose buttons hand something to the user: a file, or text on the clipboard."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent


class Handout(JSComponent):
    """A button with `data-file` sends that name to `on_request`, and one with `data-copy` copies
    the element of the class "paper"."""

    object = param.String("")
    disabled = param.Boolean(True)
    margin = param.Parameter(0)

    _esm = "handout.js"

    def __init__(self, on_request: Callable[[str], None], **params: Any) -> None:
        super().__init__(stylesheets=["dashboard/static/publishing.css"], **params)
        self._on_request = on_request

    def deliver(self, name: str, content: bytes) -> None:
        self._send_msg({"name": name, "content": b64encode(content).decode()})

    def _handle_msg(self, data: str) -> None:
        self._on_request(data)
