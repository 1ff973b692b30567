"""The commands of the Canny studio, and its search."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from edgestudio.detectors.canny import MAX_MAGNITUDE, Detector, step_response
from edgestudio.detectors.canny_code import cpp_code, python_code
from edgestudio.evaluation import tuning
from edgestudio.evaluation.results import Evaluation
from edgestudio.evaluation.survey import spread
from edgestudio.project.model import DataSpec, RunSpec
from edgestudio.workspace.jobs import Job, JobQueue
from edgestudio.workspace.workspace import Workspace

MOST_PINNED = 8


def change_canny(workspace: Workspace, **settings: Any) -> None:
    workspace.hold_image()
    workspace.edit("Canny setting", merge=True, canny=replace(workspace.project.canny, **settings))


def set_thresholds(workspace: Workspace, low: float | None = None, high: float | None = None) -> None:
    """With one of the two, the other keeps the locked ratio, or else stays where it is until it is pushed."""
    canny = workspace.project.canny
    if (low is None) != (high is None) and workspace.view.lock_ratio and canny.ratio:
        high = round(min((low or 0) / canny.ratio, MAX_MAGNITUDE), 6) if high is None else high
        change_canny(workspace, high=high)
        return
    high = max(canny.high or 0, low or 0) if high is None else high
    low = min(canny.low if low is None else low, high)
    change_canny(workspace, high=high, ratio=low / high if high else canny.ratio)


def set_high_share(workspace: Workspace, threshold: float) -> None:
    """Sets `high` from a threshold of the soft map, keeping the ratio that made its curve."""
    change_canny(workspace, high=round(threshold * step_response(workspace.project.canny.sigma), 1))


def start_from(workspace: Workspace, method: str) -> None:
    """`median` or `otsu`, on the photo on screen."""

    def start() -> None:
        if workspace.inspection and (stages := workspace.inspection.own.stages):
            low, high = stages.median_thresholds() if method == "median" else stages.otsu_thresholds()
            set_thresholds(workspace, round(low, 1), round(high, 1))

    workspace.inspector.in_turn(start, needs_picture=True)


def keep_as_run(workspace: Workspace, name: str) -> None:
    project = workspace.project
    run = RunSpec(name.strip() or project.canny.name, detector=project.canny, tuned_on=project.canny_tuned_on)
    workspace.document.edit(project.with_runs(run), "Keep as a run")


def add_gradient_run(workspace: Workspace, method: str) -> None:
    detector = Detector(method, channel=workspace.project.canny.channel, white=workspace.project.canny.white)
    workspace.document.edit(workspace.project.with_runs(RunSpec(detector.name, detector=detector)), "Add run")


def toggle_pin(workspace: Workspace, image: str | None) -> None:
    pinned = workspace.project.pinned
    if image in pinned:
        workspace.edit("Unpin", pinned=tuple(one for one in pinned if one != image))
    elif len(pinned) >= MOST_PINNED:
        workspace.said.emit(f"The contact sheet holds {MOST_PINNED} photos. Unpin one first.")
    elif image in workspace.evaluation.dataset.photos:
        workspace.edit("Pin", pinned=(*pinned, image))


def pin_several(workspace: Workspace) -> None:
    if photos := sorted(workspace.evaluation.dataset.photos):
        workspace.edit("Pin", pinned=tuple(spread(photos, 4)))


def is_deep(workspace: Workspace) -> bool:
    photo = workspace.inspection.opened.photo if workspace.inspection else None
    return photo is not None and photo.itemsize > 1


def code(workspace: Workspace, language: str) -> str:
    return (python_code if language == "Python" else cpp_code)(workspace.project.canny, is_deep(workspace))


class Search(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.trials: dict[tuning.Cell, tuning.Trial] = {}
        self.tested: Evaluation | None = None  # the setting on other images
        self.queue = JobQueue(workspace.jobs)
        self._workspace = workspace
        self._basis: object = None
        workspace.document.changed.connect(self._drop_if_stale)

    def start(self) -> None:
        project = self._workspace.project

        def search(job: Job) -> None:
            trials = tuning.tune(project, project.canny, job.batch(), lambda so_far: job.post(self._show, so_far))
            job.post(self.take, tuning.best_trial(trials))

        self._show({})
        self.queue.request(search)

    def take(self, trial: tuning.Trial) -> None:
        data = self._workspace.project.data
        self._workspace.edit(
            "Take a setting from the search", canny=trial.detector, canny_tuned_on=data.gt or data.images
        )

    def score_on(self, data: DataSpec) -> None:
        project = self._workspace.project

        def score(job: Job) -> None:
            job.post(self._show_tested, tuning.score_setting(project, data, project.canny, job.batch()))

        self.queue.request(score)

    def _show(self, trials: dict[tuning.Cell, tuning.Trial]) -> None:
        self.trials = trials
        self.changed.emit()

    def _show_tested(self, evaluation: Evaluation) -> None:
        self.tested = evaluation
        self.changed.emit()

    def _drop_if_stale(self) -> None:
        project = self._workspace.project
        truth = project.drawings, project.ignored, project.use_revisions, project.annotators
        basis = project.data, project.protocol, project.canny.channel, project.canny.white, truth
        if basis != self._basis:
            self._basis, self.tested = basis, None
            self.queue.cancel()
            self._show({})
