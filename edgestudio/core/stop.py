"""Cancelling a task, even in the middle of a kernel, and the cores that one task may use."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

Result = TypeVar("Result")

OWN_CORES = ContextVar("own cores", default=1)


class Cancelled(Exception):
    """Raised inside a task whose `Stop` was set."""


class Stop:
    """The flag is an array so that compiled code can watch it without the interpreter. Beside it, a matcher
    leaves the percentage of its steps that it has done."""

    def __init__(self) -> None:
        self.flag = np.zeros(2, np.uint8)
        self.layers = 0, 1  # of the truth: how many are matched, and how many there are

    def set(self) -> None:
        self.flag[0] = 1

    @property
    def is_set(self) -> bool:
        return bool(self.flag[0])

    @property
    def share_done(self) -> float:
        """How much of the latest image has been matched, from 0 to 1."""
        return (self.layers[0] + int(self.flag[1]) / 100) / self.layers[1]

    def check(self) -> None:
        if self.is_set:
            raise Cancelled


def side_by_side(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """Runs the tasks in threads, with one core each. That helps because the kernels release the interpreter."""
    if OWN_CORES.get() == 1 or len(tasks) == 1:
        return [task() for task in tasks]
    with ThreadPoolExecutor(OWN_CORES.get(), "edgestudio") as pool:
        return list(pool.map(lambda task: task(), tasks))
