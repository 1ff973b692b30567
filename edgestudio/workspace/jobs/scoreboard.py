"""The scores of the whole data set. Any change evaluates again whatever it made stale."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.core.messages import InputError
from edgestudio.evaluation.basis import have_same_basis
from edgestudio.evaluation.boxes.scoring import evaluate_boxes
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.scoring import unscored
from edgestudio.evaluation.engine.batch import RecentResults
from edgestudio.evaluation.live import MOST_ANALYSED_AHEAD, LiveRequest, analyse_runs, evaluate_live
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.discovery.listing import Snapshot, nearest_folder, snapshot
from edgestudio.files.origins import files_of
from edgestudio.project.data.dataset import Dataset, open_dataset, with_work
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run, pair_runs
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.jobs.watching import Watcher

SLIDER_PAUSE_MS = 250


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
        self.files_version = 0  # rises whenever files are found changed
        self._runs_on_screen: tuple[RunKey, ...] = ()
        self.class_on_screen: int | None = None
        self.queue = JobQueue(jobs)
        self._pause = QTimer(self, singleShot=True, interval=SLIDER_PAUSE_MS)
        self._pause.timeout.connect(self._start)
        self._watcher = Watcher(jobs)
        self._watcher.differs.connect(self._follow_files)
        self.reset()

    @property
    def is_waiting(self) -> bool:
        return self._pause.isActive()

    @property
    def is_final(self) -> bool:
        return self.is_scored and not self.is_stale

    def reset(self) -> None:
        self.queue.cancel()
        self._pause.stop()
        self._watcher.stop()
        self.evaluation: Evaluation = EdgeEvaluation()
        self.error: InputError | None = None  # of the data set as a whole
        self.is_stale = False  # the scores are those from before the last change
        self.is_scored = True  # every image has had its turn
        self.is_stopped = False
        self.files_version += 1
        self._request = LiveRequest(Project())
        self.recent = RecentResults()
        self._listing: _Listing | None = None
        self._analysed: tuple[RunKey, ...] = ()  # the runs that `look_at` last asked for

    def follow(self, request: LiveRequest) -> None:
        """Scores again if the request makes the scores stale. `changed` is emitted only later, with the new scores."""
        old, self._request = self._request, request
        project = request.project
        if request.project is old.project and request.by_annotator == old.by_annotator:
            return
        wants_more = request.by_annotator != old.by_annotator and not self.is_stopped
        if (
            not have_same_basis(old.project, project)
            or wants_more
            or (project.has_classes and project.labels != old.project.labels)
            or self._unmatched(old.project) != self._unmatched(project)
        ):
            is_dragged = project.pipeline != old.project.pipeline and len(project.runs) == len(old.project.runs)
            self._restart(pause=is_dragged)
        elif project != old.project and not self.is_stale:
            self.evaluation = self.evaluation.with_project(project)

    def look_at(self, edge_class: int | None, runs: tuple[RunKey, ...]) -> None:
        """Notes the class and the runs on screen, which are analysed first. Among many runs, only they are."""
        self.class_on_screen, self._runs_on_screen = edge_class, runs
        has_scores = self.is_final and not self.is_stopped and not self.error
        if not has_scores or runs == self._analysed or len(self.evaluation.runs) <= MOST_ANALYSED_AHEAD:
            return
        self._analysed, request, recent = runs, self._request, self.recent

        def analyse(job: Job) -> None:
            def show(fuller: EdgeEvaluation) -> None:
                job.post(self._show, fuller, True)

            if isinstance(evaluation := self.evaluation, EdgeEvaluation):  # as the job before this one left it
                analyse_runs(request, evaluation, job.batch(recent), show, self._on_screen, only_on_screen=True)

        self.queue.request(analyse, self._refused, interrupt=False)

    def refresh(self) -> None:
        """Looks at every file again, and goes on after a cancel."""
        self.files_version += 1
        self._restart(pause=False)
        self.changed.emit()

    def cancel(self) -> None:
        self.queue.cancel()
        self._pause.stop()
        self.is_stopped = True
        self.changed.emit()

    def _on_screen(self) -> tuple[int | None, tuple[RunKey, ...]]:
        return self.class_on_screen, self._runs_on_screen

    def _unmatched(self, project: Project) -> tuple[ImageKey, ...]:
        """The keys of work that fits no image. The notes name them, although no score depends on them."""
        attachment = self.evaluation.dataset.attachment
        return attachment.attach(project.work).apart if attachment.images else ()

    def _follow_files(self) -> None:
        # Waiting for the scores first keeps a run that is rewritten without pause from starving the others.
        if self.is_final and not self.is_stopped:
            self.refresh()

    def _restart(self, pause: bool) -> None:
        self.queue.cancel()
        self.is_stale, self.is_stopped, self._analysed = True, False, ()
        if pause:
            self._pause.start()
        else:
            self._start()

    def _start(self) -> None:
        self._pause.stop()
        request, recent, known = self._request, self.recent, self._listing
        old = self.evaluation if isinstance(self.evaluation, EdgeEvaluation) else EdgeEvaluation()
        project = request.project
        labels = project.has_classes and _stroke_labels(project)
        key = project.data, project.runs, project.protocol.truth_reading, labels, self.files_version
        if project.is_empty:
            self.reset()
            return

        def evaluate(job: Job) -> None:
            if project.boxes:
                job.post(self._watcher.watch, _snapshot(project))
                job.post(self._show, evaluate_boxes(project, job.batch(needs_kernels=False), strict=False), True)
                return
            listing = self._list_files(project, known, key, job)
            dataset = listing.dataset
            runs = [run for run in listing.runs if not run.is_live or dataset.photos]
            show = partial(job.post, self._show)
            if not old.dataset.truth:
                show(unscored(project, dataset, [replace(run, maps={}, by_class={}) for run in runs]), False)
            evaluate_live(request, dataset, runs, old, job.batch(recent), show, self._on_screen)
            recent.forget_unused()

        self.queue.request(evaluate, self._refused)

    def _list_files(self, project: Project, known: _Listing | None, key: object, job: Job) -> _Listing:
        if known and known.key == key and (dataset := with_work(known.dataset, project)).scored == known.dataset.scored:
            listing = replace(known, dataset=dataset)
            job.post(self._keep, listing)
            return listing
        job.post(self._keep, None)  # the watcher is about to look elsewhere
        before = _snapshot(project)
        job.post(self._watcher.watch, before)
        dataset = open_dataset(project)
        runs = pair_runs(project, dataset)
        sources = (source for run in runs for part in run.parts for source in part.maps.values())
        origins = dataset.files | files_of(origin for source in sources for origin in source.origins)
        deeper = {file.parent for file in origins - set(before)} - set(before)
        job.post(self._watcher.watch, snapshot(deeper) | before)
        listing = _Listing(key, dataset, runs)
        job.post(self._keep, listing)
        return listing

    def _keep(self, listing: _Listing | None) -> None:
        self._listing = listing

    def _show(self, evaluation: Evaluation, is_scored: bool) -> None:
        self.evaluation = evaluation.with_project(self._request.project)
        self.error, self.is_stale, self.is_scored = None, False, is_scored
        self.changed.emit()

    def _refused(self, error: InputError) -> None:
        if self.is_stale:
            self.evaluation = EdgeEvaluation(self._request.project)
        self.error, self.is_stale, self.is_scored = error, False, True
        self.changed.emit()


def _snapshot(project: Project) -> Snapshot:
    folders = {folder for source in project.listed_paths if (folder := nearest_folder(source))}
    return snapshot(folders | set(map(Path, project.single_files)))


def _stroke_labels(project: Project) -> object:
    """The stroke labels in use. They can define classes, so a change relists the files."""
    drawings = (drawing for work in project.work.values() for drawing in work.drawings.values())
    used = {label for drawing in drawings for label in drawing.stroke_list.labels}
    return [label.id for label in project.labels], used
