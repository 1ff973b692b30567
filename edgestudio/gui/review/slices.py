"""Every slice's score for every run. The weaker a slice is than its run's whole set, the warmer its cell."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from edgestudio.core.memo import Identity
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.tags import TagDialog
from edgestudio.gui.widgets.basic import Line, button, column, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.experiments import slice_text
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.review.analyses import SliceTable
from edgestudio.workspace.workspace import Workspace

_HINT = "Click a slice to see only its images. Brackets hold 95% intervals."
_STRONGEST_GAP = 0.08


class Slices(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.source, self.table = SliceTable(workspace.jobs), TableView()
        self.source.changed.connect(self._fill)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.table.cellClicked.connect(self._choose)
        self.weakest, hint = Line("heading"), Line("muted")
        hint.setText(_HINT)
        self.measure = Choice(lambda measure: workspace.show(measure=measure), {key: key.upper() for key in HEADLINE})
        tagging = (
            button("Tag the selected…", lambda: TagDialog(workspace, self).open()),
            button("Import tags…", partial(file_flows.import_tags, workspace, self), "A CSV with a row for each image"),
        )
        self.setLayout(column(row(self.weakest, self.measure), self.table, row(hint, *tagging), margin=8))
        self._results: list[RunResult] = []

    def refresh(self) -> None:
        workspace, evaluation = self.workspace, self.workspace.shown.evaluation
        self.measure.choose(workspace.view.measure)
        current = workspace.shown.result
        scored = [result for result in workspace.shown.results if result.scores and workspace.scoreboard.is_final]
        results = [result for result in scored if result is current or not workspace.shown.is_hidden(result)]
        results.sort(key=lambda result: result is not current)
        tags = {image: work.tags for image, work in workspace.work.by_image.items() if work.tags}
        if self.is_new("scores", [(Identity(result.by_image), result.name) for result in results], tags):
            self._results = results
            self.source.request(evaluation, workspace.work, results)
        if self.is_new("shown", workspace.view.measure, workspace.view.slice_filter):
            self._fill()

    def _fill(self) -> None:
        slices, measure = self.source.slices, self.workspace.view.measure
        results = [result for result in self._results if result.name in self.source.scores]
        columns = [self.source.scores[result.name] for result in results]
        wholes = [getattr(result.scores, measure) for result in results]
        rows = [["All images", f"{len(results[0].images):,}", *map(score_text, wholes)]] if results else []
        for index, subset in enumerate(slices):
            cells = [slice_text(scores[index], measure) for scores in columns]
            rows.append([subset.title, f"{len(subset.images):,}", *cells])
        self.table.fill(Table(("Slice", "Images", *(result.name for result in results)), rows))
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.resizeColumnToContents(0)
        for across, (scored, whole) in enumerate(zip(columns, wholes, strict=True), 2):
            for down, score in enumerate([] if whole is None else scored, 1):
                self._tint(down, across, "#e8702a", (whole - score.intervals[measure].value) / _STRONGEST_GAP)
        if results and self.workspace.view.slice_filter in slices:
            self._tint(slices.index(self.workspace.view.slice_filter) + 1, 0, self.theme.accent, 1)
        if not (results and slices):
            reason = "Slices need a scored run and several images." if self.workspace.is_idle else "Measuring…"
            self.weakest.setText(reason)
            return
        if wholes[0] is None:
            self.weakest.setText(f"{results[0].name} is binary, so it has no AP.")
            return
        weakest = min(columns[0], key=lambda score: score.intervals[measure].value)
        gap = weakest.intervals[measure].value - wholes[0]
        self.weakest.setText(f"{results[0].name} is weakest on {weakest.slice.title} ({gap:+.3f})")

    def _tint(self, down: int, across: int, colour: str, strength: float) -> None:
        tint = QColor(colour)
        tint.setAlphaF(0.55 * min(max(strength, 0), 1))
        if item := self.table.item(down, across):
            item.setBackground(tint)

    def _choose(self, down: int, across: int) -> None:
        workspace = self.workspace
        workspace.show(slice_filter=self.source.slices[down - 1] if down else None)
        if len(workspace.rows.order):
            workspace.show_image(workspace.rows.image(0))
