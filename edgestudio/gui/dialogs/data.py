"""Chooses photos, truth and runs, and shows what is paired before anything is scored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from edgestudio.core.messages import InputError, Remedy
from edgestudio.files.discovery.guessing import guess_roles
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.dialogs.source_rows import SourceRows
from edgestudio.gui.widgets import (
    Choice,
    Number,
    TableView,
    button,
    check_box,
    column,
    empty,
    holder,
    label,
    note_card,
    row,
    scrolling,
)
from edgestudio.project.model import Project
from edgestudio.report.tables import Table
from edgestudio.workspace.jobs import JobQueue
from edgestudio.workspace.pairing_preview import Pairing, Problem, preview
from edgestudio.workspace.workspace import Workspace

_LAYOUTS = {None: "found from the names", "images": "part of the image's name", "annotators": "the annotator"}
_INVITATION = "Give photos or ground truth, or drop folders here. Files are paired by name."


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class DataDialog(Dialog):
    def __init__(
        self, workspace: Workspace, project: Project, chosen: Callable[[Project], object], parent: QWidget, verb: str
    ) -> None:
        super().__init__("Data", parent)
        self._base, self._chosen, self._queue = project, chosen, JobQueue(workspace.jobs)
        self._pause = QTimer(self, singleShot=True, interval=200)
        self._pause.timeout.connect(self._preview)
        self.sources = SourceRows()
        self.layout_choice = Choice(lambda _: self._changed(), _LAYOUTS)
        self.truth_label = Number(lambda _: self._changed(), (-1, 65535), prefix="label ")
        self.truth_label.setSpecialValueText("the ink")
        self.thin = check_box("Thin the truth", lambda _: self._changed())
        self.summary, self.table = label(role="heading", wrap=True), TableView()
        self._problems = column(spacing=4)
        self.go = button(verb, self.accept, role="primary")
        self.go.setDefault(True)
        options = row(
            button("Add a row", lambda: self.sources.add("run")),
            None,
            label("The edge is", "muted"),
            self.truth_label,
            label("A trailing number is", "muted"),
            self.layout_choice,
            self.thin,
        )
        body = column(self.sources, options, self.summary, self._problems, self.table, margin=12, spacing=8)
        body.setStretch(4, 1)
        self.table.setMinimumHeight(120)
        self.setLayout(
            column(scrolling(holder(body)), row(None, button("Cancel", self.reject), self.go, margin=12), spacing=0)
        )
        self.resize(900, 560)
        self.setAcceptDrops(True)
        self._show_project(project)
        self.sources.changed.connect(self._changed)

    def take(self, roles: Sequence[tuple[str, str]]) -> None:
        for role, path in roles:
            self.sources.take(role, path)

    def project(self) -> Project:
        project = self.sources.applied_to(self._base)
        number = None if self.truth_label.value() < 0 else int(self.truth_label.value())
        data = replace(project.data, gt_label=number, gt_layout=self.layout_choice.value, thin_gt=self.thin.isChecked())
        return replace(project, data=data)

    def accept(self) -> None:
        project = self.project()
        super().accept()
        self._chosen(project)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._queue.cancel()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(guess_roles(dropped_paths(event.mimeData())))

    def _show_project(self, project: Project) -> None:
        self._base = project
        self.sources.show_project(project)
        self.layout_choice.choose(project.data.gt_layout)
        self.truth_label.present(-1 if project.data.gt_label is None else project.data.gt_label)
        self.thin.setChecked(project.data.thin_gt)
        self._changed()

    def _changed(self) -> None:
        self.go.setEnabled(False)
        self._queue.cancel()
        self._pause.start()

    def _preview(self) -> None:
        try:
            project = self.project()
        except InputError as error:
            self._show(Pairing(problems=(Problem(str(error)),)))
            return
        if project.is_empty:
            self._show(Pairing(_INVITATION))
        else:
            self.summary.setText("Pairing…")
            self._queue.request(lambda job: job.post(self._show, preview(project)))

    def _show(self, pairing: Pairing) -> None:
        self.summary.setText(pairing.summary)
        self.table.fill(pairing.table or Table((), (), ()))
        self.go.setEnabled(pairing.table is not None)
        empty(self._problems)
        for problem in pairing.problems:
            self._problems.addWidget(note_card(problem.text, problem.remedies, partial(self._remedy, problem.run), 6))

    def _remedy(self, run: str | None, remedy: Remedy) -> None:
        self._show_project(self.project().with_remedy(remedy, run))
