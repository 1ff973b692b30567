"""Cancelling work, from another thread and in the middle of a kernel."""

import numpy as np


class Cancelled(Exception):
    """Raised inside work whose `Stop` was set."""


class Stop:
    """The flag is an array so that compiled code can watch it without the interpreter."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.uint8)

    def set(self) -> None:
        self.flag[0] = 1

    @property
    def is_set(self) -> bool:
        return bool(self.flag[0])

    def check(self) -> None:
        if self.is_set:
            raise Cancelled
