"""The kinds of wrong boxes with the mAP that each costs, and the worst of them as crops."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView

from edgestudio.core.boxes.kinds import BOX_ADVICE, BOX_KINDS
from edgestudio.core.boxes.precision import COCO_NAMES
from edgestudio.core.options import options_of
from edgestudio.evaluation.boxes.results import BoxResult
from edgestudio.evaluation.boxes.review import in_cell, of_kind
from edgestudio.gui.panels.tiles import TileGrid
from edgestudio.gui.widgets.basic import check_box, column, label
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.options import BoxSpec
from edgestudio.report.boxes.tables import box_kinds_table
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.boxes.picking import change_settings, pick_box_kind
from edgestudio.workspace.boxes.view import BoxChoices, box_view, cell_text
from edgestudio.workspace.jobs.queues import Job, JobQueue
from edgestudio.workspace.jobs.scoreboard import SLIDER_PAUSE_MS
from edgestudio.workspace.scenes.tiles import Tile, box_gallery
from edgestudio.workspace.workspace import Workspace


class BoxErrorsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.heading = TableView(whole=True), label(role="muted", wrap=True)
        self.grid = TileGrid(self, 3)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.cellPressed.connect(self._toggle)
        self._costs = JobQueue(workspace.jobs, ends_with_project=True)
        self.setLayout(column(self.table, self.heading, self.grid, None, margin=6))

    def refresh(self) -> None:
        workspace, view, cell = self.workspace, self.workspace.view, self.workspace.view.of(BoxChoices).cell
        if (boxes := box_view(workspace.shown)) is None or (result := boxes.result) is None:
            return
        if self.is_new("costs", result):
            self._costs.request(partial(self._work_out, result))
        self._mark_kind()
        if cell and max(cell) <= len(boxes.paired.classes):
            self.heading.setText(f"Confusion: {cell_text(boxes.paired, *cell)}.")
            pick = partial(in_cell, result, boxes.score_of(result), *cell)
        else:
            usual = "The false positives with the highest scores. Click a kind to see only it."
            self.heading.setText(BOX_ADVICE.get(view.kind or "", usual))
            pick = partial(of_kind, result, view.kind, boxes.number)
        if self.is_new("tiles", pick.args, view.palette):
            self.grid.source.request(
                lambda job: self._after_a_pause(box_gallery(boxes.evaluation, result, pick, view.palette, job), job),
                True,
            )
        self.grid.update()

    def _work_out(self, result: BoxResult, job: Job) -> None:
        if not job.superseded.wait(SLIDER_PAUSE_MS / 1000):
            job.post(self._show_costs, box_kinds_table(result))

    @staticmethod
    def _after_a_pause(tiles: Iterator[Tile], job: Job) -> Iterator[Tile]:
        if not job.superseded.wait(SLIDER_PAUSE_MS / 1000):
            yield from tiles

    def _show_costs(self, table: Table) -> None:
        self.table.fill(table)
        self._mark_kind()

    def _mark_kind(self) -> None:
        if (kind := self.workspace.view.kind) in BOX_KINDS:
            self.table.selectRow(BOX_KINDS.index(kind))
        else:
            self.table.clearSelection()

    def _toggle(self, index: int) -> None:
        pick_box_kind(self.workspace, None if self.workspace.view.kind == BOX_KINDS[index] else BOX_KINDS[index])


class CocoPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.switch = check_box(options_of(BoxSpec)["coco"].title, lambda on: change_settings(workspace, coco=on))
        self.table = TableView(whole=True)
        self.setLayout(column(self.switch, self.table, None, margin=8))

    def refresh(self) -> None:
        boxes, spec = box_view(self.workspace.shown), self.workspace.project.boxes
        self.switch.setChecked(bool(spec and spec.coco))
        results = (boxes.result, boxes.other) if boxes else ()
        figures = {result.name: result.coco for result in results if result and result.coco}
        self.table.setVisible(bool(figures))
        if self.is_new("figures", figures):
            rows = [[name, *(score_text(coco[key]) for coco in figures.values())] for key, name in COCO_NAMES.items()]
            self.table.fill(Table(("COCO", *figures), rows))
