"""The labels, what the next stroke will be, and what can be done with the selected ones."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QProgressBar, QTableWidgetItem

from edgestudio.core.geometry.scissors import FOLLOWS
from edgestudio.core.messages import count_text
from edgestudio.gui.annotate import teaching
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.panels.line_sliders import LineSliders
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import Line, button, check_box, column, holder, label, row
from edgestudio.gui.widgets.fields import Choice, Number
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.options import MAX_LINE_WIDTH
from edgestudio.project.work.drawing import Label
from edgestudio.project.work.strokes import Totals, length_text, stroke_lengths
from edgestudio.report.tables.table import Table
from edgestudio.workspace.annotate import adopting, annotation, annotators, labelling, strokes
from edgestudio.workspace.annotate.view import AnnotateView, Offer, aids, annotating, offer_of
from edgestudio.workspace.scenes.truth_layers import label_of
from edgestudio.workspace.workspace import Workspace

BRUSH_RANGE = (1, 301)
_EDITS = {"Smooth": strokes.smooth, "Snap": strokes.snap_to_photo, "Join": strokes.join, "Delete": strokes.delete}


class Strokes(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._ids: list[str | None] = []
        self._totals: Totals = {}
        self.table = TableView(whole=True)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.cellClicked.connect(lambda index, _: labelling.use_label(workspace, self._ids[index]))
        self.table.cellDoubleClicked.connect(lambda *_: self._rename())
        self.add = button("Add…", self._add, "A new label")
        self._of_label = button("Name…", self._rename), button("Colour…", self._colour), button("Remove", self._remove)
        self.width_field = Number(partial(strokes.set_width, workspace), (1, MAX_LINE_WIDTH), prefix="width ")
        self.follows = Choice(partial(strokes.use_follows, workspace), FOLLOWS).narrow()
        self.follows.setToolTip("What the scissors follow, and what strokes snap to")
        self.snap = check_box(
            "Snap to other strokes", lambda on: workspace.choose(AnnotateView, snap=on), "Hold Shift to draw freely"
        )
        following = row(self.width_field, label("Follow", "muted"), self.follows)
        following.setStretch(2, 1)
        self.chosen = Line()
        buttons = [button(text, partial(edit, workspace)) for text, edit in _EDITS.items()]
        self._editing = holder(row(*buttons, spacing=4))
        self.adopting, self.brushing = AdoptOptions(workspace), BrushOptions(workspace)
        parts = Progress(workspace), self.table, row(self.add, *self._of_label, spacing=4), following, self.snap
        tool_options = self.adopting, self.brushing
        self.setLayout(column(*parts, self.chosen, self._editing, *tool_options, None, margin=8, spacing=8))

    def refresh(self) -> None:
        workspace, view, inspection = self.workspace, annotating(self.workspace), self.workspace.inspection
        chosen = strokes.selected(workspace)
        self.width_field.present(chosen[0].width if chosen else view.width)
        self.follows.choose(view.follows)
        self.snap.setChecked(view.snap)
        self.adopting.setVisible(workspace.view.tool == "adopt")
        self.brushing.setVisible(workspace.view.tool in ("eraser", "ignore", "ignore-polygon"))
        self._editing.setEnabled(bool(chosen))
        for label_button in self._of_label:
            label_button.setEnabled(view.label is not None)
        if inspection is None:
            return
        opened, scale, labels = inspection.opened, workspace.project.mm_per_pixel, labelling.labels_here(workspace)
        if self.is_new("chosen", chosen, scale):
            length = length_text(sum(stroke_lengths(chosen, opened.shape)), scale)
            count = count_text(len(chosen), "stroke")
            self.chosen.setText(f"{count} selected: {length}" if chosen else "No stroke is selected")
        self._totals = self._totals if (totals := aids(workspace).totals) is None else totals
        plain = annotators.annotators_here(workspace, opened)[annotators.active_annotator(workspace, opened)]
        if self.is_new("table", labels, self._totals, scale, plain):
            self._fill([Label("", "No label", plain), *labels], scale)
        self.table.selectRow(self._ids.index(view.label))

    def _fill(self, labels: list[Label], scale: float | None) -> None:
        self._ids, rows = [stroke_label.id or None for stroke_label in labels], []
        for key, stroke_label in enumerate(labels):
            count, length = self._totals.get(stroke_label.id or None, (0, 0))
            here = [f"{count:,}", length_text(length, scale)] if count else ["", ""]
            rows.append([stroke_label.name, str(key) if key <= labelling.LABEL_KEYS else "", *here])
        self.table.fill(Table(("Label", "Key", "Strokes", "Length"), rows))
        for index, stroke_label in enumerate(labels):
            self.table.setItem(index, 0, QTableWidgetItem(swatch_icon(stroke_label.colour), stroke_label.name))

    def _add(self) -> None:
        TextDialog("Add a label", "Name", "", partial(labelling.add_label, self.workspace), self).open()

    def _rename(self) -> None:
        if current := annotating(self.workspace).label:
            rename = partial(labelling.change_label, self.workspace, current)
            TextDialog("Rename the label", "Name", self.workspace.project.label_name(current), rename, self).open()

    def _colour(self) -> None:
        if current := annotating(self.workspace).label:
            colour = QColorDialog.getColor(QColor(label_of(self.workspace.project, current).colour), self)
            if colour.isValid():
                labelling.change_label(self.workspace, current, colour=colour.name())

    def _remove(self) -> None:
        if current := annotating(self.workspace).label:
            labelling.remove_label(self.workspace, current)


class Progress(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.text, self.bar = Line(), QProgressBar(textVisible=False)
        tip = "Learn from what is done, and propose edges for the rest"
        self.teach = button("Teach", partial(teaching.teach, workspace, self), tip)
        self.go_on = button("Done, next", partial(annotation.finish_and_go_on, workspace), "Mark this image as done")
        self.setLayout(column(self.text, row(self.bar, self.teach, self.go_on), spacing=4))

    def refresh(self) -> None:
        workspace = self.workspace
        if opened := annotation.editable(workspace):
            annotator, rows = annotators.active_annotator(workspace, opened), workspace.rows
            name = workspace.project.annotator_names(annotators.annotators_here(workspace, opened))[annotator]
            done = list(rows.marks.values()).count("done")
            word = "revised" if annotator in opened.originals else "done"
            self.text.setText(f"{name}: {done:,} of {len(rows.names):,} {word}")
            self.teach.setVisible(bool(done or workspace.project.data.gt))
            self.bar.setRange(0, len(rows.names))
            self.bar.setValue(done)


class AdoptOptions(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.source = Choice(lambda offer: workspace.choose(AnnotateView, offer=offer)).narrow()
        self.scope = label(role="muted")
        self.here = button("This image", partial(adopting.adopt_here, workspace))
        tip = "Images that you have edited or marked as done are left alone."
        self.everywhere = button("All images not done", partial(adopting.adopt_everywhere, workspace), tip)
        self.lines, tip = LineSliders(workspace), "Without it, the detector's very pixels are offered, as for masks."
        self.whole = check_box("As whole lines", lambda on: workspace.choose(AnnotateView, adopts_lines=on), tip)
        source = row(label("Adopt from", "muted"), self.source)
        source.setStretch(1, 1)
        self.setLayout(column(source, self.whole, self.lines, self.scope, row(self.here, self.everywhere, spacing=4)))

    def refresh(self) -> None:
        workspace, offers = self.workspace, {Offer("studio"): self.workspace.project.pipeline.name}
        if workspace.shown.result:
            offers = {Offer(): workspace.shown.evaluation.run_title(workspace.shown.result)} | offers
        if (opened := annotation.editable(workspace)) and not workspace.shown.is_blind:
            names = workspace.project.annotator_names(annotators.annotators_here(workspace, opened))
            del names[annotators.active_annotator(workspace, opened)]
            offers |= {Offer("annotator", annotator): name for annotator, name in names.items()}
        self.source.offer(offers, offer_of(workspace.shown))
        is_detected, as_lines = offer_of(workspace.shown).kind != "annotator", annotating(workspace).adopts_lines
        self.whole.setChecked(as_lines)
        self.whole.setVisible(is_detected)
        self.lines.setVisible(is_detected and as_lines)
        box = annotating(workspace).adopt_box
        self.scope.setText("Adopt all within the box, on" if box else "Adopt everything, on")


class BrushOptions(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.brush = Number(lambda size: workspace.choose(AnnotateView, brush=size), BRUSH_RANGE, 2, prefix="brush ")
        tip = "Ignore this image's region on every image of its size"
        self.everywhere = button("Ignore on all images", partial(annotation.ignore_everywhere, workspace), tip)
        self.setLayout(row(self.brush, self.everywhere, None))

    def refresh(self) -> None:
        view = self.workspace.view
        self.brush.present(annotating(self.workspace).brush)
        self.brush.setVisible(view.tool != "ignore-polygon")
        self.everywhere.setVisible(view.tool != "eraser")
        self.everywhere.setEnabled(self.workspace.work.on(view.image).ignored is not None)
