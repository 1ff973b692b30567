"""Brings in a model's file as a run."""

from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.project.ids import RunKey
from edgestudio.project.runs.model_file import ModelFile, model_file
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.workspace.annotate.view import AnnotateView, Offer
from edgestudio.workspace.commands.viewing import enter_mode
from edgestudio.workspace.review.mode import Review
from edgestudio.workspace.workspace import Workspace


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
    workspace.show(run=RunKey(workspace.project.runs[-1].id), method=None, shows=shows)
    if (model := taught_model(run)) and model.record.threshold:
        workspace.show(threshold=model.record.threshold)


def taught_model(run: RunSpec) -> TaughtModel | None:
    model = run.source.model if isinstance(run.source, ModelFile | StoredModel) else None
    return model if isinstance(model, TaughtModel) else None
