"""The editable table of counts."""

from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent

import sdtcore as sdt


class TableEditor(JSComponent):
    """Cells stay text, so that whatever was typed stays on screen beside the reason it is wrong.

    The browser never assigns to `cells`; it sends `{"action": ...}` messages to `on_action`.
    """

    cells = param.List()
    message = param.String("")
    source = param.String("", doc="Where the counts come from")
    can_undo = param.Boolean(False)
    most_categories = param.Integer(sdt.limits.CATEGORIES)
    margin = param.Parameter(0)

    _esm = "table_editor.js"

    def __init__(self, on_action: Callable[..., None], **params: Any) -> None:
        super().__init__(**params)
        self._on_action = on_action

    def _handle_msg(self, data: dict[str, Any]) -> None:
        self._on_action(**data)
