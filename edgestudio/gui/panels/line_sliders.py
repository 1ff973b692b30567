"""The sliders that decide what counts as a whole line, in adopting and in measuring."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from edgestudio.core.options import options_of
from edgestudio.gui.widgets.basic import label, tooltip
from edgestudio.gui.widgets.fields import Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.measuring import WIDEST_GAP, MeasureSpec
from edgestudio.project.work.strokes import length_text
from edgestudio.workspace.commands import settings
from edgestudio.workspace.workspace import Workspace

_TIPS = {
    "bridge": "Two ends that point at each other are joined across a gap up to this wide.",
    "min_length": "Anything shorter is left out.",
}


class LineSliders(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sliders = {name: Slider(partial(self._move, name), 100) for name in _TIPS}
        self._values = {name: label() for name in _TIPS}
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        for line, (name, slider) in enumerate(self.sliders.items(), 1):
            slider.setToolTip(tooltip(_TIPS[name]))
            self._values[name].setFixedWidth(self.fontMetrics().horizontalAdvance("0.0000 mm"))
            self.grid.addWidget(label(options_of(MeasureSpec)[name].title, "muted"), line, 0)
            self.grid.addWidget(slider, line, 1)
            self.grid.addWidget(self._values[name], line, 2)

    def refresh(self) -> None:
        project, inspection = self.workspace.project, self.workspace.inspection
        side = max(*inspection.opened.shape, 400) if inspection else 400
        for name, most in (("bridge", min(side // 6, WIDEST_GAP)), ("min_length", side // 2)):
            pixels = getattr(project.measuring, name)
            self.sliders[name].present(round(pixels), max(most, round(pixels)))
            self._values[name].setText(length_text(pixels, project.mm_per_pixel))

    def _move(self, name: str, pixels: int) -> None:
        settings.set_measuring(self.workspace, options_of(MeasureSpec)[name].title, **{name: float(pixels)})
