"""Compiled loops. Importing one imports numba, so callers import them late."""

from collections.abc import Callable

# Is called when a kernel is not in numba's cache, and may fill the cache in a quicker way.
before_compiling: Callable[[], None] | None = None
