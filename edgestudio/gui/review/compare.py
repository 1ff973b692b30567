"""The run on screen against another: is the difference real, what is it made of, and where is it?"""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QTabWidget

from edgestudio.core.memo import Identity
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.core.metrics.difference import difference_sentence
from edgestudio.core.metrics.outcome import outcome_text
from edgestudio.evaluation.edges.comparison import parts_between
from edgestudio.evaluation.edges.short_curves import shorter_of
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.panels.tiles import TileGrid
from edgestudio.gui.widgets.basic import Line, button, column, holder, label, row, scrolling
from edgestudio.gui.widgets.fields import Choice
from edgestudio.gui.widgets.panel import ScorePanel
from edgestudio.gui.widgets.plot import PickablePlot
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.experiments import parts_table
from edgestudio.report.tables.table import Table
from edgestudio.workspace.compared import axis_titles, why_not_compared
from edgestudio.workspace.scenes.tiles import Tile, changes_gallery
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.workspace import Workspace

MOST_DOTS = 3000
_HINT = "F of each image. Click one; hold X to flip."
_BRACKETS = "Brackets hold 95% intervals. * means significant."


class Compare(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.other = Choice(lambda key: workspace.show(other=key)).narrow()
        self.split = button("Side by side", lambda: workspace.show(side_by_side=not workspace.view.side_by_side), "W")
        self.only = button("Only one right", self._toggle_difference, "What only one of the two got right")
        for switch in (self.split, self.only):
            switch.setCheckable(True)
        self.intervals = label(wrap=True)
        self.intervals.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.scatter, self.why = Scatter(workspace), Why(workspace)
        self.worse, self.better = ChangedRegions(workspace, worse=True), ChangedRegions(workspace, worse=False)
        self.pages = QTabWidget(usesScrollButtons=False, documentMode=True)
        self.pages.tabBar().setDrawBase(False)
        pages = {"Images": self.scatter, "Why": self.why, "Worse": self.worse, "Better": self.better}
        for title, page in pages.items():
            self.pages.addTab(scrolling(page), title)
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages.setMinimumHeight(170)
        choosing = row(self.other, self.split, self.only, spacing=4)
        choosing.setStretch(0, 1)
        self._adding = holder(row(button("Add runs…", partial(file_flows.add_runs, workspace, self)), None))
        layout = column(choosing, self.intervals, self.pages, self._adding, margin=6, spacing=2)
        layout.setStretch(2, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace = self.workspace
        result, other = workspace.shown.result, workspace.shown.other
        rivals = [rival for rival in workspace.shown.results if rival is not result and not rival.run.error]
        title_of = workspace.shown.evaluation.run_title
        self.other.offer({rival.run.key: title_of(rival) for rival in rivals}, other.run.key if other else None)
        self.split.setChecked(workspace.view.side_by_side)
        self.only.setChecked(workspace.view.shows == "difference")
        for part in (self.other, self.split, self.only, self.pages):
            part.setVisible(other is not None)
        self._adding.setVisible(other is None)
        self.intervals.setMinimumHeight((5 if other else 1) * self.fontMetrics().lineSpacing() + 2)
        self.intervals.setText(why_not_compared(workspace.shown) or _outcome(workspace.shown))

    def _toggle_difference(self) -> None:
        self.workspace.show(shows="errors" if self.workspace.view.shows == "difference" else "difference")


def _outcome(screen: Screen) -> str:
    method, other = screen.method, screen.other_method
    if not (method and other):
        return "Add a second run to compare."
    if method.samples and other.samples and not method.has_images_of(other):
        return f"{method.title} and {other.title} are not scored on the same images, so there is no interval."
    difference = method.minus(other)
    if difference is None:
        return "The intervals follow once both runs are scored."
    shorter = shorter_of(screen.evaluation, method, other)
    cause = (
        f" The gap in AP is mostly due to the shorter curve of {shorter[0].title} ({shorter[1]})." if shorter else ""
    )
    lines = [f"Δ{measure.upper()}\t{difference.text(measure)}" for measure in HEADLINE]
    return "\n".join([f"{difference.run} is {outcome_text(difference)}.{cause}", *lines, _BRACKETS])


class Why(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sentence, self.table = label(wrap=True), TableView(whole=True)
        self.setLayout(column(self.sentence, self.table, None, margin=2))

    def refresh(self) -> None:
        shown = self.workspace.shown
        result, other, reason = shown.result, shown.other, why_not_compared(shown)
        parts = parts_between(result, other) if result and other and not reason else None
        names = [shown.evaluation.run_title(run) for run in (result, other) if run]
        if self.is_new("parts", parts, names, reason):
            waiting = reason or "The parts follow once both runs are diagnosed."
            text = difference_sentence(names[0], names[1], parts) if parts else waiting
            remark = shown.evaluation.split_remark(result) if result and parts else ""
            self.sentence.setText(f"{text} {remark}".strip())
            self.table.fill(parts_table(parts) if parts else Table((), (), ()))


class ChangedRegions(ScorePanel):
    def __init__(self, workspace: Workspace, worse: bool) -> None:
        super().__init__(workspace)
        self._worse = worse
        self.grid, self.heading = TileGrid(self, 3, self._open), Line("muted")
        self.setLayout(column(self.heading, self.grid, None, margin=2, spacing=2))

    def refresh(self) -> None:
        workspace, view = self.workspace, self.workspace.view
        result, other = workspace.shown.result, workspace.shown.other
        reason = why_not_compared(workspace.shown)
        if reason or not (result and other and result.scores and other.scores and workspace.scoreboard.is_final):
            self.heading.setText(reason or "The regions follow once both runs are scored.")
            if self.is_new("tiles"):
                self.grid.source.clear()
            return
        self.heading.setText(
            f"Errors that only {workspace.shown.evaluation.run_title(result if self._worse else other)} makes"
        )
        if self.is_new("tiles", Identity(result.by_image), Identity(other.by_image), view.palette):
            self.grid.source.clear()
            make = partial(changes_gallery, workspace.dataset, result, other, self._worse, view.palette)
            self.grid.source.request(make, True)
        self.grid.update()

    def _open(self, tile: Tile) -> None:
        self.workspace.show(side_by_side=True, centre="picture")
        self.workspace.show_image(tile.image, tile.region)


class Scatter(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.readout = PickablePlot("", "", self._pick, self._hover, height=110, zooms=True), Line("muted")
        self._points = np.empty((2, 0))
        layout = column(self.plot, self.readout, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace, plot = self.workspace, self.plot
        result, rows, (title, other_title) = workspace.shown.result, workspace.rows, axis_titles(workspace.shown)
        if not self.is_new("scatter", rows, title, other_title):
            return
        plot.clear()
        plot.name_axes(other_title or " ", title or " ")
        plot.restyle(self.theme)
        self.readout.setText(_HINT)
        self._points = np.empty((2, 0)) if rows.other_f is None else np.stack((rows.other_f, rows.figures["F"].values))
        if rows.passing is not None and self._points.size:
            self._points[:, ~rows.passing] = np.nan
        known = self._points[:, np.isfinite(self._points).all(axis=0)]
        least = max(float(known.min(initial=0.9)) - 0.03, 0)
        plot.set_whole((least, 1), (least, 1))
        plot.line([0, 1], [0, 1], self.theme.faint, style=Qt.PenStyle.DashLine)
        colour = QColor(workspace.shown.colour_of(result))
        colour.setAlphaF(0.7)
        # Of very many, the dots farthest from the diagonal are the ones worth a click.
        xs, ys = known[:, np.argsort(-np.abs(known[0] - known[1]))[:MOST_DOTS]]
        plot.dots(xs, ys, colour, 5)
        index = rows.index_of.get(workspace.view.image or "")
        if index is not None and known.size and np.isfinite(self._points[:, index]).all():
            plot.dots(self._points[0, [index]], self._points[1, [index]], colour, 9, outline=self.theme.text)

    def _nearest(self, x: float, y: float) -> int | None:
        distances = np.nan_to_num(np.hypot(self._points[0] - x, self._points[1] - y), nan=np.inf)
        return int(distances.argmin()) if distances.min(initial=np.inf) < 0.05 else None

    def _pick(self, x: float, y: float) -> None:
        if (index := self._nearest(x, y)) is not None:
            self.workspace.show_image(self.workspace.rows.names[index])

    def _hover(self, point: tuple[float, float] | None) -> None:
        index, names = self._nearest(*point) if point else None, self.workspace.rows.names
        if index is None or index >= len(names):
            self.readout.setText(_HINT)
        else:
            self.readout.setText(f"{names[index]}: {self._points[1, index]:.3f} against {self._points[0, index]:.3f}")
