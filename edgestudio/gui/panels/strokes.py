"""The labels, what the next stroke will be, and what can be done with the selected ones."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QInputDialog, QTableWidgetItem

from edgestudio.core.geometry.scissors import FOLLOWS
from edgestudio.core.messages import count_text
from edgestudio.core.settings import MAX_LINE_WIDTH
from edgestudio.gui.fields import Choice, Number
from edgestudio.gui.panel import Panel
from edgestudio.gui.panels.tool_options import AdoptOptions, BrushOptions, Progress
from edgestudio.gui.table_view import TableView
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets import Line, button, check_box, column, holder, label, row
from edgestudio.project.drawing import Label
from edgestudio.project.lengths import Totals, length_text, stroke_lengths
from edgestudio.report.tables import Table
from edgestudio.workspace.commands import annotators, labelling, strokes, viewing
from edgestudio.workspace.stroke_labels import label_of
from edgestudio.workspace.workspace import Workspace


class Strokes(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._ids: list[str | None] = []
        self._totals: Totals = {}
        self.table = TableView(whole=True)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.cellClicked.connect(lambda place, _: labelling.use_label(workspace, self._ids[place]))
        self.table.cellDoubleClicked.connect(lambda *_: self._rename())
        self.add = button("Add…", self._add, "A new label")
        self._of_label = [
            button("Name…", self._rename),
            button("Colour…", self._colour),
            button("Remove", self._remove),
        ]
        self.width_field = Number(partial(strokes.set_width, workspace), (1, MAX_LINE_WIDTH), prefix="width ")
        self.follows = Choice(partial(viewing.use_follows, workspace), FOLLOWS).narrow()
        self.follows.setToolTip("What the scissors follow, and what strokes snap to")
        self.snap = check_box("Snap to other strokes", lambda on: workspace.show(snap=on), "Hold Shift to draw freely")
        following = row(self.width_field, label("Follow", "muted"), self.follows)
        following.setStretch(2, 1)
        self.chosen = Line()
        commands = {
            "Smooth": strokes.smooth,
            "Snap": strokes.snap_to_photo,
            "Join": strokes.join,
            "Delete": strokes.delete,
        }
        self._editing = holder(
            row(*(button(text, partial(run, workspace)) for text, run in commands.items()), spacing=4)
        )
        self.adopting, self.brushing = AdoptOptions(workspace), BrushOptions(workspace)
        parts = Progress(workspace), self.table, row(self.add, *self._of_label, spacing=4), following, self.snap
        self.setLayout(
            column(*parts, self.chosen, self._editing, self.adopting, self.brushing, None, margin=8, spacing=8)
        )

    def refresh(self) -> None:
        workspace, view, inspection = self.workspace, self.workspace.view, self.workspace.inspection
        chosen = strokes.selected(workspace)
        self.width_field.present(chosen[0].width if chosen else view.width)
        self.follows.choose(view.follows)
        self.snap.setChecked(view.snap)
        self.adopting.setVisible(view.tool == "adopt")
        self.brushing.setVisible(view.tool in ("eraser", "ignore", "ignore-polygon"))
        self._editing.setEnabled(bool(chosen))
        for one in self._of_label:
            one.setEnabled(view.label is not None)
        if inspection is None:
            return
        opened, scale, labels = inspection.opened, workspace.project.mm_per_pixel, labelling.labels_here(workspace)
        if self.is_new("chosen", chosen, scale):
            length = length_text(sum(stroke_lengths(chosen, opened.shape)), scale)
            self.chosen.setText(
                f"{count_text(len(chosen), 'stroke')} selected: {length}" if chosen else "No stroke is selected"
            )
        self._totals = self._totals if inspection.totals is None else inspection.totals
        plain = annotators.annotators_here(workspace, opened)[annotators.active_annotator(workspace, opened)]
        if self.is_new("table", labels, self._totals, scale, plain):
            self._fill([Label("", "No label", plain), *labels], scale)
        self.table.selectRow(self._ids.index(view.label))

    def _fill(self, labels: list[Label], scale: float | None) -> None:
        self._ids, rows = [one.id or None for one in labels], []
        for key, one in enumerate(labels):
            count, length = self._totals.get(one.id or None, (0, 0))
            here = [f"{count:,}", length_text(length, scale)] if count else ["", ""]
            rows.append([one.name, str(key) if key <= labelling.LABEL_KEYS else "", *here])
        self.table.fill(Table(("Label", "Key", "Strokes", "Length"), rows))
        for place, one in enumerate(labels):
            self.table.setItem(place, 0, QTableWidgetItem(swatch_icon(one.colour), one.name))

    def _add(self) -> None:
        name, accepted = QInputDialog.getText(self, "Add a label", "Name")
        if accepted:
            labelling.add_label(self.workspace, name)

    def _rename(self) -> None:
        if current := self.workspace.view.label:
            name, accepted = QInputDialog.getText(
                self, "Rename", "Name", text=self.workspace.project.label_name(current)
            )
            if accepted:
                labelling.change_label(self.workspace, current, name=name)

    def _colour(self) -> None:
        if current := self.workspace.view.label:
            colour = QColorDialog.getColor(QColor(label_of(self.workspace.project, current).colour), self)
            if colour.isValid():
                labelling.change_label(self.workspace, current, colour=colour.name())

    def _remove(self) -> None:
        if current := self.workspace.view.label:
            labelling.remove_label(self.workspace, current)
