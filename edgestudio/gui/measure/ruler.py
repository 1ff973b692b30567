"""The ruler: its tool, its marks on the canvas, and its profile with the edges that it crosses."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QSizePolicy

from edgestudio.core.geometry.lines import Position
from edgestudio.core.geometry.painting import clamped
from edgestudio.core.lines.ruler import Profile, profile_along
from edgestudio.core.memo import Identity, Memo
from edgestudio.evaluation.measuring.results import size_text
from edgestudio.gui.canvas.tool import Pointer, WorkspaceTool
from edgestudio.gui.page import Marks
from edgestudio.gui.widgets.basic import button, column, label
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import Plot
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.measuring import unit_of
from edgestudio.render.colours import WIDEST
from edgestudio.render.layers import CaptionLayer, PathLayer, PointLayer
from edgestudio.report.tables.table import Table
from edgestudio.workspace.commands import viewing
from edgestudio.workspace.measure import commands
from edgestudio.workspace.measure.view import MeasureView, Sizes
from edgestudio.workspace.workspace import Workspace

_WHITE = "#ffffff"
_IN_PLACE = "The ruler stays in place from image to image. Between parallel edges, its slant is corrected."
_TOO_FEW_EDGES = "Fewer than two edges stand out here. On a noisy photo, cross the line at a right angle."
_ACROSS_A_DISC = "The ruler spans a round object, so the scale comes from its diameter. It need not cross the centre."


class RulerTool(WorkspaceTool):
    _start: Position | None = None

    def press(self, pointer: Pointer) -> None:
        self._start = pointer.spot

    def move(self, pointer: Pointer) -> None:
        if self._start and (inspection := self._workspace.inspection):
            shape = inspection.opened.shape
            self._workspace.choose(MeasureView, ruler=(clamped(self._start, shape), clamped(pointer.spot, shape)))

    def release(self, pointer: Pointer) -> None:
        if self._start and pointer.has_left(self._start):
            self.move(pointer)
        else:
            self._workspace.choose(MeasureView, ruler=None)
        self._start = None


def _profile(workspace: Workspace, memo: Memo) -> Profile | None:
    """The grey levels along the ruler. After a change of image it may not fit the photo, and then there are none."""
    ruler, opened = workspace.view.of(MeasureView).ruler, workspace.inspection.opened if workspace.inspection else None
    if (
        not ruler
        or not opened
        or (photo := opened.photo) is None
        or any(clamped(end, opened.shape) != end for end in ruler)
    ):
        return None
    return memo.get("profile", (ruler, Identity(photo)), lambda: profile_along(photo, *ruler))


def _span(profile: Profile | None) -> float | None:
    return profile.span if profile else None


def _diameter(workspace: Workspace, profile: Profile | None) -> float | None:
    """The diameter of the round object that the ruler spans, in pixels. A ruler seldom passes through the centre."""
    ruler, inspection = workspace.view.of(MeasureView).ruler, workspace.inspection
    if not (ruler and inspection and profile):
        return None
    sizes, edges = inspection.of(Sizes), profile.edges
    crossed = sizes.diameter_through(edges[0].point, edges[-1].point) if len(edges) > 1 else None
    return sizes.diameter_through(*ruler) or crossed


def _text(pixels: float, scale: float | None) -> str:
    return size_text(pixels * (scale or 1), unit_of(scale), 5 if pixels >= 100 else 4 if pixels >= 10 else 3)


def ruler_marks(workspace: Workspace, memo: Memo) -> Marks:
    ruler, scale, profile = (
        workspace.view.of(MeasureView).ruler,
        workspace.project.mm_per_pixel,
        _profile(workspace, memo),
    )

    def make() -> Marks:
        if ruler is None:
            return (), ()
        ends, span = np.array(ruler), _span(profile)
        edges = np.array([edge.point for edge in profile.edges] if profile else []).reshape(-1, 2)
        text = f"{_text(span, scale)} from edge to edge" if span else _text(math.dist(*ruler), scale)
        caption = CaptionLayer(((ruler[1], text, _WHITE),))
        return (), (PathLayer(_WHITE, ends[None]), PointLayer(_WHITE, ends), PointLayer(WIDEST, edges), caption)

    return memo.get("ruler", (ruler, scale, profile), make)


class Ruler(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._memo = Memo()
        self.take = button("Draw the ruler", partial(viewing.take_tool, workspace, "ruler", None))
        self._hint = label(role="muted", wrap=True)
        self.plot, self.table = Plot("", "Grey level"), TableView(whole=True)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.plot.setFixedHeight(190)
        self.by_diameter = button("Set the scale from the diameter…", self._scale_by_diameter, role="primary")
        self.by_edges = button("Set the scale from edge to edge…", self._scale_by_edges, role="primary")
        self.by_length = button("Set the scale from the ruler's length…", self._scale_by_length)
        parts = self.take, self._hint, self.plot, self.by_diameter, self.by_edges, self.by_length, self.table
        self.setLayout(column(*parts, None, margin=8, spacing=8))

    def refresh(self) -> None:
        workspace, ruler = self.workspace, self.workspace.view.of(MeasureView).ruler
        profile, scale = _profile(workspace, self._memo), workspace.project.mm_per_pixel
        self.take.setVisible(workspace.view.tool != "ruler")
        diameter = _diameter(workspace, profile)
        hint = _ACROSS_A_DISC if diameter else _IN_PLACE if _span(profile) else _TOO_FEW_EDGES
        self._hint.setText(hint if ruler else "Drag across a part or a line.")
        self.by_diameter.setVisible(diameter is not None)
        for of_straight_line in (self.by_edges, self.by_length):
            of_straight_line.setVisible(diameter is None)
        self.by_edges.setEnabled(bool(_span(profile)))
        self.by_edges.setToolTip("" if _span(profile) else "The ruler must cross two edges.")
        self.by_length.setEnabled(ruler is not None and ruler[0] != ruler[1])
        self.by_length.setToolTip("" if ruler else "Draw the ruler first.")
        for part in (self.plot, self.table):
            part.setVisible(ruler is not None)
        if ruler and self.is_new("profile", ruler, profile, scale, diameter):
            rows = [("The diameter of the object", _text(diameter, scale))] if diameter else []
            rows += _distances(math.dist(*ruler), profile, scale)
            self.table.fill(Table(("Along the ruler", "Distance"), rows))
            self._draw(profile, scale)

    def _draw(self, profile: Profile | None, scale: float | None) -> None:
        self.plot.clear()
        self.plot.name_axes(f"Along the ruler ({unit_of(scale)})", "Grey level")
        self.plot.restyle(self.theme)
        if profile is None:
            return
        distances, levels = profile.distances * (scale or 1), (float(profile.levels.min()), float(profile.levels.max()))
        for edge in profile.edges:
            self.plot.line([edge.distance * (scale or 1)] * 2, levels, self.theme.warning, style=Qt.PenStyle.DashLine)
        self.plot.line(distances, profile.levels, self.theme.accent, 1.5)
        self.plot.setRange(xRange=(0, distances[-1]), yRange=levels, padding=0.04)

    def _scale_by_diameter(self) -> None:
        self._ask_scale("diameter of the round object", _diameter(self.workspace, _profile(self.workspace, self._memo)))

    def _scale_by_edges(self) -> None:
        profile = _profile(self.workspace, self._memo)
        how = ", at a right angle to both" if profile and profile.slant is not None else ""
        self._ask_scale(f"distance from the first edge to the last{how}", _span(profile))

    def _scale_by_length(self) -> None:
        ruler = self.workspace.view.of(MeasureView).ruler
        self._ask_scale("length of the ruler", ruler and math.dist(*ruler))

    def _ask_scale(self, what: str, pixels: float | None) -> None:
        prompt = f"The true {what}, in millimetres"
        present = (pixels or 0) * (self.workspace.project.mm_per_pixel or 0)
        millimetres, accepted = QInputDialog.getDouble(self, "Set the scale", prompt, present, 0, 1e9, 4)
        if accepted and millimetres and pixels:
            commands.set_scale(self.workspace, float(f"{millimetres / pixels:.7g}"))
            self.workspace.said.emit(f"One pixel is {millimetres / pixels:.4g} mm. All sizes are now in millimetres.")


def _distances(length: float, profile: Profile | None, scale: float | None) -> list[tuple[str, str]]:
    distances = {"The length of the ruler": length}
    if profile and (span := _span(profile)):
        distances["From the first edge to the last"] = profile.edges[-1].distance - profile.edges[0].distance
        if profile.slant is not None:
            distances["The same, at a right angle to both"] = span
        how = "at a right angle" if profile.are_all_parallel else "along the ruler"
        for number, gap in enumerate(profile.gaps if len(profile.edges) > 2 else [], 1):
            distances[f"Edge {number} to edge {number + 1}, {how}"] = gap
    return [(name, _text(pixels, scale)) for name, pixels in distances.items()]
