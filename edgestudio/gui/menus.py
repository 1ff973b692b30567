"""Builds the menus and the toolbar from the table of actions, and keeps their state current."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from edgestudio.core.memo import Identity, Memo
from edgestudio.gui.actions import RECENT
from edgestudio.gui.modes import MODES
from edgestudio.gui.page import Action, Menu
from edgestudio.gui.panels.tools import ToolStrip
from edgestudio.gui.theme import THEMES, icon
from edgestudio.gui.widgets.basic import caption, key_text
from edgestudio.gui.widgets.fields import Choice
from edgestudio.workspace import preferences
from edgestudio.workspace.workspace import Workspace

# macOS moves these into the application's menu. Without a role, Qt would guess one from words such as "Settings".
_ROLES = {"About": QAction.MenuRole.AboutRole, "Quit": QAction.MenuRole.QuitRole}


class Menus(QObject):
    def __init__(self, workspace: Workspace, window: QMainWindow, table: dict[str, Menu], tools: ToolStrip) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self._actions: list[tuple[Action, QAction]] = []
        self._states: dict[QAction, tuple[bool, bool]] = {}
        self._memo = Memo()
        self._styled: object = None
        self.by_text: dict[str, QAction] = {}
        self.submenus: dict[str, QMenu] = {}
        self.keys: dict[str, list[tuple[str, str]]] = {}
        for title, entries in table.items():
            self.submenus[title] = window.menuBar().addMenu(title)
            self._fill(self.submenus[title], entries, title)
        self._top_menus = [self.submenus[title] for title in table]
        self.submenus[RECENT].aboutToShow.connect(self._list_recent)
        self.views = Choice(lambda shows: workspace.show(shows=shows))
        self.views.setToolTip("View (V)")
        self.views.setMinimumWidth(self.views.fontMetrics().horizontalAdvance("Ground truth by annotator") + 36)
        self.toolbar = QToolBar(movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("main")
        self.toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self.toolbar)
        self._build_toolbar()
        for action, qt_action in self._actions:
            if action.tool_group:
                tools.add(qt_action, action.tool_group)
        workspace.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """This runs several times for each step of a slider, so it repeats as little as it can."""
        view, project = self._workspace.view, self._workspace.project
        offered = self._memo.get(
            "offered", Identity(project), lambda: [action.applies_to(project) for action, _ in self._actions]
        )
        for (action, qt_action), is_offered in zip(self._actions, offered, strict=True):
            state = is_offered, is_offered and bool(action.enabled())
            if self._states.get(qt_action) != state:
                qt_action.setVisible(state[0])
                qt_action.setEnabled(state[1])
                self._states[qt_action] = state
            if action.checked:
                qt_action.setChecked(bool(action.checked()))
        is_scored = self._workspace.has_ground_truth and not self._workspace.mode.measures
        self._protocol.setVisible(self.by_text["Protocol…"].isVisible() and is_scored)
        self.views.offer(self._workspace.mode.views(project), view.shows)
        if self._styled == (view.theme, view.mode):
            return
        self._styled = view.theme, view.mode
        for menu in self._top_menus:
            menu.menuAction().setVisible(any(entry.isVisible() and entry in self._states for entry in menu.actions()))
        self._export.setIcon(icon("export", THEMES[view.theme].text))
        for action, qt_action in self._actions:
            if action.icon:
                qt_action.setIcon(icon(action.icon, THEMES[view.theme].text))
            if action.in_toolbar:
                self.toolbar.removeAction(qt_action)
            if action.in_toolbar and action.in_toolbar(self._workspace.mode):
                self.toolbar.insertAction(self._gap, qt_action)
                if action.name and isinstance(shown := self.toolbar.widgetForAction(qt_action), QToolButton):
                    shown.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _fill(self, menu: QMenu, entries: Menu, section: str) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Action):
                menu.addAction(self._make(entry, section))
            else:
                self.submenus[entry[0]] = menu.addMenu(entry[0])
                self._fill(self.submenus[entry[0]], entry[1], section)

    def _make(self, action: Action, section: str) -> QAction:
        qt_action = QAction(action.text, self._window, checkable=action.checked is not None, iconVisibleInMenu=False)
        if action.name:
            qt_action.setIconText(action.name)
        qt_action.setShortcuts([QKeySequence(key) for key in action.keys])
        qt_action.setMenuRole(_ROLES.get(action.text, QAction.MenuRole.NoRole))
        qt_action.setAutoRepeat(action.checked is None)
        qt_action.triggered.connect(partial(self._run, action))
        if action.keys:
            keys = [key_text(key) for key in action.keys]
            qt_action.setToolTip(f"{action.text.rstrip('…')} ({keys[0]})")
            if action.is_in_help:
                self.keys.setdefault(section, []).append((keys[0], action.text.rstrip("…")))
        self._window.addAction(qt_action)
        self._actions.append((action, qt_action))
        self.by_text[action.text] = qt_action
        return qt_action

    def _run(self, action: Action, *_: object) -> None:
        action.run()
        if action.checked:  # Qt has toggled the check mark, whether or not anything changed
            self.refresh()

    def _build_toolbar(self) -> None:
        toolbar = self.toolbar
        by_icon = {action.icon: qt_action for action, qt_action in self._actions}
        toolbar.addActions([by_icon[name] for name in ("open", "undo", "redo")])
        toolbar.addSeparator()
        toolbar.addActions([self.by_text[mode.title] for mode in MODES])
        toolbar.addSeparator()
        toolbar.addWidget(self.views)
        toolbar.addSeparator()
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._gap = toolbar.addWidget(gap)
        protocol, self._export = QToolButton(), QToolButton()
        self._export.setText("Export")
        protocol.setDefaultAction(by_icon["protocol"])
        self._export.setMenu(self.submenus["Export"])
        self._export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for labelled in (protocol, self._export):
            labelled.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            labelled.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._protocol = toolbar.addWidget(protocol)
        toolbar.addWidget(self._export)

    def _list_recent(self) -> None:
        menu = self.submenus[RECENT]
        menu.clear()
        for path in preferences.recent_projects():
            entry = menu.addAction(caption(preferences.title_of(path)), partial(self._workspace.document.open, path))
            entry.setMenuRole(QAction.MenuRole.NoRole)
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)
