"""LabelMe's JSON. Its coordinates are those of the upright photo."""

import base64
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.geometry.shapes import DrawnShape, box_corners
from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding, read_json
from edgestudio.files.formats.images import decode_image, png_bytes, read_image, upright_shape
from edgestudio.files.formats.vector import FILLED, VectorImage, checked_points, checked_size, pasted, patch_and_corner

_FOUR_CORNERS = ("oriented_rectangle", "rotation", "quadrilateral")  # the last two are X-AnyLabeling's
_KINDS = {"line": "line", "linestrip": "line", "polygon": "polygon"} | dict.fromkeys(_FOUR_CORNERS, "polygon")


def is_labelme(path: Path) -> bool:
    return path.is_file() and b'"shapes"' in path.read_bytes().replace(b"\0", b"")  # UTF-16 too, to be refused by name


def read_labelme(path: Path) -> VectorImage:
    document = read_json(path)
    if not isinstance(document, dict) or not isinstance(document.get("shapes"), list):
        raise InputError(f"{path} is neither LabelMe's JSON, which has shapes, nor COCO's, which has images.")
    with decoding(path, "LabelMe's JSON"):
        size = _size(path, document)
        shapes = [_shape(f"{path}, shape {number},", item, size) for number, item in enumerate(document["shapes"], 1)]
        pairs = zip(shapes, (item.get("flags") or {} for item in document["shapes"]), strict=True)
        marked = [replace(shape, is_area=flags.get(FILLED) is True) for shape, flags in pairs if shape]
    return VectorImage(size, tuple(marked), frozenset({"skipped-shapes"} if None in shapes else ()))


def labelme_photo(path: Path) -> tuple[Path, str | None] | None:
    """The photo that a readable LabelMe file names, and the copy of it that the file may hold."""
    document = read_json(path)
    return (_photo_path(path, document), document.get("imageData")) if document.get("imagePath") else None


def _photo_path(path: Path, document: dict[str, Any]) -> Path:
    return path.parent / str(document.get("imagePath")).replace("\\", "/")


def labelme_bytes(image: VectorImage, photo: str, photo_data: str | None) -> bytes:
    """Writes one image's shapes. `photo` is the photo's path from the JSON's folder."""
    document: dict[str, Any] = {
        "version": "5.5.0",
        "flags": {},
        "shapes": [_written(shape, image.size) for shape in image.shapes],
        "imagePath": photo,
        "imageData": photo_data,
        "imageHeight": image.size[0],
        "imageWidth": image.size[1],
    }
    return json.dumps(document).encode()


def _written(shape: DrawnShape, size: Shape) -> dict[str, Any]:
    kind, points, mask = "linestrip" if shape.kind == "line" else shape.kind, shape.points.tolist(), None
    if kind == "mask":
        patch, left, top = patch_and_corner(shape, size)
        points = [[left, top], [left + patch.shape[1] - 1, top + patch.shape[0] - 1]]
        mask = base64.b64encode(png_bytes(np.multiply(patch, 255, dtype=np.uint8))).decode()
    flags = {FILLED: True} if shape.is_area else {}
    return {"label": shape.label, "points": points, "group_id": None, "shape_type": kind, "flags": flags, "mask": mask}


def _size(path: Path, document: dict[str, Any]) -> Shape:
    height, width = document.get("imageHeight"), document.get("imageWidth")
    if height is not None and width is not None:
        return checked_size(path, height, width)
    if document.get("imageData"):
        return upright_shape(decode_image(path, base64.b64decode(document["imageData"])))
    photo = _photo_path(path, document)
    if not photo.is_file():
        raise InputError(f"{path} has no imageHeight and imageWidth, and its photo {photo} is not there to tell them.")
    return upright_shape(read_image(photo))


def _shape(place: str, item: dict[str, Any], size: Shape) -> DrawnShape | None:
    kind, label = item.get("shape_type") or "polygon", str(item.get("label") or "")
    if kind in ("point", "points"):
        return None
    if kind in _KINDS:
        return DrawnShape(
            _KINDS[kind], label, checked_points(place, item.get("points"), 4 if kind in _FOUR_CORNERS else 1)
        )
    if kind not in ("rectangle", "circle", "mask"):
        raise InputError(f"{place} is of the type {kind!r}. Use lines, line strips, polygons or masks.")
    points = checked_points(place, item.get("points"), least=2)
    if kind == "rectangle":
        return DrawnShape("polygon", label, box_corners(*points.min(axis=0), *points.max(axis=0)))
    if kind == "circle":
        return DrawnShape("circle", label, points[:2])
    patch = np.atleast_3d(decode_image(place, base64.b64decode(item["mask"])).numbers)[..., 0] != 0
    left, top = points.min(axis=0).astype(int).tolist()
    return DrawnShape("mask", label, points, lambda: pasted(patch, left, top, size))
