"""Why does my number differ? The rows arrive one by one."""

from PySide6.QtCore import QObject, Signal

from edgestudio.evaluation.sensitivity import Variation, variations
from edgestudio.workspace.jobs import Job, JobQueue
from edgestudio.workspace.workspace import Workspace


class Sensitivity(QObject):
    """The run on screen, scored with one setting changed at a time."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.rows: list[Variation] = []
        self.queue = JobQueue(workspace.jobs, ends_with_project=True)
        dataset, result = workspace.evaluation.dataset, workspace.result
        assert result is not None

        def vary(job: Job) -> None:
            for variation in variations(dataset, result, job.batch()):
                job.post(self._add, variation)

        self.queue.request(vary)

    def _add(self, variation: Variation) -> None:
        self.rows.append(variation)
        self.changed.emit()
