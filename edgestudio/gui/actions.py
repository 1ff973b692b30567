"""The table of actions: those that every mode has, and those of each page. The menus, toolbar and keys come from it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from edgestudio.demo.files import PARTS_DEMO
from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.gui.dialogs import file_flows as flows
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.help import About, Manual
from edgestudio.gui.dialogs.import_work import import_work
from edgestudio.gui.dialogs.tags import TagDialog
from edgestudio.gui.exports import Exports
from edgestudio.gui.modes import MODES, PAGES
from edgestudio.gui.page import Action, Menu, actions_on, centre_action, only_for
from edgestudio.project.work.image_work import VERDICTS, verdict_title
from edgestudio.workspace.annotate import settling
from edgestudio.workspace.commands import opening, review, settings, verdicts, viewing
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.workspace import Workspace

RECENT = "Open recent"


@dataclass(frozen=True)
class WindowParts:
    """What the actions need of the window."""

    window: QWidget
    viewer: Viewer
    centre: QWidget
    show_help: Callable[[], None]
    focus_filter: Callable[[], None]
    focus_comment: Callable[[], None]
    cancel_job: Callable[[], None]


def action_table(workspace: Workspace, parts: WindowParts) -> dict[str, Menu]:
    added: dict[str, Menu] = defaultdict(list)
    for page in PAGES.values():
        for title, entries in page.menus(workspace, parts.window).items():
            added[title] += [*only_for(page.mode, entries), None]
    table = _Table(workspace, parts, added)
    menus = {"File": table.file(), "Edit": table.edit(), "View": table.view(), "Review": table.review()}
    return menus | {"Evaluate": table.evaluate()} | added | {"Help": table.help()}


class _Table:
    def __init__(self, workspace: Workspace, parts: WindowParts, added: dict[str, Menu]) -> None:
        """Each menu takes its entries out of `added`, which leaves there only the menus that the pages bring."""
        self._workspace, self._parts, self._window, self._added = workspace, parts, parts.window, added
        self._action = actions_on(workspace)

    def file(self) -> Menu:
        workspace = self._workspace

        def asking(text: str, flow: Callable[..., object], *arguments: object, **details: Any) -> Action:
            return self._action(text, flow, self._window, *arguments, **details)

        def has_data() -> bool:
            return not workspace.project.is_empty or workspace.project.has_imported

        exports = Exports(workspace, self._window, self._parts.centre)
        imports: Menu = [
            *filter(None, self._added.pop("Import", ())),
            asking("Tags, from a CSV…", flows.import_tags, enabled=self._has_image),
            asking("A colleague's work…", import_work, enabled=self._has_image),
        ]
        demos: Menu = [
            self._action("Scenes, to score and to tune", opening.open_demo),
            self._action("Parts, to measure", opening.open_demo, PARTS_DEMO),
        ]
        return [
            asking("Open data…", flows.open_data, key="Ctrl+O", icon="open"),
            asking("Edit data and runs…", flows.edit_data, key="Ctrl+D", enabled=has_data),
            asking("Add runs…", flows.add_runs, enabled=has_data),
            asking("Open a project…", flows.open_project, key="Ctrl+Shift+O"),
            (RECENT, []),
            ("Open a demo", demos),
            None,
            asking("Save", flows.save, key="Ctrl+S", enabled=has_data),
            asking("Save as…", flows.save_as, key="Ctrl+Shift+S", enabled=has_data),
            exports.bundle(),
            None,
            ("Import", imports),
            ("Export", exports.menu()),
            None,
            Action("Quit", self._window.close, ("Ctrl+Q",)),
        ]

    def edit(self) -> Menu:
        document, viewer = self._workspace.document, self._parts.viewer
        return [
            Action("Undo", viewer.undo, ("Ctrl+Z",), "undo", lambda: document.history.done or self._has_image()),
            Action("Redo", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda: document.history.undone),
            None,
            *self._added.pop("Edit", ()),
            Action("Leave the stroke, selection, region or kind", viewer.escape, ("Esc",)),
        ]

    def view(self) -> Menu:
        viewer, workspace, action = self._parts.viewer, self._workspace, self._action
        on_two = partial(action, enabled=lambda: workspace.shown.other_run)
        split = on_two("Side by side", viewing.toggle, "side_by_side", key="W", icon="split")
        grid = centre_action(workspace, "Grid", "Shift+G", icon="grid", enabled=self._has_image)
        return [
            *(self._mode(mode, f"Ctrl+{key}") for key, mode in enumerate(MODES, 1)),
            None,
            action("Next view", viewing.step_view, 1, key="V"),
            action("Previous view", viewing.step_view, -1, key="Shift+V"),
            Action("Fit the image", partial(viewer.camera.frame, None), ("F",), "fit", in_toolbar=lambda mode: True),
            Action("Actual size", viewer.actual_size, ("F2", "Ctrl+0")),
            Action("Zoom in", partial(viewer.zoom, 1.5), ("+", "=")),
            Action("Zoom out", partial(viewer.zoom, 1 / 1.5), ("-",)),
            None,
            replace(grid, in_toolbar=lambda mode: not mode.tunes_detector),
            replace(split, checked=lambda: workspace.view.side_by_side, in_toolbar=lambda mode: mode.judges_runs),
            on_two("Flip to the other run, while held", partial(Workspace.show, flipped=True), key="X"),
            *self._added.pop("View", ()),
            self._preference("Colour-blind safe overlay", "palette", "safe"),
            self._preference("Green, red and blue overlay", "palette", "classic"),
            None,
            self._preference("Dark theme", "theme", "dark"),
            self._preference("Light theme", "theme", "light"),
        ]

    def review(self) -> Menu:
        workspace, parts, action = self._workspace, self._parts, self._action
        judging = partial(action, enabled=lambda: self._has_image() and workspace.mode.judges_runs)
        return [
            action("Next image", review.step_image, 1, key="J PgDown"),
            action("Previous image", review.step_image, -1, key="K PgUp"),
            action("Next error or disputed place", settling.step_error_or_dispute, 1, key="N"),
            action("Previous error or disputed place", settling.step_error_or_dispute, -1, key="Shift+N"),
            *self._added.pop("Review", ()),
            action("Sort by the next column", review.step_sort, key="S"),
            action("Reverse the order", viewing.toggle, "descending", key="Shift+S"),
            action("First image in this order", review.step_image, -(10**9), key="Home"),
            Action("Filter the images", parts.focus_filter, ("/", "Ctrl+F")),
            Action("Tag…", lambda: TagDialog(workspace, self._window).open(), ("Ctrl+G",), None, self._has_image),
            None,
            *(
                judging(verdict_title(name).capitalize(), verdicts.give_verdict, name, key=str(key))
                for key, name in enumerate(VERDICTS, 1)
            ),
            judging("No verdict", verdicts.take_back, key="0"),
            judging("Comment", lambda _: parts.focus_comment(), key="C"),
            Action("Your name…", self._ask_name),
        ]

    def evaluate(self) -> Menu:
        return [
            *self._added.pop("Evaluate", ()),
            Action("Cancel", self._parts.cancel_job, ("Ctrl+.",)),
            Action("Resume, or look at the files again", self._workspace.scoreboard.refresh, ("F5",)),
            self._action("Clear the cache", settings.clear_cache),
        ]

    def help(self) -> Menu:
        return [
            Action("Manual", lambda: Manual(self._window).show()),
            Action("Keys", self._parts.show_help, ("?", "F1")),
            self._action("Open the demo", opening.open_demo),
            self._action("Open the demo of measuring", opening.open_demo, PARTS_DEMO),
            None,
            Action("About", lambda: About(self._window).show()),
        ]

    def _mode(self, mode: Mode, key: str) -> Action:
        action = self._action(mode.title, viewing.enter_mode, mode.name, key=key, enabled=self._has_image)
        return replace(action, checked=lambda: self._workspace.mode is mode, applies_to=mode.applies_to)

    def _preference(self, text: str, key: str, value: str) -> Action:
        return self._action(
            text, viewing.prefer, key, value, checked=lambda: getattr(self._workspace.view, key) == value
        )

    def _ask_name(self) -> None:
        name, prompt = self._workspace.view.reviewer or "", "Your verdicts carry it from now on."
        TextDialog("Your name", prompt, name, partial(verdicts.name_reviewer, self._workspace), self._window).open()

    def _has_image(self) -> bool:
        return self._workspace.has_images
