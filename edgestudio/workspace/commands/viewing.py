"""Choosing the mode, the tool and what the canvas shows."""

from dataclasses import replace
from typing import TypeVar

from edgestudio.workspace import preferences
from edgestudio.workspace.modes import MODES
from edgestudio.workspace.workspace import Workspace

Item = TypeVar("Item")


def enter_mode(workspace: Workspace, name: str) -> None:
    view, mode = workspace.view, MODES[name]
    if name == view.mode or workspace.project.boxes:
        return
    had_errors = workspace.mode.judges_runs and view.shows == "errors" and workspace.result is not None
    shows = mode.first_view(bool(workspace.evaluation.dataset.scored), had_errors)
    if view.kind:
        view = replace(view, kind=None, region=None, sort="F" if view.sort == view.kind else view.sort)
    view = replace(view, settling=False, dispute=None, ruler=None, selection=())
    if mode.edits_truth:
        workspace.hold_image()
        if edge_class := workspace.evaluation.edge_class:  # a stroke without its label would belong to no class
            view = replace(view, label=edge_class.name)
    workspace.set_view(
        replace(view, mode=name, shows=shows, tool=mode.first_tool, side_by_side=False, centre="picture")
    )


def take_tool(workspace: Workspace, tool: str, mode: str | None) -> None:
    """A tool that belongs to one mode enters it."""
    if mode:
        enter_mode(workspace, mode)
    workspace.hold_image()
    workspace.set_view(replace(workspace.view, tool=tool, selection=(), centre="picture"))


def toggle_centre(workspace: Workspace, centre: str) -> None:
    """Puts the grid, the slices or a plot in the picture's place, or the picture back."""
    workspace.show(centre="picture" if workspace.view.centre == centre else centre)


def step_view(workspace: Workspace, by: int) -> None:
    workspace.show(shows=next_of(list(workspace.mode.views(workspace.project)), workspace.view.shows, by))


def toggle_match_lines(workspace: Workspace) -> None:
    """The lines end on the matched truth, so that comes and goes with them."""
    view, ends = workspace.view, {"matched truth"}
    hidden = view.hidden | ends if view.match_lines else view.hidden - ends
    workspace.set_view(replace(view, match_lines=not view.match_lines, hidden=hidden))


def use_palette(workspace: Workspace, palette: str) -> None:
    preferences.remember(palette=palette)
    workspace.show(palette=palette)


def use_follows(workspace: Workspace, follows: str) -> None:
    preferences.remember(follows=follows)
    workspace.show(follows=follows)


def use_theme(workspace: Workspace, theme: str) -> None:
    preferences.remember(theme=theme)
    workspace.show(theme=theme)


def next_of(items: list[Item], item: Item | None, by: int = 1) -> Item:
    return items[(items.index(item) + by) % len(items)] if item in items else items[0]
