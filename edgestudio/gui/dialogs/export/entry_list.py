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
    """It reports only what the user does, by the line's place."""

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
        place = self.table.currentRow()
        return place if 0 <= place < len(self._entries) else None

    def present(self, header: Sequence[str], entries: Sequence[ListLine]) -> None:
        if (header, entries) == self._shown:
            return
        self._shown, self._entries, table = (header, entries), entries, self.table
        current = table.currentRow(), table.currentColumn()
        with QSignalBlocker(table):
            table.setColumnCount(len(header))
            table.setRowCount(len(entries))
            table.setHorizontalHeaderLabels(header)
            for place, entry in enumerate(entries):
                for position in range(len(header)):
                    self._fill(place, position, entry)
            table.setCurrentCell(min(max(current[0], 0), len(entries) - 1), max(current[1], 0))
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def forget(self) -> None:
        """After an edit that was refused, so that the old text comes back."""
        self._shown = None

    def _fill(self, place: int, position: int, entry: ListLine) -> None:
        """An item stays, so that one that is being edited is not disturbed."""
        if (item := self.table.item(place, position)) is None:
            self.table.setItem(place, position, item := QTableWidgetItem())
        if item.text() != entry.cells[position]:
            item.setText(entry.cells[position])
        if position in self._fixed:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        if position == 0 and entry.ticked is not None:
            item.setCheckState(Qt.CheckState.Checked if entry.ticked else Qt.CheckState.Unchecked)
        if position == 0 and entry.colour:
            item.setIcon(swatch_icon(entry.colour))

    def _report(self, item: QTableWidgetItem) -> None:
        entry = self._entries[item.row()]
        self.forget()
        if item.text() != entry.cells[item.column()]:
            self.edited.emit(item.row(), item.column(), item.text().strip())
        elif item.column() == 0 and entry.ticked is not None:
            self.ticked.emit(item.row(), item.checkState() == Qt.CheckState.Checked)

    def _move(self, by: int) -> None:
        if (place := self.current) is not None and 0 <= place + by < len(self._entries):
            self.table.selectRow(place + by)
            self.moved.emit(place, place + by)


def swapped(items: Sequence[Item], one: int, other: int) -> tuple[Item, ...]:
    changed = list(items)
    changed[one], changed[other] = changed[other], changed[one]
    return tuple(changed)
