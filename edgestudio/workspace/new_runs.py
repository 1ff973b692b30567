"""Adds checkpoints as they are written: the folders that a project's patterns come to match."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from edgestudio.core.messages import examples
from edgestudio.files.discovery.watching import Snapshot, snapshot
from edgestudio.project.model import Project, RunSpec
from edgestudio.project.run_patterns import new_runs
from edgestudio.workspace.document import Document
from edgestudio.workspace.jobs import Job, JobQueue, Jobs

LOOK_MS = 2000


class NewRuns(QObject):
    def __init__(self, jobs: Jobs, document: Document, say: Callable[[str], object]) -> None:
        super().__init__()
        self._document, self._say, self._queue = document, say, JobQueue(jobs, ends_with_project=True)
        self._last_seen: Snapshot = {}
        self._timer = QTimer(self, interval=LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self) -> None:
        project = self._document.project

        def look(job: Job) -> None:
            runs = new_runs(project)
            job.post(self._take, project, runs, snapshot(Path(run.path or "") for run in runs))

        if project.run_patterns and not self._queue.running:
            self._queue.request(look)

    def _take(self, looked_at: Project, runs: list[RunSpec], seen: Snapshot) -> None:
        """A folder that has changed since the last look is still being written."""
        last, self._last_seen, project = self._last_seen, seen, self._document.project
        ready = [run for run, (folder, state) in zip(runs, seen.items(), strict=True) if last.get(folder) == state]
        if ready and (project.runs, project.run_patterns) == (looked_at.runs, looked_at.run_patterns):
            self._document.amend(project.with_runs(*ready))
            self._say(f"New: {examples([run.name for run in ready])}")
