"""Polygons and run-length masks from COCO JSON. One file holds many images."""

import json
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.geometry.shapes import DrawnShape, box_corners, rotated, shapes_mask
from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError, size_text
from edgestudio.files.decoding import decoding, read_json
from edgestudio.files.formats.vector import FILLED, VectorImage, checked_points, checked_size

COCO_FOLDER = "annotations"  # where tools look for a data set's JSON
_MARGIN = 4  # times the image's size; pycocotools walks each side of a polygon, however long
warnings.filterwarnings("ignore", module="pycocotools")


def is_coco(path: Path) -> bool:
    if not path.is_file():
        return False
    content = path.read_bytes().replace(b"\0", b"")
    return all(key in content for key in (b'"images"', b'"annotations"', b'"file_name"'))


def read_coco(path: Path) -> list[tuple[str, Callable[[], VectorImage]]]:
    """Each image's name, and how to read its shapes."""
    document = read_json(path)
    with decoding(path, "COCO JSON with images and annotations"):
        labels = {str(entry["id"]): str(entry.get("name", entry["id"])) for entry in document.get("categories") or ()}
        by_image = defaultdict(list)
        for annotation in document["annotations"]:
            by_image[str(annotation["image_id"])].append(annotation)
        if unknown := set(by_image) - {str(image["id"]) for image in document["images"]}:
            raise InputError(f"{path} has annotations for the image_id {min(unknown)}, which is not among its images.")
        if by_image and not any(annotation.get("segmentation") for annotation in document["annotations"]):
            raise InputError(f"{path} holds boxes, and no polygons or masks. Score it with `edgestudio boxes`.")
        return [
            (image["file_name"], partial(_image, path, image, by_image[str(image["id"])], labels))
            for image in document["images"]
        ]


def _image(path: Path, image: dict[str, Any], annotations: list[dict[str, Any]], labels: dict[str, str]) -> VectorImage:
    place = f"{path} ({image['file_name']})"
    size, shapes = checked_size(place, image.get("height"), image.get("width")), list[DrawnShape]()
    findings = set()
    with decoding(path, "COCO JSON with images and annotations"):
        for annotation in annotations:
            label = labels.get(str(annotation.get("category_id")), "")
            attributes = given if isinstance(given := annotation.get("attributes"), dict) else {}
            drawn = list(_shapes(place, annotation.get("segmentation") or [], label, size))
            if not drawn:
                drawn = list(_shapes(place, _box_outline(place, annotation.get("bbox"), attributes), label, size))
                findings.add("box-outlines" if drawn else "skipped-shapes")
            shapes += [replace(shape, is_area=attributes.get(FILLED) is True) for shape in drawn]
    return VectorImage(size, tuple(shapes), frozenset(findings))


def _box_outline(place: str, box: Any, attributes: dict[str, Any]) -> list[float]:
    """A box as a flat polygon, which is empty if the box has no size. CVAT gives its rotation as an attribute."""
    if not box:
        return []
    corner, sides = checked_points(place, [box[:2], box[2:]])
    corners = rotated(box_corners(*corner, *(corner + sides)), float(attributes.get("rotation") or 0))
    return list(corners.ravel()) if sides.any() else []


def _shapes(place: str, segmentation: Any, label: str, size: Shape) -> Iterator[DrawnShape]:
    if isinstance(segmentation, dict):
        if tuple(segmentation["size"]) != size:
            raise InputError(f"{place} is {size_text(size)}, and has a mask of {size_text(segmentation['size'])}.")
        yield DrawnShape("mask", label, np.zeros((1, 2)), partial(_area, place, segmentation, size))
        return
    for flat in filter(None, segmentation if segmentation and isinstance(segmentation[0], list) else [segmentation]):
        points = checked_points(place, [flat[start : start + 2] for start in range(0, len(flat), 2)])
        if np.abs(points).max() > _MARGIN * max(size):
            raise InputError(f"{place} has a polygon that reaches far outside it. Check its size.")
        if len(points) < 3:
            yield DrawnShape("line", label, points)
        else:
            yield DrawnShape("polygon", label, points, partial(_area, place, [points.ravel().tolist()], size))


def _area(place: str, segmentation: Any, size: Shape) -> np.ndarray:
    """Fills a segmentation with COCO's own code, whose polygons cover other pixels than OpenCV's."""
    from pycocotools import mask

    try:
        counts = segmentation["counts"] if isinstance(segmentation, dict) else None
        if isinstance(counts, list) and sum(counts) != size[0] * size[1]:
            raise ValueError
        if isinstance(counts, str) and _fits_in(counts, size[0] * size[1] - 1):
            raise ValueError
        encoded = segmentation if isinstance(counts, str) else mask.frPyObjects(segmentation, *size)
        return np.ascontiguousarray(mask.decode(encoded).reshape(size) != 0)
    except (ValueError, TypeError, KeyError, OverflowError):
        raise InputError(f"{place} has a mask whose runs do not fit its size. Export it again.") from None


def _fits_in(counts: str, pixels: int) -> bool:
    """pycocotools refuses runs that are too long, and leaves stray memory after runs that are too short."""
    from pycocotools import mask

    try:
        mask.decode({"size": [pixels, 1], "counts": counts})
    except ValueError:
        return False
    return True


def coco_bytes(images: Mapping[str, VectorImage]) -> bytes:
    """Writes COCO JSON for images that are keyed by their photos' names."""
    labels = sorted({shape.label for image in images.values() for shape in image.shapes})
    annotations = [
        _written(shapes, image.size) | {"image_id": number, "category_id": labels.index(shapes[0].label) + 1}
        for number, image in enumerate(images.values(), 1)
        for shapes in _instances(image)
    ]
    document = {
        "info": {},
        "licenses": [],
        "images": [
            {"id": number, "file_name": name, "height": image.size[0], "width": image.size[1]}
            for number, (name, image) in enumerate(images.items(), 1)
        ],
        "categories": [{"id": number, "name": name, "supercategory": ""} for number, name in enumerate(labels, 1)],
        "annotations": [{"id": number} | annotation for number, annotation in enumerate(annotations, 1)],
    }
    return json.dumps(document).encode()


def _instances(image: VectorImage) -> list[list[DrawnShape]]:
    """COCO has no lines, so those of one label become one mask."""
    lines = defaultdict(list)
    for shape in image.shapes:
        if not shape.is_closed:
            lines[shape.label].append(shape)
    return [*lines.values(), *([shape] for shape in image.shapes if shape.is_closed)]


def _written(shapes: list[DrawnShape], size: Shape) -> dict[str, Any]:
    """Writes shapes as run lengths, since COCO would fill another tool's polygon with other pixels."""
    from pycocotools import mask

    first, runs = shapes[0], mask.encode(np.asfortranarray(shapes_mask(shapes, size, filled=True), np.uint8))
    is_coco_polygon = first.kind == "polygon" and first.area is not None
    encoded = {"size": list(size), "counts": runs["counts"].decode()}
    return {
        "segmentation": [first.points.ravel().tolist()] if is_coco_polygon else encoded,
        "area": int(mask.area(runs)),
        "bbox": mask.toBbox(runs).tolist(),
        "iscrowd": 0,
        "attributes": {FILLED: first.is_area or not first.is_closed},
    }
