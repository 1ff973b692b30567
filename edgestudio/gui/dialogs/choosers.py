"""The system's file dialogs. Those that read, those that write a file and those that fill a folder each start where
their last one ended.
"""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from edgestudio.workspace import preferences

_READ, _WRITTEN, _FILLED = "folder", "export folder", "parent of exported folders"
_KINDS = {".edgestudio": "EdgeStudio project", ".edgemodel": "Taught detector", ".py": "Python", ".cpp": "C++"}


def folder(parent: QWidget, title: str) -> Path | None:
    return _noted(QFileDialog.getExistingDirectory(parent, title, _start()))


def new_folder(parent: QWidget, title: str) -> Path | None:
    start = preferences.recall(_FILLED, _start(_WRITTEN))
    return _noted(QFileDialog.getExistingDirectory(parent, title, start), _FILLED)


def file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    return _noted(QFileDialog.getOpenFileName(parent, title, _start(), kinds)[0])


def files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return [path for name in QFileDialog.getOpenFileNames(parent, title, _start(), kinds)[0] if (path := _noted(name))]


def new_file(parent: QWidget, title: str, stem: str, suffixes: tuple[str, ...]) -> Path | None:
    kinds = {f"{_KINDS.get(suffix, suffix[1:].upper())} (*{suffix})": suffix for suffix in suffixes}
    suggested = Path(_start(_WRITTEN)) / f"{stem}{suffixes[0]}"
    name, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(kinds))
    path = _noted(name, _WRITTEN)
    if path is None or path.suffix.lower() in suffixes:
        return path
    path = path.with_name(path.name + kinds.get(kind, suffixes[0]))
    # The dialog asked about the name without the suffix, if at all.
    if not path.exists():
        return path
    answer = QMessageBox.question(parent, title, "That file exists. Replace it?")
    return path if answer == QMessageBox.StandardButton.Yes else None


def _start(kind: str = _READ) -> str:
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return preferences.recall(kind, str(documents if kind == _WRITTEN and documents.is_dir() else Path.home()))


def _noted(name: str, kind: str = _READ) -> Path | None:
    if name:
        preferences.remember(**{kind: str(Path(name).parent)})
    return Path(name) if name else None
