"""The open project, its undo stack and its file, which follows every edit."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute
from edgestudio.project.ids import ImageKey
from edgestudio.project.inputs import inputs_of
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import ChangedElsewhere, Saved, read_project, write_project
from edgestudio.workspace import preferences
from edgestudio.workspace.history import Edit, History
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs

AUTOSAVE_MS = 300
RETRY_MS = 5000


class _File:
    """A project file that the saving queue writes, and on quitting the main thread. An older revision never wins."""

    def __init__(self, path: Path, saved: Saved | None = None, revision: int = -1) -> None:
        self.path, self.revision = path, revision
        self._saved = saved
        self._lock = threading.Lock()

    def write(self, project: Project, revision: int, like: Path | None = None) -> None:
        with self._lock:
            if revision <= self.revision:
                return
            try:
                self._saved = write_project(project, self.path, self._saved, like)
            except ChangedElsewhere:
                copies = (self.path.with_stem(f"{self.path.stem} (copy {number})") for number in count(1))
                copy = next(path for path in copies if not path.exists())
                self._saved, self.path = write_project(project, copy, like=self.path), copy
            self.revision = revision


class Document(QObject):
    changed = Signal()
    closing = Signal()  # the last moment for an edit to reach this project
    replaced = Signal()  # by another project
    revisited = Signal(object)  # the image of an edit that was undone or redone
    diverted = Signal(str)  # why the work now goes to another file

    def __init__(self, jobs: Jobs, autosave: bool, recorded: Callable[[Project, Project, bool], Project]) -> None:
        """`recorded` adds an edit to the past. It takes the old project, the new, and whether it reverts."""
        super().__init__()
        self._recorded = recorded
        self.project = Project()
        self.history = History()
        self.path: Path | None = None
        self.save_problem: str | None = None
        self.autosaves = autosave
        self._file: _File | None = None
        self._revision = 0
        self._saving = JobQueue(jobs)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save_in_background)

    @property
    def is_named(self) -> bool:
        return self.path is not None and not preferences.is_unnamed(self.path)

    @property
    def is_saved(self) -> bool:
        return self._file is None or self._file.revision == self._revision or not self.autosaves

    @property
    def title(self) -> str:
        return preferences.title_of(self.path) if self.path else ""

    def start(self, project: Project) -> None:
        """Begins a project that has no name yet."""
        self.closing.emit()
        self._replace(project, None if project.is_empty else _File(preferences.unnamed_path(project)))
        self._timer.start(AUTOSAVE_MS)

    def open(self, path: Path) -> None:
        self.closing.emit()
        self.flush()  # it may be this very file
        project, saved = read_project(path)
        self._replace(project, _File(Path(absolute(path)), saved, self._revision))
        if self.autosaves:
            preferences.note_recent(Path(absolute(path)))

    def edit(self, project: Project, label: str, image: ImageKey | None = None, merge: bool = False) -> None:
        if project != self.project:
            self.history.record(self.project, replace(project, past=self.project.past), label, image, merge)
            self._set(self._recorded(self.project, project, False))

    def take_import(self, project: Project, label: str) -> None:
        """Applies a merge, which has worked out the project's past itself."""
        self.history.record_import(self.project, project, label)
        self._set(project)

    def amend(self, project: Project) -> None:
        """Applies a change that the user did not make, and that therefore cannot be undone."""
        if project != self.project:
            self._set(project)

    def undo(self) -> None:
        if self.history.done:
            self._revert(*self.history.undo(self.project))

    def redo(self) -> None:
        if self.history.undone:
            self._revert(*self.history.redo(self.project))

    def save_as(self, path: Path) -> None:
        inputs_of(self.project).require_not_input(path)
        self.flush()
        file, old = _File(Path(absolute(path))), self.path
        file.write(self.project, self._revision, like=old if self.is_named else None)
        self._file, self.path = file, file.path
        if old and old != file.path and preferences.is_unnamed(old):
            with suppress(OSError):
                old.unlink()
        self._saved(file)

    def flush(self) -> bool:
        """Saves at once. Returns whether all work is on disk."""
        if self._file and not self.is_saved:
            try:
                self._file.write(self.project, self._revision)
            except InputError as error:
                self._failed(error)
            else:
                self._saved(self._file)
        return self.is_saved

    def abandon(self) -> None:
        """Gives up work that cannot be saved, once the user has said so."""
        self._file = self.save_problem = None

    def _revert(self, project: Project, edit: Edit) -> None:
        self._set(project if edit.is_import else self._recorded(self.project, project, True), edit.image)

    def _replace(self, project: Project, file: _File | None) -> None:
        if not self.flush() and self.project.holds_work:
            raise InputError("The open project is not saved yet. Use Save As first, so that its work is not lost.")
        self.project, self.history, self.save_problem = project, History(), None
        self._file, self.path = file, file.path if file else None
        self.replaced.emit()
        self.changed.emit()

    def _set(self, project: Project, image: ImageKey | None = None) -> None:
        self.project = project
        self._revision += 1
        if self._file is None:
            self._file = _File(preferences.unnamed_path(project))
            self.path = self._file.path
        if not 0 <= self._timer.remainingTime() <= AUTOSAVE_MS * 1.1:
            self._timer.start(AUTOSAVE_MS)
        self.changed.emit()
        if image is not None:
            self.revisited.emit(image)

    def _save_in_background(self) -> None:
        file, project, revision = self._file, self.project, self._revision
        if file is None or self.is_saved:
            return

        def save(job: Job) -> None:
            file.write(project, revision)
            job.post(self._saved, file)

        self._saving.request(save, self._failed, interrupt=False)

    def _saved(self, file: _File) -> None:
        if file is not self._file:
            return
        if self.path and file.path != self.path:
            self.diverted.emit(
                f"Another window or program changed {self.path.name}. It was left alone, and your work is now saved "
                f"as {file.path}."
            )
        self.path, self.save_problem = file.path, None
        if preferences.recent_projects()[:1] != [file.path]:
            preferences.note_recent(file.path)
        self.changed.emit()

    def _failed(self, error: InputError) -> None:
        self.save_problem = f"Your work is not saved, and is kept in memory. {error}"
        self._timer.start(RETRY_MS)
        self.changed.emit()
