"""The kernels' machine code on disk. An entry that is damaged, or can't be written, is compiled.

This builds on private parts of Numba, which is why pyproject.toml bounds its version.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from zlib import crc32

from numba.core.caching import FunctionCache, IndexDataCacheFile


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Damaged machine code would crash the process, so each entry carries a checksum. It carries
    its key too, as two processes that save at once can each claim the same file name."""

    def save(self, key: Any, data: Any) -> None:
        entry = self._dump((key, data))
        super().save(key, (crc32(entry), entry))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # unpickling damaged bytes can raise anything
            checksum, entry = super().load(key)
            if crc32(entry) == checksum:
                saved_key, data = pickle.loads(entry)
                return data if saved_key == key else None
        return None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:
            return {}


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        super().__init__(function)
        self._allocates = allocates
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Setting up the compiler imports all its implementations, and SciPy. Only a kernel that
        # allocates needs any of that in order to run.
        if self._allocates:
            target_context.refresh()
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, ValueError):  # a full disk, or a damaged index that names no file
            self._save_overload(sig, data)
