"""Reopens a project where it was left: its view, its zoom and the sizes of the panes."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QSplitter

from edgestudio.gui.canvas.viewer import Viewer
from edgestudio.workspace.resuming import recall_view, remember_view
from edgestudio.workspace.workspace import Workspace


class Resumer(QObject):
    def __init__(self, workspace: Workspace, viewer: Viewer, splitters: dict[str, QSplitter]) -> None:
        super().__init__(viewer)
        self._workspace, self._viewer, self._splitters = workspace, viewer, splitters
        workspace.document.closing.connect(self.remember)
        workspace.document.replaced.connect(self._recall)

    def remember(self) -> None:
        document = self._workspace.document
        if document.path and document.autosaves and self._workspace.has_images:
            sizes = {name: splitter.sizes() for name, splitter in self._splitters.items()}
            remember_view(document.path, self._workspace.view, {"sizes": sizes, "pose": self._viewer.camera.pose})

    def _recall(self) -> None:
        workspace = self._workspace
        path = workspace.document.path
        saved = recall_view(path, workspace.view, workspace.modes) if path else None
        if saved is None:
            return
        view, layout = saved
        workspace.resume(view)
        for name, sizes in layout.get("sizes", {}).items():
            if name in self._splitters and len(sizes) == self._splitters[name].count():
                pairs = zip(sizes, self._splitters[name].sizes(), strict=True)
                self._splitters[name].setSizes([old or now or 150 for old, now in pairs])  # a hidden pane had no size
        if view.image and layout.get("pose"):
            self._viewer.open_at(view.image, tuple(layout["pose"]))
