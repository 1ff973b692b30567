"""Every slice's score: as points with intervals for the runs being compared, and as a table of all runs."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTabWidget

from edgestudio.core.memo import Identity
from edgestudio.evaluation.edges.evaluation import FEW_RUNS
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.edges.slices import is_clearly_weak
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.tags import TagDialog
from edgestudio.gui.review.slice_plot import SlicePlot, SlicePoints
from edgestudio.gui.widgets.basic import Line, button, column, label, row, scrolling
from edgestudio.gui.widgets.fields import score_choice
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.experiments import slice_text, weakest_sentence
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.compared import why_unscored
from edgestudio.workspace.review.analyses import SliceTable
from edgestudio.workspace.workspace import Workspace

_HINT = "Click a slice to see only its images. Intervals are 95%."
_STRONGEST_GAP = 0.08


class Slices(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.source, self.table = SliceTable(workspace.jobs), TableView()
        self.source.changed.connect(self._fill)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.table.cellClicked.connect(lambda down, _: self._choose(down))
        self.plot = SlicePlot(self._choose)
        self.pages = QTabWidget(documentMode=True)
        self.pages.tabBar().setDrawBase(False)
        self.pages.addTab(scrolling(self.plot), "Plot")
        self.pages.addTab(self.table, "Table")
        self.weakest, hint = label(role="heading", wrap=True), Line("muted")
        hint.setText(_HINT)
        self.measure = score_choice(lambda measure: workspace.show(measure=measure))
        tagging = (
            button("Tag the selected…", lambda: TagDialog(workspace, self).open()),
            button("Import tags…", partial(file_flows.import_tags, workspace, self), "A CSV with a row for each image"),
        )
        heading = row(self.weakest, self.measure)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.pages, row(hint, *tagging), margin=8))
        self._results: list[RunResult] = []
        self._titles: dict[str, str] = {}  # by the name of a run

    def refresh(self) -> None:
        workspace, evaluation = self.workspace, self.workspace.shown.evaluation
        self.measure.choose(workspace.view.measure)
        results = [
            result for result in workspace.shown.featured_results if result.scores and not result.is_out_of_contest
        ]
        results = [result for result in results if result.images == results[0].images and workspace.scoreboard.is_final]
        tags = {image: work.tags for image, work in workspace.work.by_image.items() if work.tags}
        self._titles = {result.name: evaluation.run_title(result) for result in results}
        if self.is_new("scores", [(Identity(result.by_image), result.name) for result in results], tags):
            self._results = results
            self.source.request(evaluation, workspace.work, results)
        colours = list(map(workspace.shown.colour_of, results))
        if self.is_new("shown", workspace.view.measure, workspace.view.slice_filter, colours, self._titles):
            self._fill()

    def _fill(self) -> None:
        slices, measure = self.source.slices, self.workspace.view.measure
        results = [result for result in self._results if result.name in self.source.scores]
        titles = [self._titles[result.name] for result in results]
        columns = [self.source.scores[result.name] for result in results]
        wholes = [getattr(result.scores, measure) for result in results]
        rows = [["All images", f"{len(results[0].images):,}", *map(score_text, wholes)]] if results else []
        for index, subset in enumerate(slices if results else ()):
            cells = [slice_text(scores[index], measure) for scores in columns]
            rows.append([subset.title, f"{len(subset.images):,}", *cells])
        self.table.fill(Table(("Slice", "Images", *titles), rows))
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.resizeColumnToContents(0)
        for across, (scored, whole) in enumerate(zip(columns, wholes, strict=True), 2):
            for down, score in enumerate([] if whole is None else scored, 1):
                if is_clearly_weak(score, whole, measure):
                    self._tint(down, across, "#e8702a", (whole - score.intervals[measure].value) / _STRONGEST_GAP)
        chosen = slices.index(kept) + 1 if (kept := self.workspace.view.slice_filter) in slices else 0
        if results and chosen:
            self._tint(chosen, 0, self.theme.accent, 1)
        colour_of = self.workspace.shown.colour_of
        points = [
            SlicePoints(
                self._titles[result.name], colour_of(result), whole, [score.intervals[measure] for score in scored]
            )
            for result, scored, whole in zip(results, columns, wholes, strict=True)
            if whole is not None
        ]
        plotted = points if len(points) <= FEW_RUNS else points[:2]  # the run on screen, and the one it is set against
        self.plot.present([f"{title} ({count})" for title, count, *_ in rows], plotted, chosen, self.theme)
        if not (results and slices):
            reason = "Slices need a scored run and several images." if self.workspace.is_idle else "Measuring…"
            self.weakest.setText(why_unscored(self.workspace.shown, self.workspace.shown.result) or reason)
            return
        if wholes[0] is None:
            self.weakest.setText(f"{titles[0]} is binary, so it has no AP.")
            return
        remark = self.workspace.shown.evaluation.split_remark(results[0])
        self.weakest.setText(f"{weakest_sentence(titles[0], columns[0], wholes[0], measure)} {remark}".strip())

    def _tint(self, down: int, across: int, colour: str, strength: float) -> None:
        tint = QColor(colour)
        tint.setAlphaF(0.55 * min(max(strength, 0), 1))
        if item := self.table.item(down, across):
            item.setBackground(tint)

    def _choose(self, down: int) -> None:
        workspace = self.workspace
        workspace.show(slice_filter=self.source.slices[down - 1] if down else None)
        if len(workspace.rows.order):
            workspace.show_image(workspace.rows.image(0))
