"""The files that a project reads. No write may replace one, or put a file where it would be taken for one."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.discovery.listing import IMAGES, name_of

FileIdentity = tuple[int, int] | str  # it sees through links, and through a name's case


@dataclass(frozen=True)
class Inputs:
    files: frozenset[Path] = frozenset()
    folders: frozenset[Path] = frozenset()  # whose files are listed
    trees: frozenset[Path] = frozenset()  # whose subfolders are listed
    overwrite: bool = False  # the user lets a folder's export replace any file but these

    def overwriting(self, overwrite: bool = True) -> "Inputs":
        return replace(self, overwrite=overwrite)

    def require_not_input(self, path: Path) -> None:
        if (identity := _identity(path)) and identity in self._file_identities:
            raise InputError(f"{path} is one of the inputs, which are never written to. Choose another name.")
        if self.folders and path.suffix.lower() in IMAGES and (_identity(path.parent), name_of(path)) in self._names:
            raise InputError(f"{path} would be taken for one of the inputs beside it. Choose another name.")

    def require_apart(self, folder: Path) -> None:
        """Refuses to fill a folder with pictures or ground truth where they would be read as inputs."""
        if _identity(folder) in _identities([*self.folders, *self.trees]):
            raise InputError(f"{folder} holds inputs, which are never written to. Choose another folder.")
        if _identity(folder.parent) in _identities(self.trees):
            raise InputError(
                f"{folder} would be read as a part of the inputs in {folder.parent}. Choose another folder."
            )

    @cached_property
    def _file_identities(self) -> set[FileIdentity]:
        return _identities(self.files)

    @cached_property
    def _names(self) -> set[tuple[FileIdentity, str]]:
        folders = {folder: identity for folder in self.folders if (identity := _identity(folder))}
        return {(folders[file.parent], name_of(file)) for file in self.files if file.parent in folders}


NO_INPUTS = Inputs()  # for EdgeStudio's own files


def _identity(path: Path) -> FileIdentity | None:
    try:
        status = path.stat()
    except OSError:
        return None
    if not status.st_ino:  # some network and cloud drives number no files
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def _identities(paths: Iterable[Path]) -> set[FileIdentity]:
    return {identity for path in paths if (identity := _identity(path))}
