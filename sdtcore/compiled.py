"""How the hot loops are compiled."""

import hashlib
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event

# Infinities and NaN keep their meaning: the samplers reject proposals by them.
ARITHMETIC: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "arcp", "nsz"},
}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return numba.njit(cache=True, nogil=True, **ARITHMETIC)(_stamped(function))


def by_address(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function that a kernel can take as an argument. It cannot allocate arrays."""
    compile_now = numba.cfunc(signature, cache=True, _nrt=False, **ARITHMETIC)  # type: ignore[call-arg]
    return lambda function: compile_now(_stamped(function))


def inlined(function: Callable[..., Any]) -> Any:
    """A few lines that are compiled into each kernel that calls them."""
    return numba.njit(forceinline=True, **ARITHMETIC)(function)


def _stamped(function: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's cache watches only a function's own file, so after an upgrade it could serve code
    with old callees inlined. The cache's file name comes from the name that is stamped here."""
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    return function


@cache
def _digest(folder: Path) -> str:
    """Of the compiled code that a kernel in this folder can call: its neighbours and the models."""
    files = {*folder.glob("*.py"), *Path(__file__).with_name("models").glob("*.py")}
    sources = [text for file in sorted(files) if b"sdtcore.compiled" in (text := file.read_bytes())]
    return hashlib.sha256(b"".join(sources)).hexdigest()[:10]


class _FirstCompilation(event.Listener):
    """Says once why a first run is slow. Numba signals only when its disk cache has no answer."""

    announced = False

    def on_start(self, started: event.Event) -> None:
        # Every library's compilations come here, and generated functions have no module.
        module = started.data["dispatcher"].__module__ or ""
        if not self.announced and module.startswith("sdtcore"):
            self.announced = True
            logging.getLogger("sdtcore").warning(
                "Compiling numerical code for this computer. This takes up to a minute, once."
            )

    def on_end(self, ended: event.Event) -> None:
        """Required of a listener."""


event.register("numba:compile", _FirstCompilation())
