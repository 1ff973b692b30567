"""Polygons and run-length masks from COCO JSON. One file holds many images."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.geometry.shapes import DrawnShape
from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError, size_text
from edgestudio.files.decoding import decoding, read_json
from edgestudio.files.formats.vector import VectorImage, checked_points, checked_size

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
        labels = {str(one["id"]): str(one.get("name", one["id"])) for one in document.get("categories") or ()}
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
    with decoding(path, "COCO JSON with images and annotations"):
        for annotation in annotations:
            label = labels.get(str(annotation.get("category_id")), "")
            shapes += _shapes(place, annotation.get("segmentation") or [], label, size)
    return VectorImage(size, tuple(shapes))


def _shapes(place: str, segmentation: Any, label: str, size: Shape) -> Iterator[DrawnShape]:
    if isinstance(segmentation, dict):
        if tuple(segmentation["size"]) != size:
            raise InputError(f"{place} is {size_text(size)}, and has a mask of {size_text(segmentation['size'])}.")
        yield DrawnShape("mask", label, np.zeros((1, 2)), partial(_area, place, segmentation, size))
        return
    for flat in segmentation if segmentation and isinstance(segmentation[0], list) else filter(None, [segmentation]):
        points = checked_points(place, [flat[start : start + 2] for start in range(0, len(flat), 2)])
        if np.abs(points).max() > _MARGIN * max(size):
            raise InputError(f"{place} has a polygon that reaches far outside it. Check its size.")
        if len(points) < 3:
            yield DrawnShape("line", label, points)
        else:
            yield DrawnShape("polygon", label, points, partial(_area, place, [points.ravel().tolist()], size))


def _area(place: str, segmentation: Any, size: Shape) -> np.ndarray:
    """By COCO's own code, whose polygons cover other pixels than OpenCV's."""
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
