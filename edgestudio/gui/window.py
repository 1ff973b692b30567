"""The main window. It only assembles the panels."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QTabWidget, QWidget

from edgestudio.gui.actions import WindowParts, action_table
from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.data import dropped_paths
from edgestudio.gui.dialogs.help import HelpSheet
from edgestudio.gui.menus import Menus
from edgestudio.gui.modes import PAGES
from edgestudio.gui.panels.banner import Banner
from edgestudio.gui.panels.canvas_bars import Legend, VerdictBar
from edgestudio.gui.panels.grid import Grid
from edgestudio.gui.panels.images import Images
from edgestudio.gui.panels.notes import Notes
from edgestudio.gui.panels.question import QuestionCard
from edgestudio.gui.panels.status import Status
from edgestudio.gui.panels.tools import ToolHint, ToolStrip
from edgestudio.gui.panels.welcome import Welcome
from edgestudio.gui.resuming import Resumer
from edgestudio.gui.theme import THEMES, apply_theme, icon
from edgestudio.gui.widgets.basic import column, holder, row
from edgestudio.gui.widgets.panel import Panel, PanelArea
from edgestudio.workspace.workspace import Workspace

TABS_WIDTH, TABS_HEIGHT = 372, 350


class Window(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._theme, self._tool, self._single_runs = workspace.view.theme, workspace.view.tool, 0
        apply_theme(THEMES[self._theme])
        self.notes, self.images, self.status = Notes(workspace), Images(workspace), Status(workspace)
        self.viewer, self.verdict_bar = Viewer(workspace, PAGES), VerdictBar(workspace)
        self.legend, self._centre = Legend(workspace, self.viewer), _stack(self.viewer)
        self.tools, self.hint = ToolStrip(), ToolHint(workspace, self.viewer)
        self.centres: dict[str, Panel] = {}  # each is made when it is first asked for
        self.panels: dict[type[Panel], Panel] = {}
        self.tabs = {name: _tab_widget() for name in PAGES}
        self._modes, self._pages = _stack(*self.tabs.values()), _stack(Welcome(workspace))
        self._pages.addWidget(self._assemble())
        self.setCentralWidget(central := holder(column(self._pages)))
        for name, page in PAGES.items():
            for title, kind in page.tabs.items():
                self.tabs[name].addTab(PanelArea(kind, workspace), title)
        self.banner = Banner(workspace, central, self._centre)
        workspace.document.replaced.connect(self._size_panes)
        self.resumer = Resumer(workspace, self.viewer, self.splitters)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().setSizeGripEnabled(False)
        parts = WindowParts(
            self, self.viewer, self._centre, self.show_help, self.focus_filter, self.focus_comment, self.status.stop
        )
        self.menus = Menus(workspace, self, action_table(workspace, parts), self.tools)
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
        self.resumer.remember()

    def _assemble(self) -> QSplitter:
        lists = column(self.images, self.notes, spacing=0)  # a note that arrives then moves no row
        lists.setStretch(0, 1)
        left = _splitter(Qt.Orientation.Vertical, dict.fromkeys([*self._panels_on("left"), holder(lists)], 100))
        left.setStretchFactor(left.count() - 1, 1)
        picture = row(self.tools, self._centre, spacing=0)
        middle = column(self.legend, picture, self.hint, *self._panels_on("below"), self.verdict_bar, spacing=0)
        middle.setStretch(1, 1)
        heights: dict[QWidget, int] = {panel: panel.first_height() for panel in self._panels_on("right")}
        right = _splitter(Qt.Orientation.Vertical, heights | {self._modes: TABS_HEIGHT})
        right.setMinimumWidth(TABS_WIDTH)
        whole = _splitter(Qt.Orientation.Horizontal, {left: 324, holder(middle): 668, right: TABS_WIDTH})
        whole.setStretchFactor(1, 1)
        self.splitters = {"left": left, "right": right, "whole": whole}
        return whole

    def _panels_on(self, side: str) -> list[Panel]:
        """Returns the panels that any page has on that side, and creates those that do not exist yet."""
        kinds = dict.fromkeys(kind for page in PAGES.values() for kind in getattr(page, side))
        self.panels |= {kind: kind(self.workspace) for kind in kinds if kind not in self.panels}
        return [self.panels[kind] for kind in kinds]

    def _size_panes(self) -> None:
        """Sizes the left panes as a project opens."""
        panels, project = self._panels_on("left"), self.workspace.project
        self._single_runs = project.single_run_count
        kinds = {kind for page in PAGES.values() if page.mode.applies_to(project) for kind in page.left}
        used = [
            panel
            for panel in panels
            if type(panel) in kinds and (panel.is_wanted(self.workspace) or panel is panels[0])
        ]
        for panel in panels:
            panel.setVisible(panel in used)
        rest = self._pages.height() - sum(panel.first_height() for panel in used)
        self.splitters["left"].setSizes([*(panel.first_height() for panel in panels), max(rest, 1)])

    def _make_room_for_a_new_run(self) -> None:
        """Checkpoints get none, since they may arrive while the pointer is on a pane that would move."""
        count = self.workspace.project.single_run_count
        is_added, self._single_runs = count > self._single_runs, count
        if is_added:
            *sizes, rest = self.splitters["left"].sizes()
            pairs = zip(sizes, self._panels_on("left"), strict=True)
            grown = [size and max(size, panel.first_height()) for size, panel in pairs]
            self.splitters["left"].setSizes([*grown, max(rest + sum(sizes) - sum(grown), 1)])

    def _show_centre(self) -> None:
        name = "question" if self.workspace.shown.question else self.workspace.view.centre
        makers = {key: make for page in PAGES.values() for key, make in page.centres.items()}
        makers["grid"] = partial(Grid, pages=PAGES)
        makers["question"] = QuestionCard
        if name in makers and name not in self.centres:
            self.centres[name] = makers[name](self.workspace)
        wanted = (self.panels[kind].in_centre() for kind in self.viewer.page.below)
        widget = self.centres.get(name) or next(filter(None, wanted), self.viewer)
        if self._centre.indexOf(widget) < 0:
            self._centre.addWidget(widget)
        self._centre.setCurrentWidget(widget)
        self.legend.setVisible(name not in makers)
        self.tools.setVisible(self.workspace.mode.edits_truth and widget is self.viewer)
        self.hint.setVisible(bool(self.viewer.page.tools) and widget is self.viewer)
        self.splitters["left"].setVisible(name != "grid")
        has_panels = not self._modes.isHidden() or any(
            kind.is_wanted(self.workspace) for kind in self.viewer.page.right
        )
        self.splitters["right"].setVisible(has_panels and name not in ("grid", "question"))

    def _arrange(self) -> None:
        workspace, view = self.workspace, self.workspace.view
        if view.theme != self._theme:
            self._theme = view.theme
            apply_theme(THEMES[view.theme])
        page, was_empty = self.viewer.page, self._pages.currentIndex() == 0
        is_asking = workspace.shown.question is not None
        for kind, panel in self.panels.items():
            panel.setVisible(
                kind in (*page.left, *(() if is_asking else page.below), *page.right) and panel.is_wanted(workspace)
            )
        self.notes.setVisible(self.notes.is_wanted(workspace))
        self.verdict_bar.setVisible(workspace.mode.judges_runs and view.centre == "picture" and not is_asking)
        self._show_wanted_tabs()
        self._show_centre()
        self._show_tab_of_tool()
        self._make_room_for_a_new_run()
        self._modes.setCurrentWidget(self.tabs[view.mode])
        self._pages.setCurrentIndex(workspace.has_images)
        if was_empty and workspace.has_images:
            self.viewer.setFocus()
        title = workspace.document.title
        self.setWindowTitle(f"{title} – EdgeStudio".replace("[*]", "[*][*]") if title else "EdgeStudio")

    def _show_wanted_tabs(self) -> None:
        tabs = self.tabs[self.workspace.view.mode]
        had_tabs = any(map(tabs.isTabVisible, range(tabs.count())))
        for index, kind in enumerate(self.viewer.page.tabs.values()):
            # Qt lays the whole window out again even if the tab stays as it is.
            if kind.is_wanted(self.workspace) != tabs.isTabVisible(index):
                tabs.setTabVisible(index, not tabs.isTabVisible(index))
        visible = list(filter(tabs.isTabVisible, range(tabs.count())))
        if visible and not had_tabs:
            tabs.setCurrentIndex(visible[0])
        self._modes.setVisible(bool(visible))
        self.splitters["right"].setMinimumWidth(max(tabs.tabBar().sizeHint().width(), TABS_WIDTH))

    def _show_tab_of_tool(self) -> None:
        view = self.workspace.view
        if view.tool != self._tool and (title := self.viewer.tool_entry.tab):
            tabs, titles = self.tabs[view.mode], list(self.viewer.page.tabs)
            if titles[tabs.currentIndex()] != self.viewer.tool_entry.spares:
                tabs.setCurrentIndex(titles.index(title))
        self._tool = view.tool


def _tab_widget() -> QTabWidget:
    tabs = QTabWidget(usesScrollButtons=False)
    tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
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
