"""The scores of the whole data set. Any change evaluates again whatever it made stale."""

import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.core.messages import InputError
from edgestudio.evaluation import analysis
from edgestudio.evaluation.batch import Batch, RecentResults
from edgestudio.evaluation.results import Evaluation, RunResult
from edgestudio.evaluation.scoring import evaluate_gradually, with_points
from edgestudio.evaluation.survey import glance
from edgestudio.files.discovery import watching
from edgestudio.project.dataset import Dataset, open_dataset, redrawn
from edgestudio.project.model import LIVE_RUN, Project
from edgestudio.project.runs import Run, pair_runs
from edgestudio.workspace.jobs import Job, JobQueue, Jobs

SLIDER_PAUSE_MS = 250
WATCH_MS = 1500


@dataclass(frozen=True)
class _Listing:
    """The paired files. They stand until the paths change or the watcher sees a change, so a stroke lists nothing."""

    key: object
    dataset: Dataset
    runs: list[Run]


class Scoreboard(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.evaluation = Evaluation()
        self.error: InputError | None = None  # of the data set as a whole
        self.is_stale = False  # the scores are those from before the last change
        self.is_scored = True  # every image has had its turn
        self.is_stopped = False
        self.files_seen = 0  # rises whenever files are found changed
        self.queue = JobQueue(jobs)
        self.first_image: str | None = None
        self.first_run: str | None = None
        self._project, self._by_annotator = Project(), False
        self._memory = RecentResults()
        self._snapshot: watching.Snapshot = {}
        self._listing: _Listing | None = None
        self._watching = JobQueue(jobs)
        self._pause = QTimer(self, singleShot=True, interval=SLIDER_PAUSE_MS)
        self._pause.timeout.connect(self._start)
        self._watch = QTimer(self, singleShot=True)
        self._watch.timeout.connect(self._look_at_files)

    @property
    def is_waiting(self) -> bool:
        return self._pause.isActive()

    @property
    def is_final(self) -> bool:
        return self.is_scored and not self.is_stale

    def reset(self) -> None:
        self.queue.cancel()
        self._pause.stop()
        self._watch.stop()
        self._project, self.evaluation, self.error, self._memory = Project(), Evaluation(), None, RecentResults()
        self.is_stale, self.is_scored, self.is_stopped, self._snapshot = False, True, False, {}
        self._listing = None

    def follow(self, project: Project, by_annotator: bool) -> None:
        """`by_annotator` asks for each run against each annotator, in place of its kinds of error."""
        old, self._project = self._project, project
        more_wanted, self._by_annotator = by_annotator != self._by_annotator and not self.is_stopped, by_annotator
        if _scored_part(project) != _scored_part(old) or more_wanted:
            dragged = project.canny != old.canny and [run.name for run in project.runs] == [r.name for r in old.runs]
            self._restart(pause=dragged)
        elif project != old and not self.is_stale:
            self.evaluation = replace(self.evaluation, project=project)

    def refresh(self) -> None:
        """Looks at every file again, and goes on after a cancel."""
        self.files_seen += 1
        self._restart(pause=False)
        self.changed.emit()

    def cancel(self) -> None:
        self.queue.cancel()
        self._pause.stop()
        self.is_stopped = True
        self.changed.emit()

    def _restart(self, pause: bool) -> None:
        self.queue.cancel()
        self.is_stale, self.is_stopped = True, False
        if pause:
            self._pause.start()
        else:
            self._start()

    def _start(self) -> None:
        self._pause.stop()
        if self._project.is_empty:
            self.reset()
            return
        project, old, memory, by_annotator = self._project, self.evaluation, self._memory, self._by_annotator
        pair = partial(self._pair, project, self._listing, (project.data, project.runs, self.files_seen))
        self.queue.request(
            lambda job: self._evaluate(project, pair(job), old, memory, by_annotator, job), self._refused
        )

    def _pair(self, project: Project, known: _Listing | None, key: object, job: Job) -> _Listing:
        if known and known.key == key and (dataset := redrawn(known.dataset, project)).scored == known.dataset.scored:
            return replace(known, dataset=dataset)
        job.post(self._keep, None)  # the watcher is about to look elsewhere
        snapshot = watching.snapshot({*map(watching.folder_of, project.sources)})
        job.post(self._watch_files, snapshot)
        dataset = open_dataset(project)
        runs = pair_runs(project, dataset)
        origins = dataset.files.union(source.origin for run in runs for source in run.sources.values())
        deeper = {origin.parent for origin in origins if isinstance(origin, Path)} - set(snapshot)
        job.post(self._watch_files, watching.snapshot(deeper) | snapshot)
        job.post(self._keep, listing := _Listing(key, dataset, runs))
        return listing

    def _keep(self, listing: _Listing | None) -> None:
        self._listing = listing

    def _evaluate(
        self, project: Project, listing: _Listing, old: Evaluation, memory: RecentResults, by_annotator: bool, job: Job
    ) -> None:
        dataset, runs = listing.dataset, listing.runs
        if not old.dataset.truth:
            job.post(self._show, _unscored(project, dataset, [replace(run, sources={}) for run in runs]), False)
        batch = job.batch(memory)
        if _read_part(project) != _read_part(old.project) or not any(one.run.sources for one in old.results):
            glanced = [glance(run, dataset, project.protocol, batch) for run in runs]
            job.post(self._show, _unscored(project, dataset, glanced), False)

        def show(evaluation: Evaluation, is_scored: bool = True) -> Evaluation:
            evaluation = _with_what_still_holds(evaluation, old)
            job.post(self._show, evaluation, is_scored)
            return evaluation

        arriving = partial(show, is_scored=False)
        evaluation = evaluate_gradually(project, dataset, runs, batch, arriving, self.first_image)
        if old.agreement and _read_part(project) == _read_part(old.project):  # after a stroke, this is one image
            evaluation = _with_agreement(evaluation, batch)
        evaluation = show(evaluation)
        evaluation = show(with_points(evaluation, batch, None))
        evaluation = show(analysis.with_intervals(evaluation, batch))
        if by_annotator:
            evaluation = show(_with_agreement(evaluation, batch))
        learn = analysis.against_each if by_annotator else analysis.diagnosed
        for result in sorted(evaluation.ranked, key=lambda result: result.name != self.first_run):
            if result.name != LIVE_RUN:
                evaluation = show(evaluation.with_result(learn(dataset, result, batch)))
        job.post(self._show, _with_agreement(evaluation, batch), True)
        memory.forget_unused()

    def _show(self, evaluation: Evaluation, is_scored: bool) -> None:
        self.evaluation = replace(evaluation, project=self._project)
        self.error, self.is_stale, self.is_scored = None, False, is_scored
        self.changed.emit()

    def _refused(self, error: InputError) -> None:
        if self.is_stale:
            self.evaluation = Evaluation(self._project)
        self.error, self.is_stale, self.is_scored = error, False, True
        self.changed.emit()

    def _watch_files(self, snapshot: watching.Snapshot) -> None:
        self._snapshot = snapshot
        self._watch.start(WATCH_MS)

    def _look_at_files(self) -> None:
        known = self._snapshot

        def look(job: Job) -> None:
            started = time.monotonic()
            same = watching.snapshot(known) == known
            job.post(self._looked, known, same, time.monotonic() - started)

        self._watching.request(look)

    def _looked(self, known: watching.Snapshot, same: bool, seconds: float) -> None:
        # Waiting for the scores first keeps a run that is rewritten without pause from starving the others.
        if known is self._snapshot and not same and not self.is_stopped and self.is_final:
            self.refresh()
        self._watch.start(max(WATCH_MS, round(20_000 * seconds)))


def _read_part(project: Project) -> object:
    """What decides how a stored run's maps are read."""
    runs = [replace(run, detector=None) if run.name == LIVE_RUN else run for run in project.runs]
    return project.data, runs, project.protocol


def _scored_part(project: Project) -> object:
    excluded = [(name, one.label) for name, one in project.annotators.items() if not one.scored]
    drawn = project.drawings, project.ignored, project.use_revisions
    return project.data, project.runs, project.protocol, excluded, drawn


def _with_agreement(evaluation: Evaluation, batch: Batch) -> Evaluation:
    agreement = analysis.measure_agreement(evaluation.project, evaluation.dataset, batch, strict=False)
    return replace(evaluation, agreement=agreement)


def _unscored(project: Project, dataset: Dataset, runs: list[Run]) -> Evaluation:
    results = [RunResult(run, replace(project.protocol, nms=run.nms), expected=len(dataset.scored)) for run in runs]
    return Evaluation(project, dataset, tuple(results))


def _with_what_still_holds(new: Evaluation, old: Evaluation) -> Evaluation:
    """Keeps the analyses of runs whose counts are the very same, so that they do not blink out and back."""
    kept = 0
    for result in new.results:
        was = old.result(result.name)
        if was and was.images == result.images and all(was.by_image[i] is result.by_image[i] for i in was.images):
            kept += 1
            held = {name: getattr(result, name) or getattr(was, name) for name in ("diagnosis", "against", "intervals")}
            new = new.with_result(replace(result, **held))
    if kept == len(new.results) == len(old.results):
        new = replace(new, differences=new.differences or old.differences)
    if new.agreement is None and new.protocol == old.protocol and new.dataset.truth == old.dataset.truth:
        new = replace(new, agreement=old.agreement)
    return new
