"""A list whose lines can be ticked, edited and moved: curves, rows, images or columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidgetItem, QWidget

from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import button, column, row
from edgestudio.gui.widgets.table_view import TableView

Item = TypeVar("Item")


@dataclass(frozen=True)
class ListLine:
    cells: tuple[str, ...]
    ticked: bool | None = None
    colour: str | None = None


class EntryList(QWidget):
    """The list's signals report only what the user does, and give the index of the line."""

    edited = Signal(int, int, str)
    ticked = Signal(int, bool)
    moved = Signal(int, int)
    chosen = Signal()

    def __init__(self, *buttons: QWidget, fixed: Collection[int] = ()) -> None:
        """The `fixed` columns cannot be edited."""
        super().__init__()
        self._fixed = fixed
        self._shown: object = None
        self._entries: Sequence[ListLine] = ()
        self.table = TableView()
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        triggers = QAbstractItemView.EditTrigger
        self.table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.table.setToolTip("Double-click a name to change it")
        self.table.setMinimumHeight(90)
        self.table.itemChanged.connect(self._report)
        self.table.itemSelectionChanged.connect(self.chosen)
        self.up = button("↑", partial(self._move, -1), "Move up", "small")
        self.down = button("↓", partial(self._move, 1), "Move down", "small")
        self.setLayout(column(self.table, row(self.up, self.down, *buttons, None, spacing=4), spacing=4))

    @property
    def current(self) -> int | None:
        index = self.table.currentRow()
        return index if 0 <= index < len(self._entries) else None

    def present(self, header: Sequence[str], entries: Sequence[ListLine]) -> None:
        if (header, entries) == self._shown:
            return
        self._shown, self._entries, table = (header, entries), entries, self.table
        current = table.currentRow(), table.currentColumn()
        with QSignalBlocker(table):
            table.setColumnCount(len(header))
            table.setRowCount(len(entries))
            table.setHorizontalHeaderLabels(header)
            for index, entry in enumerate(entries):
                for column_index in range(len(header)):
                    self._fill(index, column_index, entry)
            table.setCurrentCell(min(max(current[0], 0), len(entries) - 1), max(current[1], 0))
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def forget(self) -> None:
        """Makes the next `present` refill the list, so that the old text comes back after a refused edit."""
        self._shown = None

    def _fill(self, index: int, column_index: int, entry: ListLine) -> None:
        """Reuses the cell's item, so that a cell that is being edited is not disturbed."""
        if (item := self.table.item(index, column_index)) is None:
            self.table.setItem(index, column_index, item := QTableWidgetItem())
        if item.text() != entry.cells[column_index]:
            item.setText(entry.cells[column_index])
        if column_index in self._fixed:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        if column_index == 0 and entry.ticked is not None:
            item.setCheckState(Qt.CheckState.Checked if entry.ticked else Qt.CheckState.Unchecked)
        if column_index == 0 and entry.colour:
            item.setIcon(swatch_icon(entry.colour))

    def _report(self, item: QTableWidgetItem) -> None:
        entry = self._entries[item.row()]
        self.forget()
        if item.text() != entry.cells[item.column()]:
            self.edited.emit(item.row(), item.column(), item.text().strip())
        elif item.column() == 0 and entry.ticked is not None:
            self.ticked.emit(item.row(), item.checkState() == Qt.CheckState.Checked)

    def _move(self, by: int) -> None:
        if (index := self.current) is not None and 0 <= index + by < len(self._entries):
            self.table.selectRow(index + by)
            self.moved.emit(index, index + by)


def swapped(items: Sequence[Item], first: int, second: int) -> tuple[Item, ...]:
    changed = list(items)
    changed[first], changed[second] = changed[second], changed[first]
    return tuple(changed)
