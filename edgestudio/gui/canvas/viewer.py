"""Up to six linked canvases, kept in step with the workspace."""

import math
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractSpinBox, QGridLayout, QLineEdit

from edgestudio.core.maps import Shape
from edgestudio.core.memo import Memo
from edgestudio.core.metrics.regions import Region, surroundings
from edgestudio.core.orientation import TURNS
from edgestudio.gui.canvas.camera import Camera, scale_of
from edgestudio.gui.canvas.canvas import Canvas, CanvasContent
from edgestudio.gui.canvas.tool import Pointer, Tool
from edgestudio.gui.page import HAND, Page, ToolEntry
from edgestudio.gui.theme import MARK_COLOURS
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.runs.run import Run
from edgestudio.project.work.image_work import verdict_title
from edgestudio.project.work.verdicts import holds_for
from edgestudio.render.colours import layer_title
from edgestudio.render.layers import OutlineLayer
from edgestudio.report.tables.scores import verdict_text
from edgestudio.workspace.commands import review
from edgestudio.workspace.commands.verdicts import current_verdicts
from edgestudio.workspace.scenes.inspector import describe
from edgestudio.workspace.scenes.scene import Inspection, Scene
from edgestudio.workspace.view import MOST_PANES
from edgestudio.workspace.workspace import Workspace

REGION_CONTEXT = 72  # the least side of what is seen around a region
MOST_REMARKS = 4


class Viewer(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace, pages: Mapping[str, Page]) -> None:
        super().__init__(workspace)
        self._pages = pages
        self.camera = Camera()
        self.canvases = [Canvas(self.camera) for _ in range(MOST_PANES)]
        self.canvas = self.canvases[0]
        self._first_pose: tuple[str, tuple[float, float, float]] | None = None
        self._arranged = 0, 0
        self.tool = Tool()
        self._tool_context: object = None
        self._seen: object = None
        self._framed: object = None
        self._memo = Memo()
        for canvas in self.canvases:
            canvas.pointed.connect(partial(self._point, canvas))
            canvas.stepped.connect(partial(review.step_image, workspace))
            canvas.touched.connect(workspace.hold_image)
        self.canvas.menu_asked.connect(self._show_menu)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        self._arrange(1, (1, 1))
        self.setFocusProxy(self.canvas)
        workspace.inspector.seen = self.canvas.visible_part
        workspace.document.closing.connect(self._finish_stroke)

    @property
    def page(self) -> Page:
        return self._pages[self.workspace.view.mode]

    @property
    def tool_entry(self) -> ToolEntry:
        return self.page.tools.get(self.workspace.view.tool, HAND)

    def zoom(self, factor: float) -> None:
        self.workspace.hold_image()
        self.camera.zoom(factor, self.canvas.size())

    def undo(self) -> None:
        if self.tool.is_drawing:
            self.escape()
        else:
            self.workspace.document.undo()

    def escape(self) -> None:
        """Leaves a text field, or else the stroke, the selection, the region or the kind of error, in that order."""
        workspace, view = self.workspace, self.workspace.view
        was_typing = isinstance(self.window().focusWidget(), QLineEdit | QAbstractSpinBox)
        self.canvas.setFocus()
        if was_typing:
            return
        if self.tool.is_drawing:
            self.tool.abandon()
            self.canvas.update()
        elif view.centre != "picture":
            workspace.show(centre="picture")
        elif (cleared := view.with_each(lambda choices: choices.cleared())) != view:
            workspace.set_view(cleared)
        elif view.region:
            workspace.show_region(None)
            self.camera.frame(None)
        else:
            self.page.leave_filter(workspace)

    def refresh(self) -> None:
        self._take_tool()
        inspection, view = self.workspace.inspection, self.workspace.view
        if inspection is None:
            self._seen = None
            self.canvas.present(CanvasContent(Scene(), (1, 1), self.theme.canvas), self.tool)
            return
        self._aim_camera(inspection)
        workspace = self.workspace
        other_scene = inspection.other or inspection.scene
        pair = [(inspection.scene, workspace.shown.image_run), (other_scene, workspace.shown.other_run)]
        shown = (pair[::-1] if view.flipped else pair)[: 2 if view.side_by_side and workspace.shown.other_run else 1]
        waiting = [Scene(inspection.opened.picture)] * len(workspace.shown.panes)
        scenes = inspection.panes if len(inspection.panes) == len(waiting) else waiting
        shown += [
            (scene, result.run if (result := workspace.shown.evaluation.result(pane.run)) else None)
            for scene, pane in zip(scenes, workspace.shown.panes, strict=True)
        ]
        height, width = inspection.opened.shape
        self._arrange(len(shown), (width, height) if TURNS[inspection.opened.orientation][0] else (height, width))
        for canvas, (scene, run) in zip(self.canvases, shown, strict=False):
            canvas.present(self._content(inspection, scene, run, is_one_of_several=len(shown) > 1), self.tool)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.schedule()

    def message_top(self) -> int:
        return super().message_top() + 26 * bool(self.canvas.content.problem)

    def actual_size(self) -> None:
        """Zooms so that one pixel of the image covers one pixel of the screen."""
        self.zoom(1 / self.magnification)

    @property
    def magnification(self) -> float:
        return scale_of(self.canvas.transform) * self.devicePixelRatioF()

    def open_at(self, image: str, pose: tuple[float, float, float]) -> None:
        """Keeps a zoom and a centre, to apply once that image has loaded."""
        self._first_pose = image, pose

    def _arrange(self, count: int, shape: Shape) -> None:
        """Lays the canvases out in the number of columns that makes the pictures largest."""

        def scale(columns: int) -> float:
            return min(self.width() / columns / shape[1], self.height() / math.ceil(count / columns) / shape[0])

        columns = max(range(1, count + 1), key=scale)
        if self._arranged != (count, columns):
            self._arranged = count, columns
            for index, canvas in enumerate(self.canvases):
                self._grid.addWidget(canvas, index // columns, index % columns)
                canvas.setVisible(index < count)

    def _take_tool(self) -> None:
        """A stroke that is under way is kept when the tool or the image changes."""
        view = self.workspace.view
        if self._tool_context != (view.tool, view.image):
            old, self._tool_context = self.tool, (view.tool, view.image)
            self.tool = self.tool_entry.make(self.workspace)
            old.finish()

    def _aim_camera(self, inspection: Inspection) -> None:
        opened, view = inspection.opened, self.workspace.view
        if self._seen != (opened.name, opened.shape, opened.orientation):
            self._seen, self._framed = (opened.name, opened.shape, opened.orientation), None
            self.camera.see(opened.shape, opened.orientation)
        if self._first_pose and self._first_pose[0] == opened.name:
            self.camera.take_pose(*self._first_pose[1])
            self._first_pose = None
        target = view.of(self.page.mode.view_type).focus or view.region
        if opened.name == view.image and self._framed != target:
            had_focus, self._framed = not isinstance(self._framed, Region | None), target
            if target or had_focus:
                self.camera.frame(surroundings(target.box, opened.shape, REGION_CONTEXT) if target else None)

    def _content(self, inspection: Inspection, scene: Scene, run: Run | None, is_one_of_several: bool) -> CanvasContent:
        workspace, view, opened = self.workspace, self.workspace.view, inspection.opened
        score = "" if scene.point is None else f"F {scene.point.f:.3f}" if is_one_of_several else str(scene.point)
        pixels, shapes = self.page.marks(workspace, self._memo)
        return CanvasContent(
            scene,
            opened.shape,
            ground=self.theme.canvas,
            caption="  ·  ".join(filter(None, ("" if is_one_of_several else opened.name, scene.title, score))),
            problem=inspection.problem or "",
            hidden=view.hidden,
            opacity=view.opacity,
            dimmed=view.dimmed,
            tone=view.tone,
            has_legend=is_one_of_several,
            remarks=self._remarks(opened.name) if scene is inspection.scene else (),
            shapes=(*self._boxes(opened.name, run, is_first=scene is inspection.scene), *shapes),
            pixels=pixels,
            circle=workspace.project.protocol.radius(opened.shape) if view.tolerance_circle else None,
        )

    def _show_menu(self, pointer: Pointer, position: QPoint) -> None:
        if menu := self.page.context_menu(self.workspace, pointer, self):
            menu.popup(position)

    def _point(self, canvas: Canvas, x: int, y: int) -> None:
        inspection = self.workspace.inspection
        self.workspace.pointed.emit(describe(inspection, canvas.content.scene, x, y) if inspection else "")

    def _boxes(self, image: str, run: Run | None, is_first: bool) -> tuple[OutlineLayer, ...]:
        """Outlines the regions that have a verdict, and the selected region."""
        workspace, region = self.workspace, self.workspace.view.region
        boxes = {}
        if not workspace.mode.tunes_detector and not workspace.shown.is_blind:
            for entry in workspace.work.on(image).verdicts:
                if entry.region and holds_for(entry, run):
                    words = verdict_title(entry.verdict) or entry.comment
                    boxes[entry.region] = MARK_COLOURS[entry.verdict or "comment"], words
        if region and image == workspace.view.image:
            colour, given = boxes.get(region.box, ("#ffffff", ""))
            error = (
                f"{layer_title(region.side)}, {region.kind}, {region.size:.0f} px" if region.size else "no error now"
            )
            boxes[region.box] = colour, ": ".join(filter(None, (error if is_first else "", given)))
        return tuple(OutlineLayer(colour, ((box, caption),)) for box, (colour, caption) in boxes.items())

    def _finish_stroke(self) -> None:
        self.tool.finish()

    def _remarks(self, image: str) -> tuple[str, ...]:
        """Returns the whole-image verdicts that the verdict bar does not show."""
        workspace = self.workspace
        if not workspace.mode.judges_runs:
            return ()
        in_bar = current_verdicts(workspace)
        whole = [verdict for verdict in workspace.work.on(image).verdicts if verdict.region is None]
        hidden = [given for given in whole if given not in in_bar or (given.comment and given is not in_bar[-1])]
        return tuple(verdict_text(workspace.shown.scored, verdict) for verdict in hidden[-MOST_REMARKS:])
