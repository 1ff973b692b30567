"""The panels, menus and tools that Measure adds to the window."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from edgestudio.gui.measure.inspect import Inspect
from edgestudio.gui.measure.panels import AccuracyPlot, FindingSliders, Objects
from edgestudio.gui.measure.region import REGION_TOOLS
from edgestudio.gui.measure.ruler import Ruler, RulerTool, ruler_marks
from edgestudio.gui.page import Menu, Page, ToolEntry, actions_on
from edgestudio.gui.panels.classes import Classes
from edgestudio.workspace.commands import viewing
from edgestudio.workspace.measure.layers import grid_picture
from edgestudio.workspace.measure.mode import Measure
from edgestudio.workspace.scenes.thumbnails import Thumbnails
from edgestudio.workspace.workspace import Workspace

_RULER = ToolEntry("Ruler", "Shift+L", RulerTool, "Drag from one point to another. A click removes the ruler.", "Ruler")


def _menus(workspace: Workspace, window: QWidget) -> dict[str, Menu]:
    action = partial(actions_on(workspace), enabled=lambda: workspace.has_images)
    ruler = action(_RULER.title, _toggle_ruler, key=_RULER.key, icon="ruler", in_toolbar=lambda mode: mode.measures)
    return {"View": [replace(ruler, name="Ruler", checked=lambda: workspace.view.tool == "ruler")]}


def _toggle_ruler(workspace: Workspace) -> None:
    viewing.take_tool(workspace, "hand" if workspace.view.tool == "ruler" else "ruler", Measure.name)


def _grid_picture(workspace: Workspace, thumbnails: Thumbnails, image: str) -> np.ndarray | None:
    measurements, photo = workspace.measurer.state.measurements, workspace.dataset.photos.get(image)
    if photo is None or measurements is None or (measured := measurements.images.get(image)) is None:
        return None
    return thumbnails.made((photo, measured.lines), lambda job: grid_picture(photo, measured))


MEASURE_PAGE = Page(
    Measure(),
    {"Inspect": Inspect, "Objects": Objects, "Ruler": Ruler, "Accuracy": AccuracyPlot},
    left=(Classes,),
    below=(FindingSliders,),
    menus=_menus,
    tools={"ruler": _RULER, **REGION_TOOLS},
    marks=ruler_marks,
    grid_picture=_grid_picture,
)
