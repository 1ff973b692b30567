"""A workspace with no window, and the commands that a user would give it."""

import numpy as np

from edgestudio.core.geometry.lines import through
from edgestudio.gui.modes import MODES
from edgestudio.workspace.annotate import annotation
from edgestudio.workspace.commands import imports, viewing
from edgestudio.workspace.workspace import Workspace
from tests.support.driving import spin, wait_until


class Session:
    def __init__(self, project):
        self.workspace = Workspace(MODES, use_cache=False)
        self.workspace.jobs.kernels_ready.set()
        self.workspace.document.start(project)
        self.settle()

    @property
    def project(self):
        return self.workspace.project

    @property
    def images(self):
        return list(self.workspace.dataset.truth)

    @property
    def codes(self):
        return [note.code for note in self.workspace.shown.notes]

    def settle(self):
        spin()
        wait_until(lambda: self.workspace.is_idle and self.workspace.inspector.is_current)
        assert self.workspace.notice is None or not self.workspace.notice.is_problem, self.workspace.notice

    def edit(self, project):
        self.workspace.edit(project, "Edit")
        self.settle()

    def files_changed(self, change):
        """Waits until the watcher has noticed by itself."""
        version = self.workspace.scoreboard.files_version
        change()
        wait_until(lambda: self.workspace.scoreboard.files_version != version)
        self.settle()

    def open(self, image, mode):
        viewing.enter_mode(self.workspace, mode)
        self.workspace.show_image(image)
        self.settle()
        return annotation.editable(self.workspace)

    def draw(self, image, row):
        annotation.draw(self.workspace, self.open(image, "annotate"), through([(0, row), (7, row)]))
        self.settle()

    def read_work(self, path):
        read = []
        imports.read_work(self.workspace, path, read.append)
        self.settle()
        return read[0]

    def changes_in(self, path, who="Bob"):
        return imports.preview(self.project, self.read_work(path), who, {}).changes

    def merge(self, path, who="Bob", choice=None):
        """Returns the changes that were offered. `choice` is given to all of them."""
        incoming = self.read_work(path)
        changes = imports.preview(self.project, incoming, who, {}).changes
        choices = {change.key: choice for change in changes if choice}
        imports.merge_work(self.workspace, incoming, imports.preview(self.project, incoming, who, choices))
        self.settle()
        return changes

    def drawn_rows(self, image):
        """The rows that `draw` has filled, as the scores see them."""
        source = self.workspace.dataset.truth[image]
        maps = source.load().maps if source.is_annotated else []
        return {row for edges in maps for row in np.flatnonzero(edges[:, :8].all(axis=1)).tolist()}

    def close(self):
        self.workspace.document.flush()
        assert self.workspace.jobs.close(10)


def row_pixels(row):
    """At the left border, where the sample scenes have no edge."""
    return row * 160 + np.arange(8)
