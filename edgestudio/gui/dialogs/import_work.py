"""Importing a colleague's work: it shows what would change, and lets the user choose, before anything is merged."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import Dialog, Question
from edgestudio.gui.widgets.basic import button, check_box, column, label, row
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import EXTENSION
from edgestudio.project.work.combining import Choice
from edgestudio.project.work.merging import Change, Choices, Merge
from edgestudio.report.tables.table import Table
from edgestudio.workspace.commands import imports
from edgestudio.workspace.commands.imports import Incoming
from edgestudio.workspace.commands.merge_table import changes_table, listed_changes, merge_summary
from edgestudio.workspace.jobs.queues import Job, JobQueue
from edgestudio.workspace.workspace import Workspace

_TITLE = "Import a colleague's work"
_Asked = tuple[Project, str | None, Choices]  # what a preview was made from


def import_work(workspace: Workspace, parent: QWidget) -> None:
    def read(path: Path | None) -> None:
        if path:
            imports.read_work(workspace, path, show)

    def show(incoming: Incoming) -> None:
        if incoming.has_changes:
            MergePreview(workspace, incoming, parent).show()
        else:
            workspace.said.emit(f"{incoming.path.name} holds no work that is not here already.")

    kinds = f"Projects, bundles and ground truth (*{EXTENSION} *.zip *.json *.xml)"
    answers = {
        "A file…": lambda: read(choosers.file(parent, _TITLE, kinds)),
        "A folder…": lambda: read(choosers.folder(parent, _TITLE)),
    }
    text = "Choose their project, their bundle, or ground truth that they exported. You will see what changes first."
    Question(_TITLE, text, answers, parent).open()


class MergePreview(Dialog):
    def __init__(self, workspace: Workspace, incoming: Incoming, parent: QWidget) -> None:
        super().__init__(f"Merge {incoming.path.name}", parent)
        self._workspace, self._incoming = workspace, incoming
        self._choices: Choices = {}
        self._queue = JobQueue(workspace.jobs)
        self._shown: tuple[_Asked, Merge] | None = None
        self.changes: list[Change] = []
        self.summary, self.table, self.name = label("Comparing…", wrap=True), TableView(), QLineEdit(incoming.who)
        self.is_mine = check_box("This is my own copy", lambda _: self._refresh())
        self.choosers = {choice: button(choice.value, partial(self._choose, choice)) for choice in Choice}
        self.choosers[Choice.BOTH].setToolTip("Their drawing goes to a further annotator, who is not scored.")
        whose = row(label("Work without a name is by"), self.name, self.is_mine, None)
        buttons = row(label("Selected rows:"), *self.choosers.values(), self.closing_row("Merge"))
        self.setLayout(column(self.summary, whose, self.table, buttons, margin=12))
        self.resize(960, 440)
        self.name.editingFinished.connect(self._refresh)
        self.table.itemSelectionChanged.connect(self._follow_selection)
        self.finished.connect(lambda: self._queue.cancel())
        workspace.document.replaced.connect(self.reject)
        self._follow_selection()
        self._refresh()

    @property
    def _who(self) -> str | None:
        return None if self.is_mine.isChecked() else self.name.text().strip() or self._incoming.who

    @property
    def _asked(self) -> _Asked:
        return self._workspace.project, self._who, self._choices

    @property
    def _selected(self) -> list[Change]:
        return [self.changes[index.row()] for index in self.table.selectionModel().selectedRows()]

    def accept(self) -> None:
        """Where the preview is out of date, the merge follows as soon as a new one is there."""
        if self._shown and self._shown[0] == self._asked:
            super().accept()
            imports.merge_work(self._workspace, self._incoming, self._shown[1])
        else:
            self._refresh(then_merge=True)

    def _refresh(self, *, then_merge: bool = False) -> None:
        project, who, choices = asked = self._asked
        work, incoming = self._workspace.work, self._incoming

        def compare(job: Job) -> None:
            merge = imports.preview(project, incoming, who, choices)
            listed = listed_changes(merge)
            job.post(self._show, asked, merge, listed, changes_table(project, work, merge, listed))
            if then_merge:
                job.post(self.accept)

        self.name.setEnabled(not self.is_mine.isChecked())
        self._queue.request(compare)

    def _show(self, asked: _Asked, merge: Merge, listed: list[Change], table: Table) -> None:
        self._shown, self.changes = (asked, merge), listed
        self.summary.setText(f"{merge_summary(asked[0], merge, listed)} Click a row to see its image.")
        self.table.fill(table)
        self._follow_selection()

    def _choose(self, choice: Choice) -> None:
        self._choices = {**self._choices, **{change.key: choice for change in self._selected}}
        self._refresh()

    def _follow_selection(self) -> None:
        selected = self._selected
        for choice, chooser in self.choosers.items():
            chooser.setEnabled(
                bool(selected) and (choice is not Choice.BOTH or all(change.offer.can_keep_both for change in selected))
            )
        if len(selected) == 1 and isinstance(image := selected[0].place, str):
            self._workspace.show_image(image)
