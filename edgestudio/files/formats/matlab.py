"""MATLAB files, v5 and v7.3, with the limits checked from their headers."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import MAX_PIXELS, check_annotators, check_size, decoding

TRUTH_VARIABLE = "groundTruth"
_MATRIX, _COMPRESSED = 14, 15
_CHUNK = 1 << 22
_OCTAVES_OWN = (b"# Created by Octave", b"# name:", b"Octave-1-", b"\x89HDF", b"\x1f\x8b")  # the last is -zip
warnings.filterwarnings("ignore", module="pymatreader")


def read_matlab(path: Path) -> dict[str, Any]:
    with decoding(path, "a MATLAB file"):
        with path.open("rb") as file:
            if file.read(32).startswith(_OCTAVES_OWN):
                raise InputError(f"{path} is in a format of Octave's own, or plain HDF5. Save it with `save -v7`.")
        for name, dimensions in _declared_arrays(path):
            check_size(path, dimensions)
            if name == TRUTH_VARIABLE and min(dimensions, default=0) == 1:
                check_annotators(path, math.prod(dimensions))
        return {name: value for name, value in _variables(path).items() if not name.startswith("__")}


def _variables(path: Path) -> dict[str, Any]:
    from scipy.io.matlab import loadmat, matfile_version

    if matfile_version(path)[0] == 2:
        from pymatreader import read_mat

        return dict(read_mat(path))
    stored = loadmat(io.BytesIO(_inflated(path.read_bytes())), squeeze_me=True)
    return {name: _plain(value) for name, value in stored.items()}


def _plain(value: Any) -> Any:
    """Gives a value the form that it has from v7.3: cells are lists, and structs have a list for each field."""
    if isinstance(value, np.ndarray) and value.dtype.names:
        return {name: _plain(np.asarray(value)[name]) for name in value.dtype.names}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return list(map(_plain, value)) if value.ndim else _plain(value.item())
    return value


def _inflated(content: bytes) -> bytes:
    """Inflating is most of the time that BSDS500's truth takes, and libdeflate does it faster than SciPy's zlib."""
    from imagecodecs import deflate_decode

    if content[124:128] != b"\x00\x01IM":
        return content
    parts, start = [content[:128]], 128
    while start + 8 <= len(content):
        kind, size = struct.unpack_from("<II", content, start)
        variable, start = content[start : start + 8 + size], start + 8 + size
        if kind == _COMPRESSED:
            _, size = struct.unpack("<II", zlib.decompressobj().decompress(variable[8:4096], 8))
            variable = bytes(deflate_decode(variable[8:], out=8 + size))
        parts.append(variable)
    return b"".join(parts)


def _declared_arrays(path: Path) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The libraries list a file's variables, but not the arrays inside cells and structs, where the truth is."""
    with path.open("rb") as file:
        header = file.read(128)
        if header[124:] == b"\x00\x01IM":
            yield from _v5_arrays(file, "<")
        elif header[124:] == b"\x01\x00MI":
            yield from _v5_arrays(file, ">")
        elif header[124:] == b"\x00\x02IM":
            import h5py

            with h5py.File(path) as container:
                found: list[tuple[str, tuple[int, ...]]] = []
                container.visititems(lambda name, item: found.append((name, getattr(item, "shape", None) or ())))
                yield from found


def _v5_arrays(file: BinaryIO, order: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    while len(tag := file.read(8)) == 8:
        kind, size = struct.unpack(f"{order}II", tag)
        end = file.tell() + size
        read: Callable[[int], bytes] = file.read
        if kind == _COMPRESSED:
            read = _inflating(file)
            kind, size = struct.unpack(f"{order}II", read(8))
        # A variable of fewer bytes than the limit has pixels cannot hide an oversized array.
        yield from _matrix(read, order, size, look_inside=size > MAX_PIXELS)
        file.seek(end)


def _matrix(
    read: Callable[[int], bytes], order: str, size: int, look_inside: bool
) -> Iterator[tuple[str, tuple[int, ...]]]:
    fields: list[bytes] = []  # flags, dimensions, name
    while size > 0:
        tag = read(8)
        kind, length = struct.unpack(f"{order}II", tag)
        packed_into_tag = kind >> 16
        length = 0 if packed_into_tag else -(-length // 8) * 8
        size -= 8 + length
        if len(fields) < 3:
            used = packed_into_tag or struct.unpack(f"{order}I", tag[4:])[0]
            fields.append((tag[4:] + read(min(length, _CHUNK)))[0 if packed_into_tag else 4 :][:used])
            if len(fields) == 3:
                yield fields[2].decode("latin-1"), struct.unpack(f"{order}{len(fields[1]) // 4}i", fields[1])
                if not look_inside:
                    return
        elif kind == _MATRIX:
            yield from _matrix(read, order, length, look_inside)
        else:
            for skipped in range(0, length, _CHUNK):
                read(min(_CHUNK, length - skipped))


def _inflating(file: BinaryIO) -> Callable[[int], bytes]:
    inflater = zlib.decompressobj()

    def read(size: int) -> bytes:
        parts = []
        while size and not inflater.eof:
            packed = inflater.unconsumed_tail or file.read(4096)
            parts.append(inflater.decompress(packed, size))
            if not packed and not parts[-1]:
                break
            size -= len(parts[-1])
        return b"".join(parts)

    return read


def bsds_truth_bytes(records: Sequence[Mapping[str, Any]], variables: Mapping[str, Any] | None = None) -> bytes:
    """A record holds an annotator's Boundaries, and any other fields."""
    from scipy.io import savemat

    cell = np.empty((1, len(records)), object)
    cell[0, :] = [dict(record) for record in records]
    content = io.BytesIO()
    savemat(content, {**(variables or {}), TRUTH_VARIABLE: cell}, do_compression=True, long_field_names=True)
    return b"MATLAB 5.0 MAT-file".ljust(116) + content.getvalue()[116:]  # without the date, so that it repeats


def stored_contents(path: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Each annotator's fields and the other variables, in the form that can be saved again. Both are empty for v7.3."""
    from scipy.io import loadmat
    from scipy.io.matlab import MatlabFunction, MatlabOpaque, matfile_version

    with decoding(path, "a MATLAB file"):
        contents = loadmat(path, mat_dtype=True) if matfile_version(path)[0] < 2 else {}
    cells = [np.ravel(cell) for cell in np.ravel(contents.pop(TRUTH_VARIABLE, ()))]
    records = [{name: cell[0][name] for name in cell.dtype.names or ()} for cell in cells]
    plain = {name: value for name, value in contents.items() if not isinstance(value, MatlabFunction | MatlabOpaque)}
    return records, {name: value for name, value in plain.items() if not name.startswith("_")}
