"""The sliders under the canvas, the objects of the image on screen, and the comparison with the ground truth."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from edgestudio.evaluation.measuring.results import Accuracy, MeasuredLine, size_text
from edgestudio.gui.panels.line_sliders import LineSliders
from edgestudio.gui.widgets.basic import button, column, label
from edgestudio.gui.widgets.fields import Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.measuring import unit_of
from edgestudio.report.tables.table import Table
from edgestudio.workspace.measure import commands
from edgestudio.workspace.measure.view import Sizes
from edgestudio.workspace.workspace import Workspace

_SIZES = {"length": "Length", "width_mean": "Width", "width_max": "Widest", "diameter": "Diameter"}


class FindingSliders(LineSliders):
    """Adds the threshold. Sliders that do not apply stay in place, disabled, so that the canvas keeps its size."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.threshold = Slider(lambda notch: commands.set_threshold(workspace, (notch + 1) / 100), 98)
        self._value, tip = label(), "Go back to the detector's own threshold"
        self.reset = button("Reset", partial(commands.set_threshold, workspace, None), tip, "small")
        for place, part in enumerate((label("Threshold", "muted"), self.threshold, self._value, self.reset)):
            self.grid.addWidget(part, 0, place)
        self.grid.setContentsMargins(8, 6, 8, 6)
        self.grid.setVerticalSpacing(2)

    def refresh(self) -> None:
        super().refresh()
        measurements, spec = self.workspace.measurer.state.measurements, self.workspace.project.measuring
        subject = measurements.subject if measurements else None
        is_drawn, threshold = subject is not None and subject.run is None, subject.threshold if subject else None
        threshold = (spec.at or threshold) if threshold and self.workspace.measurer.state.is_stale else threshold
        self.setEnabled(not is_drawn)
        self.setToolTip("What a person drew is measured as it is." if is_drawn else "")
        self.threshold.setEnabled(threshold is not None)
        self.threshold.setToolTip("" if threshold else "These edges are binary. Canny is tuned in its own mode.")
        self.threshold.present(round(100 * (threshold or 0.01)) - 1)
        self._value.setText(f"{threshold:.3g}" if threshold else "–")
        self.reset.setEnabled(spec.at is not None)


class Objects(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lines: tuple[MeasuredLine, ...] = ()
        self._hint, self.table = label(role="muted", wrap=True), TableView()
        self.table.cellClicked.connect(lambda index, _: commands.show_object(workspace, self._lines[index]))
        self.setLayout(column(self._hint, self.table, margin=8))

    def refresh(self) -> None:
        inspection, unit = self.workspace.inspection, unit_of(self.workspace.project.mm_per_pixel)
        measured = inspection.of(Sizes).image if inspection else None
        self._lines = lines = measured.lines if measured else ()
        hint = f"Sizes are in {unit}. Click an object to see it closely, and press Esc to go back."
        self._hint.setText(hint if lines else "This image has no object.")
        if self.is_new("table", lines):
            names = [name for name in _SIZES if any(getattr(line, name) is not None for line in lines)]
            rows = [
                [f"{number} {line.label or ''}", *(size_text(getattr(line, name)) for name in names)]
                for number, line in enumerate(lines, 1)
            ]
            self.table.fill(Table(("Object", *(_SIZES[name] for name in names)), rows))


class AccuracyPlot(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.text, self.plot = label(wrap=True), PickablePlot("", "", self._pick)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot.setFixedHeight(300)
        hint = "Each dot is an image; click one to open it. On the line, the measured length is the true one."
        self.setLayout(column(self.text, self.plot, label(hint, "muted", wrap=True), None, margin=8, spacing=8))

    @property
    def _accuracy(self) -> Accuracy | None:
        measurements = self.workspace.measurer.state.measurements
        return measurements.accuracy if measurements else None

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        measurements = workspace.measurer.state.measurements
        return measurements is not None and measurements.accuracy is not None

    def refresh(self) -> None:
        accuracy, image = self._accuracy, self.workspace.view.image
        if accuracy is None or not self.is_new("plot", accuracy, image):
            return
        unit, top = unit_of(self.workspace.project.mm_per_pixel), 1.05 * max(*accuracy.true, *accuracy.measured)
        self.text.setText(accuracy.text)
        self.plot.clear()
        self.plot.name_axes(f"True length ({unit})", f"Measured length ({unit})")
        self.plot.restyle(self.theme)
        self.plot.line([0, top], [0, top], self.theme.faint)
        self.plot.dots(accuracy.true, accuracy.measured, self.theme.accent)
        is_open = np.array(accuracy.images) == image
        self.plot.dots(accuracy.true[is_open], accuracy.measured[is_open], self.theme.warning, 10)
        self.plot.set_whole((0, top), (0, top))

    def _pick(self, true: float, measured: float) -> None:
        if accuracy := self._accuracy:
            nearest = np.hypot(accuracy.true - true, accuracy.measured - measured).argmin()
            self.workspace.show_image(accuracy.images[nearest])
