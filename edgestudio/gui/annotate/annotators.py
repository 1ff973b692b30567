"""The annotators of the image on screen, and how the tools edit them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QTableWidgetItem

from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import button, check_box, column, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.table import Table
from edgestudio.workspace.annotate import annotation, annotators, settling
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.commands.settings import use_revisions
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace

_SHOWN, _SCORED = 2, 3


class Annotators(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._names: list[str] = []
        self._shown_names: dict[str, str] = {}
        self.table = TableView(whole=True)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.cellClicked.connect(self._click)
        self.table.cellDoubleClicked.connect(lambda _, column_index: self._rename() if column_index == 0 else None)
        self.add = button("Add…", self._add, "A new annotator")
        self.revert = button("Revert", partial(annotation.revert, workspace), "Undo all edits of this annotator here")
        self.remove = button("Remove", self._remove, "From every image, with all that they drew")
        managing = row(self.add, button("Name…", self._rename), button("Colour…", self._colour), self.remove, spacing=4)
        self.switches = {
            "blind": check_box(
                "Blind", lambda on: workspace.choose(AnnotateView, blind=on), "Hide the runs and the other annotators"
            ),
            "every_annotator": check_box(
                "Edit every annotator",
                lambda on: workspace.choose(AnnotateView, every_annotator=on),
                "An edit changes all of them",
            ),
        }
        self.revised = check_box("Score revisions", partial(use_revisions, workspace), "Off: the original ground truth")
        alone = button("Use as the ground truth", self._use_alone, "Score, teach and export only this annotator")
        options = column(*self.switches.values(), self.revised, row(self.revert, alone, None))
        self.setLayout(column(self.table, managing, options, None, margin=8, spacing=8))

    def refresh(self) -> None:
        workspace = self.workspace
        project, view = workspace.project, annotating(workspace)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(view, name))
        self.revised.setChecked(project.use_revisions)
        self.revised.setEnabled(bool(project.data.gt))
        if workspace.inspection:
            opened = workspace.inspection.opened
            if self.is_new("table", opened, project.annotators, workspace.work_at(opened.key).drawings, view.annotator):
                self._fill(opened)

    def _fill(self, opened: OpenImage) -> None:
        project = self.workspace.project
        colours = annotators.annotators_here(self.workspace, opened)
        drawings = self.workspace.work_at(opened.key).drawings
        names = project.annotator_names(colours)
        self._names, self._shown_names = list(colours), names

        def state(name: str) -> str:
            if name in opened.originals:
                return "revised" if name in drawings else "imported"
            return "" if name not in drawings else "done" if drawings[name].done else "drawing"

        rows = [[names[name], state(name), "", ""] for name in colours]
        self.table.fill(Table(("Annotator", "Here", "Show", "Score"), rows))
        for row_index, (name, colour) in enumerate(colours.items()):
            settings = project.annotator(name)
            self.table.setItem(row_index, 0, QTableWidgetItem(swatch_icon(colour), names[name]))
            for column_index, is_on in ((_SHOWN, not settings.hidden), (_SCORED, settings.scored)):
                box = QTableWidgetItem()
                box.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                box.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
                self.table.setItem(row_index, column_index, box)
        active = annotators.active_annotator(self.workspace, opened)
        self.table.selectRow(self._names.index(active))
        self.revert.setEnabled(active in drawings)

    def _active(self) -> str | None:
        inspection = self.workspace.inspection
        return annotators.active_annotator(self.workspace, inspection.opened) if inspection else None

    def _click(self, row_index: int, column_index: int) -> None:
        name = self._names[row_index]
        settings = self.workspace.project.annotator(name)
        if column_index == _SHOWN:
            annotators.change_annotator(self.workspace, name, replace(settings, hidden=not settings.hidden))
        elif column_index == _SCORED:
            annotators.change_annotator(self.workspace, name, replace(settings, scored=not settings.scored))
        else:
            self.workspace.choose(AnnotateView, annotator=name)

    def _add(self) -> None:
        TextDialog("Add an annotator", "Name", "", partial(annotators.add_annotator, self.workspace), self).open()

    def _use_alone(self) -> None:
        if annotator := self._active():
            settling.use_as_truth(self.workspace, annotator)

    def _remove(self) -> None:
        if annotator := self._active():
            annotators.remove_annotator(self.workspace, annotator)

    def _rename(self) -> None:
        if annotator := self._active():
            rename = partial(annotators.rename_annotator, self.workspace, annotator)
            TextDialog("Rename the annotator", "Name", self._shown_names[annotator], rename, self).open()

    def _colour(self) -> None:
        if (annotator := self._active()) and self.workspace.inspection:
            current = annotators.annotators_here(self.workspace, self.workspace.inspection.opened)[annotator]
            if (colour := QColorDialog.getColor(QColor(current), self)).isValid():
                settings = replace(self.workspace.project.annotator(annotator), colour=colour.name())
                annotators.change_annotator(self.workspace, annotator, settings)
