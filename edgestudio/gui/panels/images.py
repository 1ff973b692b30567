"""The image table, its filters, and how much of it has been reviewed."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from edgestudio.evaluation.measures import MEASURES, OVERLAP_NAMES
from edgestudio.gui.dialogs.tags import TagDialog
from edgestudio.gui.widgets.basic import Line, add_switch, button, column, label, menu_button, row, tooltip
from edgestudio.gui.widgets.fields import Choice, Number
from edgestudio.gui.widgets.painting import LEFT, RIGHT, draw_badge, to_qimage, write
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.work.image_work import VERDICTS, verdict_title
from edgestudio.report.tables.scores import verdict_text
from edgestudio.workspace.commands import review
from edgestudio.workspace.scenes.thumbnails import Thumbnails
from edgestudio.workspace.table.columns import column_title
from edgestudio.workspace.table.image_rows import MARK, NAME, ImageRows
from edgestudio.workspace.view import DISAGREED, UNREVIEWED
from edgestudio.workspace.workspace import Workspace

ROW_HEIGHT, THUMBNAIL_WIDTH = 32, 42
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class Images(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.thumbnails = Thumbnails(workspace.jobs)
        self.model = _Model(workspace)
        self.table = QTableView()
        self._set_up_table()
        self.thumbnails.arrived.connect(self.table.viewport().update)
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setToolTip("By name, comment or tag")
        self.filter.textEdited.connect(lambda text: workspace.show(name_filter=text))
        self.filter.returnPressed.connect(self._leave_filter)
        verdicts = {None: "any verdict"} | {
            verdict: verdict_title(verdict) for verdict in (UNREVIEWED, *VERDICTS, DISAGREED)
        }
        self.verdict = Choice(lambda verdict: workspace.show(verdict_filter=verdict), verdicts)
        self.verdict.view().setMinimumWidth(self.verdict.sizeHint().width())
        self.verdict.setMaximumWidth(self.fontMetrics().horizontalAdvance(UNREVIEWED) + 36)
        self.highest = Number(lambda f: workspace.show(highest_f=f), (0, 1), 0.05, 2, "F ≤ ")
        self.progress = Line("muted")
        self.slice = button("Slice ✕", lambda: workspace.show(slice_filter=None), role="small")
        self.overlap = menu_button("Columns", self._offer_columns, "The overlap scores that the table shows")
        heading = row(label("Images", "heading"), self.progress, self.slice, self.overlap, spacing=10)
        heading.addStrut(self.slice.sizeHint().height())
        filters = column(heading, row(self.filter, self.verdict, self.highest, spacing=3), margin=7, spacing=5)
        self.setLayout(column(filters, self.table, spacing=0))
        self._is_following = False

    def refresh(self) -> None:
        workspace = self.workspace
        rows, view = workspace.rows, workspace.view
        if not self.is_new("rows", rows):
            return
        self._is_following = True
        if self.model.show(rows):
            self._size_columns()
        column_index = rows.columns.index(view.sort) if view.sort in rows.columns else 0
        self.model.sorted_by = column_index, view.descending
        self.overlap.setVisible(workspace.project.has_masks)
        self.slice.setVisible(view.slice_filter is not None)
        tip = f"Only {view.slice_filter.title}. Click for all images." if view.slice_filter else ""
        self.slice.setToolTip(tooltip(tip))
        self.table.horizontalHeader().viewport().update()
        self._select(rows)
        self._is_following = False
        if self.filter.text() != view.name_filter:
            self.filter.setText(view.name_filter)
        self.verdict.choose(view.verdict_filter)
        self.highest.present(view.highest_f)
        self.highest.setVisible("F" in rows.figures)
        may_have_verdicts = workspace.mode.judges_runs or (workspace.mode.edits_truth and bool(workspace.project.runs))
        self.verdict.setVisible(may_have_verdicts or view.verdict_filter is not None)
        total = len(rows.names)
        count = f"{total:,}" if len(rows.order) == total else f"{len(rows.order):,} of {total:,}"
        self.progress.setText(" · ".join(filter(None, (count, rows.summary))))
        self.table.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Notes that take the table's room must not hide the selected image."""
        if event.size().height() < event.oldSize().height():
            self.table.scrollTo(self.table.currentIndex())

    def _offer_columns(self, menu: QMenu) -> None:
        """The table has room for two overlap columns. A newly added column sorts the images and displaces the older."""
        workspace, shown = self.workspace, self.workspace.view.overlap_columns
        for key, name in OVERLAP_NAMES.items():
            keys = tuple(other for other in shown if other != key) if key in shown else (*shown[-1:], key)
            sort = "F" if key in shown else column_title(key)
            is_distance = key not in shown and MEASURES[key].in_pixels  # the worst images come first
            toggle = partial(workspace.show, overlap_columns=keys, sort=sort, descending=is_distance)
            add_switch(menu, name, key in shown, toggle)

    def _set_up_table(self) -> None:
        table = self.table
        table.setModel(self.model)
        table.setItemDelegate(_Painter(self))
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setMinimumSectionSize(20)
        table.horizontalHeader().sectionClicked.connect(self._sort)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        table.addAction("Tag…").triggered.connect(lambda: TagDialog(self.workspace, self).open())
        table.selectionModel().selectionChanged.connect(self._choose)

    def _size_columns(self) -> None:
        header, advance = self.table.horizontalHeader(), self.fontMetrics().horizontalAdvance
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column_index, name in enumerate(self.model.rows.columns[1:], 1):
            sample = "0" if name == MARK else format(0, self.model.rows.figures[name].format)
            header.resizeSection(column_index, 26 if name == MARK else max(advance(f"{name} ↻"), advance(sample)) + 8)

    def _select(self, rows: ImageRows) -> None:
        view, selection, flag = self.workspace.view, self.table.selectionModel(), QItemSelectionModel.SelectionFlag
        current = rows.row_of(view.image)
        chosen = [rows.index_of.get(image or "", -1) for image in view.selected or (view.image,)]
        wanted = set(np.flatnonzero(np.isin(rows.order, chosen)).tolist())
        if {index.row() for index in selection.selectedRows()} != wanted:
            selection.clear()
            for position in wanted:
                selection.select(self.model.index(position, 0), flag.Select | flag.Rows)
        if current is not None and selection.currentIndex().row() != current:
            self.table.setAutoScroll(False)
            selection.setCurrentIndex(self.model.index(current, 0), flag.NoUpdate)
            self.table.setAutoScroll(True)
        if self.is_new("scroll", view.image, view.sort, view.descending, view.mode, current) and current is not None:
            self.table.scrollTo(self.model.index(current, 0))

    def _choose(self) -> None:
        selection, rows = self.table.selectionModel(), self.model.rows
        if not self._is_following and selection.currentIndex().isValid():
            spans = selection.selection().toList()
            chosen = [position for span in spans for position in range(span.top(), span.bottom() + 1)]
            selected = tuple(map(rows.image, chosen)) if len(chosen) > 1 else ()
            self.workspace.show_image(rows.image(selection.currentIndex().row()), selected=selected)

    def _sort(self, column_index: int) -> None:
        review.sort_by(self.workspace, self.model.rows.columns[column_index])

    def _leave_filter(self) -> None:
        if len((rows := self.workspace.rows).order):
            self.workspace.show_image(rows.image(0))
        self.table.setFocus()


class _Model(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.rows = ImageRows()
        self.sorted_by = 0, False
        self._workspace = workspace

    def show(self, rows: ImageRows) -> bool:
        """Returns whether the table's shape has changed."""
        reshaped = (len(rows.order), rows.columns) != (len(self.rows.order), self.rows.columns)
        if reshaped:
            self.beginResetModel()
        self.rows = rows
        if reshaped:
            self.endResetModel()
        return reshaped

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows.order)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows.figures) + 2

    def headerData(self, column_index: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if column_index else LEFT
        name, (sorted_index, descending) = self.rows.columns[column_index], self.sorted_by
        arrow = "" if column_index != sorted_index else "↻" if not self.rows.is_sorted else "▾" if descending else "▴"
        if role == Qt.ItemDataRole.ToolTipRole:
            return "The scores have changed. Click to sort again." if arrow == "↻" else f"Sort by {name}"
        if role == Qt.ItemDataRole.DisplayRole:
            return (arrow or "✓") if name == MARK else f"{name} {arrow}".strip()
        return None

    def data(self, index: _Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            image, workspace = self.rows.image(index.row()), self._workspace
            given = [verdict_text(workspace.shown.evaluation, verdict) for verdict in workspace.work.on(image).verdicts]
            tags = workspace.dataset.tags.get(image, {}) | workspace.work.on(image).tags
            given += [f"{name}: {value}" for name, value in tags.items() if value]
            return tooltip("\n".join([image, *given, *filter(None, [self.failure(image)])]))
        return None

    def failure(self, image: str) -> str:
        return self._workspace.mode.failure(self._workspace.shown, image)

    def text(self, position: int, column_index: int) -> str:
        name, image = self.rows.columns[column_index], self.rows.image(position)
        if name == NAME:
            return image
        if name == MARK:
            return self.rows.marks.get(image, "")
        figures = self.rows.figures[name]
        value = figures.values[self.rows.order[position]]
        return "" if math.isnan(value) else format(value, figures.format)


class _Painter(QStyledItemDelegate):
    def __init__(self, images: Images) -> None:
        super().__init__(images)
        self._images = images

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        images, area = self._images, option.rect
        model, theme, workspace = images.model, images.theme, images.workspace
        name, text = model.rows.columns[index.column()], model.text(index.row(), index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(theme.selection))
        painter.setFont(images.font())
        if name == NAME:
            self._thumbnail(painter, text, QRect(area.left() + 5, area.top() + 2, THUMBNAIL_WIDTH, ROW_HEIGHT - 4))
            failed, room = model.failure(text), area.adjusted(THUMBNAIL_WIDTH + 10, 0, 0, 0)
            painter.setPen(QColor(theme.warning if failed else theme.text))
            write(painter, room, f"⚠ {text}" if failed else text)
        elif name == MARK and text:
            draw_badge(painter, QRect(area.right() - 19, area.center().y() - 8, 17, 17), text)
        elif text:
            font = QFont(images.font())
            font.setItalic(workspace.rows_are_provisional)
            painter.setFont(font)
            painter.setPen(QColor(theme.muted if model.rows.figures[name].is_minor or font.italic() else theme.text))
            painter.drawText(area.adjusted(0, 0, -4, 0), RIGHT, text)

    def _thumbnail(self, painter: QPainter, image: str, area: QRect) -> None:
        dataset, version = self._images.workspace.dataset, self._images.workspace.scoreboard.files_version
        pixels = self._images.thumbnails.get(dataset, image, version) if image in dataset.truth else None
        if pixels is None:
            painter.fillRect(area, QColor(self._images.theme.line))
            return
        picture = to_qimage(pixels)
        target = QRect(area.topLeft(), picture.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(area.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, picture)
