"""The main window. It only assembles the panels."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabWidget, QWidget

from edgestudio.gui.actions import WindowParts, action_table
from edgestudio.gui.annotate.agreement import Agreement
from edgestudio.gui.annotate.annotators import Annotators
from edgestudio.gui.annotate.measure import Measure
from edgestudio.gui.annotate.strokes_panel import Strokes
from edgestudio.gui.annotate.tools import TOOLS
from edgestudio.gui.boxes.confusion import Confusion
from edgestudio.gui.boxes.curves import BoxCurves
from edgestudio.gui.boxes.errors import BoxErrorsPanel, CocoPanel
from edgestudio.gui.boxes.lists import BoxLists
from edgestudio.gui.boxes.sliders import BoxSliders
from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.data import dropped_paths
from edgestudio.gui.dialogs.help import HelpSheet
from edgestudio.gui.menus import Menus
from edgestudio.gui.panels.banner import Banner
from edgestudio.gui.panels.canvas_bars import Legend, ThresholdBar, VerdictBar
from edgestudio.gui.panels.classes import Classes
from edgestudio.gui.panels.grid import Grid
from edgestudio.gui.panels.images import Images
from edgestudio.gui.panels.notes import Notes
from edgestudio.gui.panels.pr_plot import PrPlot
from edgestudio.gui.panels.runs import Runs
from edgestudio.gui.panels.series import SeriesPlot
from edgestudio.gui.panels.status import Status
from edgestudio.gui.panels.welcome import Welcome
from edgestudio.gui.place import Place
from edgestudio.gui.review.calibration import Calibration
from edgestudio.gui.review.compare import Compare
from edgestudio.gui.review.errors import Errors, Gallery
from edgestudio.gui.review.scores import Scores
from edgestudio.gui.review.slices import Slices
from edgestudio.gui.studio.contact_sheet import ContactSheet, SheetViewer
from edgestudio.gui.studio.search import SearchPanel
from edgestudio.gui.studio.setting import Setting
from edgestudio.gui.theme import THEMES, apply_theme, icon
from edgestudio.gui.widgets.basic import column, holder, scrolling
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.workspace import Workspace

_TABS: dict[str, dict[str, type[Panel]]] = {
    "review": {"Errors": Errors, "Gallery": Gallery, "Compare": Compare, "Calibration": Calibration, "Scores": Scores},
    "canny": {"Setting": Setting, "Search": SearchPanel},
    "annotate": {"Strokes": Strokes, "Annotators": Annotators, "Agreement": Agreement, "Measure": Measure},
    "boxes": {"Errors": BoxErrorsPanel, "COCO": CocoPanel},
}


_CENTRES: dict[str, Callable[[Workspace], Panel]] = {  # each is made when it is first asked for
    "grid": Grid,
    "slices": Slices,
    "confusion": Confusion,
    "curves": partial(PrPlot, is_in_centre=True),
    "series": partial(SeriesPlot, is_in_centre=True),
}
NOTES_HEIGHT, CLASSES_HEIGHT, BOX_LISTS_HEIGHT = 84, 190, 250


class Window(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._theme, self._tool = workspace.view.theme, workspace.view.tool
        apply_theme(THEMES[self._theme])
        self.runs, self.notes, self.images = Runs(workspace), Notes(workspace), Images(workspace)
        self.classes, self.box_lists = Classes(workspace), BoxLists(workspace)
        self.box_sliders, self.box_curves = BoxSliders(workspace), BoxCurves(workspace)
        self.viewer, self.contact_sheet = Viewer(workspace), ContactSheet(workspace)
        self.legend = Legend(workspace, self.viewer)
        self.sheet_viewer = SheetViewer(workspace, self.contact_sheet.grid.source)
        self.centres: dict[str, QWidget] = {"picture": self.viewer, "sheet": self.sheet_viewer}
        self._centre = _stack(*self.centres.values())
        self.threshold_bar, self.verdict_bar = ThresholdBar(workspace), VerdictBar(workspace)
        self.pr_plot, self.series, self.status = PrPlot(workspace), SeriesPlot(workspace), Status(workspace)
        self.plots = QTabWidget()
        self.plots.addTab(self.pr_plot, "Curves")
        self.plots.addTab(self.series, "Training")
        self.tabs = {mode: _tabs(workspace, panels) for mode, panels in _TABS.items()}
        self._modes, self._pages = _stack(*self.tabs.values()), _stack(Welcome(workspace))
        self._pages.addWidget(self._assemble())
        self.setCentralWidget(central := holder(column(self._pages)))
        self.banner = Banner(workspace, central, self._centre)
        workspace.document.replaced.connect(self._size_panes)
        self.place = Place(workspace, self.viewer, self.splitters)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().setSizeGripEnabled(False)
        parts = WindowParts(
            self, self.viewer, self._centre, self.show_help, self.focus_filter, self.focus_comment, self.status.stop
        )
        self.menus = Menus(workspace, self, action_table(workspace, parts))
        self.verdict_bar.comment.returnPressed.connect(self.viewer.setFocus)
        self.setWindowIcon(icon("application", side=256))
        self.setAcceptDrops(True)
        workspace.changed.connect(self._arrange)
        self._arrange()

    def show_help(self) -> None:
        HelpSheet(dict(self.menus.keys), self).show()

    def focus_filter(self) -> None:
        self.images.filter.setFocus()
        self.images.filter.selectAll()

    def focus_comment(self) -> None:
        self.verdict_bar.comment.setFocus()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.workspace.show(flipped=False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self.workspace.show(flipped=False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event.mimeData())
        QTimer.singleShot(0, self, lambda: file_flows.take_dropped(self.workspace, self, paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.viewer.tool.finish()
        event.setAccepted(file_flows.may_close(self.workspace, self))
        self.place.remember()

    def _assemble(self) -> QSplitter:
        left = _splitter(
            Qt.Orientation.Vertical,
            {
                self.runs: 110,
                self.box_lists: BOX_LISTS_HEIGHT,
                self.classes: CLASSES_HEIGHT,
                self.notes: 70,
                self.images: 500,
            },
        )
        left.setStretchFactor(4, 1)
        middle = column(
            self.legend,
            self._centre,
            self.threshold_bar,
            self.box_sliders,
            self.verdict_bar,
            self.contact_sheet,
            spacing=0,
        )
        middle.setStretch(1, 1)
        right = _splitter(Qt.Orientation.Vertical, {self.plots: 290, self.box_curves: 250, self._modes: 350})
        right.setMinimumWidth(self.tabs["review"].tabBar().sizeHint().width())
        whole = _splitter(Qt.Orientation.Horizontal, {left: 324, holder(middle): 690, right: 350})
        whole.setStretchFactor(1, 1)
        self.splitters = {"left": left, "right": right, "whole": whole}
        return whole

    def _size_panes(self) -> None:
        """Once for each project. From then on only the user changes them."""
        project, left = self.workspace.project, self.splitters["left"]
        runs, notes = self.runs.height_for(len(project.runs) + len(project.curves)), NOTES_HEIGHT
        rest = self._pages.height() - runs - notes - CLASSES_HEIGHT * project.has_classes
        self.classes.setVisible(project.has_classes)
        self.box_lists.setVisible(project.boxes is not None)
        rest += runs - BOX_LISTS_HEIGHT if project.boxes else 0
        left.setSizes([runs, BOX_LISTS_HEIGHT, CLASSES_HEIGHT, notes, max(rest, 1)])
        self.plots.setCurrentIndex(project.has_series)

    def _show_centre(self) -> None:
        workspace, name = self.workspace, self.workspace.view.centre
        if name not in _CENTRES:
            shows_sheet = workspace.mode.tunes_detector and workspace.view.sheet_in_centre and workspace.project.pinned
            name = "sheet" if shows_sheet else "picture"
        elif name not in self.centres:
            self.centres[name] = _CENTRES[name](workspace)
            self._centre.addWidget(self.centres[name])
        self._centre.setCurrentWidget(self.centres[name])
        self.legend.setVisible(name not in _CENTRES)
        for side in (self.splitters["left"], self.splitters["right"]):
            side.setVisible(name != "grid")

    def _arrange(self) -> None:
        workspace, view = self.workspace, self.workspace.view
        if view.theme != self._theme:
            self._theme = view.theme
            apply_theme(THEMES[view.theme])
        evaluation, was_empty = workspace.evaluation, self._pages.currentIndex() == 0
        has_runs = bool(evaluation.results or workspace.project.curves) and not workspace.is_blind
        has_curves = has_runs and bool(evaluation.dataset.scored or workspace.project.curves)
        self.runs.setVisible(has_curves or (has_runs and bool(workspace.runs)))
        self.plots.setVisible(has_curves and not workspace.mode.edits_truth)
        self.classes.setVisible(workspace.project.has_classes)
        for of_boxes in (self.box_lists, self.box_sliders, self.box_curves):
            of_boxes.setVisible(workspace.project.boxes is not None)
        has_series = workspace.project.has_series
        self.plots.tabBar().setVisible(has_series)
        if not has_series:
            self.plots.setCurrentIndex(0)
        self.threshold_bar.setVisible(not workspace.mode.tunes_detector and workspace.result is not None)
        self.verdict_bar.setVisible(workspace.mode.judges_runs and view.centre == "picture")
        self.contact_sheet.setVisible(workspace.mode.tunes_detector)
        self._show_centre()
        self._show_tab_of_tool()
        self._modes.setCurrentWidget(self.tabs[view.mode])
        self._pages.setCurrentIndex(bool(evaluation.dataset.truth))
        if was_empty and evaluation.dataset.truth:
            self.viewer.setFocus()
        title = workspace.document.title
        self.setWindowTitle(f"{title} – EdgeStudio".replace("[*]", "[*][*]") if title else "EdgeStudio")

    def _show_tab_of_tool(self) -> None:
        view = self.workspace.view
        if view.tool != self._tool and (title := TOOLS[view.tool].tab):
            self.tabs[view.mode].setCurrentIndex(list(_TABS[view.mode]).index(title))
        self._tool = view.tool


def _tabs(workspace: Workspace, panels: dict[str, type[Panel]]) -> QTabWidget:
    tabs = QTabWidget(usesScrollButtons=False)
    tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for title, panel in panels.items():
        tabs.addTab(scrolling(panel(workspace)), title)
    return tabs


def _stack(*pages: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    return stack


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(list(sizes.values()))
    return splitter
