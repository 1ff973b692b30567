"""Who goes first for a core: the picture that the user waits for, then the panels, then batches."""

import os
import sys
import time

from PySide6.QtCore import QObject, Signal

from edgestudio.core.stop import Stop

BUILDING_SECONDS = 0.1  # how long the others give way to a picture, at most
PAINTING_SECONDS = 0.015
BETWEEN_MOVES_SECONDS = 0.2  # after a picture, the user is likely to ask for the next
PANEL_PAUSE_SECONDS = 0.006  # lets the canvas paint before the panels draw


class Priority(QObject):
    picture_arrived = Signal()  # the first after a request

    def __init__(self) -> None:
        super().__init__()
        self.is_picture_awaited = False
        self._batches_wait_until = 0.0

    def await_picture(self) -> None:
        self.is_picture_awaited = True
        self._hold_batches(BUILDING_SECONDS)

    def deliver_picture(self, is_complete: bool) -> None:
        was_awaited, self.is_picture_awaited = self.is_picture_awaited, False
        if was_awaited or not is_complete:
            self._hold_batches(PAINTING_SECONDS)
        if was_awaited:
            self.picture_arrived.emit()

    def forget_picture(self) -> None:
        self.is_picture_awaited = False

    def batches_wait(self) -> bool:
        return time.monotonic() < self._batches_wait_until

    def batches_spare_a_core(self) -> bool:
        return time.monotonic() < self._batches_wait_until + BETWEEN_MOVES_SECONDS

    def _hold_batches(self, seconds: float) -> None:
        self._batches_wait_until = time.monotonic() + seconds


class GivingWay(Stop):
    """Makes a batch wait, wherever it checks for a cancel, while the user waits for a picture."""

    def __init__(self, stop: Stop, priority: Priority) -> None:
        super().__init__()
        self.flag, self._priority = stop.flag, priority

    def check(self) -> None:
        while self._priority.batches_wait() and not self.is_set:
            time.sleep(0.005)
        super().check()


def lower_this_thread() -> None:
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        os.nice(5)
