"""A run that keeps the maps of each class in a folder of their own."""

import re
from collections.abc import Sequence
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.discovery import listing
from edgestudio.files.label_images import EdgeClass

_NUMBERED = re.compile(r"class[-_ ]?(\d+)", re.IGNORECASE)


def has_class_folders(folder: Path) -> bool:
    return any(_NUMBERED.fullmatch(subfolder.name) for subfolder in listing.subfolders(folder))


def class_folders(source: str, classes: Sequence[EdgeClass]) -> dict[int, Path]:
    """The folder of each class, by number. It is called `class_007`, `class_7`, or by the class's name."""
    named = {_plain(edge_class.name): edge_class.id for edge_class in classes}
    found: dict[int, Path] = {}
    for folder in [Path(source)] if _NUMBERED.fullmatch(Path(source).name) else listing.subfolders(Path(source)):
        number = int(match[1]) if (match := _NUMBERED.fullmatch(folder.name)) else named.get(_plain(folder.name))
        if number == 0:
            raise InputError(f"{folder} is class 0, and classes are counted from 1. Raise each folder's number by one.")
        if number is not None and found.setdefault(number, folder) != folder:
            raise InputError(f"{found[number]} and {folder} are both class {number}. Keep one.")
    return found


def _plain(name: str) -> str:
    return re.sub(r"[-_ ]", "", listing.composed(name).casefold())
