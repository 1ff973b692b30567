"""Shows one of the reports' tables."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from edgestudio.gui.widgets.painting import LEFT, RIGHT
from edgestudio.report.tables.table import Table


def short_heading(name: str) -> str:
    """Shortens a run's name for a narrow column. The end stays, since names often differ only there."""
    return name if len(name) <= 9 else f"{name[:4]}…{name[-4:]}"


class TableView(QTableWidget):
    """A read-only table. With `whole`, it is as tall as its rows and never scrolls."""

    def __init__(self, whole: bool = False) -> None:
        super().__init__()
        self._whole = whole
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setHighlightSections(False)
        if whole:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self, table: Table) -> None:
        self.setRowCount(len(table.rows))
        self.setColumnCount(len(table.header))
        for row, line in enumerate([table.header, *table.rows], -1):
            for column, text in enumerate(line):
                item = QTableWidgetItem(text)
                item.setTextAlignment(LEFT if column in table.text_columns else RIGHT)
                if row < 0:
                    self.setHorizontalHeaderItem(column, item)
                else:
                    self.setItem(row, column, item)
        self.resizeColumnsToContents()
        for column in table.text_columns:
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        if not self._whole:
            return super().sizeHint()
        return QSize(100, self.horizontalHeader().sizeHint().height() + self.verticalHeader().length())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() if self._whole else super().minimumSizeHint()
