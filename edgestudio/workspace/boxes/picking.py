"""The commands of a review of boxes."""

from dataclasses import replace
from typing import Any

from edgestudio.project.ids import RunKey
from edgestudio.project.options import BoxSpec
from edgestudio.workspace.boxes.view import BoxChoices, box_view
from edgestudio.workspace.commands.viewing import next_of
from edgestudio.workspace.view import ViewState
from edgestudio.workspace.workspace import Workspace


def set_score(workspace: Workspace, score: float | None) -> None:
    """Sets the lowest score of the boxes shown. None follows the score that gives the best F."""
    workspace.hold_image()
    workspace.show(threshold=score)


def step_score(workspace: Workspace, by: int) -> None:
    if (boxes := box_view(workspace.shown)) and boxes.result:
        set_score(workspace, round(boxes.score_of(boxes.result) + by / 100, 2))


def change_settings(workspace: Workspace, **changes: Any) -> None:
    project = workspace.project
    workspace.hold_image()
    workspace.edit(replace(project, boxes=replace(project.boxes or BoxSpec(), **changes)), "Box settings", merge=True)


def pick_box_class(workspace: Workspace, number: int | None) -> None:
    _show_worst(workspace, replace(workspace.view, edge_class=number, slice_filter=None))


def pick_box_kind(workspace: Workspace, kind: str | None) -> None:
    """Shows only one kind of error, on the images that have it."""
    only = boxes.images_with(kind, None) if (boxes := box_view(workspace.shown)) else None
    _show_worst(workspace, replace(workspace.view, kind=kind, shows="errors", slice_filter=only))


def pick_cell(workspace: Workspace, row: int, column: int) -> None:
    if (boxes := box_view(workspace.shown)) and boxes.result:
        only = boxes.images_with(None, (row, column))
        view = replace(workspace.view, kind=None, edge_class=None, centre="picture", shows="errors")
        _show_worst(workspace, replace(view, slice_filter=only), (row, column))


def step_box_run(workspace: Workspace) -> None:
    if (boxes := box_view(workspace.shown)) and boxes.run:
        pick_box_run(workspace, next_of(list(boxes.paired.runs), boxes.run).run.key)


def pick_box_run(workspace: Workspace, key: RunKey) -> None:
    workspace.show(run=key, other=workspace.shown.run.key if workspace.shown.run else None, region=None)
    workspace.sort_again()


def _show_worst(workspace: Workspace, view: ViewState, cell: tuple[int, int] | None = None) -> None:
    workspace.set_view(replace(view.with_choices(BoxChoices, cell=cell), region=None))
    workspace.sort_again()
    if len(workspace.rows.order):
        workspace.show_image(workspace.rows.image(0))
