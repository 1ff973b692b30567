"""What a mode adds to the window: its panels, its entries in the menus, and its tools."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from edgestudio.core.memo import Memo
from edgestudio.gui.canvas.tool import Hand, Pointer, Tool
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.model import Project
from edgestudio.render.layers import PixelLayer, ShapeLayer
from edgestudio.workspace.commands import review, viewing
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.scenes.requests import selected_request
from edgestudio.workspace.scenes.thumbnails import Thumbnails
from edgestudio.workspace.workspace import Workspace


@dataclass(frozen=True)
class Action:
    """An entry of the menus, the toolbar, the shortcuts and the help sheet."""

    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str | None = None
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], object] | None = None
    in_toolbar: Callable[[Mode], bool] | None = None
    name: str = ""  # is written beside its icon, where the text would be too long
    tool_group: str = ""  # puts it among the tools beside the canvas
    is_in_help: bool = True
    applies_to: Callable[[Project], bool] = lambda project: True


Menu = list["Action | tuple[str, Menu] | None"]  # None is a separator
Marks = tuple[tuple[PixelLayer, ...], tuple[ShapeLayer, ...]]


@dataclass(frozen=True)
class ToolEntry:
    title: str
    key: str
    make: Callable[[Workspace], Tool]
    hint: str = ""  # tells the user how to use the tool and how to finish
    tab: str | None = None  # the title of the tab that holds the tool's options
    spares: str | None = None  # the title of a tab that stays in front all the same


HAND = ToolEntry("Pan", "H", Hand, "Drag to move the picture. The wheel zooms.")  # the tool that every mode has


def _overlaid(workspace: Workspace, thumbnails: Thumbnails, image: str) -> np.ndarray | None:
    run, version = selected_request(workspace.shown, image), workspace.scoreboard.files_version
    return thumbnails.with_overlay(workspace.dataset, image, version, run, workspace.view.palette)


def _leave_kind(workspace: Workspace) -> None:
    if workspace.view.kind:
        review.filter_kind(workspace, None)


@dataclass(frozen=True)
class Page:
    """The panels, menus and tools of one mode. Pages that name the same panel share it."""

    mode: Mode
    tabs: Mapping[str, type[Panel]]
    left: tuple[type[Panel], ...] = ()  # above the notes and the image table
    below: tuple[type[Panel], ...] = ()  # under the canvas
    right: tuple[type[Panel], ...] = ()  # above the tabs
    centres: Mapping[str, Callable[[Workspace], Panel]] = field(default_factory=dict)  # shown instead of the picture
    # The entries to add, keyed by the title of a menu or submenu. They show in every project that the mode applies to.
    menus: Callable[[Workspace, QWidget], dict[str, Menu]] = lambda workspace, window: {}
    tools: Mapping[str, ToolEntry] = field(default_factory=dict)  # each key also names the tool's icon
    marks: Callable[[Workspace, Memo], Marks] = lambda workspace, memo: ((), ())  # drawn over the scene
    context_menu: Callable[[Workspace, Pointer, QWidget], QMenu | None] = lambda workspace, pointer, parent: None
    grid_picture: Callable[[Workspace, Thumbnails, str], np.ndarray | None] = _overlaid
    leave_filter: Callable[[Workspace], None] = _leave_kind  # the last thing that Esc does


def only_for(mode: Mode, entries: Menu) -> Menu:
    def narrowed(action: Action) -> Action:
        return replace(action, applies_to=lambda project: mode.applies_to(project) and action.applies_to(project))

    return [
        narrowed(entry) if isinstance(entry, Action) else entry and (entry[0], only_for(mode, entry[1]))
        for entry in entries
    ]


def actions_on(workspace: Workspace) -> Callable[..., Action]:
    """A short way to make actions of commands, whose first argument is the workspace."""

    def action(text: str, command: Callable[..., object], *arguments: object, key: str = "", **details: Any) -> Action:
        return Action(text, partial(command, workspace, *arguments), tuple(key.split()), **details)

    return action


def centre_action(workspace: Workspace, text: str, key: str, **details: Any) -> Action:
    """Makes an action that switches the centre of the window between the picture and the panel called `text`."""
    name = text.lower()
    toggle = partial(viewing.toggle_centre, workspace, name)
    return Action(text, toggle, (key,), checked=lambda: workspace.view.centre == name, **details)
