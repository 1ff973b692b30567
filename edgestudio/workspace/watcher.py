"""Notices that the project's files have changed on disk."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.files.discovery.watching import Snapshot, snapshot
from edgestudio.workspace.jobs import Job, JobQueue, Jobs

PAUSE_MS = 1500
PAUSE_TO_LOOK = 20  # a slow drive is looked at less often


class Watcher(QObject):
    differs = Signal()  # at each look, until it is given a snapshot that is true again

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._known: Snapshot = {}
        self._queue = JobQueue(jobs)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)

    def watch(self, known: Snapshot) -> None:
        self._known = known
        self._timer.start(PAUSE_MS)

    def stop(self) -> None:
        self._timer.stop()
        self._queue.cancel()

    def _look(self) -> None:
        known = self._known

        def look(job: Job) -> None:
            started = time.monotonic()
            is_same = snapshot(known) == known
            job.post(self._looked, known, is_same, time.monotonic() - started)

        self._queue.request(look)

    def _looked(self, known: Snapshot, is_same: bool, seconds: float) -> None:
        self._timer.start(max(PAUSE_MS, round(1000 * PAUSE_TO_LOOK * seconds)))
        if known is self._known and not is_same:
            self.differs.emit()
