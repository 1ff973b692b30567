"""The panels and menus that Studio mode adds to the window."""

from PySide6.QtWidgets import QWidget

from edgestudio.gui.measure.region import REGION_TOOLS, RegionTab
from edgestudio.gui.page import Action, Menu, Page
from edgestudio.gui.panels.classes import Classes
from edgestudio.gui.panels.pr_plot import Plots
from edgestudio.gui.panels.runs import Runs
from edgestudio.gui.studio.contact_sheet import ContactSheet
from edgestudio.gui.studio.search import SearchPanel
from edgestudio.gui.studio.setting import Setting
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.studio.mode import Studio
from edgestudio.workspace.workspace import Workspace


def _menus(workspace: Workspace, window: QWidget) -> dict[str, Menu]:
    pin = Action("Pin to the contact sheet", lambda: tuning.toggle_pin(workspace, workspace.view.image), ("Q",))
    return {"View": [pin]}


STUDIO_PAGE = Page(
    Studio(),
    {"Setting": Setting, "Search": SearchPanel, "Region": RegionTab},
    left=(Runs, Classes),
    below=(ContactSheet,),
    right=(Plots,),
    menus=_menus,
    tools=REGION_TOOLS,
)
