"""The line in an export dialog that says what has been written, or why not."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from edgestudio.gui.widgets.basic import breakable, button, column, empty, holder, label, row
from edgestudio.project.storage.project_file import EXTENSION
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.workspace import Workspace


def open_written(workspace: Workspace, path: Path) -> None:
    if path.suffix.lower() == EXTENSION:
        workspace.document.open(path)
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
        workspace.said.emit(f"No program here opens {path.name}.")


class Outcome(QWidget):
    """The dialog takes the export's message from the window, where it might be covered, and does not let it fade."""

    def __init__(self, workspace: Workspace, dialog: QWidget) -> None:
        super().__init__(dialog)
        self._was_used_last = False
        dialog.installEventFilter(self)
        self._workspace, self._notice, self._is_waiting = workspace, workspace.notice, False
        self.text = ""
        self._cards = column()
        self.setLayout(self._cards)
        self.hide()
        workspace.exporting.connect(self._begin)
        workspace.changed.connect(self._follow)
        workspace.jobs.activity.connect(self._end_if_cancelled)

    def eventFilter(self, dialog: QObject, event: QEvent) -> bool:
        """Of several open dialogs, an export belongs to the one that was used last."""
        if event.type() in (QEvent.Type.Show, QEvent.Type.WindowActivate) and (window := dialog.parent()):
            for outcome in window.findChildren(Outcome):
                outcome._was_used_last = outcome is self
        return False

    def _begin(self) -> None:
        if self._was_used_last:
            self._notice, self._is_waiting = self._workspace.notice, True
            self.present(Notice("Exporting…", is_problem=False))

    def _follow(self) -> None:
        notice = self._workspace.notice
        if self._is_waiting and notice and notice is not self._notice and self.isVisible():
            self._is_waiting = False
            self.present(notice)
            self._workspace.notify(None)

    def _end_if_cancelled(self) -> None:
        if self._is_waiting and not self._workspace.jobs.busy:
            self._is_waiting = False
            self.present(Notice("The export was cancelled."))

    def present(self, notice: Notice) -> None:
        self.text = notice.text
        layout = row(label(breakable(notice.text), wrap=True), margin=7)
        layout.setStretch(0, 1)
        if notice.file:
            layout.addWidget(button("Open", partial(open_written, self._workspace, notice.file)))
        if notice.offer:
            layout.addWidget(button(notice.offer[0], notice.offer[1]))
        empty(self._cards)
        self._cards.addWidget(holder(layout, "note" if notice.is_problem else "news"))
        self.show()
