"""The one table of actions. The menus, the toolbar, the shortcuts and the help sheet all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from edgestudio.gui.dialogs import file_flows as flows
from edgestudio.gui.dialogs.protocol import ProtocolDialog
from edgestudio.gui.dialogs.sensitivity import explain_difference
from edgestudio.gui.panels.annotators import BRUSH_RANGE
from edgestudio.project.model import VERDICTS
from edgestudio.workspace import annotation, canny_studio, chores, preferences, review
from edgestudio.workspace.view import MODES
from edgestudio.workspace.workspace import Workspace

if TYPE_CHECKING:
    from edgestudio.gui.window import Window


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str | None = None
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], object] | None = None


Menu = list["Action | tuple[str, Menu] | None"]  # None is a separator
RECENT = "Open recent"
_TOOLS = (
    ("hand", "Pan", "H"),
    ("pen", "Pen", "P"),
    ("polyline", "Polyline", "L"),
    ("scissors", "Intelligent scissors", "I"),
    ("eraser", "Eraser", "E"),
    ("trim", "Delete a segment", "T"),
    ("ignore", "Brush a region to ignore", "M"),
    ("adopt", "Adopt a segment", "A"),
)


def action_table(workspace: Workspace, window: "Window") -> dict[str, Menu]:
    table = _Table(workspace, window)
    return {
        "File": table.file(),
        "Edit": table.edit(),
        "View": table.view(),
        "Review": table.review(),
        "Evaluate": table.evaluate(),
        "Annotate": table.annotate(),
        "Help": [Action("Keys", window.show_help, ("?", "F1")), Action("Open the demo", table.on(chores.open_demo))],
    }


class _Table:
    def __init__(self, workspace: Workspace, window: "Window") -> None:
        self._workspace, self._window = workspace, window

    def on(self, command: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return partial(command, self._workspace, *arguments)

    def asking(self, flow: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return partial(flow, self._workspace, self._window, *arguments)

    def file(self) -> Menu:
        def results(text: str, form: str, *suffixes: str, keys: tuple[str, ...] = ()) -> Action:
            return Action(f"{text}…", self.asking(flows.export_results, form, suffixes), keys, None, self.has_scores)

        exports: Menu = [
            results("Report, as HTML", "report", ".html", keys=("Ctrl+E",)),
            results("Report, as PDF", "report", ".pdf"),
            None,
            results("PR figure", "figure"),
            results("LaTeX table", "summary", ".tex"),
            results("Comparison strip of the selected images", "strip"),
            Action("This view, at full resolution…", self.asking(flows.export_view), enabled=self.has_image),
            None,
            results("Summary, as CSV", "summary", ".csv"),
            results("Scores of each image, as CSV", "images"),
            results("Scores at each threshold, as CSV", "thresholds"),
            results("JSON", "json"),
            results("The benchmark's eval_bdry files", "benchmark"),
            None,
            Action("Truth, as BSDS500 .mat…", self.asking(flows.export_truth, "mat"), enabled=self.has_image),
            Action("Truth, as PNG for each annotator…", self.asking(flows.export_truth, "png"), enabled=self.has_image),
            Action("Canny's edges of all photos…", self.asking(flows.export_edges), enabled=self.has_photos),
        ]
        imports: Menu = [
            Action("Published curves…", self.asking(flows.import_curves), enabled=self.has_image),
            Action("A colleague's truth…", self.asking(flows.import_annotators), enabled=self.has_image),
        ]
        return [
            Action("Open data…", self.asking(flows.open_data), ("Ctrl+O",), "open"),
            Action("Edit data and runs…", self.asking(flows.edit_data), ("Ctrl+D",), None, self.has_data),
            Action("Open a project…", self.asking(flows.open_project), ("Ctrl+Shift+O",)),
            (RECENT, []),
            None,
            Action("Save", self.asking(flows.save), ("Ctrl+S",), None, self.has_data),
            Action("Save as…", self.asking(flows.save_as), ("Ctrl+Shift+S",), None, self.has_data),
            None,
            ("Import", imports),
            ("Export", exports),
            None,
            Action("Quit", self._window.close, ("Ctrl+Q",)),
        ]

    def edit(self) -> Menu:
        document = self._workspace.document
        return [
            Action("Undo", self._window.undo, ("Ctrl+Z",), "undo", lambda: document.history.done or self.has_image()),
            Action("Redo", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda: document.history.undone),
            None,
            Action("Copy the view", self.on(flows.copy_view), ("Ctrl+Shift+C",), None, self.has_image),
            Action("Leave the stroke, region or kind", self._window.viewer.escape, ("Esc",)),
        ]

    def view(self) -> Menu:
        viewer, workspace = self._window.viewer, self._workspace
        modes = [self.choice(title, "mode", mode, f"Ctrl+{key}") for key, (mode, title) in enumerate(MODES.items(), 1)]
        return [
            *modes,
            None,
            Action("Next view", self.on(review.step_view, 1), ("V",)),
            Action("Previous view", self.on(review.step_view, -1), ("Shift+V",)),
            Action("Fit the image", partial(viewer.camera.frame, None), ("F",), "fit"),
            Action("Zoom in", partial(viewer.zoom, 1.5), ("+", "=")),
            Action("Zoom out", partial(viewer.zoom, 1 / 1.5), ("-",)),
            None,
            self.switch("Side by side", "side_by_side", "W", "split", self.has_other),
            Action("Flip to the other run, while held", self._window.flip, ("X",), None, self.has_other),
            self.switch("Lines to matches, when zoomed in", "match_lines", "G", "lines", self.has_image),
            self.switch("Tolerance circle", "tolerance_circle", "U", "circle", self.has_image),
            Action(
                "Pin to Canny's contact sheet", lambda: canny_studio.toggle_pin(workspace, workspace.view.image), ("Q",)
            ),
            None,
            self.remembered("Colour-blind safe overlay", "palette", "safe"),
            self.remembered("Green, red and blue overlay", "palette", "classic"),
            None,
            self.remembered("Dark theme", "theme", "dark"),
            self.remembered("Light theme", "theme", "light"),
        ]

    def review(self) -> Menu:
        workspace, window = self._workspace, self._window

        def reviewing(text: str, run: Callable[[], object], key: str) -> Action:
            return Action(text, run, (key,), None, lambda: self.has_image() and workspace.view.mode == "review")

        return [
            Action("Next image", self.on(review.step_image, 1), ("J", "PgDown")),
            Action("Previous image", self.on(review.step_image, -1), ("K", "PgUp")),
            Action("Next error", self.on(review.step_region, 1), ("N",)),
            Action("Previous error", self.on(review.step_region, -1), ("Shift+N",)),
            reviewing("Next kind of error", self.on(review.step_kind), "Y"),
            Action("Next run", self.on(review.step_run), ("R",)),
            None,
            Action("Sort by the next column", self.on(review.step_sort), ("S",)),
            Action("Reverse the order", lambda: workspace.show(descending=not workspace.view.descending), ("Shift+S",)),
            Action("First image in this order", self.on(review.step_image, -(10**9)), ("Home",)),
            Action("Filter by name", window.focus_filter, ("/", "Ctrl+F")),
            None,
            *(
                reviewing(verdict.capitalize(), self.on(review.give_verdict, verdict), str(key))
                for key, verdict in enumerate(VERDICTS, 1)
            ),
            reviewing("No verdict", self.on(review.give_verdict, None), "0"),
            reviewing("Comment", window.focus_comment, "C"),
        ]

    def evaluate(self) -> Menu:
        workspace = self._workspace
        return [
            Action("Protocol…", lambda: ProtocolDialog(workspace, self._window).show(), ("Ctrl+P",), "protocol"),
            Action("Why does my number differ?", self.asking(explain_difference), enabled=self.has_scores),
            None,
            Action("Raise the threshold", self.on(review.step_threshold, 1), ("]",)),
            Action("Lower the threshold", self.on(review.step_threshold, -1), ("[",)),
            Action("The data set's best threshold", self.on(review.use_ods_threshold), ("O",)),
            Action("This image's best threshold", self.on(review.use_best_threshold), ("B",)),
            None,
            Action("Add Sobel", self.on(canny_studio.add_gradient_run, "sobel"), enabled=self.has_photos),
            Action("Add Prewitt", self.on(canny_studio.add_gradient_run, "prewitt"), enabled=self.has_photos),
            None,
            Action("Cancel", self._window.status.stop, ("Ctrl+.",)),
            Action("Resume, or look at the files again", workspace.scoreboard.refresh, ("F5",)),
            Action("Clear the cache", self.on(chores.clear_cache)),
        ]

    def annotate(self) -> Menu:
        workspace = self._workspace

        def tool(name: str, text: str, key: str) -> Action:
            choices = {"tool": name} | ({} if name == "hand" else {"mode": "annotate"})
            return Action(
                text, partial(workspace.show, **choices), (key,), name, self.has_image, self.holds("tool", name)
            )

        def resize(by: int) -> None:
            size = workspace.view.brush + by * 2 * (workspace.view.brush // 12 + 1)
            workspace.show(brush=min(max(size, BRUSH_RANGE[0]), BRUSH_RANGE[1]))

        def annotating() -> bool:
            return workspace.view.mode == "annotate" and self.has_image()

        return [
            *(tool(*entry) for entry in _TOOLS),
            Action("Larger brush", partial(resize, 1), (".",)),
            Action("Smaller brush", partial(resize, -1), (",",)),
            None,
            Action("Done", self.on(annotation.toggle_done), ("D",), "done", annotating, self.on(annotation.is_done)),
            Action("Revert this annotator here", self.on(annotation.revert), enabled=annotating),
            self.switch("Blind", "blind", "Ctrl+B", None, annotating),
        ]

    def switch(self, text: str, name: str, key: str, icon: str | None, enabled: Callable[[], object]) -> Action:
        def toggle() -> None:
            self._workspace.show(**{name: not getattr(self._workspace.view, name)})

        return Action(text, toggle, (key,), icon, enabled, self.holds(name, True))

    def choice(self, text: str, name: str, value: str, key: str) -> Action:
        return Action(
            text, partial(self._workspace.show, **{name: value}), (key,), None, self.has_image, self.holds(name, value)
        )

    def remembered(self, text: str, name: str, value: str) -> Action:
        def choose() -> None:
            preferences.remember(**{name: value})
            self._workspace.show(**{name: value})

        return Action(text, choose, checked=self.holds(name, value))

    def holds(self, name: str, value: Any) -> Callable[[], bool]:
        return lambda: getattr(self._workspace.view, name) == value

    def has_data(self) -> bool:
        return not self._workspace.project.is_empty

    def has_image(self) -> bool:
        return bool(self._workspace.evaluation.dataset.truth)

    def has_photos(self) -> bool:
        return bool(self._workspace.evaluation.dataset.photos)

    def has_scores(self) -> bool:
        return any(result.scores for result in self._workspace.runs)

    def has_other(self) -> bool:
        return self._workspace.other is not None
