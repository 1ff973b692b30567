"""CVAT's XML for images, 1.1. One file holds many images, with the coordinates of the upright photos."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

import numpy as np

from edgestudio.core.geometry.shapes import DrawnShape, box_corners, rotated
from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding
from edgestudio.files.formats.vector import (
    FILLED,
    VectorImage,
    checked_points,
    checked_size,
    pasted,
    patch_and_corner,
    run_lengths,
)

_POINTS = ("points", "skeleton")
_FILLED_ATTRIBUTE = {
    "name": FILLED,
    "mutable": "False",
    "input_type": "checkbox",
    "default_value": "false",
    "values": "false",
}


def is_cvat(path: Path) -> bool:
    with decoding(path, "XML"), path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"")
    return b"<annotations" in start or b"<!DOCTYPE annotations" in start


def read_cvat(path: Path) -> list[tuple[str, Callable[[], VectorImage]]]:
    """Each image's name, and how to read its shapes."""
    with decoding(path, "CVAT's XML"):
        return [(image.attrib["name"], partial(_image, path, image)) for image in cvat_images(path)]


def cvat_images(path: Path) -> list[Element]:
    root = read_xml(path)
    if root.tag != "annotations" or root.find("track") is not None:
        raise InputError(f'{path} is not CVAT\'s XML for images. Export it as "CVAT for images 1.1".')
    return root.findall("image")


def read_xml(path: Path) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    with decoding(path, "XML"):
        try:
            return cast(Element, ElementTree.parse(path).getroot())
        except DefusedXmlException:
            raise InputError(f"{path} defines XML entities, which can expand without end. Export it again.") from None
        except ParseError as error:
            raise InputError(f"{path} is damaged, or is not XML: {error}.") from None


def _image(path: Path, image: Element) -> VectorImage:
    place = f"{path} ({image.get('name')})"
    size = checked_size(place, image.get("height"), image.get("width"))
    with decoding(path, "CVAT's XML"):
        elements = [element for element in image if element.tag not in (*_POINTS, "tag")]
        shapes = tuple(replace(_shape(place, element, size), is_area=_is_area(element)) for element in elements)
    return VectorImage(size, shapes, frozenset("skipped-shapes" for element in image if element.tag in _POINTS))


def _is_area(element: Element) -> bool:
    return element.findtext(f"attribute[@name='{FILLED}']", "").strip().lower() == "true"


def _shape(place: str, element: Element, size: Shape) -> DrawnShape:
    label = element.get("label", "")

    def pairs(*keys: tuple[str, str]) -> np.ndarray:
        return checked_points(place, [(element.get(x), element.get(y)) for x, y in keys])

    if element.tag in ("polyline", "polygon"):
        points = checked_points(place, [point.split(",") for point in element.get("points", "").strip(" ;").split(";")])
        return DrawnShape("line" if element.tag == "polyline" else "polygon", label, points)
    if element.tag == "mask":
        corner = pairs(("left", "top"))
        patch_size = checked_size(place, element.get("height"), element.get("width"))
        runs = [int(run) for run in element.attrib["rle"].split(",")]
        if min(runs) < 0 or sum(runs) > math.prod(patch_size):
            raise InputError(f"{place} has a mask whose runs do not fit its size. Export it again.")
        return DrawnShape("mask", label, corner, partial(_mask, runs, patch_size, corner[0], size))
    if element.tag == "box":
        points = box_corners(*pairs(("xtl", "ytl"), ("xbr", "ybr")).ravel())
    elif element.tag == "ellipse":
        centre, radii = pairs(("cx", "cy"), ("rx", "ry"))
        angles = np.linspace(0, 2 * np.pi, int(np.clip(2 * radii.max(), 16, 720)), endpoint=False)
        points = centre + radii * np.column_stack((np.cos(angles), np.sin(angles)))
    else:
        raise InputError(f"{place} has a {element.tag}, which is not read. Use polylines, polygons or masks.")
    return DrawnShape("polygon", label, rotated(points, float(element.get("rotation", 0))))


def _mask(runs: list[int], patch_size: Shape, corner: np.ndarray, size: Shape) -> np.ndarray:
    """The runs go row by row through the mask's box, and start with the background."""
    values = np.repeat(np.arange(len(runs)) % 2 == 1, runs)
    patch = np.pad(values, (0, math.prod(patch_size) - len(values))).reshape(patch_size)
    return pasted(patch, int(corner[0]), int(corner[1]), size)


def cvat_bytes(images: Mapping[str, VectorImage]) -> bytes:
    """Writes CVAT's XML for images that are keyed by their photos' names."""
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    labels = SubElement(SubElement(SubElement(root, "meta"), "task"), "labels")
    for name in sorted({shape.label for image in images.values() for shape in image.shapes}):
        label = SubElement(labels, "label")
        SubElement(label, "name").text = name
        attribute = SubElement(SubElement(label, "attributes"), "attribute")
        for key, text in _FILLED_ATTRIBUTE.items():
            SubElement(attribute, key).text = text
    for number, (name, image) in enumerate(images.items()):
        height, width = map(str, image.size)
        element = SubElement(root, "image", id=str(number), name=name, width=width, height=height)
        element.extend(_written(shape, image.size) for shape in image.shapes)
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)


def _written(shape: DrawnShape, size: Shape) -> Element:
    values: dict[str, object] = {"label": shape.label, "source": "file", "occluded": 0, "z_order": 0}
    if shape.kind in ("line", "polygon"):
        tag = "polyline" if shape.kind == "line" else "polygon"
        values["points"] = ";".join(f"{x},{y}" for x, y in shape.points.tolist())
    else:
        tag, (patch, left, top) = "mask", patch_and_corner(shape, size)
        values |= {"rle": ", ".join(map(str, run_lengths(patch.ravel()))), "left": left, "top": top}
        values |= {"width": patch.shape[1], "height": patch.shape[0]}
    element = Element(tag, {key: str(value) for key, value in values.items()})
    if shape.is_area:
        SubElement(element, "attribute", name=FILLED).text = "true"
    return element
