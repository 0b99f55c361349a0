"""Menus that are described as data, since which of them apply changes with every answer."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import param
from panel.custom import JSComponent

STYLES = ["dashboard/static/import.css"]


@dataclass(frozen=True)
class Field:
    option: str
    label: str
    # (value, text) pairs. None makes the field a box for a typed list.
    choices: list[tuple[str, str]] | None
    values: list[str]
    # What having no value means.
    empty: str = "None"
    most: int = 1
    # The field answers the open question, probably with one of `likely`.
    asked: bool = False
    likely: list[str] = field(default_factory=list)
    # Shown only under “More options”.
    extra: bool = False


def plain(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value) for value in values]


class Form(JSComponent):
    fields = param.List()
    drawn = param.Integer(0, doc="Redraws the menus even if an edit left the fields as they were")
    margin = param.Parameter(0)

    _esm = "import_form.js"

    def __init__(self, on_edit: Callable[[str, list[str]], None]) -> None:
        super().__init__(stylesheets=STYLES)
        self._on_edit = on_edit

    def draw(self, fields: Iterable[Field]) -> None:
        self.param.update(fields=[asdict(field) for field in fields], drawn=self.drawn + 1)

    def _handle_msg(self, data: Mapping[str, Any]) -> None:
        if any(field["option"] == data["option"] for field in self.fields):
            self._on_edit(data["option"], [str(value) for value in data["values"]])
