"""Paths as users give them, and the names that runs take from them."""

import os
from pathlib import Path

from edgestudio.core.options import absolute
from edgestudio.files.discovery.listing import is_pattern, name_of
from edgestudio.files.fingerprints import MODEL_SUFFIXES


def named_path(argument: str) -> tuple[str, str]:
    """Reads `[NAME=]PATH`. A path that exists, or whose folder does, is taken whole."""
    name, separator, path = argument.partition("=")
    if not separator or os.path.exists(argument) or os.path.isdir(os.path.dirname(argument)):  # noqa: PTH110, PTH112, PTH120
        name, path = "", argument
    return name.strip() or default_name(absolute(path)), absolute(path)


def default_name(source: str) -> str:
    path = Path(source)
    if is_pattern(source):
        return name_of(path).replace("*", "").strip("-_. ") or path.parent.name
    if path.suffix.lower() in MODEL_SUFFIXES:
        return path.stem
    return name_of(path) or "run"
