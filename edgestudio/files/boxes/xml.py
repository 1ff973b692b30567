"""Boxes from PASCAL VOC's XML, whose corners are inclusive, and from CVAT's, whose corners are not."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from edgestudio.core.maps import Shape
from edgestudio.core.messages import ADD_TRUTH, InputError
from edgestudio.files.boxes.listed import ListedBoxes, Lister, image_name
from edgestudio.files.decoding import decoding
from edgestudio.files.discovery import listing
from edgestudio.files.formats.cvat import cvat_images, read_xml

_SCORE_NAMES = ("score", "confidence", "conf")


def read_voc(source: Path, files: Sequence[Path], is_truth: bool) -> ListedBoxes:
    """An image is called as its XML file is: the name inside often outlives a renaming."""
    lister = Lister(source)
    for path in files:
        root, image = read_xml(path), listing.name_of(path)
        with decoding(path, "PASCAL VOC's XML"):
            if root.tag != "annotation":
                raise ValueError
            lister.add_image(image, _size(root.findtext("size/height"), root.findtext("size/width")))
            for box in root.iterfind("object"):
                corners = (box.findtext(f"bndbox/{key}") for key in ("xmin", "ymin", "xmax", "ymax"))
                left, top, right, bottom = map(_number, corners)
                score = 0 if is_truth else _score(path, (box.findtext(name) for name in _SCORE_NAMES))
                is_difficult = (box.findtext("difficult") or "").strip().lower() in ("1", "true")
                sides = left, top, right - left + 1, bottom - top + 1
                lister.add_box(str(path), image, _name(box.findtext("name")), sides, score, is_difficult and is_truth)
    return lister.listed()


def read_cvat_boxes(path: Path, is_truth: bool) -> ListedBoxes:
    lister, other_shapes = Lister(path), []
    for element in cvat_images(path):
        other_shapes += [shape.tag for shape in element if shape.tag not in ("box", "tag")]
        with decoding(path, "CVAT's XML"):
            image = image_name(element.attrib["name"])
            lister.add_image(image, _size(element.get("height"), element.get("width")))
            for box in element.iterfind("box"):
                if _number(box.get("rotation", "0")) % 180:
                    raise InputError(f"{path} has a rotated box in {image}. Only upright boxes are scored.")
                left, top, right, bottom = (_number(box.get(key)) for key in ("xtl", "ytl", "xbr", "ybr"))
                score = 0 if is_truth else _score(path, (_attribute(box, name) for name in _SCORE_NAMES))
                is_difficult = is_truth and _attribute(box, "difficult") == "true"
                sides = left, top, right - left, bottom - top
                lister.add_box(f"{path} ({image})", image, _name(box.get("label")), sides, score, is_difficult)
    return replace(lister.listed(), other_shapes=tuple(other_shapes))


def _attribute(box: Element, name: str) -> str:
    return box.findtext(f"attribute[@name='{name}']", "").strip().lower()


def _number(text: str | None) -> float:
    return float((text or "").replace(",", "."))


def _name(text: str | None) -> str:
    if not (name := (text or "").strip()):
        raise ValueError("a box has no class")
    return name


def _score(path: Path, texts: Iterable[str | None]) -> float:
    if (text := next(filter(None, texts), None)) is None:
        raise InputError(f"{path} has a box without a score, so it is ground truth.", ADD_TRUTH)
    return _number(text)


def _size(height: str | None, width: str | None) -> Shape | None:
    size = round(_number(height or "0")), round(_number(width or "0"))
    return size if min(size) > 0 else None
