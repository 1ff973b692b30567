"""The runs with their mAP, and the classes with their AP."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QAbstractItemView

from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import column
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView, short_heading
from edgestudio.render.colours import run_colour
from edgestudio.report.boxes.tables import class_ap
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.boxes.picking import pick_box_class, pick_box_run
from edgestudio.workspace.boxes.view import BoxView, box_view
from edgestudio.workspace.workspace import Workspace

_MOST_RUNS = 4  # more than these scroll, so that the classes keep their room


class BoxLists(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.runs, self.classes = TableView(), TableView()
        for table in (self.runs, self.classes):
            table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
            table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            table.setIconSize(QSize(10, 10))
        self.runs.cellPressed.connect(self._pick_run)
        self.classes.cellPressed.connect(lambda index: pick_box_class(workspace, index - 1 if index else None))
        self.setLayout(column(self.runs, self.classes, spacing=2))
        self.setMinimumHeight(140)

    def refresh(self) -> None:
        if (boxes := box_view(self.workspace.shown)) is None:
            return
        if self.is_new("scores", boxes.run, boxes.result, boxes.other):
            self._fill_runs(boxes)
            self._fill_classes(boxes)
        if boxes.run and self.runs.currentRow() != (index := boxes.paired.runs.index(boxes.run)):
            self.runs.selectRow(index)
        if self.classes.currentRow() != (index := 0 if boxes.number is None else boxes.number + 1):
            self.classes.selectRow(index)

    def _fill_runs(self, boxes: BoxView) -> None:
        rows, iou = [], boxes.evaluation.iou
        for run in boxes.paired.runs:
            scores = result.scores if (result := boxes.paired.result(run, iou)) else None
            figures = (scores.map_area, scores.map_voc11) if scores else (None, None)
            rows.append([run.run.name, *map(score_text, figures)])
        self.runs.fill(Table(("Run", "VOC mAP", "11-point"), rows))
        lines = min(len(rows), _MOST_RUNS) * self.runs.verticalHeader().defaultSectionSize()
        self.runs.setFixedHeight(self.runs.horizontalHeader().sizeHint().height() + lines)
        for index in range(len(rows)):
            if item := self.runs.item(index, 0):
                item.setIcon(swatch_icon(run_colour(index)))

    def _fill_classes(self, boxes: BoxView) -> None:
        counts, results = boxes.paired.truth_counts, [result for result in (boxes.result, boxes.other) if result]
        rows = [["All classes", f"{counts.sum():,}", *(score_text(result.scores.map_area) for result in results)]]
        for number, name in enumerate(boxes.paired.class_names):
            rows.append([name, f"{counts[number]:,}", *(score_text(class_ap(result, number)) for result in results)])
        titles = ["AP"] if len(results) == 1 else [short_heading(result.name) for result in results]
        self.classes.fill(Table(("Class", "Objects", *titles), rows))

    def _pick_run(self, index: int) -> None:
        if boxes := box_view(self.workspace.shown):
            pick_box_run(self.workspace, boxes.paired.runs[index].run.key)
