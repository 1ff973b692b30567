"""The form that sets up the table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu

from edgestudio.core.options import absolute
from edgestudio.evaluation.edges.model_costs import PARAMETERS, TIME
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.export.entry_list import EntryList, ListLine, swapped
from edgestudio.gui.dialogs.export.form import Form
from edgestudio.gui.dialogs.published import PublishedDialog
from edgestudio.gui.widgets.basic import add_switch, button, column, menu_button, row
from edgestudio.project.ids import unused_name
from edgestudio.project.setups import Look
from edgestudio.project.storage.project_file import EXTENSION
from edgestudio.report.tables.arranging import (
    JoinedRow,
    arranged_rows,
    chosen_columns,
    protocol_titles,
    shown_name,
    text_columns,
    text_in,
)
from edgestudio.report.tables.sheets import Sheet
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace


class TableForm(Form):
    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__(workspace, form)
        self._rows: Sequence[JoinedRow] = ()
        self._sheets: Sequence[Sheet] = ()
        self._headings: list[str] = []
        self.choose_columns = menu_button("Columns", self._offer_columns)
        self.choose_sets = menu_button("Data sets", self._offer_sets, "Other projects or results, side by side")
        tip = "Type, paste or read other people's figures"
        published = button("Published…", lambda: PublishedDialog(workspace, self).open(), tip, "small")
        self.rows = EntryList(self.choose_columns, self.choose_sets, published)
        self.rows.edited.connect(self._edit)
        self.rows.ticked.connect(lambda index, shown: self.change_look(self._rows[index].key, shown=shown))
        self.rows.moved.connect(self._move)
        switches = column(
            row(self.switch("groups", "Seeds as mean ± std"), self.switch("intervals", "Intervals"), None),
            row(self.switch("marks_imported", "Mark rows as “(imported)”"), self.switch("percent", "Percent"), None),
        )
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
        self._headings = [heading for heading in text_columns(self._rows, setup) if heading not in setup.left_out]
        lines = []
        for joined in self._rows:
            citation = setup.looks.get(joined.key, Look()).citation or joined.citation
            texts = (text_in(joined, heading, setup) for heading in self._headings)
            lines.append(ListLine((shown_name(joined, self._rows, setup), citation, *texts), joined.shown))
        self.rows.present(["Row", "Citation key", *self._headings], lines)

    def _edit(self, index: int, column_index: int, text: str) -> None:
        joined = self._rows[index]
        if column_index > 1:
            cells = self.setup.looks.get(joined.key, Look()).cells
            self.change_look(joined.key, cells=cells | {self._headings[column_index - 2]: text})
            return
        name = re.sub(r" \((imported|best of \d+, oracle)\)$", "", text)  # the table adds these marks itself
        change: dict[str, Any] = {"citation": text} if column_index else {"name": name or None}
        first_sheet = self._sheets[next(iter(joined.by_sheet))]
        is_here = first_sheet.protocol and first_sheet.name == self._sheets[0].name and joined.key == joined.row.key
        if is_here and joined.row.kind in ("run", "group", "imported"):
            self.change_method(joined.key, **change)
        else:
            self.change_look(joined.key, **change)

    def _move(self, first: int, second: int) -> None:
        self.change(order=swapped([joined.key for joined in self._rows], first, second))

    def _offer_columns(self, menu: QMenu) -> None:
        setup, sheets = self.setup, self._sheets
        chosen = tuple(dict.fromkeys(key for sheet in sheets for key in chosen_columns(sheet, sheets, setup)))
        for key, title in {key: title for sheet in sheets for key, title in sheet.titles.items()}.items():
            add_switch(menu, title, key in chosen, partial(self.change, columns=_toggled(chosen, key)))
        menu.addSeparator()
        others = [
            title for title in text_columns(self._rows, setup) if title not in (*setup.free_columns, *setup.costs)
        ]
        for title in dict.fromkeys(filter(None, [*protocol_titles(sheets), *others])):
            is_on = title not in setup.left_out
            add_switch(menu, title, is_on, partial(self.change, left_out=_toggled(setup.left_out, title)))
        if any(not run.source.listed_path for run in self.workspace.project.runs):
            for cost, text in ((PARAMETERS, "Parameters of each model"), (TIME, "Time for one photo, measured here")):
                add_switch(menu, text, cost in setup.costs, partial(self.change, costs=_toggled(setup.costs, cost)))
        for title in setup.free_columns:
            add_switch(menu, title, True, partial(self.change, free_columns=_toggled(setup.free_columns, title)))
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
        def add(path: Path, name: str) -> None:
            others = self.workspace.project.other_results
            name = unused_name(name.strip() or path.stem, [self.setup.data_name, *(other[0] for other in others)])
            self._use_sets((*others, (name, absolute(path))))

        if path := choosers.file(self, "Another data set", f"Projects and results (*{EXTENSION} *.json)"):
            TextDialog("Another data set", "Its name in the table", path.stem, partial(add, path), self).open()

    def _use_sets(self, others: tuple[tuple[str, str], ...]) -> None:
        self.workspace.edit(replace(self.workspace.project, other_results=others), "Data sets of the table")


def _toggled(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return tuple(other for other in items if other != item) if item in items else (*items, item)
