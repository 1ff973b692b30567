"""The pipeline's setting: its steps and their sliders, a histogram with handles, and buttons to keep or export it."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from edgestudio.core.memo import Identity
from edgestudio.detectors.canny import MAX_MAGNITUDE
from edgestudio.detectors.pipeline import STEPS
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.dialogs.export_detector import export_detector
from edgestudio.gui.studio.step_values import StepValues
from edgestudio.gui.studio.steps import Steps
from edgestudio.gui.widgets.basic import button, check_box, column, holder, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot
from edgestudio.render.colours import LAYER_COLOURS
from edgestudio.workspace.measure.commands import measure_detector
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.studio.mode import Strengths, StudioView
from edgestudio.workspace.workspace import Workspace


class Setting(Panel):
    delay_ms = 10

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.steps = Steps(workspace)
        self.values = {keyword: StepValues(workspace, kind) for keyword, kind in STEPS.items()}
        self.lock = check_box(
            "Lock ratio", lambda on: workspace.choose(StudioView, lock_ratio=on), "Low and high move together"
        )
        starts = [
            button(name, partial(tuning.start_from, workspace, name.lower()), "Thresholds from this photo")
            for name in ("Median", "Otsu")
        ]
        self._of_fixed_canny = holder(row(self.lock, None, *starts))
        self.histogram = PickablePlot("", "", self._drag, self._hover, height=60)
        self.histogram.hideAxis("left")
        tip = "The strength of what the detector finds, with counts on a log scale. Drag a threshold."
        self.histogram.setToolTip(tip)
        self._handles = {
            name: pg.InfiniteLine(label=name, labelOpts={"position": at}) for name, at in (("low", 0.6), ("high", 0.85))
        }
        self._grabbed = "high"
        self.overall = label(role="muted", wrap=True)
        tip = "OpenCV code that gives these very edges, on photos of any depth"
        code = button("Export detector…", partial(export_detector, workspace, self), tip)
        tip = "Compare this setting with others, and with models"
        self.keep = button("Keep as run…", partial(ask_to_keep, workspace, self), tip)
        export = button("Export edges…", partial(file_flows.export_edges, workspace, self), "The edges of every photo")
        taking = row(self.keep, code, export, spacing=4)
        tip = "Get the lengths, widths and diameters of what this detector finds"
        self.measure = button("Measure these edges", partial(measure_detector, workspace), tip, "primary")
        controls = self.steps, *self.values.values(), self._of_fixed_canny
        layout = column(*controls, self.histogram, self.overall, taking, self.measure, margin=8, spacing=5)
        layout.setStretchFactor(self.histogram, 1)
        self.histogram.setMaximumHeight(220)
        layout.addStretch(0)
        self.setLayout(layout)
        workspace.document.replaced.connect(self.refresh)  # while hidden too

    def refresh(self) -> None:
        workspace, pipeline, result = self.workspace, self.workspace.project.pipeline, self.workspace.shown.result
        step, canny = pipeline.steps[tuning.selected_index(workspace)], pipeline.canny
        for keyword, values in self.values.items():
            values.setVisible(keyword == step.keyword)
        self.values[step.keyword].present(step, tuning.is_deep(workspace))
        self._of_fixed_canny.setVisible(canny is not None and step is canny and canny.auto == "off")
        self.lock.setChecked(workspace.view.of(StudioView).lock_ratio)
        self.lock.setText(f"Lock ratio at {canny.ratio:.2f}" if canny else "")
        self._refresh_histogram()
        is_ready = result and result.setting and not workspace.scoreboard.is_stale
        scored = f"All images: {result.setting}" if result and is_ready else "All images: scoring…"
        if result and result.run.questions:
            scored = "All images: no score until the question is answered."
        elif not workspace.dataset.finished:
            scored = "With finished ground truth, scores follow the sliders."
        self.overall.setText(scored)
        self.measure.setVisible(not workspace.has_ground_truth)

    def _thresholds(self) -> tuple[float, float]:
        """Returns the low and high thresholds on the histogram's scale. A detector with only one gives it twice."""
        pipeline, inspection = self.workspace.project.pipeline, self.workspace.inspection
        if (canny := pipeline.canny) is None:
            return (pipeline.detector.level or 0,) * 2
        stages = inspection.scene.stages if inspection and inspection.is_complete else None
        return stages.thresholds(canny) if stages else (canny.low, canny.high or 0)

    def _refresh_histogram(self) -> None:
        inspection, canny = self.workspace.inspection, self.workspace.project.pipeline.canny
        if self.is_new("style"):
            self.histogram.restyle(self.theme)
        histogram = inspection.of(Strengths).histogram if inspection else None
        if inspection is None or (inspection.is_complete and histogram is None):
            if self.is_new("histogram", None):
                self.histogram.clear()
        elif histogram and self.is_new("histogram", Identity(histogram)):
            self._draw_histogram(*histogram)
        self._handles["low"].setVisible(canny is not None)
        self._handles["high"].label.setFormat("high" if canny else "threshold")
        if canny is None or canny.auto == "off" or (inspection and inspection.is_complete):
            for handle, value in zip(self._handles.values(), self._thresholds(), strict=True):
                handle.setValue(value)

    def _draw_histogram(self, counts: np.ndarray, edges: np.ndarray) -> None:
        plot = self.histogram
        plot.clear()
        plot.bars(np.log1p(counts), edges, self.theme.faint)
        plot.setRange(xRange=(0, edges[-1]), yRange=(0, max(np.log1p(counts.max()), 1)), padding=0.02)
        for handle, colour in zip(self._handles.values(), (LAYER_COLOURS["dropped"], self.theme.accent), strict=True):
            handle.setPen(plot.pen(colour, 2))
            handle.label.setColor(self.theme.text)
            plot.addItem(handle)

    def _hover(self, point: tuple[float, float] | None) -> None:
        if point and not QGuiApplication.mouseButtons().value:
            self._grabbed = "low" if point[0] < sum(self._thresholds()) / 2 else "high"

    def _drag(self, strength: float, _: float) -> None:
        workspace, pipeline = self.workspace, self.workspace.project.pipeline
        detector, canny = pipeline.detector, pipeline.canny
        if canny is None:
            tuning.set_level(workspace, strength)
        elif canny.auto == "off":
            tuning.set_thresholds(workspace, **{self._grabbed: round(min(max(strength, 0), MAX_MAGNITUDE), 1)})
        elif workspace.inspector.is_current and (found := self._handles[self._grabbed].value()):
            tuning.set_level(workspace, (detector.level or 0) * strength / found)


def ask_to_keep(workspace: Workspace, parent: QWidget) -> None:
    keep = partial(tuning.keep_as_run, workspace)
    TextDialog("Keep as a run", "Name", workspace.project.pipeline.name, keep, parent).open()
