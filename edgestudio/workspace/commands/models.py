"""Models as runs: an ONNX file that is brought in, and a detector that is taught here."""

from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute
from edgestudio.detectors.taught.trees import TreeLearner
from edgestudio.evaluation.teaching import teach
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import RunKey
from edgestudio.project.runs.model_file import model_file
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.workspace.annotate.mode import Annotate
from edgestudio.workspace.annotate.view import AnnotateView, Offer
from edgestudio.workspace.commands.viewing import enter_mode, take_tool
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.review.mode import Review
from edgestudio.workspace.workspace import Workspace

TAUGHT = "Taught"


def checked_model(workspace: Workspace, path: Path) -> RunSpec:
    if not workspace.dataset.photos:
        raise InputError(f"{path.name} runs on photos. Open some first, and then add it.")
    source = model_file(absolute(path))
    source.model.check()
    return RunSpec(path.stem, source)


def add_model(workspace: Workspace, run: RunSpec) -> None:
    if workspace.mode.tunes_detector:  # where no run is seen
        enter_mode(workspace, Review.name)
    workspace.edit(workspace.project.with_runs(run), "Add a model")
    workspace.choose(AnnotateView, offer=Offer())
    shows = "errors" if workspace.mode.judges_runs else workspace.view.shows
    workspace.show(run=RunKey(workspace.project.runs[-1].id), shows=shows)


def teach_detector(workspace: Workspace) -> None:
    project = workspace.project

    def learn(job: Job) -> None:
        model, used = teach(open_dataset(project), project.protocol, TreeLearner(), job.batch())
        job.post(propose, StoredModel(model.content, model.suffix), used.text(project))

    def propose(source: StoredModel, lines: str) -> None:
        now = workspace.project
        old = next((run for run in now.runs if isinstance(run.source, StoredModel)), None)
        changed = now.with_run_changed(replace(old, source=source)) if old else now.with_runs(RunSpec(TAUGHT, source))
        workspace.edit(changed, "Teach")
        workspace.choose(AnnotateView, offer=Offer(), blind=False)
        workspace.show(run=RunKey((old or changed.runs[-1]).id), threshold=source.model.record.threshold)
        take_tool(workspace, "adopt", Annotate.name)
        workspace.said.emit(f"Taught on {lines}. Its proposals are dashed: adopt, correct, and teach again.")

    workspace.jobs.run(learn, ends_with_project=True)
