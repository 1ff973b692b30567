"""From the workspace's state to what the inspector is asked to show."""

from dataclasses import replace
from typing import TYPE_CHECKING

from edgestudio.evaluation.edges.results import RunResult
from edgestudio.project.data.dataset import revised_truth
from edgestudio.render.colours import class_colour
from edgestudio.workspace.scenes.scene import ClassRequest, ImageRequest, RunRequest, SceneOptions
from edgestudio.workspace.view import Pane

if TYPE_CHECKING:
    from edgestudio.workspace.workspace import Workspace


def image_request(workspace: "Workspace") -> ImageRequest | None:
    dataset, view, project = workspace.evaluation.dataset, workspace.view, workspace.project
    image = view.image
    if image is None or image not in dataset.truth:
        return None
    own, work = run_request(workspace, workspace.result, image), workspace.work.on(image)
    options = SceneOptions(
        shows=view.shows,
        palette=view.palette,
        kind=view.kind,
        match_lines=view.match_lines,
        edits_truth=workspace.mode.edits_truth,
        annotator=view.annotator,
        blind=workspace.is_blind,
        offer=workspace.offer if view.tool == "adopt" else None,
        follows=view.follows if view.tool == "scissors" else None,
        step=view.step if view.shows == "step" else None,
        lists_disputes=view.settling,
    )
    return ImageRequest(
        mode=view.mode,
        truth=revised_truth(dataset.truth[image], work, project),
        photo=dataset.photos.get(image),
        files=dataset.attachment.images[image],
        drawings=work.drawings,
        project=replace(project, work={}, pinned=(), figures={}, baseline=None, hidden_runs=()),
        options=options,
        own=own,
        other=run_request(workspace, workspace.other, image),
        other_at_once=view.side_by_side or view.flipped,
        panes=tuple(_pane_request(workspace, pane, image) for pane in workspace.panes),
        files_version=workspace.scoreboard.files_version,
        boxes=workspace.boxes.request(workspace.whole, image, view) if workspace.boxes else None,
        classes=_class_requests(workspace, image) if view.shows in ("classes", "class truth") else (),
    )


def run_request(workspace: "Workspace", result: RunResult | None, image: str) -> RunRequest | None:
    if result is None or result.run.error or image not in result.run.maps or workspace.mode.tunes_detector:
        return None
    return RunRequest(
        result.run.key, result.name, result.run.maps[image], result.protocol, workspace.threshold_index(result)
    )


def _class_requests(workspace: "Workspace", image: str) -> tuple[ClassRequest, ...]:
    """Each class is cut at its own ODS threshold, unless the user has set one."""
    key = workspace.result.run.key if workspace.result else None
    return tuple(
        ClassRequest(
            part.class_name,
            class_colour(number),
            part.dataset.truth[image],
            run_request(workspace, part.result(key), image),
        )
        for number, part in workspace.whole.classes.items()
    )


def _pane_request(workspace: "Workspace", pane: Pane, image: str) -> RunRequest | str:
    result = workspace.evaluation.result(pane.run)
    return (run_request(workspace, result, image) or f"{result.name}: no map") if result else pane.shows
