"""Files dropped on the page. Their bytes stay in memory."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import param
from panel.custom import JSComponent

import sdtcore as sdt

CHUNK_BYTES = 2 * 2**20
LIMIT = f"{sdt.limits.IMPORT_BYTES // 2**20} MB"
Uploads = tuple["sdt.readers.Upload", ...]


class Dropper(JSComponent):
    """The browser lists the files of a drop, and the server asks for their bytes chunk by chunk.

    Panel's FileDropper checks sizes only in the browser, takes minutes over hundreds of files, and
    never says when a drop is complete, so that part of a study would pass for all of it.
    """

    holding = param.Boolean(False, doc="There are files to add to")
    margin = param.Parameter(0)

    _esm = "views/import_drop.js"

    def __init__(
        self,
        on_files: Callable[[Uploads, bool], None],
        on_progress: Callable[[float, str], None],
        on_refusal: Callable[[str], None],
        **params: Any,
    ) -> None:
        """`on_files` is also told whether the user meant to add them to the earlier ones."""
        super().__init__(**params)
        self._on_files, self._on_progress, self._on_refusal = on_files, on_progress, on_refusal
        self._forget()

    def _forget(self) -> None:
        self._drop: int | None = None
        self._names: list[str] = []
        self._ends: list[int] = []
        self._adding = False
        self._bytes = bytearray()

    def _refuse(self, message: str) -> None:
        self._forget()
        self._on_refusal(message)

    def _handle_msg(self, data: dict[str, Any]) -> None:
        if "files" in data:
            self._begin(data["drop"], data["files"], data["adding"])
        elif data["drop"] == self._drop:
            self._receive(data.get("chunk"))

    def _begin(self, drop: int, files: list[tuple[str, int]], adding: bool) -> None:
        self._forget()
        self._drop, self._adding = drop, adding
        self._names = [str(name) for name, _ in files]
        self._ends = [0, *accumulate(max(0, int(size)) for _, size in files)]
        if self._ends[-1] > sdt.limits.IMPORT_BYTES:
            size = f"{self._ends[-1] / 2**20:,.0f} MB"
            self._refuse(f"The files come to {size}, above the limit of {LIMIT} for one import.")
        else:
            self._go_on()

    def _receive(self, chunk: bytes | None) -> None:
        if not chunk or len(self._bytes) + len(chunk) > self._ends[-1]:
            self._refuse("The browser could not read that. Drop files, and not their folder.")
        else:
            self._bytes += chunk
            self._go_on()

    def _go_on(self) -> None:
        received, total = len(self._bytes), self._ends[-1]
        if received < total:
            self._on_progress(received / total, "Receiving")
            self._send_msg({"drop": self._drop, "start": received, "end": received + CHUNK_BYTES})
            return
        places = sorted(zip(self._names, self._ends, self._ends[1:], strict=False))
        uploads = tuple(sdt.readers.Upload(n, bytes(self._bytes[a:b])) for n, a, b in places)
        adding = self._adding
        self._forget()
        self._on_files(uploads, adding)
