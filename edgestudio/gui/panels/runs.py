"""The methods, their runs and their scores. A row's dot is its switch, and its colour in every plot."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from edgestudio.core.memo import Identity
from edgestudio.evaluation.edges.methods import Method
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.average import AverageDialog
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.method_settings import MethodSettings
from edgestudio.gui.dialogs.run_settings import RunSettings
from edgestudio.gui.widgets.basic import Line, button, caption, column, row, tooltip
from edgestudio.gui.widgets.painting import RIGHT, write
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.commands import methods, review
from edgestudio.workspace.table.run_rows import (
    FEW_ROWS,
    HEADER,
    RunRow,
    difference_text,
    run_rows,
    selection_text,
    sorted_keys,
)
from edgestudio.workspace.view import Pane
from edgestudio.workspace.workspace import Workspace

FILTER_FROM = 6  # runs
_KEPT_FREE = 470  # pixels of the window's height
_EDGE, _DOT, _INDENT = 12, 23, 14
_Index = QModelIndex | QPersistentModelIndex


class Runs(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.entries: list[RunRow] = []
        self.has_scores = True
        self.column_width = self.fontMetrics().horizontalAdvance("0.000") + 12
        self.row_height = 2 * self.fontMetrics().height() + 6
        self.line_height = self.fontMetrics().height() + 6
        self._sort: str | None = None
        self._order: list[str] = []  # the rows' keys, in the order that the user's last sort gave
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
        self.selection = Line("muted", Qt.TextElideMode.ElideRight)  # its figures come first, and must stay whole
        self.selection.setContentsMargins(0, 2, 0, 2)
        footer = row(self.selection)
        footer.setContentsMargins(7, 0, 4, 0)
        self.setLayout(column(header, self.list, footer, spacing=0))

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        shown = workspace.shown
        has_rows = shown.results or shown.project.curves or (shown.evaluation.results and shown.dataset.scored)
        return bool(has_rows) and not shown.is_blind

    def first_height(self) -> int:
        """Room for every row and for the live run, as far as the images and a note keep theirs."""
        project = self.workspace.project
        families = {run.family for run in project.runs if any(run.place)}
        singles = project.single_run_count + len(project.curves)
        is_roomy = singles + len(families) <= FEW_ROWS or project.baseline
        height = (len(families) + 1) * self.row_height + singles * (self.row_height if is_roomy else self.line_height)
        height += min(len(project.runs) - project.single_run_count, 10) * self.line_height
        room = min(self.window().height() * 45 // 100, self.window().height() - _KEPT_FREE)
        height = max(min(height, room), 2 * self.row_height)
        has_footer = project.baseline or families or not is_roomy
        return self.filter.sizeHint().height() + 7 + height + (self.line_height if has_footer else 0)

    def refresh(self) -> None:
        workspace, text, view = self.workspace, self.filter.text(), self.workspace.view
        shown = workspace.shown.evaluation, workspace.shown.result, Identity(workspace.project), view.method
        state = workspace.scoreboard.is_stale, workspace.scoreboard.is_final, workspace.filtered, view.unfolded
        if not self.is_new("runs", *shown, *state, workspace.has_ground_truth, text, self._order):
            return
        self.entries = run_rows(workspace, text, self._order)
        self._show_selection()
        self.filter.setVisible(bool(text) or len(workspace.project.runs) >= FILTER_FROM)
        self.has_scores = workspace.has_ground_truth or workspace.project.has_imported
        for name, head in self.heads.items():
            head.setVisible(name == "Run" or self.has_scores)
            head.setText(("Methods" if name == "Run" else name) + ("▾" if name == self._sort else ""))
        while self.list.count() < len(self.entries):
            self.list.addItem(QListWidgetItem())
        while self.list.count() > len(self.entries):
            self.list.takeItem(self.list.count() - 1)
        for position, entry in enumerate(self.entries):
            item = self.list.item(position)
            item.setText(" ".join([entry.name, *entry.figures]))
            item.setSizeHint(QSize(50, self.row_height if entry.has_two_lines else self.line_height))
            made_of = entry.method.description if entry.method and not entry.result else ""
            name = entry.result.name if entry.result else entry.name
            item.setToolTip(tooltip("\n".join(filter(None, (name, entry.details, made_of)))))
        current = [index for index, entry in enumerate(self.entries) if self.is_selected(entry)]
        if current and self.is_new("current", view.run, view.method, view.mode):
            self.list.scrollToItem(self.list.item(current[0]))
        self.list.viewport().update()

    def _show_selection(self) -> None:
        """The line under the list says only what the selected row has no room for."""
        workspace, has_baseline = self.workspace, bool(self.workspace.project.baseline)
        is_told = any(entry.has_two_lines for entry in self.entries if self.is_selected(entry))
        self.selection.setText(difference_text(workspace) or ("" if is_told else selection_text(workspace)))
        has_short_rows = not all(entry.has_two_lines for entry in self.entries)
        self.selection.setVisible(workspace.has_ground_truth and (has_baseline or has_short_rows))

    def is_selected(self, entry: RunRow) -> bool:
        """A folded method is also marked while one of its runs is on screen."""
        shown = self.workspace.shown
        if entry.result:
            return entry.result is shown.result and shown.method is not None and len(shown.method.results) == 1
        return entry.method is not None and (
            entry.method is shown.method or (shown.result in entry.results and not entry.is_unfolded)
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or event.button() != Qt.MouseButton.LeftButton:
            return False
        entry = self._entry_at(event.position().toPoint())
        if entry is None or event.type() == QEvent.Type.MouseButtonRelease:
            return False
        across = event.position().x() - _INDENT * entry.is_member
        if entry.results and across < _DOT:
            review.hide_runs(self.workspace, entry.results, not entry.is_hidden)
        elif entry.method and entry.is_unfolded is not None and across < _DOT + _INDENT + 3:
            methods.toggle_unfolded(self.workspace, entry.method)
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self._configure(entry)
        elif entry.result:
            review.review_run(self.workspace, entry.result.run.key)
        elif entry.method:
            methods.review_method(self.workspace, entry.method)
        return True

    def _entry_at(self, position: QPoint) -> RunRow | None:
        index = self.list.indexAt(position)
        entry = self.entries[index.row()] if index.isValid() else None
        return None if entry and entry.result and entry.result.run.is_live else entry

    def _sort_by(self, name: str) -> None:
        """Sorts the runs with the best first or, where that changes nothing, goes back to the project's order."""
        order = sorted_keys(self.workspace, name)
        self._sort, self._order = (None, []) if (name, order) == (self._sort, self._order) else (name, order)
        self.refresh()
        self.list.scrollToTop()

    def _configure(self, entry: RunRow) -> None:
        if entry.result:
            RunSettings(self.workspace, entry.result.run.spec, self).open()
        elif entry.method:
            MethodSettings(self.workspace, entry.method, self).open()
        elif entry.curve:
            rename = partial(review.rename_curve, self.workspace, entry.curve)
            TextDialog("Rename the curve", "Name", entry.name, rename, self).open()

    def _offer_menu(self, position: QPoint) -> None:
        entry, workspace = self._entry_at(position), self.workspace
        if entry is None or not (entry.method or entry.curve):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if entry.method:
            self._fill_menu(menu, entry, entry.method)
        elif entry.curve:
            menu.addAction("Rename…", partial(self._configure, entry))
            menu.addAction("Remove", partial(review.remove_curve, workspace, entry.curve))
        menu.popup(self.list.mapToGlobal(position))

    def _fill_menu(self, menu: QMenu, entry: RunRow, method: Method) -> None:
        workspace, result = self.workspace, entry.result
        key = result.run.variant_id if result else method.key
        if workspace.project.baseline == key:
            menu.addAction("No baseline", partial(review.set_baseline, workspace, None))
        else:
            menu.addAction("Make it the baseline", partial(review.set_baseline, workspace, key))
        pane = Pane("run", (result or method.representative).run.key)
        menu.addAction("Show it in a pane", partial(review.toggle_pane, workspace, pane))
        if result and entry.is_member:
            spec = result.run.spec
            alike = [other for other in method.results if other.run.spec.checkpoint_text == spec.checkpoint_text]
            if spec.checkpoint_text:
                fix = partial(methods.fix_runs, workspace, method, alike)
                menu.addAction(caption(f"Let {spec.checkpoint_text} stand for {method.name}"), fix)
            if spec.granularity:
                alike = [other for other in alike if other.run.spec.granularity == spec.granularity]
                fix = partial(methods.fix_runs, workspace, method, alike)
                menu.addAction(caption(f"Let granularity {spec.granularity} stand for {method.name}"), fix)
        if method.fixed:
            menu.addAction("Take the best again", partial(methods.fix_runs, workspace, method, ()))
        if len(workspace.project.runs) > 1:
            ticked = {run.run.spec.id for run in ((result,) if result else method.chosen)}
            menu.addAction("Average with other runs…", lambda: AverageDialog(workspace, ticked, self).open())
        menu.addSeparator()
        others = [other for other in workspace.shown.results if other not in entry.results]
        menu.addAction("Hide the others", partial(review.hide_runs, workspace, others, True))
        menu.addAction("Show all", partial(review.hide_runs, workspace, workspace.shown.results, False))
        menu.addSeparator()
        menu.addAction("Name, colour and citation…", lambda: MethodSettings(workspace, method, self).open())
        if result:
            menu.addAction("Name and settings…", partial(self._configure, entry))
            menu.addAction("Remove", partial(review.remove_run, workspace, result.run.spec))
        else:
            menu.addAction("Remove", partial(methods.remove_method, workspace, method))


class _Painter(QStyledItemDelegate):
    def __init__(self, panel: Runs) -> None:
        super().__init__(panel)
        self._panel = panel

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        panel, area = self._panel, option.rect
        entry, theme, line = panel.entries[index.row()], panel.theme, panel.fontMetrics().height()
        painter.save()
        if panel.is_selected(entry):
            painter.fillRect(area, QColor(theme.selection))
        indent = _INDENT * entry.is_member
        if entry.colour:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(entry.colour))
            painter.setBrush(QBrush() if entry.is_hidden else QColor(entry.colour))
            inset = 2 * entry.is_member
            painter.drawEllipse(indent + 7 + inset, area.top() + line // 2 - 1 + inset, 10 - 2 * inset, 10 - 2 * inset)
        left, top = panel.width() - _EDGE - 3 * panel.column_width * panel.has_scores, area.top() + 3
        is_aside = entry.is_member and entry.method is not None and entry.result not in entry.method.chosen
        painter.setPen(QColor(theme.faint if entry.is_hidden else theme.muted if is_aside else theme.text))
        if entry.is_unfolded is not None:
            painter.drawText(QRect(_DOT, top, _INDENT, line), "▾" if entry.is_unfolded else "▸")
            indent = _INDENT
        if entry.warns and not entry.has_two_lines:
            painter.setPen(QColor(theme.warning))
        write(painter, QRect(_DOT + indent, top, left - _DOT - indent, line), entry.name)
        font = QFont(panel.font())
        font.setItalic(not entry.is_final)
        painter.setFont(font)
        painter.setPen(QColor(theme.text if entry.is_final and not (entry.is_hidden or is_aside) else theme.muted))
        self._write_figures(painter, entry.figures, QRect(left, top, panel.column_width, line))
        if entry.has_two_lines:
            self._write_second_line(painter, entry, area, left)
        painter.restore()

    def _write_second_line(self, painter: QPainter, entry: RunRow, area: QRect, left: int) -> None:
        panel, theme, font = self._panel, self._panel.theme, painter.font()
        line, top = panel.fontMetrics().height(), area.top() + 3
        font.setPointSizeF(font.pointSizeF() * 0.87)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted))
        self._write_figures(painter, entry.beneath, QRect(left, top + line, panel.column_width, line))
        painter.setPen(QColor(theme.warning if entry.warns else theme.muted))
        right = left if entry.beneath else area.width() - 3
        write(painter, QRect(_DOT, top + line, right - _DOT, line), entry.details)

    def _write_figures(self, painter: QPainter, figures: tuple[str, ...], first: QRect) -> None:
        for index, text in enumerate(figures if self._panel.has_scores else ()):
            painter.drawText(first.translated(index * first.width(), 0), RIGHT, text)
