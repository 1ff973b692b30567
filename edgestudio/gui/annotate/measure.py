"""The ruler with its profile, the scale, and the lengths as tables."""

import math
from functools import partial

from PySide6.QtWidgets import QInputDialog, QSizePolicy

from edgestudio.core.geometry.lines import grey_profile
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.widgets.basic import Line, button, column, label, row
from edgestudio.gui.widgets.fields import Number
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import Plot
from edgestudio.project.work.strokes import length_text
from edgestudio.workspace.annotate.view import annotating
from edgestudio.workspace.commands import settings, viewing
from edgestudio.workspace.workspace import Workspace


class Measure(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.length, self.plot = Line(), Plot("Pixels along the ruler", "Grey level")
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot.setFixedHeight(200)
        self.scale = Number(partial(settings.set_scale, workspace), (0, 10**7), 0.01, 6)
        self.scale.setSpecialValueText("not set")
        self.known = button("The ruler is…", self._ask_length, "Set the scale from something of known length")
        exports = [
            button(text, partial(file_flows.export_lengths, workspace, self, each_stroke))
            for text, each_stroke in (("Each stroke…", True), ("Totals…", False))
        ]
        ruler_row = row(self.length, button("Ruler", partial(viewing.take_tool, workspace, "ruler", None)))
        scale_row = row(label("mm per px", "muted"), self.scale, self.known)
        export_row = row(label("Lengths as CSV", "muted"), *exports)
        self.setLayout(column(ruler_row, self.plot, scale_row, export_row, None, margin=8, spacing=8))

    def refresh(self) -> None:
        workspace, ruler, scale = self.workspace, annotating(self.workspace).ruler, self.workspace.project.mm_per_pixel
        photo = workspace.inspection.opened.photo if workspace.inspection else None
        self.scale.present(scale or 0)
        self.known.setEnabled(ruler is not None)
        lengths = dict.fromkeys(length_text(math.dist(*ruler), unit) for unit in (scale, None)) if ruler else ()
        self.length.setText(" · ".join(lengths) or "Drag the ruler across the photo.")
        if not self.is_new("profile", ruler):
            return
        self.plot.clear()
        self.plot.restyle(self.theme)
        if ruler and photo is not None:
            distances, levels = grey_profile(photo, *ruler)
            self.plot.line(distances, levels, self.theme.accent, 1.5)
            self.plot.setRange(xRange=(0, distances[-1]), yRange=(levels.min(), levels.max()), padding=0.04)

    def _ask_length(self) -> None:
        prompt = "The ruler's true length, in mm"
        length, accepted = QInputDialog.getDouble(self, "Set the scale", prompt, 100, 1e-6, 1e9, 3)
        if accepted:
            settings.set_scale_from_ruler(self.workspace, length)
