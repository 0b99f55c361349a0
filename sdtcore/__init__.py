"""Bayesian signal detection theory. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Names load on first use, so that the command line starts before numba and pandas do.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
