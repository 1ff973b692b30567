"""The runs with their mAP, and the classes with their AP."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QAbstractItemView

from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import column
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.render.colours import run_colour
from edgestudio.report.boxes.tables import class_ap
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.boxes.picking import pick_box_class, pick_box_run
from edgestudio.workspace.boxes.view import BoxView, box_view
from edgestudio.workspace.workspace import Workspace


class BoxLists(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.runs, self.classes = TableView(whole=True), TableView()
        for table in (self.runs, self.classes):
            table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
            table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            table.setIconSize(QSize(10, 10))
        self.runs.cellPressed.connect(self._pick_run)
        self.classes.cellPressed.connect(lambda place: pick_box_class(workspace, place - 1 if place else None))
        self.setLayout(column(self.runs, self.classes, spacing=2))
        self.setMinimumHeight(140)

    def refresh(self) -> None:
        if (boxes := box_view(self.workspace.shown)) is None:
            return
        if self.is_new("scores", boxes.run, boxes.result, boxes.other):
            self._fill_runs(boxes)
            self._fill_classes(boxes)
        if boxes.run:
            self.runs.selectRow(boxes.paired.runs.index(boxes.run))
        if self.classes.currentRow() != (place := 0 if boxes.number is None else boxes.number + 1):
            self.classes.selectRow(place)

    def _fill_runs(self, boxes: BoxView) -> None:
        rows, iou = [], boxes.evaluation.iou
        for run in boxes.paired.runs:
            scores = result.scores if (result := boxes.paired.result(run, iou)) else None
            rows.append(
                [run.run.name, *map(score_text, (scores.map_area, scores.map_voc11) if scores else (None, None))]
            )
        self.runs.fill(Table(("Run", "VOC mAP", "11-point"), rows))
        for place in range(len(rows)):
            if item := self.runs.item(place, 0):
                item.setIcon(swatch_icon(run_colour(place)))

    def _fill_classes(self, boxes: BoxView) -> None:
        evaluation, results = boxes.paired, [one for one in (boxes.result, boxes.other) if one]
        rows = [
            ["All classes", f"{evaluation.truth_counts.sum():,}", *(score_text(one.scores.map_area) for one in results)]
        ]
        for number, name in enumerate(evaluation.class_names):
            rows.append(
                [name, f"{evaluation.truth_counts[number]:,}", *(score_text(class_ap(one, number)) for one in results)]
            )
        self.classes.fill(
            Table(("Class", "Truth", *(["AP"] if len(results) == 1 else (one.name[:9] for one in results))), rows)
        )

    def _pick_run(self, place: int) -> None:
        if boxes := box_view(self.workspace.shown):
            pick_box_run(self.workspace, boxes.paired.runs[place].run.key)
