"""The one undo stack. An edit stores what it changed, not the project."""

import time
from dataclasses import dataclass, fields, replace
from typing import Any

from edgestudio.core.patches import changed_keys
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project

MERGE_SECONDS = 1.0
_ABSENT = object()


@dataclass(frozen=True)
class Edit:
    label: str
    image: ImageKey | None  # shown again when the edit is undone or redone
    before: dict[str, Any]  # by field; of a dictionary, only the entries that changed
    after: dict[str, Any]
    is_import: bool = False  # it brought its own past along, and so leaves no trace when it is undone


class History:
    def __init__(self) -> None:
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self._mergeable_until = 0.0

    def record(self, old: Project, new: Project, label: str, image: ImageKey | None, merge: bool) -> None:
        """With `merge`, a quick run of like edits, such as a slider's, becomes one."""
        last = self.done[-1] if self.done else None
        if merge and last and (last.label, last.image) == (label, image) and time.monotonic() < self._mergeable_until:
            old = _patched(old, self.done.pop().before)
        if old != new:
            self.done.append(Edit(label, image, _patch(new, old), _patch(old, new)))
        self.undone.clear()
        self._mergeable_until = time.monotonic() + MERGE_SECONDS if merge and old != new else 0

    def record_import(self, old: Project, new: Project, label: str) -> None:
        self.done.append(Edit(label, None, _patch(new, old), _patch(old, new), is_import=True))
        self.undone.clear()
        self._mergeable_until = 0

    def undo(self, project: Project) -> tuple[Project, Edit]:
        self._mergeable_until = 0
        self.undone.append(edit := self.done.pop())
        return _patched(project, edit.before), edit

    def redo(self, project: Project) -> tuple[Project, Edit]:
        self.done.append(edit := self.undone.pop())
        return _patched(project, edit.after), edit


def _patch(old: Project, new: Project) -> dict[str, Any]:
    patch = {}
    for field in fields(Project):
        was, now = getattr(old, field.name), getattr(new, field.name)
        if isinstance(now, dict):
            if entries := {key: now.get(key, _ABSENT) for key in changed_keys(was, now)}:
                patch[field.name] = entries
        elif was is not now and was != now:
            patch[field.name] = now
    return patch


def _patched(project: Project, patch: dict[str, Any]) -> Project:
    values = dict(patch)
    for name, value in patch.items():
        if isinstance(value, dict):
            values[name] = {key: item for key, item in (getattr(project, name) | value).items() if item is not _ABSENT}
    return replace(project, **values)
