"""How the hot loops are compiled."""

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

# Infinities and NaN keep their meaning: the samplers reject proposals by them.
ARITHMETIC = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "arcp", "nsz"}}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return numba.njit(cache=True, nogil=True, **ARITHMETIC)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A few lines that are compiled into each kernel that calls them."""
    return numba.njit(forceinline=True, **ARITHMETIC)(function)


class _FirstCompilation(event.Listener):
    """Says once why a first run is slow. Numba signals only when its disk cache has no answer."""

    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced and started.data["dispatcher"].__module__.startswith("sdtcore"):
            self.announced = True
            logging.getLogger("sdtcore").warning(
                "Compiling numerical code for this computer. This takes up to a minute, once."
            )

    def on_end(self, ended: event.Event) -> None:
        """Required of a listener."""


event.register("numba:compile", _FirstCompilation())
