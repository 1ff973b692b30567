"""The runs and their scores. A run's dot is its switch, and its colour in every plot."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from edgestudio.core.memo import Identity
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.run_settings import RunSettings
from edgestudio.gui.widgets.basic import button, column, row, tooltip
from edgestudio.gui.widgets.painting import RIGHT, write
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.commands import review
from edgestudio.workspace.table.run_rows import HEADER, RunRow, run_rows
from edgestudio.workspace.view import Pane
from edgestudio.workspace.workspace import Workspace

FILTER_FROM = 6  # runs
_EDGE, _DOT = 12, 23
_Index = QModelIndex | QPersistentModelIndex


class Runs(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.entries: list[RunRow] = []
        self.column_width = self.fontMetrics().horizontalAdvance("0.000") + 12
        self.row_height = 2 * self.fontMetrics().height() + 6
        self._sort: str | None = None
        self._order: list[str] = []  # the runs' names, in the order that the user's last sort gave
        self.list = QListWidget()
        self.list.setItemDelegate(_Painter(self))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.setMinimumHeight(self.row_height)
        self.list.viewport().installEventFilter(self)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.textChanged.connect(self.refresh)
        self.add = button("+", partial(file_flows.add_runs, workspace, self), "Add runs", "small")
        self.heads = {name: button(name, partial(self._sort_by, name), f"Sort by {name}", "head") for name in HEADER}
        for name in HEADER[1:]:
            self.heads[name].setFixedWidth(self.column_width)
        header = row(self.heads["Run"], self.add, self.filter, None, *list(self.heads.values())[1:], spacing=0)
        header.insertSpacing(2, 4)
        header.insertSpacing(1, 6)
        header.setContentsMargins(4, 3, _EDGE, 2)
        header.addStrut(self.filter.sizeHint().height())
        self.setLayout(column(header, self.list, spacing=0))

    def is_wanted(self) -> bool:
        shown = self.workspace.shown
        has_rows = shown.results or shown.project.curves or (shown.evaluation.results and shown.dataset.scored)
        return bool(has_rows) and not shown.is_blind

    def first_height(self) -> int:
        count = len(self.workspace.project.runs) + len(self.workspace.project.curves)
        return self.filter.sizeHint().height() + 7 + min(max(count, 2), 5) * self.row_height

    def refresh(self) -> None:
        workspace, text = self.workspace, self.filter.text()
        shown = workspace.shown.evaluation, workspace.shown.result, Identity(workspace.project)
        if not self.is_new("runs", *shown, workspace.scoreboard.is_stale, workspace.filtered, text, self._order):
            return
        ranks = {name: index for index, name in enumerate(self._order)}
        self.entries = sorted(run_rows(workspace, text, None), key=lambda entry: ranks.get(entry.name, len(ranks)))
        self.filter.setVisible(bool(text) or len(workspace.project.runs) >= FILTER_FROM)
        for name, head in self.heads.items():
            head.setText(("Runs" if name == "Run" else name) + ("▾" if name == self._sort else ""))
        while self.list.count() < len(self.entries):
            self.list.addItem(QListWidgetItem())
        while self.list.count() > len(self.entries):
            self.list.takeItem(self.list.count() - 1)
        for position, entry in enumerate(self.entries):
            item = self.list.item(position)
            item.setText(" ".join([entry.name, *entry.figures]))
            item.setToolTip(tooltip(f"{entry.name}\n{entry.details}"))
        current = [index for index, entry in enumerate(self.entries) if entry.result is workspace.shown.result]
        if current and self.is_new("current", workspace.view.run, workspace.view.mode):
            self.list.scrollToItem(self.list.item(current[0]))
        self.list.viewport().update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or event.button() != Qt.MouseButton.LeftButton:
            return False
        entry = self._entry_at(event.position().toPoint())
        if entry is None or event.type() == QEvent.Type.MouseButtonRelease:
            return False
        if entry.result and event.position().x() < _DOT:
            review.hide_runs(self.workspace, [entry.result], not entry.is_hidden)
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self._configure(entry)
        elif entry.result:
            review.review_run(self.workspace, entry.result.run.key)
        return True

    def _entry_at(self, position: QPoint) -> RunRow | None:
        index = self.list.indexAt(position)
        entry = self.entries[index.row()] if index.isValid() else None
        return None if entry and entry.result and entry.result.run.is_live else entry

    def _sort_by(self, name: str) -> None:
        """Sorts the runs with the best first or, where that changes nothing, goes back to the project's order."""
        order = [entry.name for entry in run_rows(self.workspace, "", name)]
        self._sort, self._order = (None, []) if (name, order) == (self._sort, self._order) else (name, order)
        self.refresh()
        self.list.scrollToTop()

    def _configure(self, entry: RunRow) -> None:
        if entry.result:
            RunSettings(self.workspace, entry.result.run.spec, self).open()
        elif entry.curve:
            rename = partial(review.rename_curve, self.workspace, entry.curve)
            TextDialog("Rename the curve", "Name", entry.name, rename, self).open()

    def _offer_menu(self, position: QPoint) -> None:
        entry, workspace = self._entry_at(position), self.workspace
        if entry is None or not (entry.result or entry.curve):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if result := entry.result:
            if workspace.shown.evaluation.baseline is result:
                menu.addAction("No baseline", partial(review.set_baseline, workspace, None))
            else:
                menu.addAction("Make it the baseline", partial(review.set_baseline, workspace, result))
            menu.addAction("Show it in a pane", partial(review.toggle_pane, workspace, Pane("run", result.run.key)))
            menu.addSeparator()
            others = [other for other in workspace.shown.results if other is not result]
            menu.addAction("Hide the others", partial(review.hide_runs, workspace, others, True))
            menu.addAction("Show all", partial(review.hide_runs, workspace, workspace.shown.results, False))
            menu.addSeparator()
            menu.addAction("Name and settings…", partial(self._configure, entry))
            menu.addAction("Remove", partial(review.remove_run, workspace, result.run.spec))
        elif entry.curve:
            menu.addAction("Rename…", partial(self._configure, entry))
            menu.addAction("Remove", partial(review.remove_curve, workspace, entry.curve))
        menu.popup(self.list.mapToGlobal(position))


class _Painter(QStyledItemDelegate):
    def __init__(self, panel: Runs) -> None:
        super().__init__(panel)
        self._panel = panel

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(50, self._panel.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        panel, area = self._panel, option.rect
        entry, theme, line = panel.entries[index.row()], panel.theme, panel.fontMetrics().height()
        painter.save()
        if entry.result is not None and entry.result is panel.workspace.shown.result:
            painter.fillRect(area, QColor(theme.selection))
        if entry.colour:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(entry.colour))
            painter.setBrush(QBrush() if entry.is_hidden else QColor(entry.colour))
            painter.drawEllipse(area.left() + 7, area.top() + line // 2 - 1, 10, 10)
        left, top = panel.width() - _EDGE - 3 * panel.column_width, area.top() + 3
        painter.setPen(QColor(theme.faint if entry.is_hidden else theme.text))
        write(painter, QRect(_DOT, top, left - _DOT, line), entry.name)
        font = QFont(panel.font())
        font.setItalic(not entry.is_final)
        painter.setFont(font)
        painter.setPen(QColor(theme.text if entry.is_final and not entry.is_hidden else theme.muted))
        self._write_figures(painter, entry.figures, QRect(left, top, panel.column_width, line))
        font.setPointSizeF(font.pointSizeF() * 0.87)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted))
        self._write_figures(painter, entry.beneath, QRect(left, top + line, panel.column_width, line))
        painter.setPen(QColor(theme.warning if entry.warns else theme.muted))
        right = left if entry.beneath else area.width() - 3
        write(painter, QRect(_DOT, top + line, right - _DOT, line), entry.details)
        painter.restore()

    def _write_figures(self, painter: QPainter, figures: tuple[str, ...], first: QRect) -> None:
        for index, text in enumerate(figures):
            painter.drawText(first.translated(index * first.width(), 0), RIGHT, text)
