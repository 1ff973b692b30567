"""The search, as a heat map of F for plain Canny and else as a table. Both can be clicked."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from edgestudio.detectors.canny import RATIOS, SIGMAS
from edgestudio.evaluation.tuning import Cell, at_cell, best_trial, is_plain_canny
from edgestudio.gui.dialogs.data import DataDialog
from edgestudio.gui.studio.setting import ask_to_keep
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.model import Project
from edgestudio.report.tables.scores import trials_table
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.studio.search import Search
from edgestudio.workspace.workspace import Workspace

_CENTRE = Qt.AlignmentFlag.AlignCenter


class SearchPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.search = Search(workspace)
        self.search.changed.connect(self.schedule)
        workspace.jobs.activity.connect(self.schedule)
        tip = "Try other values for the numbers of every step"
        self.start = button("Search", self._start_or_cancel, tip, "primary")
        self.elsewhere = button("Score on other images…", self._score_elsewhere, "At this very threshold")
        self.keep = button("Keep as run…", partial(ask_to_keep, workspace, self), "Keep the setting that is on screen")
        self.heat_map, self.outcome = _HeatMap(self), label(wrap=True)
        self.table = TableView()
        self.table.cellClicked.connect(
            lambda index, _: self.search.take(sorted(self.search.trials.values(), key=lambda trial: -trial.f)[index])
        )
        starting = row(self.start, self.elsewhere, self.keep, None, spacing=4)
        self.setLayout(column(starting, self.heat_map, self.table, self.outcome, None, margin=8))

    def refresh(self) -> None:
        search, has_truth = self.search, bool(self.workspace.dataset.scored)
        self.start.setText("Cancel" if search.queue.running else "Search")
        self.start.setEnabled(has_truth)
        lines = [] if has_truth else ["A search needs ground truth. Add it in the File menu, or draw some."]
        if search.trials:
            best = best_trial(search.trials)
            lines.append(
                f"Best: {best.pipeline.name}, F {best.f:.3f} on the images that it was tuned on, which flatters it."
            )
        if search.tested:
            (result,) = search.tested.results
            same = search.tested.project.data == self.workspace.project.data
            where = "the same images" if same else f"the other {search.tested.data_text.partition(',')[0]}"
            lines.append(f"{result.name} on {where}: {result.setting}")
        self.outcome.setText("\n".join(lines) or "Each setting is tried at its best threshold. Click one to take it.")
        self.heat_map.setVisible(has_truth and is_plain_canny(search.axes))
        self.heat_map.update()
        self.table.setVisible(bool(search.trials) and not is_plain_canny(search.axes))
        if self.is_new("table", search.trials):
            self.table.fill(trials_table(self.workspace.project.pipeline, search.axes, search.trials))

    def _start_or_cancel(self) -> None:
        if self.search.queue.running:
            self.search.queue.cancel()
        else:
            self.search.start()

    def _score_elsewhere(self) -> None:
        blank = Project(protocol=self.workspace.project.protocol)
        DataDialog(self.workspace, blank, lambda chosen: self.search.score_on(chosen.data), self, "Score").open()


class _HeatMap(QWidget):
    def __init__(self, panel: SearchPanel) -> None:
        super().__init__()
        self._panel = panel
        self.setFixedHeight((len(SIGMAS) + 1) * (self.fontMetrics().height() + 3))

    def cell(self, grid_cell: Cell) -> QRect:
        """Returns a cell's rectangle. Row −1 and column −1 hold the headings."""
        width, height = self.width() // (len(RATIOS) + 1), self.height() // (len(SIGMAS) + 1)
        return QRect((grid_cell[1] + 1) * width, (grid_cell[0] + 1) * height, width - 1, height - 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        search = self._panel.search
        for grid_cell in ((down, across) for down in range(len(SIGMAS)) for across in range(len(RATIOS))):
            if self.cell(grid_cell).contains(event.position().toPoint()):
                if grid_cell in search.trials:
                    search.take(search.trials[grid_cell])
                else:
                    workspace = self._panel.workspace
                    tuning.set_pipeline(workspace, at_cell(workspace.project.pipeline, search.axes, grid_cell))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, trials = self._panel.theme, self._panel.search.trials
        canny = self._panel.workspace.project.pipeline.canny
        scores = [trial.f for trial in trials.values()]
        small = QFont(self.font())
        small.setPointSizeF(small.pointSizeF() * 0.8)
        with QPainter(self) as painter:
            painter.setFont(small)
            painter.setPen(QColor(theme.muted))
            painter.drawText(self.cell((-1, -1)), _CENTRE, "ratio")
            for across, ratio in enumerate(RATIOS):
                painter.drawText(self.cell((-1, across)), _CENTRE, f"{ratio:g}")
            for down, sigma in enumerate(SIGMAS):
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.cell((down, -1)), _CENTRE, f"σ {sigma:g}")
                for across, ratio in enumerate(RATIOS):
                    area, trial = self.cell((down, across)), trials.get((down, across))
                    painter.fillRect(area, QColor(theme.base))
                    if trial:
                        heat = ((trial.f - min(scores)) / (max(scores) - min(scores) or 1)) ** 2
                        painter.fillRect(area, QColor.fromHsvF(0.68 - 0.53 * heat, 0.7, 0.5 + 0.48 * heat))
                        painter.setPen(QColor("#101010" if heat > 0.45 else "#ffffff"))
                        painter.drawText(area, _CENTRE, f"{trial.f:.3f}")
                    if canny and (sigma, ratio) == (canny.sigma, canny.ratio):
                        for colour, width in (("#101010", 3), ("#ffffff", 1)):  # one of the two shows on any cell
                            painter.setPen(QPen(QColor(colour), width))
                            painter.drawRect(area.adjusted(0, 0, -1, -1))
