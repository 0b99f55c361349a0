"""The hierarchical model of a study. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Saved analyses need the settings without waiting for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
