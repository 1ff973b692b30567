"""The cores that one task may use, where a batch has fewer images than cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")

OWN_CORES = ContextVar("own cores", default=1)


def side_by_side(works: Sequence[Callable[[], Result]]) -> list[Result]:
    """The kernels release the interpreter. Each of the works has one core."""
    if OWN_CORES.get() == 1 or len(works) == 1:
        return [work() for work in works]
    with ThreadPoolExecutor(OWN_CORES.get(), "edgestudio") as pool:
        return list(pool.map(lambda work: work(), works))
