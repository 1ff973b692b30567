"""The analyses that are made only when their panel is opened: slices, and why a number differs."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from edgestudio.core.memo import Identity, Memo
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult, Slice, SliceScore, Variation
from edgestudio.evaluation.edges.sensitivity import variations
from edgestudio.evaluation.edges.slices import measured_columns, score_slices, slices_of, tag_columns
from edgestudio.evaluation.engine.batch import RecentResults
from edgestudio.project.work.attachment import AttachedWork
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.workspace import Workspace


class Sensitivity(QObject):
    """The run on screen, scored with one setting changed at a time."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.rows: list[Variation] = []
        self.queue = JobQueue(workspace.jobs, ends_with_project=True)
        dataset, result = workspace.dataset, workspace.shown.result
        assert result is not None

        def vary(job: Job) -> None:
            for variation in variations(dataset, result, job.batch()):
                job.post(self._add, variation)

        self.queue.request(vary)

    def _add(self, variation: Variation) -> None:
        self.rows.append(variation)
        self.changed.emit()


class SliceTable(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.slices: list[Slice] = []
        self.scores: dict[str, list[SliceScore]] = {}  # by run, as far as they are known
        self._queue, self._recent, self._memo = JobQueue(jobs), RecentResults(), Memo()

    def request(self, evaluation: EdgeEvaluation, work: AttachedWork, results: Sequence[RunResult]) -> None:
        def score(job: Job) -> None:
            measured = measured_columns(evaluation, job.batch(self._recent))
            self._recent.forget_unused()
            slices = slices_of(tag_columns(evaluation.dataset, work), measured, results[0].images)
            scores = {}
            for result in job.batch().in_order("Scoring the slices", results):
                key = Identity(result.by_image), slices
                compute = partial(score_slices, evaluation, result, slices, job.stop)
                scores[result.name] = self._memo.get(result.name, key, compute)
                job.post(self._show, slices, dict(scores))

        if results:
            self._queue.request(score)
        else:
            self._queue.cancel()
            self._show([], {})

    def _show(self, slices: list[Slice], scores: dict[str, list[SliceScore]]) -> None:
        self.slices, self.scores = slices, scores
        self.changed.emit()
