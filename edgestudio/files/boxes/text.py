"""Boxes from a text file for each image: inclusive corners in pixels, or YOLO's shares of the image."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.boxes.listed import BoxKey, ListedBoxes, Lister, TextRows
from edgestudio.files.boxes.rows import are_shares, laid_out, possible_layouts
from edgestudio.files.decoding import decoding, read_text
from edgestudio.files.discovery import listing

NAME_FILES = ("classes.txt", "data.yaml", "data.yml", "dataset.yaml", "obj.names")


def read_text_boxes(source: Path, files: Sequence[Path], is_truth: bool) -> ListedBoxes:
    """Detections are read in the most usual layout that their numbers allow. The ground truth may then show another."""
    lister, rows, places = Lister(source), [], []
    for index, path in enumerate(files):
        lister.add_image(image := listing.name_of(path.with_suffix("")))
        is_empty = path.is_file() and not path.stat().st_size  # an image without boxes
        for number, line in enumerate([] if is_empty else read_text(path).splitlines(), 1):
            if is_row(line):
                rows.append((place := f"{path}, line {number}", image, *_row(place, line, 4 if is_truth else 5)))
                places.append((index, number))
    if not rows:
        return lister.listed()
    written = np.array([numbers for *_, numbers, _ in rows])
    are_numbered, is_yolo = all(name.isdecimal() for _, _, name, _, _ in rows), is_truth and are_shares(written)
    if is_yolo and not are_numbered:
        raise InputError(
            f"The boxes of {source} are within one pixel. If they are YOLO's, begin each row with a number."
        )
    for place, image, name, numbers, is_difficult in rows:
        sides = _truth_sides(numbers, is_yolo) if is_truth else (0, 0, 0, 0)  # a layout fills them in
        lister.add_box(place, image, int(name) if are_numbered else name, sides, 0, is_difficult and is_truth)
    if is_truth:
        return lister.listed(is_yolo)
    listed = replace(lister.listed(), rows=TextRows(written, np.array(places), files))
    return laid_out(listed, possible_layouts(written)[0])


def is_row(line: str) -> bool:
    """Whether the line is neither blank nor a comment."""
    return line.lstrip()[:1] not in ("", "#")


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


def _truth_sides(numbers: list[float], is_yolo: bool) -> tuple[float, ...]:
    if is_yolo:
        x, y, width, height = numbers
        return x - width / 2, y - height / 2, width, height
    left, top, right, bottom = numbers
    return left, top, right - left + 1, bottom - top + 1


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
        raise InputError(f"{place}: {line.strip()[:60]!r} is not {wanted}. {_other_kind(line, count)}".strip())
    if not all(map(math.isfinite, cast(list[float], numbers))):
        raise InputError(f"{place}: a number is not finite.")
    return _class_name(name), cast(list[float], numbers), is_difficult


def _class_name(written: str) -> str:
    """Gives a class's number as a whole one. Saved in an array with its box, 12 becomes 12.0 or 1.2e+01."""
    is_whole = re.fullmatch(r"\d+\.\d+(e\+\d\d)?", written) and float(written).is_integer()
    return str(int(float(written))) if is_whole else written


def _other_kind(line: str, count: int) -> str:
    """Names a row of Ultralytics that is not the wanted box. All begin with a class and shares of the image."""
    numbers = [number for word in line.split() if (number := _number(word)) is not None]
    if len(numbers) != len(line.split()) or len(numbers) < 5 or not are_shares(np.array([numbers[1:5]])):
        return ""
    if len(numbers) == 5:
        return "It has no score. In Ultralytics, save the predictions with save_txt=True and save_conf=True."
    if len(numbers) == 6 and count == 4:
        return "It has a score, so it is a detection and not ground truth."
    if len(numbers) == 7 and numbers[-1] >= 1 and numbers[-1].is_integer():
        return "It ends in the id of a track. In Ultralytics, save the boxes from predict."
    kind = "an oriented box (OBB) or a segment" if len(numbers) in (9, 10) else "a segment or a pose"
    return f"It looks like {kind} from Ultralytics. Only upright boxes are scored, as its detect task writes them."


def _number(word: str) -> float | None:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        return None
