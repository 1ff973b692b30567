"""Every method's score under each of the protocols that stand side by side."""

from contextlib import suppress

import numpy as np
from PySide6.QtWidgets import QHeaderView, QSizePolicy

from edgestudio.core.messages import InputError
from edgestudio.core.side_by_side import titles_of
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.gui.widgets.basic import column, label, row
from edgestudio.gui.widgets.fields import Choice, score_choice
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import Plot
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.figures.tolerance import tolerance_chart
from edgestudio.report.tables.protocols import dash_reasons, protocols_table
from edgestudio.workspace.commands.settings import show_protocol
from edgestudio.workspace.workspace import Workspace


class Protocols(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.measure = score_choice(lambda measure: workspace.show(measure=measure))
        self.shown = Choice(lambda protocol: show_protocol(workspace, protocol))
        self.shown.setMinimumWidth(140)
        self.plot, self.table = Plot("Tolerance"), TableView()
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot.setFixedHeight(150)
        self.remarks = label(role="muted", wrap=True)
        choices = row(self.measure, None, label("On screen:", "muted"), self.shown)
        self.setLayout(column(choices, self.plot, self.table, self.remarks, margin=8))

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        return len(workspace.project.protocols) > 1

    def refresh(self) -> None:
        workspace, project = self.workspace, self.workspace.project
        evaluation, measure = workspace.shown.whole, workspace.view.measure
        self.measure.choose(measure)
        self.shown.offer(titles_of(project.protocols), project.protocol)
        if not self.is_new("scores", evaluation.scores_key, measure, evaluation.project):
            return
        table = protocols_table(evaluation, measure)
        self.table.fill(table)
        if len(table.header) > 4:  # the names must not be squeezed away
            self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.table.setMinimumHeight(self.table.horizontalHeader().height() + self.table.verticalHeader().length() + 20)
        waiting = [] if evaluation.others else ["The other protocols are scored after the one on screen."]
        self.remarks.setText(" ".join([*waiting, *dash_reasons(evaluation)]))
        self._draw(evaluation, measure)

    def _draw(self, evaluation: EdgeEvaluation, measure: str) -> None:
        curves, plot = [], self.plot
        with suppress(InputError):  # the protocols differ in more than their tolerance
            curves = [curve for curve in tolerance_chart(evaluation, measure).curves if curve.shown]
        plot.setVisible(bool(curves))
        plot.clear()
        plot.name_axes("Tolerance", measure.upper())
        plot.restyle(self.theme)
        for curve in curves:
            plot.line(curve.x, curve.y, curve.colour, 1.4)
            plot.dots(curve.x, curve.y, curve.colour)
        if curves:
            scores = np.concatenate([curve.y for curve in curves])
            plot.set_whole((0, curves[0].x[-1] * 1.04), (scores.min() - 0.02, scores.max() + 0.02))
