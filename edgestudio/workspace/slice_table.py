"""Every slice's score for every run, made in the background with the run on screen first."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from edgestudio.core.memo import Identity, Memo
from edgestudio.evaluation.batch import RecentResults
from edgestudio.evaluation.results import Evaluation, RunResult, Slice, SliceScore
from edgestudio.evaluation.slices import measured_columns, score_slices, slices_of, tag_columns
from edgestudio.project.attachment import PlacedWork
from edgestudio.workspace.jobs import Job, JobQueue, Jobs


class SliceTable(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.slices: list[Slice] = []
        self.scores: dict[str, list[SliceScore]] = {}  # by run, as far as they are known
        self._queue, self._recent, self._memo = JobQueue(jobs), RecentResults(), Memo()

    def request(self, evaluation: Evaluation, work: PlacedWork, results: Sequence[RunResult]) -> None:
        def score(job: Job) -> None:
            measured = measured_columns(evaluation, job.batch(self._recent))
            self._recent.forget_unused()
            slices = slices_of(tag_columns(evaluation.dataset, work), measured, results[0].images)
            scores = {}
            for result in job.batch().in_order("Scoring the slices", results):
                key = Identity(result.by_image), slices
                scores[result.name] = self._memo.get(
                    result.name, key, partial(score_slices, evaluation, result, slices, job.stop)
                )
                job.post(self._show, slices, dict(scores))

        if results:
            self._queue.request(score)
        else:
            self._queue.cancel()
            self._show([], {})

    def _show(self, slices: list[Slice], scores: dict[str, list[SliceScore]]) -> None:
        self.slices, self.scores = slices, scores
        self.changed.emit()
