"""The panels and menus that Review mode adds to the window."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from edgestudio.gui.dialogs import file_flows as flows
from edgestudio.gui.dialogs.protocol import ProtocolDialog
from edgestudio.gui.dialogs.published import PublishedDialog
from edgestudio.gui.page import Action, Menu, Page, actions_on, centre_action
from edgestudio.gui.panels.canvas_bars import ThresholdBar
from edgestudio.gui.panels.classes import Classes
from edgestudio.gui.panels.pr_plot import Plots, PrPlot
from edgestudio.gui.panels.runs import Runs
from edgestudio.gui.panels.series import SeriesPlot
from edgestudio.gui.review.calibration import Calibration
from edgestudio.gui.review.compare import Compare
from edgestudio.gui.review.errors import Errors, Gallery
from edgestudio.gui.review.protocols import Protocols
from edgestudio.gui.review.scores import Scores, explain_difference
from edgestudio.gui.review.slices import Slices
from edgestudio.project.model import Project
from edgestudio.workspace.commands import review, settings, viewing
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.review.mode import Review
from edgestudio.workspace.workspace import Workspace


def _menus(workspace: Workspace, window: QWidget) -> dict[str, Menu]:
    action = actions_on(workspace)

    def has_scores() -> bool:
        return any(result.scores for result in workspace.shown.results)

    def has_image() -> bool:
        return workspace.has_images

    def is_here(mode: Mode) -> bool:
        return isinstance(mode, Review)

    def has_truth(project: Project) -> bool:
        return project.has_ground_truth

    of_matches = partial(action, enabled=has_image, in_toolbar=is_here, applies_to=has_truth)
    lines = of_matches("Lines to matches, when zoomed in", viewing.toggle_match_lines, key="G", icon="lines")
    circle = of_matches("Tolerance circle", viewing.toggle, "tolerance_circle", key="U", icon="circle")
    return {
        "Import": [
            action("Published curves…", flows.import_curves, window),
            Action("Published figures…", lambda: PublishedDialog(workspace, window).open()),
            action("A model…", flows.add_model, window, enabled=lambda: workspace.dataset.photos),
        ],
        "Edit": [action("Copy the view", flows.copy_view, key="Ctrl+Shift+C", enabled=has_image)],
        "View": [
            centre_action(workspace, "Slices", "Ctrl+L", enabled=has_scores, in_toolbar=is_here, applies_to=has_truth),
            replace(lines, checked=lambda: workspace.view.match_lines),
            replace(circle, checked=lambda: workspace.view.tolerance_circle),
        ],
        "Review": [
            action("Next kind of error", review.step_kind, key="Y", enabled=lambda: workspace.mode.judges_runs),
            action("Next run", review.step_run, key="R"),
            action("Next class", review.step_class, 1, key="Ctrl+Down", enabled=lambda: workspace.dataset.classes),
            action("Previous class", review.step_class, -1, key="Ctrl+Up", enabled=lambda: workspace.dataset.classes),
        ],
        "Evaluate": [
            Action("Protocol…", lambda: ProtocolDialog(workspace, window).show(), ("Ctrl+P",), "protocol"),
            action("Why does my number differ?", explain_difference, window, enabled=has_scores),
            action(
                "Overlap scores, such as IoU",
                settings.toggle_overlap,
                enabled=lambda: has_image() and (workspace.project.overlap or not workspace.project.has_masks),
                checked=lambda: workspace.project.has_masks,
            ),
            None,
            action("Raise the threshold", review.step_threshold, 1, key="]"),
            action("Lower the threshold", review.step_threshold, -1, key="["),
            action("The data set's best threshold", review.use_ods_threshold, key="O"),
            action("This image's best threshold", review.use_best_threshold, key="B"),
        ],
    }


REVIEW_PAGE = Page(
    Review(),
    {
        "Errors": Errors,
        "Gallery": Gallery,
        "Compare": Compare,
        "Calibration": Calibration,
        "Scores": Scores,
        "Protocols": Protocols,
    },
    left=(Runs, Classes),
    below=(ThresholdBar,),
    right=(Plots,),
    centres={
        "slices": Slices,
        "curves": partial(PrPlot, is_in_centre=True),
        "series": partial(SeriesPlot, is_in_centre=True),
    },
    menus=_menus,
)
