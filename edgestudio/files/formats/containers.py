"""Files that hold named arrays: `.npy`, `.npz` and `.mat`."""

import zipfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from edgestudio.core.messages import InputError, examples
from edgestudio.files.decoding import check_pages, check_size, decoding
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.decoded import Decoded
from edgestudio.files.formats.matlab import read_matlab
from edgestudio.files.origins import NamedArray, Origin, Part, Stored, file_of
from edgestudio.files.recent import Recent

CONTAINERS = (".mat", ".npy", ".npz")
_MOST_CHANNELS = 4
_volumes = Recent[dict[str, np.ndarray]](lambda arrays: sum(array.nbytes for array in arrays.values()), 2_000_000_000)


def is_container(origin: Origin) -> bool:
    return not isinstance(origin, NamedArray) and file_of(origin).suffix.lower() in CONTAINERS


def read_container(origin: Stored) -> dict[str, Any]:
    """A part of a file holds one array: a slice of its volume, or one that it names."""
    if isinstance(origin, Part):
        return _read_part(origin)
    if origin.suffix.lower() == ".mat":
        return read_matlab(origin)
    with decoding(origin, "a NumPy file"), origin.open("rb") as file:
        if file.read(2) != b"PK":
            return {origin.stem: _read_array(origin, file)}
        with zipfile.ZipFile(file) as archive:
            return {name: _read_array(origin, archive.open(f"{name}.npy")) for name in _members(archive)}


def array_picture(origin: Origin, values: np.ndarray) -> Decoded:
    if values.ndim > 3:
        raise InputError(f"{origin} holds an array of shape {values.shape}, not one edge map. Save each map by itself.")
    if values.ndim == 3 and values.shape[0] < values.shape[2]:  # planes first
        values = np.moveaxis(values, 0, 2)
    return Decoded(values, has_alpha=values.ndim == 3 and values.shape[2] == 4)


def read_picture(origin: Stored) -> Decoded:
    arrays = image_arrays(read_container(origin))
    if len(arrays) != 1:
        raise InputError(f"{origin} holds {examples(list(arrays)) or 'no 2-D array'}. Save a photo as its only array.")
    return array_picture(origin, *arrays.values())


def array_names(path: Path) -> list[str]:
    """The arrays that could be images. A file that cannot be read has none, and is reported when they are needed."""
    return list(_shapes(path, signature(path)))


def slice_count(path: Path) -> int:
    """How many slices the file's only array has if it is taken as a volume, and else 1."""
    shapes = list(_shapes(path, signature(path)).values())
    if len(shapes) != 1 or len(shape := shapes[0]) != 3 or shape[2] <= _MOST_CHANNELS < shape[0]:
        return 1
    check_pages(path, count := shape[_slice_axis(path, shape)])
    return count


def _slice_axis(path: Path, shape: tuple[int, ...]) -> int:
    """Slices lie along an end axis that differs from two equal sides, or is far the shortest.

    Failing that, they lie along MATLAB's last axis, or NumPy's first.
    """
    first, middle, last = shape
    if (first == middle) != (middle == last):
        return 2 if first == middle else 0
    if 2 * min(first, last) < sorted(shape)[1]:
        return 2 if last < first else 0
    return 2 if path.suffix.lower() == ".mat" else 0


@lru_cache(maxsize=4096)
def _shapes(path: Path, _signature: object) -> dict[str, tuple[int, ...]]:
    """The shape of each array, without its axes of length 1. Of NumPy's files, only the headers are read."""
    with suppress(InputError), decoding(path, "a file of arrays"), path.open("rb") as file:
        if path.suffix.lower() == ".mat":
            contents = read_matlab(path)
            return {name: array.shape for name, array in image_arrays(contents).items() if name in contents}
        if file.read(2) != b"PK":
            shapes = {path.stem: _header(file)[0]}
        else:
            with zipfile.ZipFile(file) as archive:
                shapes = {name: _header(archive.open(f"{name}.npy"))[0] for name in _members(archive)}
        sides = {name: tuple(side for side in shape if side != 1) for name, shape in shapes.items()}
        return {name: shape for name, shape in sides.items() if len(shape) > 1 and all(shape)}
    return {}


def _read_part(part: Part) -> dict[str, np.ndarray]:
    path = part.file
    with decoding(path, "the file of arrays that it was"):
        if isinstance(part.which, str) and path.suffix.lower() == ".npz":
            with zipfile.ZipFile(path) as archive:
                return {part.which: _read_array(path, archive.open(f"{part.which}.npy"))}
        if path.suffix.lower() == ".npy":  # mapped, so that a slice of a large volume costs only itself
            arrays = {path.stem: np.load(path, mmap_mode="r").squeeze()}
        else:
            arrays = _volumes.get(path, [path], lambda: image_arrays(read_container(path)))
        if isinstance(part.which, str):
            return {part.which: arrays[part.which]}
        ((name, volume),) = arrays.items()
        plane = np.moveaxis(volume, _slice_axis(path, volume.shape), 0)[part.which - 1]
        check_size(part, plane.shape)
        return {name: np.array(plane, order="C")}


def image_arrays(contents: dict[str, Any], prefix: str = "") -> dict[str, np.ndarray]:
    """The numeric arrays that could be images, with their axes of length 1 dropped. Structs give dotted names."""
    found: dict[str, np.ndarray] = {}
    for name, value in contents.items():
        if isinstance(value, list):
            value = {str(number): item for number, item in enumerate(value, 1)}
        if isinstance(value, dict):
            found |= image_arrays(value, f"{prefix}{name}.")
        elif (array := as_image(value)) is not None:
            found[prefix + name] = array
    planes = {name: array for name, array in found.items() if min(array.shape) > 1}
    return planes or found


def as_image(value: Any) -> np.ndarray | None:
    array = value.toarray() if hasattr(value, "toarray") else value
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf" or array.ndim < 2 or not array.size:
        return None
    while array.ndim > 2 and 1 in array.shape:
        array = array.squeeze(array.shape.index(1))
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())


def _members(archive: zipfile.ZipFile) -> list[str]:
    return [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    file.seek(0)
    old = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(file)
    return shape, dtype


def _read_array(path: Path, file: IO[bytes]) -> np.ndarray:
    shape, dtype = _header(file)
    check_size(path, shape)
    if dtype.hasobject:
        raise InputError(f"{path} holds pickled objects, which are never loaded. Save a plain array of numbers.")
    if len(shape) > 2 and not all(shape):
        raise InputError(f"{path} is an empty stack, of the shape {shape}. Save it again with its images.")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)
