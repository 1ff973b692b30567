"""Files that hold named arrays: `.npy`, `.npz` and `.mat`."""

import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import check_size, decoding
from edgestudio.files.formats.matlab import read_matlab

CONTAINERS = (".mat", ".npy", ".npz")


def read_container(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".mat":
        return read_matlab(path)
    with decoding(path, "a NumPy file"), path.open("rb") as file:
        if file.read(2) != b"PK":
            return {path.stem: _read_array(path, file)}
        with zipfile.ZipFile(file) as archive:
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            return {name.removesuffix(".npy"): _read_array(path, archive.open(name)) for name in names}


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


def _read_array(path: Path, file: IO[bytes]) -> np.ndarray:
    file.seek(0)
    old = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(file)
    check_size(path, shape)
    if dtype.hasobject:
        raise InputError(f"{path} holds pickled objects, which are never loaded. Save a plain array of numbers.")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)
