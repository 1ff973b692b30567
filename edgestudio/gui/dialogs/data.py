"""Chooses photos, truth and runs, and shows what is paired before anything is scored."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QWidget

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.options import absolute, options_of
from edgestudio.core.protocol import preset
from edgestudio.files.boxes.forms import box_role
from edgestudio.files.discovery.benchmarks import benchmark_in
from edgestudio.files.discovery.guessing import guess_roles
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.dialogs.source_rows import SourceRows
from edgestudio.gui.widgets.basic import button, check_box, column, empty, holder, label, note_card, row, scrolling
from edgestudio.gui.widgets.option_controls import OptionControls
from edgestudio.gui.widgets.painting import draw_fitted, write
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.arguments import with_remedy
from edgestudio.project.model import Project
from edgestudio.project.options import BoxSpec, DataSpec
from edgestudio.report.tables.table import Table
from edgestudio.workspace.jobs.queues import Job, JobQueue
from edgestudio.workspace.previews.pairing import Pairing, Problem, preview
from edgestudio.workspace.previews.reading import ReadImage, read_one
from edgestudio.workspace.wording import buttons_of
from edgestudio.workspace.workspace import Workspace

_INVITATION = "Give photos or ground truth, or drop folders here. Files are paired by name."


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class DataDialog(Dialog):
    def __init__(
        self, workspace: Workspace, project: Project, chosen: Callable[[Project], object], parent: QWidget, verb: str
    ) -> None:
        super().__init__("Data", parent)
        self._base, self._chosen, self._queue = project, chosen, JobQueue(workspace.jobs)
        self._pairing, self._image = Pairing(), ""
        self._pause = QTimer(self, singleShot=True, interval=200)
        self._pause.timeout.connect(self._preview)
        self.sources, self.choices, self.pictures = SourceRows(), ReadingChoices(), PictureRow(190)
        self.summary, self.table = label(role="heading", wrap=True), TableView()
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setMinimumHeight(110)
        self.table.itemSelectionChanged.connect(self._read_selected)
        self._problems = column(spacing=4)
        self.go = button(verb, self.accept, role="primary")
        self.go.setDefault(True)
        self.are_boxes = check_box("These are boxes, not edges", self._use_boxes)
        add_row = button("Add a row", lambda: self.sources.add("run"))
        more = row(add_row, button("All choices", self.choices.offer_all), self.are_boxes, None)
        parts = self.sources, more, self.choices, self.summary, self.pictures, self._problems, self.table
        body = column(*parts, margin=12, spacing=8)
        body.setStretch(6, 1)
        closing = row(None, button("Cancel", self.reject), self.go, margin=12)
        self.setLayout(column(scrolling(holder(body)), closing, spacing=0))
        self.resize(940, 680)
        self.setAcceptDrops(True)
        self._show_project(project)
        self.sources.changed.connect(self._changed)
        self.choices.changed.connect(self._changed)

    def take(self, roles: Sequence[tuple[str, str]]) -> None:
        for role, path in roles:
            self.sources.take(role, path)
            if role == "gt" and not self._base.protocol.benchmark and (benchmark := benchmark_in(path)):
                self._base = replace(self._base, protocol=preset(benchmark))
        named = [path for role, path in roles if role in ("gt", "run")]
        if named and not self._base.work and all(box_role(Path(path)) for path in named):
            self._use_boxes(True)

    def _use_boxes(self, are_boxes: bool) -> None:
        self._base = replace(self._base, boxes=(self._base.boxes or BoxSpec()) if are_boxes else None)
        self.are_boxes.setChecked(are_boxes)
        self._changed()

    def project(self) -> Project:
        project = self.sources.applied_to(self._base)
        return replace(project, data=self.choices.controls.applied_to(project.data))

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
        self.are_boxes.setChecked(project.boxes is not None)
        self.sources.show_project(project)
        self.choices.show_data(project.data)
        self._changed()

    def _changed(self) -> None:
        self.go.setEnabled(False)
        self._queue.cancel()
        self._pause.start()

    def _preview(self) -> None:
        try:
            project = self.project()
        except InputError as error:
            self._show(Pairing(problems=(Problem.of(error),)))
            return
        if project.is_empty:
            self._show(Pairing(_INVITATION))
        else:
            self.summary.setText("Pairing…")
            kernels = project.has_classes or project.has_masks
            self._queue.request(lambda job: job.post(self._show, preview(project, job.batch(needs_kernels=kernels))))

    def _show(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self.summary.setText(pairing.summary)
        images = [line[0] for line in pairing.table.rows] if pairing.table else []
        self.table.clearSelection()
        self.table.fill(pairing.table or Table((), (), ()))
        self.go.setEnabled(pairing.table is not None)
        self.pictures.setVisible(bool(images) and pairing.dataset is not None)
        self._show_problems(pairing.problems)
        if images:
            self.table.selectRow(images.index(self._image) if self._image in images else 0)

    def _remedy(self, run: str | None, remedy: Remedy) -> None:
        self._show_project(with_remedy(self.project(), remedy, run))

    def _read_selected(self) -> None:
        dataset, runs, selected = self._pairing.dataset, self._pairing.runs, self.table.selectedItems()
        if dataset is None or not selected or not self.go.isEnabled():
            return
        project, image = self.project(), selected[0].text()
        self._image = image

        def read(job: Job) -> None:
            if project.data.thin_gt or project.has_classes or project.has_masks:
                job.wait_for_kernels()
            job.post(self._show_image, read_one(project, dataset, runs, image))

        self._queue.request(read)

    def _show_image(self, read: ReadImage) -> None:
        self.pictures.present(read.pictures)
        self.choices.offer(read.choices)
        asked = {(problem.run, problem.remedies) for problem in self._pairing.problems if buttons_of(problem.remedies)}
        further = [problem for problem in read.problems if (problem.run, problem.remedies) not in asked]
        self._show_problems([*self._pairing.problems, *further])

    def _show_problems(self, problems: Sequence[Problem]) -> None:
        empty(self._problems)
        for problem in dict.fromkeys(problems):
            self._problems.addWidget(note_card(problem.text, problem.remedies, partial(self._remedy, problem.run), 6))


_GAP = 8


class PictureRow(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self.pictures: list[tuple[str, np.ndarray | None]] = []
        self.setFixedHeight(height)

    def present(self, pictures: list[tuple[str, np.ndarray | None]]) -> None:
        self.pictures = pictures
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, width = self.fontMetrics().height() + 4, (self.width() + _GAP) // max(len(self.pictures), 3)
        with QPainter(self) as painter:
            for index, (caption, pixels) in enumerate(self.pictures):
                area = QRect(index * width, line, width - _GAP, self.height() - line)
                write(painter, QRect(area.left(), 0, area.width(), line), caption)
                painter.fillRect(area, self.palette().base())
                if pixels is None:
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "cannot be read")
                else:
                    draw_fitted(painter, pixels, area)


class ReadingChoices(QWidget):
    """How the ground truth and the photos are read. A choice shows when the files call for it, or it is in use."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        names = [name for name, option in options_of(DataSpec).items() if option.read is not absolute]
        names.remove("roi")  # it is dragged on the picture
        self.controls = OptionControls(DataSpec, lambda _: self.changed.emit(), names)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for across in (1, 3):
            self._grid.setColumnStretch(across, 1)
        self._offered: set[str] = set()
        for widget in self.controls.widgets.values():
            widget.setParent(self)
            widget.hide()

    def show_data(self, data: DataSpec) -> None:
        self.controls.present(data)
        self.offer([name for name in self.controls.widgets if getattr(data, name) != getattr(DataSpec, name)])

    def offer(self, names: Collection[str]) -> None:
        """Shows the named choices. A choice that has appeared stays visible and does not move."""
        for name, widget in self.controls.widgets.items():
            if name in names and name not in self._offered:
                down, across = divmod(len(self._offered), 2)
                self._offered.add(name)
                self._grid.addWidget(label(self.controls.title(name)), down, 2 * across)
                self._grid.addWidget(widget, down, 2 * across + 1)
                widget.show()

    def offer_all(self) -> None:
        self.offer(self.controls.widgets)
