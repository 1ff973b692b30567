"""The Export menu. It has an entry for each thing that a user wants, and the entry's dialog asks for the form."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from edgestudio.gui.annotate.whose_lines import export_truth
from edgestudio.gui.dialogs import file_flows as flows
from edgestudio.gui.dialogs.export.choice import ExportChoice
from edgestudio.gui.dialogs.export.dialog import show_export_dialog
from edgestudio.gui.dialogs.export_detector import export_detector
from edgestudio.gui.measure.inspect import export as export_measurements
from edgestudio.gui.page import Action, Menu, actions_on
from edgestudio.project.options import TRUTH_FORMS
from edgestudio.workspace.workspace import Workspace

_SCORES = {
    "summary": "Scores of each run, as CSV",
    "images": "Scores of each image, as CSV",
    "thresholds": "Scores at each threshold, as CSV",
    "benchmark": "Scores as the benchmark's eval_bdry files",
}
_MEASUREMENTS = {
    "images": "Measurements of each image, as CSV",
    "lines": "Measurements of each object, as CSV",
    "json": "All measurements, as JSON",
}


class Exports:
    def __init__(self, workspace: Workspace, window: QWidget, centre: QWidget) -> None:
        self._workspace, self._window, self._centre = workspace, window, centre
        self._action = actions_on(workspace)

    def menu(self) -> Menu:
        workspace, window, action = self._workspace, self._window, self._action
        truth = [
            action(title, export_truth, window, form, enabled=self._has_edges) for form, title in TRUTH_FORMS.items()
        ]
        detector = partial(export_detector, workspace, window)
        return [
            Action("Report…", self._report, enabled=lambda: self._has_scores() or self._has_edges()),
            action("Figure…", show_export_dialog, window, "figure", key="Ctrl+E", enabled=self._has_curves),
            Action("Table…", self._table, enabled=lambda: self._has_curves() or workspace.mode.measures),
            Action("Numbers…", self._numbers, enabled=lambda: self._has_scores() or self._has_edges()),
            self._entry("Pictures…", "Export pictures", self._pictures()),
            self._entry("Ground truth…", "Export the ground truth", truth),
            Action("Detector…", detector, enabled=lambda: self._has_edges() and workspace.dataset.photos),
        ]

    def bundle(self) -> Action:
        form = partial(self._action, enabled=self._has_image)
        forms = [
            form("The project and all its data", flows.export_bundle, self._window, False),
            form("The project and only the reviewed images", flows.export_bundle, self._window, True),
        ]
        return self._entry("Save a bundle to share…", "Save a bundle", forms)

    def _report(self) -> None:
        """Where the images are being measured, or have no scores, the report is that of the inspection."""
        if self._workspace.mode.measures or not self._has_scores():
            export_measurements(self._workspace, self._window, "report")
        else:
            show_export_dialog(self._workspace, self._window, "report")

    def _table(self) -> None:
        if self._workspace.mode.measures:
            export_measurements(self._workspace, self._window, "images")
        else:
            show_export_dialog(self._workspace, self._window, "table")

    def _numbers(self) -> None:
        workspace, window, action = self._workspace, self._window, self._action

        def has_edge_scores() -> bool:
            return any(result.scores for result in workspace.shown.results)

        def may_agree() -> bool:
            return self._has_edges() and workspace.has_ground_truth

        scores = [
            *(
                action(title, flows.export_results, window, form, enabled=has_edge_scores)
                for form, title in _SCORES.items()
            ),
            action("All scores, as JSON", flows.export_results, window, "json", enabled=self._has_scores),
            action("Annotators' agreement, as CSV", flows.export_agreement, window, enabled=may_agree),
        ]
        measurements = [
            action(title, export_measurements, window, form, enabled=self._has_edges)
            for form, title in _MEASUREMENTS.items()
        ]
        self._ask("Export numbers", measurements + scores if workspace.mode.measures else scores + measurements)

    def _pictures(self) -> list[Action]:
        workspace, window, action = self._workspace, self._window, self._action
        edges = "The edges of the run on screen, for every image"
        return [
            action("This view, as it is on screen", flows.export_screen, self._centre, enabled=self._has_image),
            action("This image, whole and at full resolution", flows.export_view, window, enabled=self._has_edges),
            action(edges, flows.export_edges, window, enabled=lambda: workspace.shown.result),
        ]

    def _entry(self, text: str, title: str, forms: Sequence[Action]) -> Action:
        return Action(text, partial(self._ask, title, forms), enabled=lambda: any(form.enabled() for form in forms))

    def _ask(self, title: str, forms: Sequence[Action]) -> None:
        for old in self._window.findChildren(ExportChoice):
            old.reject()
        ExportChoice(self._workspace, title, forms, self._window).show()

    def _has_image(self) -> bool:
        return self._workspace.has_images

    def _has_edges(self) -> bool:
        """Whether there are images, in a project of edges and not of boxes."""
        return self._has_image() and not self._workspace.project.boxes

    def _has_scores(self) -> bool:
        return self._workspace.shown.scored.has_scores and bool(self._workspace.project.runs)

    def _has_curves(self) -> bool:
        return self._has_scores() or self._workspace.project.has_imported
