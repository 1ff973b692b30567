"""What the canvas shows of the editor's state: the selection, the ruler and the box of a disputed place."""

import math

import numpy as np

from edgestudio.core.memo import Memo
from edgestudio.gui.canvas.select_tool import SELECTED, outlines
from edgestudio.project.lengths import length_text
from edgestudio.render.colours import REMOVING
from edgestudio.render.layers import BoxLayer, PathLayer, PointLayer, ShapeLayer
from edgestudio.workspace.commands import strokes
from edgestudio.workspace.workspace import Workspace

_UNSEEN = "#00000000"


def editing_marks(workspace: Workspace, memo: Memo) -> tuple[ShapeLayer, ...]:
    """The same layers while nothing has changed, so that the canvas does not draw itself again."""
    chosen, view, scale = strokes.selected(workspace), workspace.view, workspace.project.mm_per_pixel

    def make() -> tuple[ShapeLayer, ...]:
        marks = outlines([stroke.line for stroke in chosen])
        if view.ruler:
            ends, text = np.array(view.ruler), length_text(math.dist(*view.ruler), scale)
            caption = BoxLayer(_UNSEEN, (((*view.ruler[1], 1, 1), text),))
            marks += [PathLayer(SELECTED, ends[None]), PointLayer(SELECTED, ends), caption]
        if dispute := view.dispute:
            marks.append(BoxLayer(REMOVING, ((dispute.box, f"{dispute.votes} of {dispute.voters} drew this"),)))
        return tuple(marks)

    return memo.get("marks", (chosen, view.ruler, scale, view.dispute), make)
