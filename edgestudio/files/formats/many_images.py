"""Files that hold the truth of many images. Each is parsed once, not once for each image."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import MAX_ANNOTATORS
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.coco_shapes import is_coco, read_coco
from edgestudio.files.formats.cvat import is_cvat, read_cvat
from edgestudio.files.formats.vector import VectorImage
from edgestudio.files.origins import Part


def is_collection(path: Path) -> bool:
    suffix = path.suffix.lower()
    return is_cvat(path) if suffix == ".xml" else suffix == ".json" and is_coco(path)


def image_names(path: Path) -> list[str]:
    return list(_images(path, signature(path)))


def read_part(part: Part) -> VectorImage:
    read = _images(part.file, signature(part)).get(str(part.which))
    if read is None:
        raise InputError(f"{part.file} no longer holds {part.which}.")
    return read()


@lru_cache(maxsize=MAX_ANNOTATORS)
def _images(path: Path, _signature: object) -> dict[str, Callable[[], VectorImage]]:
    images = read_cvat(path) if path.suffix.lower() == ".xml" else read_coco(path)
    if repeated := [name for name, count in Counter(name for name, _ in images).items() if count > 1]:
        raise InputError(f"{path} lists the image {repeated[0]} twice. Keep one, or give each annotator a file.")
    return dict(images)
