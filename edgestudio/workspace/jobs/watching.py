"""Notices files that change on disk, and the checkpoints that a project's patterns come to match."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.core.messages import examples
from edgestudio.files.discovery.listing import Snapshot, snapshot
from edgestudio.project.model import Project
from edgestudio.project.runs.patterns import new_runs
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.document import Document
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs

PAUSE_MS = 1500
PAUSE_TO_LOOK = 20  # a slow drive is looked at less often


def _pause_after(seconds: float) -> int:
    return max(PAUSE_MS, round(1000 * PAUSE_TO_LOOK * seconds))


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
        self._timer.start(_pause_after(seconds))
        if known is self._known and not is_same:
            self.differs.emit()


class NewRuns(QObject):
    def __init__(self, jobs: Jobs, document: Document, say: Callable[[str], object]) -> None:
        super().__init__()
        self._document, self._say, self._queue = document, say, JobQueue(jobs, ends_with_project=True)
        self._last_seen: Snapshot = {}
        self._timer = QTimer(self, interval=PAUSE_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self) -> None:
        project = self._document.project

        def look(job: Job) -> None:
            started, runs = time.monotonic(), new_runs(project)
            job.post(self._timer.setInterval, _pause_after(time.monotonic() - started))
            job.post(self._take, project, runs, snapshot(Path(run.source.text) for run in runs))

        if project.run_patterns and not self._queue.running:
            self._queue.request(look)

    def _take(self, looked_at: Project, runs: list[RunSpec], seen: Snapshot) -> None:
        """Adds the new runs, except those whose folder changed since the last look and so is still being written."""
        last, self._last_seen, project = self._last_seen, seen, self._document.project
        ready = [run for run, (folder, state) in zip(runs, seen.items(), strict=True) if last.get(folder) == state]
        if ready and (project.runs, project.run_patterns) == (looked_at.runs, looked_at.run_patterns):
            self._document.amend(project.with_runs(*ready))
            self._say(f"New: {examples([run.name for run in ready])}")
