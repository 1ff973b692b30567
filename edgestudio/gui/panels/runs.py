"""The runs and their scores. It is the legend of the curves too."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from edgestudio.core.messages import count_text
from edgestudio.evaluation.results import RunResult
from edgestudio.gui.dialogs.run_settings import RunSettings
from edgestudio.gui.panel import Panel
from edgestudio.gui.widgets import RIGHT, Line, column, label, row, tooltip, write
from edgestudio.project.ids import LIVE_RUN
from edgestudio.render.colours import run_colour
from edgestudio.report.tables import recall_range, score_of, score_text
from edgestudio.workspace.commands import review
from edgestudio.workspace.workspace import Workspace

ROWS_SEEN = 4
_EDGE = 12


@dataclass(frozen=True)
class _Entry:
    name: str
    colour: str
    figures: tuple[str, ...]
    details: str
    is_final: bool = True
    warns: bool = False
    result: RunResult | None = None


class Runs(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.entries: list[_Entry] = []
        self.column_width = self.fontMetrics().horizontalAdvance("0.000") + 10
        self.list = QListWidget()
        self.list.setItemDelegate(_Painter(self))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.pressed.connect(self._choose)
        self.list.doubleClicked.connect(self._configure)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        title, heads = Line("heading"), [label(name, "muted") for name in ("ODS", "OIS", "AP")]
        title.setText("Runs")
        for head in heads:
            head.setFixedWidth(self.column_width)
            head.setAlignment(RIGHT)
        header = row(title, *heads, spacing=0)
        header.setContentsMargins(8, 6, _EDGE, 4)
        self.setLayout(column(header, self.list, spacing=0))

    def refresh(self) -> None:
        workspace = self.workspace
        evaluation, curves = workspace.evaluation, workspace.project.curves
        if not self.is_new("runs", evaluation, workspace.result, curves, workspace.scoreboard.is_stale):
            return
        self.entries = [self._entry(result) for result in evaluation.results]
        for position, curve in enumerate(curves, len(workspace.runs)):
            figures = tuple(map(score_text, (curve.ods, curve.ois, curve.ap)))
            self.entries.append(
                _Entry(curve.name, run_colour(position), figures, "imported; its protocol is not known")
            )
        while self.list.count() != len(self.entries):
            if self.list.count() < len(self.entries):
                self.list.addItem(QListWidgetItem())
            else:
                self.list.takeItem(0)
        for position, entry in enumerate(self.entries):
            item = self.list.item(position)
            item.setText(" ".join([entry.name, *entry.figures]))
            item.setToolTip(tooltip(f"{entry.name}\n{entry.details}"))
        self.list.setFixedHeight(min(len(self.entries), ROWS_SEEN) * _row_height(self.fontMetrics()) + 2)
        self.list.viewport().update()

    def _entry(self, result: RunResult) -> _Entry:
        scores, colour = result.scores, self.workspace.colour_of(result)
        problems = len(result.warnings)
        if result.run.error:
            return _Entry(result.name, colour, (), "cannot be scored; click for the reason", warns=True, result=result)
        details = [count_text(problems, "note")] if problems else []
        if result.is_partial:
            details.append(f"{len(result.images):,} of {result.expected:,} so far")
        elif scores:
            details.append(count_text(len(result.images), "image"))
        elif not result.failures:
            details.append("no ground truth to score against")
        if scores:
            details += [f"NMS {result.run.nms}", "one point" if result.run.binary else f"R {recall_range(scores)}"]
        figures = tuple(map(score_text, (scores.ods, scores.ois, score_of(result, "ap")))) if scores else ()
        is_final = not result.is_partial and not self.workspace.scoreboard.is_stale
        return _Entry(result.name, colour, figures, " · ".join(details), is_final, bool(problems), result)

    def _choose(self, index: QModelIndex) -> None:
        result = self.entries[index.row()].result
        if result and not result.run.is_live:
            review.choose_run(self.workspace, result.run.key)

    def _configure(self, index: QModelIndex) -> None:
        result = self.entries[index.row()].result
        if result and not result.run.is_live:
            RunSettings(self.workspace, result.run.spec, self).open()

    def _offer_menu(self, position: QPoint) -> None:
        index, workspace = self.list.indexAt(position), self.workspace
        if not index.isValid() or self.entries[index.row()].name == LIVE_RUN:
            return
        entry, project = self.entries[index.row()], workspace.project
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if result := entry.result:
            menu.addAction("Name and settings…", lambda: RunSettings(workspace, result.run.spec, self).open())
            menu.addAction(
                "Remove", lambda: workspace.edit(workspace.project.without_run(result.run.spec.id), "Remove run")
            )
        else:
            gone = project.curves[index.row() - len(workspace.evaluation.results)]
            curves = tuple(curve for curve in project.curves if curve is not gone)
            menu.addAction("Remove", lambda: workspace.edit(replace(workspace.project, curves=curves), "Remove curve"))
        menu.popup(self.list.mapToGlobal(position))


class _Painter(QStyledItemDelegate):
    def __init__(self, runs: Runs) -> None:
        super().__init__(runs)
        self._runs = runs

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(50, _row_height(self._runs.fontMetrics()))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        runs, area = self._runs, option.rect
        entry, theme, line = runs.entries[index.row()], runs.theme, runs.fontMetrics().height()
        painter.save()
        if entry.result is not None and entry.result is runs.workspace.result:
            painter.fillRect(area, QColor(theme.selection))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(entry.colour))
        painter.drawEllipse(area.left() + 8, area.top() + line // 2, 9, 9)
        figures_left = runs.width() - _EDGE - 3 * runs.column_width
        painter.setPen(QColor(theme.text))
        write(painter, QRect(23, area.top() + 4, figures_left - 23, line), entry.name)
        font = QFont(runs.font())
        font.setItalic(not entry.is_final)
        painter.setFont(font)
        painter.setPen(QColor(theme.text if entry.is_final else theme.muted))
        for place, text in enumerate(entry.figures):
            cell = QRect(figures_left + place * runs.column_width, area.top() + 4, runs.column_width, line)
            painter.drawText(cell, RIGHT, text)
        font.setPointSizeF(font.pointSizeF() * 0.87)
        painter.setFont(font)
        painter.setPen(QColor(theme.warning if entry.warns else theme.muted))
        write(painter, QRect(23, area.top() + 4 + line, area.width() - 26, line), entry.details)
        painter.restore()


def _row_height(metrics: QFontMetrics) -> int:
    return 2 * metrics.height() + 8
