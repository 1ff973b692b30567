"""The search for the pipeline's best setting, and its score on other images."""

from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QObject, Signal

from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation import tuning
from edgestudio.evaluation.basis import have_same_basis
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.project.options import DataSpec
from edgestudio.workspace.jobs.queues import Job, JobQueue
from edgestudio.workspace.workspace import Workspace


class Search(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.trials: dict[tuning.Cell, tuning.Trial] = {}
        self.tested: EdgeEvaluation | None = None  # the setting on other images
        self.queue = JobQueue(workspace.jobs, ends_with_project=True)
        self._workspace = workspace
        self._project = workspace.project
        self._started_from = _family(self._project.pipeline)
        self._basis = self._started_from, workspace.scoreboard.files_version
        workspace.changed.connect(self._drop_if_stale)

    @property
    def axes(self) -> list[tuning.Axis]:
        return tuning.axes_of(self._workspace.project.pipeline)

    def start(self) -> None:
        project, axes = self._workspace.project, self.axes

        def search(job: Job) -> None:
            trials = tuning.tune(project, project.pipeline, axes, job.batch(), partial(job.post, self._show))
            job.post(self.take, tuning.best_trial(trials))

        self._show({})
        self._started_from = _family(project.pipeline)
        self._project, self._basis = project, (self._started_from, self._workspace.scoreboard.files_version)
        self.queue.request(search)

    def take(self, trial: tuning.Trial) -> None:
        project = self._workspace.project
        tuned = replace(project, pipeline=trial.pipeline, pipeline_tuned_on=project.data.gt or project.data.images)
        self._workspace.edit(tuned, "Take a setting from the search")

    def score_on(self, data: DataSpec) -> None:
        project = self._workspace.project

        def score(job: Job) -> None:
            job.post(self._show_tested, tuning.score_setting(project, data, project.pipeline, job.batch()))

        self.queue.request(score)

    def _show(self, trials: dict[tuning.Cell, tuning.Trial]) -> None:
        self.trials = trials
        self.changed.emit()

    def _show_tested(self, evaluation: EdgeEvaluation) -> None:
        self.tested = evaluation
        self.changed.emit()

    def _drop_if_stale(self) -> None:
        project = self._workspace.project
        # A trial may have automatic thresholds, and taking it must not discard the search.
        is_tried = any(_family(trial.pipeline) == _family(project.pipeline) for trial in self.trials.values())
        basis = self._started_from if is_tried else _family(project.pipeline), self._workspace.scoreboard.files_version
        old, self._project = self._project, project
        has_same_truth = old is project or have_same_basis(replace(old, runs=()), replace(project, runs=()))
        if basis != self._basis or not has_same_truth:
            self._basis, self.tested = basis, None
            self.queue.cancel()
            self._show({})


@lru_cache(maxsize=1024)
def _family(pipeline: Pipeline) -> Pipeline:
    """Gives the same pipeline for all those that differ only in the values that are searched."""
    axes = tuning.axes_of(pipeline)
    return tuning.at_cell(pipeline, axes, (0,) * len(axes)).curve
