"""How the photo is shown: its dimming, brightness, contrast and gamma. No score depends on them."""

import math
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout

from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.fields import Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.render.overlay import DIMMED
from edgestudio.render.tone import Tone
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
        dimmed = view.dimmed if view.dimmed is not None else inspection.own.dimmed if inspection else DIMMED
        tone = view.tone
        values = (
            100 * view.opacity,
            100 - 100 * dimmed,
            50 + 100 * tone.brightness,
            _place(tone.contrast),
            _place(tone.gamma),
        )
        for slider, value in zip(self.sliders.values(), values, strict=True):
            slider.present(round(value))

    def _tone(self, **changes: float) -> None:
        self.workspace.show(tone=replace(self.workspace.view.tone, **changes))


def _factor(place: int) -> float:
    """From a quarter to four, with 1 in the middle."""
    return 2 ** ((place - 50) / 25)


def _place(factor: float) -> float:
    return 50 + 25 * math.log2(factor)
