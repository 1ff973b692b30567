"""Other people's figures, in a grid that is typed into, pasted into, or filled from files."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import PRESETS
from edgestudio.files.formats.published import (
    CITATION,
    DATA_SET,
    METHOD,
    PROTOCOL,
    SCORES,
    Record,
    cells_of,
    header_index,
    heading_of,
    is_blank,
    read_records,
    records_of,
)
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import Dialog, TextDialog
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.project.ids import unused_name
from edgestudio.project.imported import rows_of, unplaced_notes
from edgestudio.project.model import Project
from edgestudio.project.published import by_title
from edgestudio.project.setups import curve_key
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.workspace import Workspace

_ADVICE = (
    "Type other people's figures, paste them from a spreadsheet, or read them from a file. A row appears only under "
    "its protocol. Leave its data set empty for this project's own."
)


class PublishedDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Published figures", parent)
        self._workspace, project = workspace, workspace.project
        imported = [*(row.protocol for row in project.published), *(curve.protocol for curve in project.curves)]
        self._protocols = by_title(project.protocols)
        further = by_title([protocol for protocol in (*project.protocols, *imported) if protocol])
        for title, protocol in further.items():
            if protocol not in self._protocols.values():
                self._protocols[unused_name(title, self._protocols)] = protocol
        titles = {protocol: title for title, protocol in self._protocols.items()}
        self._headings = [METHOD, *SCORES, CITATION, DATA_SET, PROTOCOL]
        self.table, self.problem = QTableWidget(), label(role="warning", wrap=True)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers & ~QTableWidget.EditTrigger.CurrentChanged)
        offered = {PROTOCOL: list(self._protocols), DATA_SET: ["", *(name for name, _ in project.other_results)]}
        for heading, texts in offered.items():
            self.table.setItemDelegateForColumn(self._headings.index(heading), _Offering(texts, self))
        self._fill([
            {METHOD: row.name, CITATION: project.method(curve_key(row.name)).citation, DATA_SET: row.data_set}
            | {PROTOCOL: titles[row.protocol], **dict(row.cells)}
            for row in project.published
        ])  # fmt: skip
        self.table.itemChanged.connect(self._keep_a_free_row)
        QShortcut(QKeySequence.StandardKey.Paste, self.table, self._paste, context=Qt.ShortcutContext.WidgetShortcut)
        tools = row(
            button("Paste", self._paste, "Cells from a spreadsheet, with or without their header"),
            button("Read a file…", self._read, "A CSV, or the benchmark's *_bdry.txt"),
            button("Add a column…", self._ask_column, "Such as Params, FPS or Year"),
            button("Remove the row", self._remove),
            None,
        )
        presets = {protocol: name for name, protocol in PRESETS.items() if protocol not in titles}
        of_curves = {curve.protocol for curve in project.curves}
        self.of_curves = Choice(lambda _: None)
        choices = ({None: "several protocols"} if len(of_curves) > 1 else {}) | titles | presets
        self.of_curves.offer(choices, of_curves.pop() if len(of_curves) == 1 else None)
        curves = [row(label("The imported curves were scored with"), self.of_curves, None)] if project.curves else []
        closing = self.closing_row("Apply")
        self.setLayout(column(label(_ADVICE, wrap=True), self.table, tools, *curves, self.problem, closing, margin=12))
        self.go.setDefault(False)  # Return ends the typing of a cell
        self.resize(860, 480)
        workspace.document.replaced.connect(self.reject)

    def accept(self) -> None:
        self.table.setCurrentIndex(QModelIndex())  # takes in the cell that is being typed
        try:
            project = self._project()
        except InputError as error:
            self.problem.setText(str(error))
            return
        self._workspace.edit(project, "Published figures")
        if notes := unplaced_notes(project):
            self._workspace.notify(Notice(" ".join(note.message for note in notes), is_problem=False))
        super().accept()

    def _project(self) -> Project:
        project = self._workspace.project
        records = [{key: text for key, text in record.items() if not is_blank(text)} for record in self._records()]
        for name in {record.get(METHOD, "") for record in records} & {old.name for old in project.published}:
            project = project.with_method(curve_key(name), citation="")  # the grid holds them now
        project, rows = rows_of(project, records, self._protocols)
        before = {replace(row, file=None): row for row in project.published}
        curves = project.curves
        if curves and self.of_curves.value:
            curves = tuple(replace(curve, protocol=self.of_curves.value) for curve in curves)
        return replace(project, published=tuple(before.get(row, row) for row in rows), curves=curves)

    def _records(self) -> list[Record]:
        """The rows that hold anything but their protocol, which is filled in beforehand."""
        records = (
            {heading: text for across, heading in enumerate(self._headings) if (text := self._text(down, across))}
            for down in range(self.table.rowCount())
        )
        return [record for record in records if record.keys() - {PROTOCOL}]

    def _text(self, down: int, across: int) -> str:
        return item.text().strip() if (item := self.table.item(down, across)) else ""

    def _fill(self, records: Sequence[Record]) -> None:
        self._headings = list(dict.fromkeys([*self._headings, *(heading for record in records for heading in record)]))
        with QSignalBlocker(self.table):
            self.table.setColumnCount(len(self._headings))
            self.table.setHorizontalHeaderLabels(self._headings)
            self.table.setRowCount(len(records) + 1)
            for down, record in enumerate([*records, {}]):
                self._fill_row(down, record)

    def _fill_row(self, down: int, record: Record) -> None:
        record = {PROTOCOL: next(iter(self._protocols))} | record
        for across, heading in enumerate(self._headings):
            self.table.setItem(down, across, QTableWidgetItem(record.get(heading, "")))

    def _keep_a_free_row(self) -> None:
        if len(self._records()) == (count := self.table.rowCount()):
            with QSignalBlocker(self.table):
                self.table.setRowCount(count + 1)
                self._fill_row(count, {})

    def _paste(self) -> None:
        """Cells with a header go under their headings. Others go to the selected cell, or else to the free row."""
        self.problem.clear()
        try:
            rows, records = cells_of(QGuiApplication.clipboard().text()), self._records()
            if not rows:
                raise InputError("The clipboard holds no cells. Copy them in the spreadsheet first.")
            if header_index(rows) is not None:
                self._fill([*records, *records_of(rows, "The pasted table")])
                return
            current = self.table.currentIndex()
            top, left = (min(current.row(), len(records)), current.column()) if current.isValid() else (len(records), 0)
            if max(map(len, rows)) + left > (len(self._headings) if left > len(SCORES) else 1 + len(SCORES)):
                raise InputError("These cells go on past AP. Copy their header too, so that each finds its column.")
        except InputError as error:
            self.problem.setText(str(error))
            return
        records += [{} for _ in range(top + len(rows) - len(records))]
        for record, cells in zip(records[top:], rows, strict=False):
            record.update(zip(self._headings[left:], cells, strict=False))
        self._fill(records)

    def _read(self) -> None:
        self.problem.clear()
        try:
            paths = choosers.files(self, "Published figures", "Tables and summaries (*.csv *.tsv *.txt)")
            self._fill([*self._records(), *(record for path in paths for record in read_records(path))])
        except InputError as error:
            self.problem.setText(str(error))

    def _ask_column(self) -> None:
        def add(title: str) -> None:
            records = self._records()
            self._headings += filter(None, [heading_of(title.strip())])
            self._fill(records)

        TextDialog("Add a column", "Its heading, such as Params or FPS", "", add, self).open()

    def _remove(self) -> None:
        for down in sorted({index.row() for index in self.table.selectedIndexes()}, reverse=True):
            self.table.removeRow(down)
        self._fill(self._records())


class _Offering(QStyledItemDelegate):
    """Edits a cell with a list to choose from, into which other text can be typed."""

    def __init__(self, texts: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self._texts = texts

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        editor = QComboBox(parent, editable=True)
        editor.addItems(self._texts)
        return editor
