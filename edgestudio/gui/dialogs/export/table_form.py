"""The form that sets up the table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from edgestudio.core.options import absolute
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.export.entry_list import EntryList, ListLine, swapped
from edgestudio.gui.dialogs.export.form import Form
from edgestudio.gui.widgets.basic import add_switch, column, menu_button, row
from edgestudio.project.ids import unused_name
from edgestudio.project.setups import Look
from edgestudio.project.storage.project_file import EXTENSION
from edgestudio.report.tables.arranging import arranged_rows, chosen_columns, shown_name
from edgestudio.report.tables.sheets import Row, Sheet
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace


class TableForm(Form):
    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__(workspace, form)
        self._rows: Sequence[Row] = ()
        self._sheets: Sequence[Sheet] = ()
        self.choose_columns = menu_button("Columns", self._offer_columns)
        self.choose_sets = menu_button("Data sets", self._offer_sets, "Other projects or results, side by side")
        self.rows = EntryList(self.choose_columns, self.choose_sets)
        self.rows.edited.connect(self._edit)
        self.rows.ticked.connect(lambda index, shown: self.change_look(self._rows[index].key, shown=shown))
        self.rows.moved.connect(self._move)
        titles = {"groups": "Seeds as mean ± std", "intervals": "Intervals", "percent": "Percent"}
        switches = row(*(self.switch(name, title) for name, title in titles.items()), None)
        texts = (
            self.field("data_name", "This data set's name"),
            self.field("caption", "Caption; the protocol and the notes by default"),
            self.field("label", "Label, such as tab:results"),
        )
        self.setLayout(layout := column(self.rows, switches, *texts, margin=8))
        layout.setStretch(0, 1)

    def present(self, preview: Preview | None) -> None:
        super().present(preview)
        setup = self.setup
        self._sheets = preview.sheets if preview and preview.sheets else self._sheets
        self._rows = arranged_rows(self._sheets, setup)
        lines = []
        for table_row in self._rows:
            look = setup.looks.get(table_row.key, Look())
            free = (look.cells.get(title, "") for title in setup.free_columns)
            lines.append(ListLine((shown_name(table_row, self._rows, setup), look.citation, *free), table_row.shown))
        self.rows.present(["Row", "Citation key", *setup.free_columns], lines)

    def _edit(self, index: int, column_index: int, text: str) -> None:
        key, setup = self._rows[index].key, self.setup
        if column_index == 0:
            self.change_look(key, name=text or None)
        elif column_index == 1:
            self.change_look(key, citation=text)
        else:
            title = setup.free_columns[column_index - 2]
            self.change_look(key, cells=setup.looks.get(key, Look()).cells | {title: text})

    def _move(self, first: int, second: int) -> None:
        self.change(order=swapped([table_row.key for table_row in self._rows], first, second))

    def _offer_columns(self, menu: QMenu) -> None:
        setup, sheets = self.setup, self._sheets
        chosen = [key for sheet in sheets for key in chosen_columns(sheet, setup, len(sheets) > 1)]
        for key, title in {key: title for sheet in sheets for key, title in sheet.titles.items()}.items():
            toggled = tuple(old for old in dict.fromkeys(chosen) if old != key) if key in chosen else (*chosen, key)
            add_switch(menu, title, key in chosen, partial(self.change, columns=toggled))
        menu.addSeparator()
        for title in setup.free_columns:
            rest = tuple(other for other in setup.free_columns if other != title)
            add_switch(menu, title, True, partial(self.change, free_columns=rest))
        menu.addAction("A column of your own…", self._ask_column)

    def _ask_column(self) -> None:
        def add(title: str) -> None:
            self.change(free_columns=tuple(dict.fromkeys(filter(None, (*self.setup.free_columns, title.strip())))))

        TextDialog("A column of your own", "Its heading, such as Params or FPS", "", add, self).open()

    def _offer_sets(self, menu: QMenu) -> None:
        others = self.workspace.project.other_results
        for other in others:
            add_switch(menu, other[0], True, partial(self._use_sets, tuple(kept for kept in others if kept != other)))
        menu.addAction("Add a project or a result…", self._ask_set)

    def _ask_set(self) -> None:
        def add(name: str) -> None:
            others = self.workspace.project.other_results
            name = unused_name(name.strip() or path.stem, [self.setup.data_name, *(other[0] for other in others)])
            self._use_sets((*others, (name, absolute(path))))

        if chosen := choosers.file(self, "Another data set", f"Projects and results (*{EXTENSION} *.json)"):
            path = chosen
            TextDialog("Another data set", "Its name in the table", path.stem, add, self).open()

    def _use_sets(self, others: tuple[tuple[str, str], ...]) -> None:
        self.workspace.edit(replace(self.workspace.project, other_results=others), "Data sets of the table")
