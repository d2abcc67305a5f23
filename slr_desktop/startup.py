"""Settings of the process that shorten a program's start."""

import gc
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_start() -> Iterator[None]:
    """Wraps the imports, and must begin before numpy is loaded."""
    # Blocks are too small to gain from BLAS threads, which cost time to start and to wake.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What imports create is never garbage, yet the collector would walk it again and again.
    gc.disable()
    try:
        _defer_numpy_tools()
        yield
    finally:
        gc.freeze()
        gc.enable()


def _defer_numpy_tools() -> None:
    """scipy takes every name from numpy, which would load these though nothing uses them."""
    import numpy

    for name in ("f2py", "testing"):
        spec = importlib.util.find_spec(f"numpy.{name}")
        if spec and spec.loader and spec.name not in sys.modules:
            spec.loader = loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            loader.exec_module(module)
            setattr(numpy, name, module)
