"""The Numba options of every kernel."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import config, njit
from numpy.typing import NDArray

from cleartree.kernels.cache import KernelCache

Array = NDArray[Any]
Record = Any
"""One element of a structured array. Kernels receive it by reference."""

# Numba's casts. They keep a function to one compiled signature, and an unsigned index spares the
# check for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

_F = TypeVar("_F", bound=Callable[..., Any])

# Without its runtime Numba counts no references, which would cost more than a small node does.
# The price is that kernels can't allocate: they fill the arrays that they are given.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

_PACKAGE = Path(__file__).parents[1]
_SOURCES = [*sorted(_PACKAGE.glob("kernels/*.py")), _PACKAGE / "tree" / "nodes.py"]
_SOURCE_HASH = sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def kernel(function: _F, **overrides: bool) -> _F:
    """A function that Python calls. It compiles on first use and is cached on disk."""
    # The cache notices changes to a function's own file only, so its name carries the rest:
    # the other sources, and whether NUMBA_BOUNDSCHECK is on.
    function.__qualname__ += f"_{_SOURCE_HASH}" + "_checked" * bool(config.BOUNDSCHECK)
    compiled = njit(function, **_OPTIONS | overrides)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = KernelCache(function, allocates=overrides.get("_nrt", False))
    return cast(_F, compiled)


def brief_kernel(function: _F) -> _F:
    """A kernel that keeps the GIL, since releasing it would cost more than the call."""
    return kernel(function, nogil=False)


def allocating_kernel(function: _F) -> _F:
    """A kernel that may make arrays and lists."""
    return kernel(function, _nrt=True)


def subroutine(function: _F) -> _F:
    """A function that only kernels call."""
    return cast(_F, njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: _F) -> _F:
    """A subroutine that is always inlined, since it is short or on a hot path."""
    return cast(_F, njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))


def macro(function: _F) -> _F:
    """A subroutine that Numba expands inside its caller, which lets it return a slice."""
    return cast(_F, njit(function, inline="always", **_OPTIONS))
