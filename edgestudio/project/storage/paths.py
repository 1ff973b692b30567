"""Paths as the project file stores them: relative to itself, so that it can move together with its data."""

import os
from pathlib import Path, PureWindowsPath

from edgestudio.core.options import absolute
from edgestudio.files.discovery.listing import source_exists


def stored_path(source: str, project_file: Path) -> str:
    """The path to store. It is valid from the project file's real folder, so through any link to the project."""
    named, real = _folders(project_file)
    if _is_foreign(source):
        return source
    try:
        relative = os.path.relpath(source, named)
        if not _same_place(absolute(real / relative), source):
            through_links = os.path.join(os.path.realpath(Path(source).parent), Path(source).name)  # noqa: PTH118
            relative = min((os.path.relpath(path, real) for path in (source, through_links)), key=len)
    except ValueError:  # on another drive
        return source
    return Path(relative).as_posix()


def source_path(stored: str, project_file: Path) -> str:
    if _is_foreign(stored):
        return stored
    named, real = _folders(project_file)
    candidates = []
    for text in (stored, stored.replace("\\", "/")):
        by_name, by_place = absolute(named / text), absolute(real / text)
        candidates += [by_name, by_place] if _same_place(by_name, by_place) else [by_place, by_name]
    return next(filter(source_exists, candidates), candidates[2])


def _folders(project_file: Path) -> tuple[Path, Path]:
    return Path(absolute(project_file)).parent, Path(os.path.realpath(project_file)).parent


def _same_place(path: str, other: str) -> bool:
    return os.path.realpath(path) == os.path.realpath(other)


def _is_foreign(path: str) -> bool:
    """A path with a Windows drive, on another system. It is kept as it is."""
    return bool(PureWindowsPath(path).drive) and not Path(path).is_absolute()
