"""Teaching a detector from what is done, and the aids that follow: the next photos, and a second look."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.metrics.consensus import Dispute
from edgestudio.core.metrics.regions import Box
from edgestudio.detectors.taught.examples import Learner
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.detectors.taught.network import weights
from edgestudio.detectors.taught.record import Teaching
from edgestudio.detectors.taught.trees import TreeLearner
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.engine.batch import RecentResults
from edgestudio.evaluation.survey.questions import open_truth_questions, require_answers
from edgestudio.evaluation.teaching.learning import estimate_text, finished_truth, teach
from edgestudio.evaluation.teaching.next_photos import most_needed
from edgestudio.evaluation.teaching.second_look import Contradiction, second_look
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.maps import taught_model_of
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.workspace import preferences
from edgestudio.workspace.annotate import settling
from edgestudio.workspace.annotate.mode import Annotate
from edgestudio.workspace.annotate.view import NEEDED, AnnotateView, Offer, annotating
from edgestudio.workspace.commands.viewing import take_tool
from edgestudio.workspace.jobs.queues import Job, JobQueue
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.wording import shown_text
from edgestudio.workspace.workspace import Workspace

TAUGHT = "Taught"
_USES_NETWORK = "teaches on the network"


class _TeachingQueue(JobQueue):
    """A teaching replaces the one under way, whose result would be stale."""


def uses_network() -> bool:
    return preferences.recall(_USES_NETWORK, True)


def use_network(is_wanted: bool) -> None:
    preferences.remember(**{_USES_NETWORK: is_wanted})


def needs_download() -> bool:
    return uses_network() and not weights.has_weights()


def teach_without_network(workspace: Workspace) -> None:
    use_network(False)
    teach_detector(workspace)


def teach_with_weights(workspace: Workspace, path: Path) -> None:
    weights.copy_weights(path)
    teach_detector(workspace)


def teach_detector(workspace: Workspace, may_download: bool = False) -> None:
    project, with_network = workspace.project, uses_network()

    def learn(job: Job) -> None:
        job.progress("Teaching")
        dataset = open_dataset(project)
        require_answers([], open_truth_questions(project, dataset, job.batch()))
        if may_download and finished_truth(dataset):
            try:
                weights.download_weights(partial(job.progress, "Downloading the network"), job.stop)
            except InputError as error:
                offer = "Teach without the network", partial(teach_without_network, workspace)
                job.post(workspace.notify, Notice(shown_text(error, has_buttons=False), offer=offer))
                return
        learner = _learner(with_network and weights.has_weights())
        model, used = teach(dataset, project.protocol, learner, job.batch(), *_earlier(project))
        job.post(propose, model, used.text(project))

    def propose(model: TaughtModel, lines: str) -> None:
        now, source = workspace.project, StoredModel(model.content, model.suffix)
        old = _taught_run(now)
        changed = now.with_run_changed(replace(old, source=source)) if old else now.with_runs(RunSpec(TAUGHT, source))
        workspace.edit(changed, "Teach")
        workspace.choose(AnnotateView, offer=Offer(), blind=False)
        workspace.show(run=RunKey((old or changed.runs[-1]).id), method=None, threshold=model.record.threshold)
        take_tool(workspace, "adopt", Annotate.name)
        advice = "Its proposals are dashed: adopt, correct, and teach again."
        workspace.said.emit(f"Taught on {lines}. {estimate_text(model.record)} {advice}")
        if workspace.view.sort == NEEDED:
            order_by_need(workspace, model, shows_first=False)

    running = (queue for queue in workspace.jobs.busy if isinstance(queue, _TeachingQueue))
    next(running, _TeachingQueue(workspace.jobs, ends_with_project=True)).request(learn)


def taught_result(workspace: Workspace) -> RunResult | None:
    """Gives the selected run if a taught detector makes it, or else the first such run."""
    results = (workspace.shown.result, *workspace.shown.results)
    return next((result for result in results if result and taught_model_of(result.run.maps)), None)


def order_by_need(workspace: Workspace, model: TaughtModel, shows_first: bool = True) -> None:
    """Sorts the image table, which "Done, next" follows."""
    dataset, finished = workspace.dataset, set(workspace.dataset.finished)
    left = [image for image in dataset.photos if image not in finished]

    def find(job: Job) -> None:
        job.post(show, most_needed(dataset, model, model.record.threshold or 0.5, left, job.batch()))

    def show(images: list[str]) -> None:
        if not images:
            workspace.said.emit("Every photo has finished ground truth already.")
            return
        current = workspace.view.image
        if not shows_first and current in images:  # the user may be drawing on it, so the order goes on from there
            images = [current, *(image for image in images if image != current)]
        workspace.set_view(
            replace(workspace.view.with_choices(AnnotateView, needed=tuple(images)), sort=NEEDED, descending=False)
        )
        workspace.sort_again()
        if shows_first:
            workspace.show_image(images[0])
            workspace.said.emit(f"Ordered {count_text(len(images), 'photo')}: the detector needs this one most.")

    workspace.jobs.run(find, ends_with_project=True)


class SecondLook(QObject):
    """The places where the taught detector confidently contradicts a finished drawing, the longest first."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.queue = JobQueue(workspace.jobs, ends_with_project=True)
        self._workspace, self._recent = workspace, RecentResults()
        self._found: list[tuple[str, Contradiction]] = []
        self._answered: set[tuple[str | None, Box]] = set()
        workspace.document.replaced.connect(self._answered.clear)

    @property
    def places(self) -> list[tuple[str, Contradiction]]:
        return [(image, place) for image, place in self._found if (image, place.box) not in self._answered]

    def request(self, result: RunResult | None) -> None:
        project, dataset = self._workspace.project, self._workspace.dataset

        def find(job: Job) -> None:
            assert result is not None
            threshold = result.taught_threshold or 0.5
            job.post(self._list, second_look(project, dataset, result.run, threshold, job.batch(self._recent)))
            self._recent.forget_unused()

        if result:
            self.queue.request(find, interrupt=False)
        else:
            self.queue.cancel()
            self._list([])

    def show(self, index: int) -> None:
        image, place = self.places[index]
        remark = "Not detected" if place.is_drawn else "Not drawn"
        self._workspace.show_image(image)
        dispute = Dispute(np.array(place.pixels), place.box, int(place.is_drawn), 1, remark)
        self._workspace.choose(AnnotateView, dispute=dispute)

    def answer(self, is_edge: bool) -> None:
        """Corrects the active annotator's drawing if need be, and goes on to the next place."""
        workspace, dispute = self._workspace, annotating(self._workspace).dispute
        if dispute is None:
            return

        def go_on() -> None:
            workspace.choose(AnnotateView, dispute=None)
            if self.places:
                self.show(0)

        self._answered.add((workspace.view.image, dispute.box))
        if is_edge != bool(dispute.votes):
            settling.take_side(workspace, is_edge)
        workspace.inspector.in_turn(go_on)

    def _list(self, found: list[tuple[str, Contradiction]]) -> None:
        self._found = found
        self.changed.emit()


def _learner(with_network: bool) -> Learner:
    from edgestudio.detectors.taught.network.learner import network_learner  # onnx is slow to import

    return network_learner(weights.weights_folder()) if with_network else TreeLearner()


def _taught_run(project: Project) -> RunSpec | None:
    return next((run for run in project.runs if isinstance(run.source, StoredModel)), None)


def _earlier(project: Project) -> tuple[str | None, tuple[Teaching, ...]]:
    """Gives the id and the history of the detector that a teaching replaces."""
    run = _taught_run(project)
    if run is None or not isinstance(run.source, StoredModel):
        return None, ()
    try:
        return run.id, run.source.model.record.history
    except InputError:  # teaching again is the way to replace a damaged detector
        return run.id, ()
