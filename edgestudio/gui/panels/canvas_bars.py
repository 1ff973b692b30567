"""The strips around the canvas: the legend with the photo's display, the threshold and the verdict."""

import math
from dataclasses import replace
from functools import partial

from natsort import natsorted
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QSizePolicy, QToolBar

from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import (
    Line,
    add_switch,
    button,
    caption,
    column,
    label,
    menu_button,
    popup_button,
    row,
    tooltip,
)
from edgestudio.gui.widgets.fields import Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.work.image_work import RUN_VERDICTS, VERDICTS, verdict_title
from edgestudio.render.colours import layer_title
from edgestudio.render.layers import BoxLayer, PixelLayer
from edgestudio.render.overlay import DIMMED, Tone
from edgestudio.workspace.commands import review, verdicts
from edgestudio.workspace.view import Pane
from edgestudio.workspace.workspace import Workspace


class Display(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sliders = {
            "Overlay": Slider(lambda value: workspace.show(opacity=value / 100), 100),
            "Dimming": Slider(lambda value: workspace.show(dimmed=1 - value / 100), 100),
            "Brightness": Slider(lambda value: self._tone(brightness=(value - 50) / 100), 100),
            "Contrast": Slider(lambda value: self._tone(contrast=_factor(value)), 100),
            "Gamma": Slider(lambda value: self._tone(gamma=_factor(value)), 100),
        }
        form = QFormLayout()
        for title, slider in self.sliders.items():
            slider.setMinimumWidth(170)
            form.addRow(title, slider)
        reset = button("Reset", lambda: workspace.show(opacity=1.0, dimmed=None, tone=Tone()))
        self.setLayout(column(form, row(label("For display only", "muted"), None, reset), margin=8))

    def refresh(self) -> None:
        view, inspection = self.workspace.view, self.workspace.inspection
        dimmed = view.dimmed if view.dimmed is not None else inspection.scene.dimmed if inspection else DIMMED
        tone = view.tone
        contrast, gamma = _notch(tone.contrast), _notch(tone.gamma)
        values = 100 * view.opacity, 100 - 100 * dimmed, 50 + 100 * tone.brightness, contrast, gamma
        for slider, value in zip(self.sliders.values(), values, strict=True):
            slider.present(round(value))

    def _tone(self, **changes: float) -> None:
        self.workspace.show(tone=replace(self.workspace.view.tone, **changes))


def _factor(notch: int) -> float:
    """Converts a slider's position to a factor from a quarter to four, with 1 in the middle."""
    return 2 ** ((notch - 50) / 25)


def _notch(factor: float) -> float:
    return 50 + 25 * math.log2(factor)


class Legend(Panel):
    """Each entry of the legend shows or hides a layer. Beside them are buttons for panes, display and zoom."""

    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        super().__init__(workspace)
        self._viewer = viewer
        self.switches = QToolBar(iconSize=QSize(11, 11))
        self.switches.setObjectName("legend")
        self.switches.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.switches.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.display = Display(workspace)
        self.panes = menu_button(
            "Panes", self._list_panes, "See the photo, the ground truth and other runs beside this one"
        )
        self.zoom = button("100%", viewer.actual_size, "The zoom. Click for 1:1 (F2)", "small")
        self.zoom.setFixedWidth(self.fontMetrics().horizontalAdvance("6400%") + 14)
        viewer.camera.moved.connect(self._show_zoom)
        viewer.canvas.resized.connect(self._show_zoom)
        layout = row(self.switches, self.panes, popup_button("Display", self.display), self.zoom, spacing=4)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 0, 8, 0)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + 14)

    def refresh(self) -> None:
        inspection, view = self.workspace.inspection, self.workspace.view
        self.panes.setVisible(self.workspace.mode.has_panes)
        layers: tuple[PixelLayer | BoxLayer, ...] = (
            (*inspection.scene.layers, *inspection.scene.objects) if inspection else ()
        )
        entries = {layer.name: layer.colour for layer in layers}
        names = natsorted(entries) if view.shows == "truth" else list(entries)
        entries = {name: entries[name] for name in sorted(names, key=lambda name: name in ("matched truth", "ignored"))}
        if not self.is_new("entries", entries, view.hidden):
            return
        for action in self.switches.actions():
            self.switches.removeAction(action)
            action.deleteLater()
        for name, colour in entries.items():
            is_on = name not in view.hidden
            text = name.removeprefix("Annotator ") if view.shows == "truth" and len(entries) > 4 else name
            text = text if view.shows == "truth" else layer_title(name)
            action = self.switches.addAction(swatch_icon(colour, is_on), caption(caption(text)))
            action.setToolTip(tooltip(f"Show or hide: {layer_title(name)}"))
            action.setCheckable(True)
            action.setChecked(is_on)
            action.triggered.connect(partial(self._toggle, name))

    def _show_zoom(self) -> None:
        self.zoom.setText(f"{self._viewer.magnification:.0%}")

    def _list_panes(self, menu: QMenu) -> None:
        workspace = self.workspace
        panes = {Pane("photo"): "Photo", Pane("truth"): "Ground truth"}
        panes |= {
            Pane("run", result.run.key): workspace.shown.evaluation.run_title(result)
            for result in workspace.shown.results
        }
        for pane, name in panes.items():
            add_switch(menu, name, pane in workspace.shown.panes, partial(review.toggle_pane, workspace, pane))
        menu.addSeparator()
        menu.addAction(
            "One pane only", lambda: workspace.set_view(replace(workspace.view, panes=(), side_by_side=False))
        )

    def _toggle(self, name: str, *_: object) -> None:
        self.workspace.show(hidden=self.workspace.view.hidden ^ {name})


class ThresholdBar(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.slider = Slider(partial(review.set_threshold, workspace), 98)
        self.slider.setPageStep(5)
        self.value, self.overall = label(), Line("muted")
        self.value.setFixedSize(self.fontMetrics().size(0, "0.0000"))  # or each step lays the window out again
        self.overall.setMinimumWidth(self.fontMetrics().horizontalAdvance("All: P 0.000  R 0.000  F 0.000") + 4)
        self.ods = button("ODS", partial(review.use_ods_threshold, workspace), "The data set's best threshold (O)")
        self.ods.setCheckable(True)
        self.best = button("Best here", partial(review.use_best_threshold, workspace), "This image's best (B)")
        layout = row(label("Threshold", "muted"), self.slider, self.value, self.ods, self.best, self.overall)
        layout.setContentsMargins(8, 5, 6, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        return workspace.shown.result is not None

    def refresh(self) -> None:
        workspace, result = self.workspace, self.workspace.shown.result
        self.setEnabled(result is not None and not result.run.error)
        for of_scores in (self.ods, self.best, self.overall):
            of_scores.setVisible(workspace.has_ground_truth)
        self.ods.setChecked(workspace.view.threshold is None)
        if result:
            index, point = workspace.shown.threshold_index(result), workspace.operating_point
            self.slider.present(index, result.protocol.thresholds - 1)
            self.value.setText(f"{result.protocol.grid[index]:.3g}")
            method = workspace.shown.method
            place = result.run.spec.place[1:3] if method and len(method.samples) > 1 else ()
            of_what = "So far" if result.is_partial else ", ".join(filter(None, place)).capitalize() or "All"
            self.overall.setText(f"{of_what}: {point}" if point else "")


class VerdictBar(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.subject = label(role="muted")
        self.subject.setFixedWidth(self.fontMetrics().horizontalAdvance("Threshold"))
        self.buttons = {
            verdict: button(f"{key} {verdict_title(verdict)}", partial(self._toggle, verdict))
            for key, verdict in enumerate(VERDICTS, 1)
        }
        for switch in self.buttons.values():
            switch.setCheckable(True)
        self.comment = QLineEdit(placeholderText="Comment (C)")
        self.comment.textEdited.connect(partial(verdicts.comment, workspace))
        layout = row(self.subject, *self.buttons.values(), self.comment, spacing=4)
        layout.setContentsMargins(8, 2, 6, 5)
        self.setLayout(layout)

    def refresh(self) -> None:
        given, run = verdicts.current_verdicts(self.workspace), self.workspace.shown.image_run
        self.subject.setText("Region" if self.workspace.view.region else "Image")
        for verdict, switch in self.buttons.items():
            switch.setChecked(any(current.verdict == verdict for current in given))
            tip = "About the run on screen" if run and verdict in RUN_VERDICTS else "About the image, in every run"
            switch.setToolTip(tooltip(tip))
        comment = given[-1].comment if given else ""
        if self.comment.text() != comment:
            self.comment.setText(comment)

    def _toggle(self, verdict: str) -> None:
        if any(given.verdict == verdict for given in verdicts.current_verdicts(self.workspace)):
            verdicts.take_back(self.workspace, verdict)
        else:
            verdicts.give_verdict(self.workspace, verdict)
