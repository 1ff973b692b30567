"""The steps of an inspection from top to bottom: what is measured, where, at what scale, the limits, and the result."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from edgestudio.core.messages import InputError, Unanswered
from edgestudio.core.options import absolute
from edgestudio.evaluation.measuring.histogram import histogram_of
from edgestudio.evaluation.measuring.results import Measurements
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.measure.limits import Limits
from edgestudio.gui.measure.region import RegionButtons
from edgestudio.gui.widgets.basic import button, column, empty, holder, label, note_card, row
from edgestudio.gui.widgets.fields import Choice, Decimal
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import Plot
from edgestudio.project.measuring import FIGURES
from edgestudio.render.colours import FAILED, PASSED, UNJUDGED
from edgestudio.report.export import Target
from edgestudio.report.measuring.export import SUFFIXES
from edgestudio.workspace.annotate.mode import Annotate
from edgestudio.workspace.commands import exports, settings, viewing
from edgestudio.workspace.measure import commands
from edgestudio.workspace.measure.mode import Measure
from edgestudio.workspace.measure.view import MeasureView
from edgestudio.workspace.studio.mode import Studio
from edgestudio.workspace.wording import shown_text
from edgestudio.workspace.workspace import Workspace

_STEMS = {"report": "inspection", "images": "measurements", "lines": "objects", "json": "measurements"}


def export(workspace: Workspace, parent: QWidget, form: str) -> None:
    """Enters Measure first, so that what is written is what the user sees."""
    viewing.enter_mode(workspace, Measure.name)
    if path := choosers.new_file(parent, "Export the measurements", _STEMS[form], SUFFIXES[form]):
        exports.export_measurements(workspace, Target(form, Path(absolute(path))))


class Inspect(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.source = Choice(partial(commands.use_source, workspace)).narrow()
        tune = button("Tune Canny", partial(viewing.enter_mode, workspace, Studio.name), "For clean parts", "small")
        tip = "For cracks and other faint lines: draw them on three images, and then press Teach."
        teach = button("Teach a detector", partial(viewing.enter_mode, workspace, Annotate.name), tip, "small")
        self.scale = Decimal(partial(commands.set_scale, workspace), 10**7)
        self.scale.setSpecialValueText("not set")
        self.scale.setToolTip("The millimetres that one pixel covers. Type 0 for sizes in pixels.")
        tip = "Drag the ruler across something whose size you know."
        calibrate = button("Use the ruler", partial(viewing.take_tool, workspace, "ruler", None), tip)
        scale = row(self.scale, calibrate, spacing=4)
        scale.setStretch(0, 1)
        steps = QGridLayout()
        for line, title in ((0, "Lines from"), (2, "Region on"), (3, "mm per px")):
            steps.addWidget(label(title, "muted"), line, 0)
        steps.addWidget(self.source, 0, 1)
        steps.addLayout(row(tune, teach, None, spacing=4), 1, 1)
        steps.addWidget(RegionButtons(workspace), 2, 1)
        steps.addLayout(scale, 3, 1)
        steps.setColumnStretch(1, 1)
        self.limits, self.result = Limits(workspace), Result(workspace)
        heading = row(label("Limits", "heading"), None, button("Add a limit", self.limits.add))
        layout = column(steps, heading, self.limits, self.result, margin=8, spacing=10)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.source.offer(commands.sources(self.workspace), commands.source(self.workspace))
        self.scale.present(self.workspace.project.mm_per_pixel or 0)


class Result(Panel):
    """How many images passed, the histogram, and the way to the report."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.summary, self._problems = label(role="heading", wrap=True), column(spacing=4)
        self._resume = button("Go on measuring", workspace.measurer.start)
        self.figure = Choice(lambda figure: workspace.choose(MeasureView, figure=figure), FIGURES)
        self.figure.setToolTip("What the histogram shows")
        self.plot = Plot("", height=130)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.plot.setMaximumHeight(260)
        report = button("Inspection report…", partial(export, workspace, self, "report"), "As HTML or PDF", "primary")
        table = button("CSV…", partial(export, workspace, self, "images"), "A row for each image")
        self._exports = holder(row(report, table, spacing=4))
        heading = row(self.summary, self.figure)
        heading.setStretch(0, 1)
        layout = column(heading, self._resume, self._problems, self.plot, self._exports, None)
        layout.setStretch(3, 100)
        self.setLayout(layout)
        workspace.jobs.activity.connect(self.schedule)

    def refresh(self) -> None:
        measurer, state = self.workspace.measurer, self.workspace.measurer.state
        measurements = state.measurements
        if state.is_stale:
            self.summary.setText("Stopped before all images were measured." if measurer.is_stopped else "Measuring…")
        else:
            self.summary.setText(measurements.summary if measurements else "Nothing can be measured yet.")
        self._resume.setVisible(measurer.is_stopped)
        for part in (self.figure, self.plot, self._exports):
            part.setVisible(state.error is None)
        if self.is_new("error", state.error):
            self._explain(state.error)
        wanted = self.workspace.view.of(MeasureView).figure
        if self.is_new("histogram", measurements, wanted):
            self.plot.clear()
            if measurements:
                main = measurements.main_figures
                figures = {
                    name: title for name, title in FIGURES.items() if name in main or len(measurements.values(name))
                }
                self.figure.offer(figures, wanted if wanted in figures else main[0])
                self._draw(measurements, self.figure.value)
            self.plot.restyle(self.theme)

    def _explain(self, error: InputError | None) -> None:
        workspace = self.workspace
        empty(self._problems)
        if isinstance(error, Unanswered):
            question = error.questions[0]
            answer = partial(settings.answer_question, workspace, question)
            self._problems.addWidget(note_card(question.message, question.answers, answer, abreast=1))
        elif error:
            run = workspace.project.measuring.run or next(reversed(workspace.project.runs), None)
            apply = partial(settings.apply_remedy, workspace, run.id if run else None)
            self._problems.addWidget(note_card(shown_text(error), error.remedies, apply, abreast=1))

    def _draw(self, measurements: Measurements, figure: str) -> None:
        histogram = histogram_of(measurements, figure)
        counts, top = histogram.counts, max(int(histogram.counts.max()), 1)
        self.plot.name_axes(measurements.title(figure), "Objects" if figure == "diameter" else "Images")
        for is_allowed, colour in ((True, PASSED if measurements.limits else UNJUDGED), (False, FAILED)):
            self.plot.bars(np.where(histogram.is_allowed == is_allowed, counts, 0), histogram.edges, colour)
        for place in histogram.limits:
            self.plot.line([place, place], [0, top], self.theme.text, 1.2, Qt.PenStyle.DashLine)
        self.plot.getAxis("left").setTicks([[(count, str(count)) for count in range(0, top + 1, -(-top // 4))]])
        self.plot.set_whole((histogram.edges[0], histogram.edges[-1]), (0, top))
