"""Paths as users give them, and the names that runs take from them."""

import os
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.core.settings import MODEL_SUFFIXES
from edgestudio.files.discovery.listing import is_pattern, name_of
from edgestudio.project.model import RunSpec


def absolute(path: str | os.PathLike[str]) -> str:
    """Links are kept, because their names are the ones that the user knows."""
    if not str(path).strip():
        raise InputError("A path is empty. Give a folder, a file or a pattern.")
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def run_from(argument: str) -> RunSpec:
    """Reads `[NAME=]PATH`. A path that exists, or whose folder does, is taken whole."""
    name, separator, path = argument.partition("=")
    if not separator or os.path.exists(argument) or os.path.isdir(os.path.dirname(argument)):  # noqa: PTH110, PTH112, PTH120
        name, path = "", argument
    return RunSpec(name.strip() or default_name(absolute(path)), absolute(path))


def default_name(source: str) -> str:
    path = Path(source)
    if is_pattern(source):
        return name_of(path).replace("*", "").strip("-_. ") or path.parent.name
    if path.suffix.lower() in MODEL_SUFFIXES:
        return path.stem
    return name_of(path) or "run"
