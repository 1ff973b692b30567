"""The decorators that all kernels use."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from edgestudio.core.edges import kernels

# numba watches only a kernel's own file, but compiles in what the kernel calls from other files. When frozen,
# it watches the executable instead, and the two on Windows would discard each other's kernels.
_SOURCES_CHANGED = max(path.stat().st_mtime for path in Path(__file__).parent.glob("*.py"))


class _ForgivingCache(FunctionCache):
    """A truncated cache file or a full disk costs a compilation, not the evaluation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _SOURCES_CHANGED

    def load_overload(self, signature: Any, context: Any) -> Any:
        if kernels.before_compiling and not self.has_entries():
            kernels.before_compiling()
        return self._loaded(signature, context)

    def _loaded(self, signature: Any, context: Any) -> Any:
        """numba's own method first imports its whole compiler, which takes 0.3 s; running needs only the runtime."""
        try:
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def has_entries(self) -> bool:
        with suppress(Exception):
            return bool(self._cache_file._load_index())
        return False

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any]) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # raised where no folder is writable
        compiled._cache = _ForgivingCache(function)
    return compiled


def is_compiled(function: Any) -> bool:
    """Whether a kernel is loaded or cached. Where there is no cache, compiling ahead gains nothing, so that counts."""
    cache = function._cache
    return bool(function.signatures) or not isinstance(cache, _ForgivingCache) or cache.has_entries()


def helper(function: Callable[..., Any]) -> Any:
    """Marks what only kernels call. It has no cache and no way in from Python, which both take time to compile."""
    return register_jitable(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
