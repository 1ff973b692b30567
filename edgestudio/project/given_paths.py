"""Paths as users give them, and the names that runs take from them."""

import os
import re
from pathlib import Path

from edgestudio.core.options import absolute
from edgestudio.files.discovery.listing import is_pattern, name_of
from edgestudio.files.fingerprints import MODEL_SUFFIXES


def named_path(argument: str) -> tuple[str, str]:
    """Reads `[NAME=]PATH`. An `=` in the name of a file or folder that exists belongs to the path."""
    name, separator, path = argument.partition("=")
    # Windows resolves `..` as text, so it finds `HED=..\..\hed` too. Only the part with the `=` is looked up.
    start = name + separator + re.split(f"[/{re.escape(os.sep)}]", path)[0]
    is_in_a_folder = start == argument and os.path.isdir(os.path.dirname(name))  # noqa: PTH112, PTH120
    if not separator or os.path.exists(start) or is_in_a_folder:  # noqa: PTH110
        name, path = "", argument
    return name.strip() or default_name(absolute(path)), absolute(path)


def default_name(source: str) -> str:
    path = Path(source)
    if is_pattern(source):
        return name_of(path).replace("*", "").strip("-_. ") or path.parent.name
    if path.suffix.lower() in MODEL_SUFFIXES:
        return path.stem
    return name_of(path) or "run"
