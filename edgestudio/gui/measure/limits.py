"""The limits, one in each row."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from edgestudio.gui.widgets.basic import button, column, empty, row
from edgestudio.gui.widgets.fields import Choice, Decimal
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.measuring import FIGURES, Limit
from edgestudio.workspace.measure import commands
from edgestudio.workspace.workspace import Workspace


class Limits(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.rows: list[LimitRow] = []
        self._list = column(spacing=4)
        self.setLayout(self._list)

    def refresh(self) -> None:
        limits = self.workspace.project.measuring.limits
        if len(limits) != len(self.rows):
            empty(self._list)
            self.rows = [LimitRow(self.workspace, index) for index in range(len(limits))]
            for limit_row in self.rows:
                self._list.addWidget(limit_row)
                limit_row.show()
        for limit_row, limit in zip(self.rows, limits, strict=True):
            limit_row.present(limit)

    def add(self) -> None:
        commands.add_limit(self.workspace)
        self.refresh()
        self.rows[-1].value.setFocus()
        self.rows[-1].value.selectAll()


class LimitRow(QWidget):
    def __init__(self, workspace: Workspace, index: int) -> None:
        super().__init__()
        self._workspace, self._index = workspace, index
        self.figure = Choice(self._use_figure, FIGURES).narrow()
        self.side = Choice(lambda is_upper: self._change(is_upper=is_upper), {True: "at most", False: "at least"})
        self.value = Decimal(lambda value: self._change(value=value), 10**9)
        remove = button("✕", partial(commands.change_limit, workspace, index, None), "Remove this limit", "small")
        self.convert = button("→ mm", self._convert, "Keep this limit in millimetres, at the present scale", "small")
        layout = row(self.figure, self.side, self.value, self.convert, remove, spacing=3)
        layout.setStretch(0, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)

    def present(self, limit: Limit) -> None:
        self._limit = limit
        self.figure.choose(limit.figure)
        self.side.choose(limit.is_upper)
        self.value.present_with_unit(limit.value, limit.unit)
        self.convert.setVisible(limit.unit == "px" and bool(self._workspace.project.mm_per_pixel))

    def _convert(self) -> None:
        self._change(value=self._limit.under(self._workspace.project.mm_per_pixel).value, unit="mm")

    def _change(self, **changes: Any) -> None:
        if not self.isHidden():  # a row that has been removed reports its field as it loses the focus
            commands.change_limit(self._workspace, self._index, replace(self._limit, **changes))

    def _use_figure(self, figure: str) -> None:
        if figure != self._limit.figure:
            limit = commands.loose_limit(self._workspace, figure, self._limit.is_upper)
            commands.change_limit(self._workspace, self._index, limit)
