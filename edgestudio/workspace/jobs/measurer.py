"""The measurements of the whole data set, kept up to date while a mode shows them."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.core.messages import InputError
from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.engine.batch import RecentResults
from edgestudio.evaluation.measuring.plan import measure_project
from edgestudio.evaluation.measuring.results import Measurements
from edgestudio.project.model import Project
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.jobs.scoreboard import SLIDER_PAUSE_MS


@dataclass(frozen=True, eq=False)
class Measured:
    measurements: Measurements | None = None
    error: InputError | None = None
    is_stale: bool = False  # some images have yet to be measured with the present settings


class Measurer(QObject):
    changed = Signal()
    finished = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._queue = JobQueue(jobs)
        self._pause = QTimer(self, singleShot=True, interval=SLIDER_PAUSE_MS)
        self._pause.timeout.connect(self.start)
        self.reset()

    @property
    def is_waiting(self) -> bool:
        return self._pause.isActive()

    @property
    def is_stopped(self) -> bool:
        return self.state.is_stale and not (self.is_waiting or self._queue.running)

    def reset(self) -> None:
        self._queue.cancel()
        self._pause.stop()
        self.state, self.recent = Measured(), RecentResults()
        self._project, self._files_version = Project(), 0
        self._class_id: int | None = None
        self._key: object = None

    def rest(self) -> None:
        """Stops while no mode shows the measurements."""
        if self.state.is_stale and self._key is not None:
            self._queue.cancel()
            self._pause.stop()
            self._key = None

    def follow(self, project: Project, class_id: int | None, files_version: int) -> None:
        """A new limit or scale only judges again. Any other change measures again."""
        is_same = project is self._project and (class_id, files_version) == (self._class_id, self._files_version)
        if is_same and self._key is not None:
            return
        spec, old_spec = project.measuring, self._project.measuring
        is_dragged = (spec.at, spec.bridge, spec.min_length) != (old_spec.at, old_spec.bridge, old_spec.min_length)
        self._project, self._class_id, self._files_version = project, class_id, files_version
        self.state = replace(self.state, measurements=self._judged(self.state.measurements))
        key = basis_of(project), project.pipeline, replace(spec, limits=()), class_id, files_version
        if key == self._key and not self.state.error:
            return
        self._queue.cancel()
        self._key, self.state = key, replace(self.state, is_stale=True)
        if is_dragged and self.state.measurements:
            self._pause.start()
        else:
            self.start()

    def start(self) -> None:
        self._pause.stop()
        project, class_id, recent = self._project, self._class_id, self.recent

        def measure(job: Job) -> None:
            show = partial(job.post, self._show)
            job.post(self._finish, measure_project(project, job.batch(recent), class_id, show))
            recent.forget_unused()

        self._queue.request(measure, self._refuse)

    def _judged(self, measurements: Measurements | None) -> Measurements | None:
        return measurements and replace(measurements, project=self._project)

    def _show(self, new: Measurements) -> None:
        """An image keeps its old figures until its turn comes, so that the table does not blink."""
        old = self.state.measurements
        if old and old.subject.name == new.subject.name:
            new = replace(new, outcomes={**old.outcomes, **new.outcomes})
        self.state = Measured(self._judged(new), is_stale=True)
        self.changed.emit()

    def _finish(self, measurements: Measurements) -> None:
        self.state = Measured(self._judged(measurements))
        self.finished.emit()

    def _refuse(self, error: InputError) -> None:
        self.state = Measured(error=error)
        self.changed.emit()
