"""The one table of actions. The menus, the toolbar, the shortcuts and the help sheet all come from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from edgestudio.detectors.soft import Prewitt, Sobel
from edgestudio.gui.action import RECENT, Action, Menu, of_boxes, of_edges
from edgestudio.gui.annotate.actions import annotate_menu
from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.gui.dialogs import file_flows as flows
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.export.dialog import show_export_dialog
from edgestudio.gui.dialogs.help import About, Manual
from edgestudio.gui.dialogs.protocol import ProtocolDialog
from edgestudio.gui.dialogs.tags import TagDialog
from edgestudio.gui.review.sensitivity import explain_difference
from edgestudio.project.options import TRUTH_FORMS
from edgestudio.project.work.image_work import VERDICTS
from edgestudio.workspace.annotate import settling
from edgestudio.workspace.annotate.mode import ANNOTATE
from edgestudio.workspace.boxes import picking
from edgestudio.workspace.boxes.mode import BOXES
from edgestudio.workspace.commands import opening, review, settings, verdicts, viewing
from edgestudio.workspace.modes import MODES
from edgestudio.workspace.review.mode import REVIEW
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.workspace import Workspace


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
    table = _Table(workspace, parts)
    return {
        "File": table.file(),
        "Edit": table.edit(),
        "View": table.view(),
        "Review": table.review(),
        "Evaluate": table.evaluate(),
        "Annotate": of_edges(*annotate_menu(workspace)),
        "Help": [
            Action("Manual", lambda: Manual(parts.window).show()),
            Action("Keys", parts.show_help, ("?", "F1")),
            Action("Open the demo", table.on(opening.open_demo)),
            None,
            Action("About", lambda: About(parts.window).show()),
        ],
    }


class _Table:
    def __init__(self, workspace: Workspace, parts: WindowParts) -> None:
        self._workspace, self._parts, self._window = workspace, parts, parts.window

    def on(self, command: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return partial(command, self._workspace, *arguments)

    def asking(self, flow: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return partial(flow, self._workspace, self._window, *arguments)

    def file(self) -> Menu:
        def results(text: str, form: str, *suffixes: str) -> Action:
            return Action(f"{text}…", self.asking(flows.export_results, form, suffixes), enabled=self.has_scores)

        def set_up(text: str, form: str, enabled: Callable[[], bool], *keys: str) -> Action:
            return Action(f"{text}…", self.asking(show_export_dialog, form), keys, None, enabled)

        exports: Menu = [
            set_up("PR figure", "figure", self.has_curves, "Ctrl+E"),
            *of_edges(set_up("Figure of images", "strip", self.has_scores)),
            set_up("Table", "table", self.has_curves),
            set_up("Report", "report", self.has_scores),
            None,
            Action("This view…", self.on(flows.export_screen, self._parts.centre), enabled=self.has_image),
            *of_edges(
                Action("The whole image, at full resolution…", self.asking(flows.export_view), enabled=self.has_image)
            ),
            None,
            *of_edges(
                results("Summary, as CSV", "summary", ".csv"),
                results("Scores of each image, as CSV", "images"),
                results("Scores at each threshold, as CSV", "thresholds"),
            ),
            results("JSON", "json"),
            *of_edges(results("The benchmark's eval_bdry files", "benchmark")),
            None,
            *of_edges(
                *(
                    Action(f"Truth, as {title}…", self.asking(flows.export_truth, form), enabled=self.has_image)
                    for form, title in TRUTH_FORMS.items()
                ),
                Action(
                    "Length of each stroke, as CSV…", self.asking(flows.export_lengths, True), enabled=self.has_image
                ),
                Action(
                    "Lengths by image and label, as CSV…",
                    self.asking(flows.export_lengths, False),
                    enabled=self.has_image,
                ),
                Action("Annotators' agreement, as CSV…", self.asking(flows.export_agreement), enabled=self.has_image),
            ),
            None,
            *of_edges(
                Action("The detector's edges of all photos…", self.asking(flows.export_edges), enabled=self.has_photos)
            ),
            None,
            Action(
                "Bundle of the project and its data…", self.asking(flows.export_bundle, False), enabled=self.has_image
            ),
            Action("Bundle of the reviewed images…", self.asking(flows.export_bundle, True), enabled=self.has_image),
        ]
        imports: Menu = [
            *of_edges(Action("Published curves…", self.asking(flows.import_curves))),
            Action("Tags, from a CSV…", self.asking(flows.import_tags), enabled=self.has_image),
            *of_edges(Action("A model…", self.asking(flows.add_model), enabled=self.has_photos)),
            Action("A coauthor's review…", self.asking(flows.import_review), enabled=self.has_image),
            *of_edges(Action("A colleague's truth…", self.asking(flows.import_annotators), enabled=self.has_image)),
        ]
        return [
            Action("Open data…", self.asking(flows.open_data), ("Ctrl+O",), "open"),
            Action("Edit data and runs…", self.asking(flows.edit_data), ("Ctrl+D",), None, self.has_data),
            Action("Add runs…", self.asking(flows.add_runs), enabled=self.has_data),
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
            Action(
                "Undo", self._parts.viewer.undo, ("Ctrl+Z",), "undo", lambda: document.history.done or self.has_image()
            ),
            Action("Redo", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda: document.history.undone),
            None,
            *of_edges(Action("Copy the view", self.on(flows.copy_view), ("Ctrl+Shift+C",), None, self.has_image)),
            Action("Leave the stroke, selection, region or kind", self._parts.viewer.escape, ("Esc",)),
        ]

    def view(self) -> Menu:
        viewer, workspace = self._parts.viewer, self._workspace
        modes = [self.mode(name, f"Ctrl+{key}") for key, name in enumerate(MODES, 1)]
        return [
            *of_edges(*modes[:-1]),
            *of_boxes(
                replace(modes[-1], keys=()),
                self.centre("Confusion", "confusion", "Shift+C", self.has_scores, (BOXES.name,)),
            ),
            None,
            Action("Next view", self.on(viewing.step_view, 1), ("V",)),
            Action("Previous view", self.on(viewing.step_view, -1), ("Shift+V",)),
            Action("Fit the image", partial(viewer.camera.frame, None), ("F",), "fit", toolbars=tuple(MODES)),
            Action("Actual size", viewer.actual_size, ("F2", "Ctrl+0")),
            Action("Zoom in", partial(viewer.zoom, 1.5), ("+", "=")),
            Action("Zoom out", partial(viewer.zoom, 1 / 1.5), ("-",)),
            None,
            self.centre("Grid", "grid", "Shift+G", self.has_image, (REVIEW.name, ANNOTATE.name, BOXES.name), "grid"),
            *of_edges(self.centre("Slices", "slices", "Ctrl+L", self.has_scores, (REVIEW.name,))),
            Action(
                "Side by side",
                lambda: workspace.show(side_by_side=not workspace.view.side_by_side),
                ("W",),
                "split",
                self.has_other,
                checked=lambda: workspace.view.side_by_side,
                toolbars=(REVIEW.name, BOXES.name),
            ),
            Action(
                "Flip to the other run, while held", lambda: workspace.show(flipped=True), ("X",), None, self.has_other
            ),
            *of_edges(
                Action(
                    "Lines to matches, when zoomed in",
                    self.on(viewing.toggle_match_lines),
                    ("G",),
                    "lines",
                    self.has_image,
                    checked=lambda: workspace.view.match_lines,
                    toolbars=(REVIEW.name,),
                ),
                Action(
                    "Tolerance circle",
                    lambda: workspace.show(tolerance_circle=not workspace.view.tolerance_circle),
                    ("U",),
                    "circle",
                    self.has_image,
                    checked=lambda: workspace.view.tolerance_circle,
                    toolbars=(REVIEW.name,),
                ),
                Action("Pin to the contact sheet", lambda: tuning.toggle_pin(workspace, workspace.view.image), ("Q",)),
            ),
            None,
            self.palette("Colour-blind safe overlay", "safe"),
            self.palette("Green, red and blue overlay", "classic"),
            None,
            self.theme("Dark theme", "dark"),
            self.theme("Light theme", "light"),
        ]

    def review(self) -> Menu:
        workspace, parts = self._workspace, self._parts

        def step_place(by: int) -> None:
            has_errors = (
                workspace.result is not None and workspace.view.shows == "errors" and not workspace.view.dispute
            )
            is_settling = workspace.mode.edits_truth and not workspace.is_blind and not has_errors
            (settling.step_dispute if is_settling else review.step_region)(workspace, by)

        def reviewing(text: str, run: Callable[[], object], key: str) -> Action:
            return Action(text, run, (key,), None, lambda: self.has_image() and workspace.mode.judges_runs)

        return [
            Action("Next image", self.on(review.step_image, 1), ("J", "PgDown")),
            Action("Previous image", self.on(review.step_image, -1), ("K", "PgUp")),
            Action("Next error or disputed place", partial(step_place, 1), ("N",)),
            Action("Previous error or disputed place", partial(step_place, -1), ("Shift+N",)),
            *of_edges(
                reviewing("Next kind of error", self.on(review.step_kind), "Y"),
                Action("Next run", self.on(review.step_run), ("R",)),
            ),
            *of_boxes(
                Action("Next run of boxes", self.on(picking.step_box_run), ("R",), is_in_help=False),
                Action("Raise the score", self.on(picking.step_score, 1), ("]",), is_in_help=False),
                Action("Lower the score", self.on(picking.step_score, -1), ("[",), is_in_help=False),
            ),
            Action("Next class", self.on(review.step_class, 1), ("Ctrl+Down",), None, lambda: workspace.whole.classes),
            Action(
                "Previous class", self.on(review.step_class, -1), ("Ctrl+Up",), None, lambda: workspace.whole.classes
            ),
            None,
            Action("Sort by the next column", self.on(review.step_sort), ("S",)),
            Action("Reverse the order", lambda: workspace.show(descending=not workspace.view.descending), ("Shift+S",)),
            Action("First image in this order", self.on(review.step_image, -(10**9)), ("Home",)),
            Action("Filter the images", parts.focus_filter, ("/", "Ctrl+F")),
            Action("Tag…", lambda: TagDialog(workspace, self._window).open(), ("Ctrl+G",), None, self.has_image),
            None,
            *(
                reviewing(verdict.capitalize(), self.on(verdicts.give_verdict, verdict), str(key))
                for key, verdict in enumerate(VERDICTS, 1)
            ),
            reviewing("No verdict", self.on(verdicts.take_back), "0"),
            reviewing("Comment", parts.focus_comment, "C"),
            Action("Your name…", self.ask_name),
        ]

    def evaluate(self) -> Menu:
        workspace = self._workspace
        return [
            *of_edges(
                Action("Protocol…", lambda: ProtocolDialog(workspace, self._window).show(), ("Ctrl+P",), "protocol"),
                Action("Why does my number differ?", self.asking(explain_difference), enabled=self.has_scores),
                Action(
                    "Overlap scores, such as IoU",
                    self.on(settings.toggle_overlap),
                    enabled=lambda: self.has_image() and (workspace.project.overlap or not workspace.project.has_masks),
                    checked=lambda: workspace.project.has_masks,
                ),
            ),
            None,
            *of_edges(
                Action("Raise the threshold", self.on(review.step_threshold, 1), ("]",)),
                Action("Lower the threshold", self.on(review.step_threshold, -1), ("[",)),
                Action("The data set's best threshold", self.on(review.use_ods_threshold), ("O",)),
                Action("This image's best threshold", self.on(review.use_best_threshold), ("B",)),
            ),
            None,
            *of_edges(
                Action("Add Sobel", self.on(tuning.add_gradient_run, Sobel), enabled=self.has_photos),
                Action("Add Prewitt", self.on(tuning.add_gradient_run, Prewitt), enabled=self.has_photos),
            ),
            None,
            Action("Cancel", self._parts.cancel_job, ("Ctrl+.",)),
            Action("Resume, or look at the files again", workspace.scoreboard.refresh, ("F5",)),
            Action("Clear the cache", self.on(settings.clear_cache)),
        ]

    def mode(self, name: str, key: str) -> Action:
        return Action(
            MODES[name].title,
            self.on(viewing.enter_mode, name),
            (key,),
            enabled=self.has_image,
            checked=lambda: self._workspace.view.mode == name,
        )

    def centre(
        self,
        text: str,
        name: str,
        key: str,
        enabled: Callable[[], bool],
        toolbars: tuple[str, ...],
        icon: str | None = None,
    ) -> Action:
        def is_shown() -> bool:
            return self._workspace.view.centre == name

        return Action(text, self.on(viewing.toggle_centre, name), (key,), icon, enabled, is_shown, toolbars)

    def palette(self, text: str, name: str) -> Action:
        return Action(text, self.on(viewing.use_palette, name), checked=lambda: self._workspace.view.palette == name)

    def theme(self, text: str, name: str) -> Action:
        return Action(text, self.on(viewing.use_theme, name), checked=lambda: self._workspace.view.theme == name)

    def ask_name(self) -> None:
        name, prompt = self._workspace.view.reviewer or "", "Your verdicts carry it from now on."
        TextDialog("Your name", prompt, name, partial(verdicts.name_reviewer, self._workspace), self._window).open()

    def has_data(self) -> bool:
        return not self._workspace.project.is_empty or bool(self._workspace.project.curves)

    def has_curves(self) -> bool:
        return self.has_scores() or bool(self._workspace.project.curves)

    def has_image(self) -> bool:
        return bool(self._workspace.evaluation.dataset.truth)

    def has_photos(self) -> bool:
        return bool(self._workspace.evaluation.dataset.photos)

    def has_scores(self) -> bool:
        return any(result.scores for result in self._workspace.runs) or bool(
            self._workspace.boxes and self._workspace.boxes.own
        )

    def has_other(self) -> bool:
        return self._workspace.other_run is not None
