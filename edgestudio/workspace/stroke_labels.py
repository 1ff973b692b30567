"""The labels that strokes can have: the project's, and those that truth files bring."""

import zlib
from collections.abc import Iterable

from edgestudio.project.drawing import Label
from edgestudio.project.model import Project
from edgestudio.render.colours import LABEL_COLOURS


def label_of(project: Project, label: str) -> Label:
    """One that only a file names has the same colour on every image."""
    colour = LABEL_COLOURS[zlib.crc32(label.encode(errors="replace")) % len(LABEL_COLOURS)]
    return next((one for one in project.labels if one.id == label), Label(label, label, colour))


def labels_with(project: Project, used: Iterable[str | None]) -> list[Label]:
    ids = dict.fromkeys([*(one.id for one in project.labels), *sorted(filter(None, set(used)))])
    return [label_of(project, label) for label in ids]
