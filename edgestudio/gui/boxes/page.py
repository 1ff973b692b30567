"""The part of the window that is for boxes."""

import numpy as np
from PySide6.QtWidgets import QWidget

from edgestudio.gui.boxes.confusion import Confusion
from edgestudio.gui.boxes.curves import BoxCurves, BoxSliders
from edgestudio.gui.boxes.errors import BoxErrorsPanel, CocoPanel
from edgestudio.gui.boxes.lists import BoxLists
from edgestudio.gui.page import Menu, Page, actions_on, centre_action
from edgestudio.report.boxes.pictures import box_picture
from edgestudio.workspace.boxes import picking
from edgestudio.workspace.boxes.mode import Boxes
from edgestudio.workspace.boxes.view import BoxChoices, box_view
from edgestudio.workspace.scenes.thumbnails import GRID_SIDE, Thumbnails
from edgestudio.workspace.workspace import Workspace


def _menus(workspace: Workspace, window: QWidget) -> dict[str, Menu]:
    action = actions_on(workspace)
    details = {"enabled": lambda: workspace.shown.scored.has_scores, "in_toolbar": lambda mode: isinstance(mode, Boxes)}
    return {
        "View": [centre_action(workspace, "Confusion", "Shift+C", **details)],
        "Review": [
            action("Next run of boxes", picking.step_box_run, key="R", is_in_help=False),
            action("Raise the score", picking.step_score, 1, key="]", is_in_help=False),
            action("Lower the score", picking.step_score, -1, key="[", is_in_help=False),
        ],
    }


def _grid_picture(workspace: Workspace, thumbnails: Thumbnails, image: str) -> np.ndarray | None:
    if (boxes := box_view(workspace.shown)) is None:
        return None
    seen, palette = boxes.request(image, workspace.view).selected[1], workspace.view.palette
    key = workspace.dataset.photos.get(image), image, seen, palette
    return thumbnails.made(key, lambda job: box_picture(boxes.evaluation, image, seen, GRID_SIDE, palette=palette))


def _leave_filter(workspace: Workspace) -> None:
    if workspace.view.kind or workspace.view.of(BoxChoices).cell:
        picking.pick_box_kind(workspace, None)


BOXES_PAGE = Page(
    Boxes(),
    {"Errors": BoxErrorsPanel, "COCO": CocoPanel},
    left=(BoxLists,),
    below=(BoxSliders,),
    right=(BoxCurves,),
    centres={"confusion": Confusion},
    menus=_menus,
    grid_picture=_grid_picture,
    leave_filter=_leave_filter,
)
