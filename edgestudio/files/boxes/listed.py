"""Boxes as a file lists them, before their images and classes are paired with those of the other side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.files.discovery import listing

MAX_BOXES = 20_000_000

BoxKey = int | str


@dataclass(frozen=True)
class ListedImage:
    name: str | None  # of its file, where that is known
    size: Shape | None = None


@dataclass(frozen=True, eq=False)
class TextRows:
    numbers: np.ndarray  # five for each detection, as they were written
    places: np.ndarray  # for each: the index of its file, and its line
    files: Sequence[Path]

    def place(self, index: int) -> str:
        return f"{self.files[self.places[index, 0]]}, line {self.places[index, 1]}"


@dataclass(frozen=True, eq=False)
class ListedBoxes:
    source: Path
    image_keys: list[BoxKey]  # for each box
    class_keys: list[BoxKey]  # a number, or a name
    values: np.ndarray  # for each: left, top, width, height, score, is crowd, is difficult, area (NaN if not given)
    rows: TextRows | None = field(default=None, kw_only=True)  # of detections in text, whose layout is not stated
    images: dict[BoxKey, ListedImage] = field(default_factory=dict)
    classes: dict[BoxKey, str] = field(default_factory=dict)  # the file's own table of names
    is_relative: bool = False  # its sides are shares of the image, as YOLO's are
    other_shapes: tuple[str, ...] = ()  # the kind of each shape that is no box, and was left out


class Lister:
    """Gathers the boxes of the forms that have a file or an element for each image."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._images: dict[BoxKey, ListedImage] = {}
        self._boxes: list[tuple[BoxKey, BoxKey, tuple[float, ...]]] = []

    def add_image(self, name: str, size: Shape | None = None) -> None:
        if name in self._images:
            raise InputError(f"{self._source} lists the image {name} twice. Keep one.")
        self._images[name] = ListedImage(name, size)

    def add_box(
        self, place: str, image: str, key: BoxKey, sides: Sequence[float], score: float = 0, difficult: bool = False
    ) -> None:
        if not all(map(math.isfinite, (*sides, score))) or min(sides[2:]) < 0:
            raise InputError(f"{place}: a box ends before it begins, or is not finite. Check the order of its numbers.")
        if len(self._boxes) >= MAX_BOXES:
            raise InputError(f"{self._source} holds more than the limit of {MAX_BOXES:,} boxes.")
        self._boxes.append((image, key, (*sides, score, 0, difficult, math.nan)))

    def listed(self, is_relative: bool = False) -> ListedBoxes:
        images, keys, rows = map(list, zip(*self._boxes, strict=True)) if self._boxes else ([], [], [])
        values = np.array(rows, float).reshape(-1, 8)
        return ListedBoxes(self._source, images, keys, values, self._images, {}, is_relative)


def image_name(path: str) -> str:
    """The name of the image at a path, with its folders and without its extension."""
    *folders, name = path.strip().replace("\\", "/").split("/")
    return "/".join([*folders, listing.name_of(Path(name))])
