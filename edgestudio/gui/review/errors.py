"""The F that each kind of error costs, over the data set and on this image."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from edgestudio.core.metrics.error_kinds import KINDS, KindCost, kind_costs
from edgestudio.gui.panels.tiles import TileGrid
from edgestudio.gui.review.run_line import RunLine
from edgestudio.gui.widgets.basic import Line, button, column, label, row
from edgestudio.gui.widgets.painting import LEFT
from edgestudio.gui.widgets.panel import ScorePanel
from edgestudio.workspace.commands import review
from edgestudio.workspace.scenes.tiles import gallery
from edgestudio.workspace.workspace import Workspace


class Errors(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = _Chart(self)
        self.advice, self.regions = label(wrap=True), Line("muted")
        self.next = button("Next error", partial(review.step_region, workspace, 1), "Jump to the next largest (N)")
        heading = label("Gain in F if one kind were fixed. Click one to see only it.", "muted", wrap=True)
        self.run = RunLine()
        self.setLayout(column(self.run, heading, self.chart, self.advice, None, row(self.regions, self.next), margin=8))

    def refresh(self) -> None:
        workspace, chart = self.workspace, self.chart
        result, inspection, view = workspace.shown.result, workspace.inspection, workspace.view
        self.run.present(workspace.shown)
        if self.is_new("subject", workspace.inspector.subject):
            chart.here = {}
        if inspection is None or (inspection.is_complete and workspace.inspector.shows_subject):
            frame, errors = (inspection.scene.frame, inspection.errors) if inspection else (None, None)
            beta = workspace.project.protocol.beta
            chart.here = kind_costs(frame.counts, errors.tally(), beta) if frame and errors else {}
            regions = inspection.regions if inspection else ()
            rank = regions.index(view.region) + 1 if view.region in regions else 0
            self.regions.setText(f"Region {rank} of the {len(regions)} largest" if rank else "")
            self.next.setEnabled(bool(regions))
        diagnosis = result.diagnosis if result else None
        chart.overall = diagnosis.costs if diagnosis else {}
        threshold = result.protocol.grid[diagnosis.index] if result and diagnosis else None
        chart.title = "All (to come)" if threshold is None else f"All, at {threshold:.3g}"
        chart.update()
        costs = chart.overall or chart.here
        kind = view.kind or max(costs, key=lambda kind: costs[kind].gain, default=None)
        lead = "" if view.kind else "The costliest is "
        advice = workspace.shown.evaluation.advice
        self.advice.setText(f"{lead}{kind}: {advice[kind]}" if kind else "")


class _Chart(QWidget):
    def __init__(self, errors: Errors) -> None:
        super().__init__()
        self._errors = errors
        self.overall: dict[str, KindCost] = {}
        self.here: dict[str, KindCost] = {}
        self.title = ""
        self._line = self.fontMetrics().height() + 8
        self.setFixedHeight(self._line * (len(KINDS) + 1))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(200, self.height())

    @property
    def kinds(self) -> list[str]:
        return sorted(KINDS, key=lambda kind: -self.overall[kind].gain if self.overall else 0)

    def row_of(self, kind: str) -> QRect:
        return QRect(0, (self.kinds.index(kind) + 1) * self._line, self.width(), self._line)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        workspace = self._errors.workspace
        for kind in KINDS:
            if self.row_of(kind).contains(event.position().toPoint()):
                review.filter_kind(workspace, None if workspace.view.kind == kind else kind)

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace, theme, advance = self._errors.workspace, self._errors.theme, self.fontMetrics().horizontalAdvance
        start, figure = advance("displaced") + 14, advance("0.000") + 8
        half = (self.width() - start) // 2
        sides = (
            (self.title, self.overall, workspace.shown.colour_of(workspace.shown.result)),
            ("This image", self.here, theme.muted),
        )
        largest = max((cost.gain for _, costs, _ in sides for cost in costs.values()), default=0) or 1
        with QPainter(self) as painter:
            if workspace.view.kind:
                painter.fillRect(self.row_of(workspace.view.kind), QColor(theme.selection))
            for side, (title, costs, colour) in enumerate(sides):
                left = start + side * half
                painter.setPen(QColor(theme.muted))
                painter.drawText(QRect(left, 0, half, self._line), LEFT, title)
                painter.setPen(QColor(theme.text))
                for kind, cost in costs.items():
                    top, length = self.row_of(kind).top(), max(round((half - figure - 4) * cost.gain / largest), 1)
                    painter.fillRect(left, top + 5, length, self._line - 10, QColor(colour))
                    painter.drawText(QRect(left + length + 4, top, figure, self._line), LEFT, f"{cost.gain:.3f}")
            for kind in KINDS:
                painter.drawText(self.row_of(kind).adjusted(4, 0, 0, 0), LEFT, kind)


class Gallery(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self.heading = TileGrid(self, 3), label(role="muted", wrap=True)
        self.run = RunLine()
        self.setLayout(column(self.run, self.heading, self.grid, None, margin=8))

    def refresh(self) -> None:
        workspace = self.workspace
        result, view = workspace.shown.result, workspace.view
        diagnosis = result.diagnosis if result else None
        self.run.present(workspace.shown)
        kind = f" {view.kind}" if view.kind else ""
        ready = f"The largest{kind} errors of all images, at the ODS threshold."
        self.heading.setText(ready if diagnosis else "The largest errors appear here once the run is diagnosed.")
        if self.is_new("tiles", diagnosis, view.kind, view.palette, workspace.scoreboard.files_version):
            self.grid.source.request(partial(gallery, workspace.dataset, result, view.kind, view.palette), True)
        self.grid.update()
