"""Canny's setting: sliders, the ridge's histogram with both thresholds as handles, and the ways to take it away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QInputDialog, QMenu

from edgestudio.detectors.canny import MAX_MAGNITUDE, SIGMA_RANGE, step_response
from edgestudio.detectors.channels import CHANNELS
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.panel import Panel
from edgestudio.gui.panels.plot import PickablePlot
from edgestudio.gui.widgets import Choice, Number, Slider, button, check_box, column, label, row
from edgestudio.render.colours import LAYER_COLOURS
from edgestudio.workspace.commands import canny_studio
from edgestudio.workspace.workspace import Workspace

_NOTCHES = 400


class Dial:
    """A slider and a typed value. The slider is finer at its low end, where most settings lie."""

    def __init__(
        self, least: float, most: float, step: float, decimals: int, changed: Callable[[float], object]
    ) -> None:
        def slid(notch: int) -> None:
            changed(round(least + (self._top - least) * (notch / _NOTCHES) ** 2, decimals))

        self._least, self._top = least, most
        self.slider, self.number = Slider(slid, _NOTCHES), Number(changed, (least, most), step, decimals)
        self.number.setToolTip(f"From {least:g} to {most:g}")

    def show(self, value: float, top: float) -> None:
        self._top = top
        self.slider.present(round(_NOTCHES * (max(value - self._least, 0) / (top - self._least)) ** 0.5))
        self.number.present(value)


class CannySetting(Panel):
    delay_ms = 10

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        change, thresholds = partial(canny_studio.set_canny, workspace), partial(canny_studio.set_thresholds, workspace)
        self.dials = {
            "Sigma": Dial(*SIGMA_RANGE, 0.1, 2, lambda sigma: change(replace(workspace.project.canny, sigma=sigma))),
            "Low": Dial(0, MAX_MAGNITUDE, 1, 1, lambda low: thresholds(low=low)),
            "High": Dial(0, MAX_MAGNITUDE, 1, 1, lambda high: thresholds(high=high)),
        }
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for place, (name, dial) in enumerate(self.dials.items()):
            for across, widget in enumerate((label(name, "muted"), dial.slider, dial.number)):
                grid.addWidget(widget, place, across)
        self.lock = check_box("Lock ratio", lambda on: workspace.show(lock_ratio=on), "Low and high move together")
        self.channel = Choice(
            lambda channel: change(replace(workspace.project.canny, channel=channel)), {name: name for name in CHANNELS}
        )
        self.white = Number(
            lambda white: change(replace(workspace.project.canny, white=white)), (1, 65535), prefix="white "
        )
        self.white.setToolTip("The white level of 16-bit photos: 1023 for 10 bits, 4095 for 12")
        self.histogram = PickablePlot("", "", self._drag, self._hover, height=70)
        self.histogram.hideAxis("left")
        self.histogram.setToolTip("Gradient magnitude on the ridge, with counts on a log scale. Drag low or high.")
        self._handles = {
            name: pg.InfiniteLine(label=name, labelOpts={"position": at}) for name, at in (("low", 0.6), ("high", 0.85))
        }
        self._grabbed = "high"
        self.overall = label(role="muted", wrap=True)
        self.copy = button("Copy code", lambda: None, "OpenCV code that gives these very pixels")
        self.copy.setMenu(menu := QMenu(self))
        for language in ("Python", "C++"):
            menu.addAction(language, partial(self._copy, language))
        self.starts = [
            button(name, partial(canny_studio.start_from, workspace, name.lower())) for name in ("Median", "Otsu")
        ]
        self.keep = button("Keep as run…", self._keep, "Compare this setting with others, and with models")
        export = button("Export maps…", partial(file_flows.export_edges, workspace, self), "The edges of every photo")
        layout = column(
            grid,
            row(self.lock, None, self.white, self.channel),
            self.histogram,
            row(label("Start from", "muted"), *self.starts, None),
            self.overall,
            row(self.keep, self.copy, export, spacing=4),
            margin=8,
            spacing=5,
        )
        layout.setStretch(2, 1)
        self.histogram.setMaximumHeight(220)
        layout.addStretch(0)
        self.setLayout(layout)
        workspace.document.replaced.connect(self.refresh)  # while hidden too

    def refresh(self) -> None:
        workspace = self.workspace
        canny, inspection, result = workspace.project.canny, workspace.inspection, workspace.result
        top = max(step_response(canny.sigma), 1)
        self.dials["Sigma"].show(canny.sigma, 8)
        self.dials["Low"].show(canny.low, top)
        self.dials["High"].show(canny.high or 0, top)
        self.lock.setChecked(workspace.view.lock_ratio)
        self.lock.setText(f"Lock ratio at {canny.ratio:.2f}")
        self.channel.choose(canny.channel)
        self.white.setVisible(canny_studio.is_deep(workspace))
        self.white.present(canny.white)
        if self.is_new("style"):
            self.histogram.restyle(self.theme)
        if inspection is None or (inspection.is_complete and inspection.histogram is None):
            if self.is_new("histogram", None):
                self.histogram.clear()
        elif inspection.histogram and self.is_new("histogram", inspection.own.stages):
            self._draw_histogram(*inspection.histogram)
        self._handles["low"].setValue(canny.low)
        self._handles["high"].setValue(canny.high or 0)
        is_ready = result and result.setting and not workspace.scoreboard.is_stale
        scored = f"All images: {result.setting}" if result and is_ready else "All images: scoring…"
        self.overall.setText(
            scored if workspace.evaluation.dataset.scored else "With ground truth, scores follow the sliders."
        )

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
            self._grab(point[0])

    def _grab(self, magnitude: float) -> None:
        canny = self.workspace.project.canny
        self._grabbed = "low" if magnitude < (canny.low + (canny.high or 0)) / 2 else "high"

    def _drag(self, magnitude: float, _: float) -> None:
        canny_studio.set_thresholds(self.workspace, **{self._grabbed: round(min(max(magnitude, 0), MAX_MAGNITUDE), 1)})

    def _copy(self, language: str) -> None:
        QGuiApplication.clipboard().setText(canny_studio.code(self.workspace, language))
        self.workspace.said.emit(f"The {language} code is on the clipboard.")

    def _keep(self) -> None:
        name, accepted = QInputDialog.getText(self, "Keep as a run", "Name", text=self.workspace.project.canny.name)
        if accepted:
            canny_studio.keep_as_run(self.workspace, name)
