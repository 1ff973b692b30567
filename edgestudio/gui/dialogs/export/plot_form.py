"""Sets up the PR figure, and the plots of a series and of slices."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QWidget

from edgestudio.evaluation.edges.results import attribute_title
from edgestudio.gui.dialogs.export.entry_list import EntryList, ListLine, swapped
from edgestudio.gui.dialogs.export.form import Form, SizeRow
from edgestudio.gui.widgets.basic import Part, button, check_box, column, label, row
from edgestudio.gui.widgets.fields import Choice, Number, score_choice
from edgestudio.project.setups import Range
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace

if TYPE_CHECKING:
    from edgestudio.report.figures.charts import Curve

_STYLES = {"solid": "Solid", "dashed": "Dashed", "dotted": "Dotted", "dashdot": "Dash-dot"}


class PlotForm(Form):
    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__(workspace, form)
        self._curves: Sequence[Curve] = ()
        is_pr, is_slices = form == "figure", form == "slices"
        self.size_row = SizeRow(self, lambda width: round(min(width * (0.95 if is_pr else 0.7), 4.5), 2))
        self.colour = button("Colour…", self._ask_colour, role="small")
        self.style_choice = Choice(lambda style: self._change_current(style=style), _STYLES)
        self.ours = check_box("Ours", self._make_ours, "Thicker, on top, and bold in the legend")
        self.curves = EntryList(self.colour, self.style_choice, self.ours)
        self.curves.edited.connect(lambda index, _, name: self._rename(self._curves[index], name))
        self.curves.ticked.connect(lambda index, shown: self.change_look(self._curves[index].key, shown=shown))
        self.curves.moved.connect(self._move)
        self.curves.chosen.connect(self._show_current)
        self.measure = score_choice(lambda measure: self.change(measure=measure))
        self.attribute = Choice(lambda attribute: self.change(attribute=attribute)).narrow()
        self.edge_class = Choice(lambda number: self.change(edge_class=number)).narrow()
        x_name, y_name = ("Recall", "Precision") if is_pr else ("Score", "") if is_slices else ("Step", "Score")
        self.x_range = RangeRow(x_name, lambda limits: self.change(x_range=limits), is_unit=form != "series")
        self.y_range = RangeRow(y_name, lambda limits: self.change(y_range=limits))
        self.inset = check_box("Zoomed inset", self._toggle_inset, "Drag it in the preview to move it")
        self.inset_x = RangeRow(x_name, lambda limits: self._change_inset(0, limits), can_be_off=False)
        self.inset_y = RangeRow(y_name, lambda limits: self._change_inset(1, limits), can_be_off=False)
        switches = [self.switch("legend", "Legend"), self.switch("legend_scores", "with scores")]
        switches += [self.switch("human", "Human point")] if is_pr else []
        parts: list[Part] = [self.size_row, self.curves, row(*switches, self.switch("footer", "Footer"), None)]
        parts += [self.edge_class] if is_pr and workspace.shown.scored.class_names else []
        parts += [] if is_pr else [row(self.measure, self.attribute) if is_slices else row(self.measure, None)]
        parts += [] if form == "tolerance" else [self.x_range]
        parts += [] if is_slices else [self.y_range]
        parts += [self.inset, self.inset_x, self.inset_y] if is_pr else []
        self.setLayout(layout := column(*parts, margin=8))
        layout.setStretch(1, 1)

    def present(self, preview: Preview | None) -> None:
        super().present(preview)
        setup = self.setup
        self.size_row.present(setup)
        self.measure.choose(setup.measure)
        names = self.workspace.shown.scored.class_names
        classes = {number: f"The runs on {name}" for number, name in names.items()}
        self.edge_class.offer({None: "The classes of the best run"} | classes, setup.edge_class)
        self.inset.setChecked(setup.inset is not None)
        for limits, shown in zip((self.inset_x, self.inset_y), setup.inset or (None, None), strict=True):
            limits.present(shown)
        self.x_range.present(setup.x_range)
        self.y_range.present(setup.y_range)
        if preview and preview.project is self.workspace.project:
            self._curves = preview.curves
            lines = [ListLine((curve.name,), curve.shown, curve.colour) for curve in self._curves]
            self.curves.present(["Curve"], lines)
            attributes = {name: attribute_title(name) for name in preview.attributes}
            self.attribute.offer({None: "All attributes"} | attributes, setup.attribute)
        self._show_current()

    @property
    def _current(self) -> "Curve | None":
        return None if self.curves.current is None else self._curves[self.curves.current]

    def _show_current(self) -> None:
        if curve := self._current:
            self.style_choice.choose(curve.style)
            self.ours.setChecked(curve.is_ours)

    def _change_current(self, **changes: object) -> None:
        if curve := self._current:
            self.change_look(curve.key, **changes)

    def _move(self, first: int, second: int) -> None:
        self._curves = swapped(self._curves, first, second)
        self.change(order=tuple(curve.key for curve in self._curves))

    def _make_ours(self, is_ours: bool) -> None:
        if (curve := self._current) and curve.is_of_class:
            self.change_look(curve.key, bold=is_ours)
        elif curve:
            self.change_method(curve.key, ours=is_ours)

    def _rename(self, curve: "Curve", text: str) -> None:
        self._restyle(curve, name=text.removesuffix(curve.suffix) or None)

    def _restyle(self, curve: "Curve", **changes: object) -> None:
        (self.change_look if curve.is_of_class else self.change_method)(curve.key, **changes)

    def _ask_colour(self) -> None:
        if (curve := self._current) and (colour := QColorDialog.getColor(QColor(curve.colour), self)).isValid():
            self._restyle(curve, colour=colour.name())

    def _toggle_inset(self, is_on: bool) -> None:
        """A new inset is centred on the best point of the first curve that is shown."""
        x = y = 0.75
        if curve := next((curve for curve in self._curves if curve.shown and len(curve.x)), None):
            best = np.argmax(curve.x * curve.y / (curve.x + curve.y + 1e-9))
            x, y = (min(max(round(float(values[best]) * 20) / 20, 0.1), 0.9) for values in (curve.x, curve.y))
        ranges = tuple((round(mid - 0.1, 2), round(mid + 0.1, 2)) for mid in (x, y))
        self.change(inset=ranges if is_on else None, inset_at=None)

    def _change_inset(self, axis: int, limits: Range | None) -> None:
        if (inset := self.setup.inset) and limits:
            self.change(inset=(limits, inset[1]) if axis == 0 else (inset[0], limits))


class RangeRow(QWidget):
    def __init__(
        self, name: str, entered: Callable[[Range | None], object], is_unit: bool = True, can_be_off: bool = True
    ) -> None:
        super().__init__()
        self._entered = entered
        limits, step, decimals = ((0.0, 1.0), 0.05, 2) if is_unit else ((-1e9, 1e9), 1.0, 1)
        self.low, self.high = (Number(self._report, limits, step, decimals, word) for word in ("from ", "to "))
        self.high.present(1 if is_unit else 100)
        self.switch = check_box(name, self._toggle, "Choose the range of this axis")
        title = self.switch if can_be_off else label(name, "muted")
        title.setFixedWidth(self.fontMetrics().horizontalAdvance("Precision") + 30)
        self.setLayout(row(title, self.low, self.high))

    def present(self, limits: Range | None) -> None:
        self.switch.setChecked(limits is not None)
        for index, number in enumerate((self.low, self.high)):
            number.setEnabled(limits is not None)
            if limits:
                number.present(limits[index])

    def _toggle(self, is_on: bool) -> None:
        self._entered((self.low.value(), self.high.value()) if is_on else None)

    def _report(self, _: float) -> None:
        self._toggle(True)
