"""Choosing the mode, the tool and what the canvas shows."""

from dataclasses import replace
from typing import TypeVar

from edgestudio.workspace import preferences
from edgestudio.workspace.annotate.view import AnnotateView
from edgestudio.workspace.workspace import Workspace

Item = TypeVar("Item")


def enter_mode(workspace: Workspace, name: str) -> None:
    view, mode = workspace.view, workspace.modes[name]
    if name == view.mode or not mode.applies_to(workspace.project):
        return
    had_errors = workspace.mode.judges_runs and view.shows == "errors" and workspace.shown.result is not None
    shows = mode.first_view(workspace.project, bool(workspace.dataset.scored), had_errors)
    view = mode.entered(workspace.shown).with_each(lambda choices: choices.in_another_mode())
    if view.sort == view.kind or mode.first_sort != workspace.mode.first_sort:
        view = replace(view, sort=mode.first_sort, descending=False)
    view = replace(view, kind=None)
    if mode.edits_truth:
        workspace.hold_image()
    workspace.set_view(
        replace(view, mode=name, shows=shows, tool=mode.first_tool, region=None, side_by_side=False, centre="picture")
    )


def take_tool(workspace: Workspace, tool: str, mode: str | None) -> None:
    """A tool that belongs to one mode enters it."""
    if mode:
        enter_mode(workspace, mode)
    workspace.hold_image()
    workspace.set_view(replace(workspace.view.with_choices(AnnotateView, selection=()), tool=tool, centre="picture"))


def toggle(workspace: Workspace, switch: str) -> None:
    workspace.show(**{switch: not getattr(workspace.view, switch)})


def toggle_centre(workspace: Workspace, centre: str) -> None:
    """Puts the grid, the slices or a plot in the picture's place, or the picture back."""
    workspace.show(centre="picture" if workspace.view.centre == centre else centre)


def step_view(workspace: Workspace, by: int) -> None:
    workspace.show(shows=next_of(list(workspace.mode.views(workspace.project)), workspace.view.shows, by))


def toggle_match_lines(workspace: Workspace) -> None:
    """Toggles the match lines, together with the matched ground truth on which they end."""
    view, ends = workspace.view, {"matched truth"}
    hidden = view.hidden | ends if view.match_lines else view.hidden - ends
    workspace.show(match_lines=not view.match_lines, hidden=hidden)


def prefer(workspace: Workspace, key: str, value: str) -> None:
    """Changes a choice of the view, and remembers it between starts."""
    preferences.remember(**{key: value})
    workspace.show(**{key: value})


def next_of(items: list[Item], item: Item | None, by: int = 1) -> Item:
    return items[(items.index(item) + by) % len(items)] if item in items else items[0]
