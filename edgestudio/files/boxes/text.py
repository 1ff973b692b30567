"""Boxes from a text file for each image: inclusive corners in pixels, or YOLO's shares of the image."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.boxes.listed import BoxKey, ListedBoxes, Lister
from edgestudio.files.decoding import decoding, read_text
from edgestudio.files.discovery import listing

NAME_FILES = ("classes.txt", "data.yaml", "data.yml", "dataset.yaml", "obj.names")
_LARGEST_SHARE = 1.01  # tools round


def read_text_boxes(source: Path, files: Sequence[Path], is_truth: bool) -> ListedBoxes:
    count, lister, rows = 4 if is_truth else 5, Lister(source), []
    for path in files:
        lister.add_image(image := listing.name_of(path.with_suffix("")))
        is_empty = path.is_file() and not path.stat().st_size  # an image without boxes
        for number, line in enumerate([] if is_empty else read_text(path).splitlines(), 1):
            if line.strip() and not line.lstrip().startswith("#"):
                rows.append((place := f"{path}, line {number}", image, *_row(place, line, count)))
    are_numbered = all(name.isdecimal() for _, _, name, _, _ in rows)
    is_yolo = are_numbered and bool(rows) and _are_shares([numbers for *_, numbers, _ in rows])
    for place, image, name, numbers, is_difficult in rows:
        if is_yolo:
            x, y, width, height, *score = numbers
            sides = x - width / 2, y - height / 2, width, height
        else:
            *score, left, top, right, bottom = numbers
            sides = left, top, right - left + 1, bottom - top + 1
        lister.add_box(place, image, int(name) if are_numbered else name, sides, sum(score), is_difficult and is_truth)
    if not is_yolo and rows and all(max(numbers[-4:]) <= _LARGEST_SHARE for *_, numbers, _ in rows):
        raise InputError(
            f"The boxes of {source} are within one pixel. If they are YOLO's, begin each row with a number."
        )
    return lister.listed(is_yolo)


def names_beside(folder: Path) -> Path | None:
    """Finds the file of class names in or above the folder. Ultralytics keeps it two folders above `labels/val`."""
    paths = (parent / name for parent in (folder, *folder.parents[:2]) for name in NAME_FILES)
    return next(filter(Path.is_file, paths), None)


def read_class_names(path: Path) -> dict[BoxKey, str]:
    """A name on each line, or YAML with `names`. They are counted from 0."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return {number: line.strip() for number, line in enumerate(read_text(path).rstrip().splitlines())}
    import yaml

    with decoding(path, "YAML with a list of `names`"):
        names = yaml.load(read_text(path), yaml.BaseLoader)["names"]  # all text: a class may be called `no` or `007`
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        return {int(number): name.strip() for number, name in pairs}


def _row(place: str, line: str, count: int) -> tuple[str, list[float], bool]:
    """Reads a line as a class name, which may hold spaces, its numbers, and whether the box is difficult."""
    words = [word.strip(",;") for word in line.split()] if " " in line.strip() or "\t" in line else []
    separator = r"\s*;\s*" if ";" in line else r"\s*,\s*"
    words = [word for word in words if word] if len(words) > count else re.split(separator, line.strip())
    is_difficult = words[-1].lower() == "difficult"
    words = words[: len(words) - is_difficult]
    name, numbers = " ".join(words[:-count]), list(map(_number, words[-count:]))
    has_more = len(words) > count + 1 and _number(words[-count - 1]) is not None
    if not name or None in numbers or (has_more and ("." in words[-count - 1] or _number(words[0]) is not None)):
        score = "" if count == 4 else " score"
        wanted = f"`class{score} x1 y1 x2 y2`, or YOLO's `class cx cy w h{score}`"
        raise InputError(f"{place}: {line.strip()[:60]!r} is not {wanted}.")
    return re.sub(r"^(\d+)\.0+(e\+00)?$", r"\1", name), cast(list[float], numbers), is_difficult


def _number(word: str) -> float | None:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return None


def _are_shares(rows: list[list[float]]) -> bool:
    """Whether the numbers are fractions of the image's size. A box may reach a little beyond its image."""
    return bool(np.mean(np.max(rows, axis=1) <= _LARGEST_SHARE) > 0.5 and np.max(rows) < 2)
