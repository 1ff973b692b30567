"""TIFF: the values that the writer stored, in any layout, a page at a time."""

import json
import logging
import math
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.orientation import known_orientation
from edgestudio.files.decoding import check_pages, check_size, decoding
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.decoded import Decoded, stretched

SUFFIXES = (".tif", ".tiff")
SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_ORIENTATION, _GDAL_NO_DATA = 274, 42113
_REDUCED_OR_MASK = 1 | 4  # bits of the subfile type
_RGB, _PALETTE, _CMYK = 2, 3, 5
_ALPHAS = (1, 2)
_JPEGS = (6, 7)
logging.getLogger("tifffile").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class _Page:
    offset: int  # of its directory
    frame: int = 0  # ImageJ's largest stacks have one directory, and all their frames one after another


def page_count(path: Path) -> int:
    """A file that cannot be read counts as one page, and is reported when its pixels are needed."""
    try:
        return len(_pages(path, signature(path)))
    except InputError:
        return 1


def read_page(path: Path, number: int | None) -> Decoded:
    """Pages count from 1. With no number, the pages are the bands of one picture."""
    import tifffile

    pages = _pages(path, signature(path))
    with decoding(path, "a TIFF image"), tifffile.TiffFile(path) as file:
        chosen = pages if number is None else pages[number - 1 : number]
        directories = [_directory(file, page) for page in chosen]
        check_size(path, (*directories[0].shape, len(chosen)) if len(chosen) > 1 else directories[0].shape)
        if len({directory.shape for directory in directories}) > 1:
            raise InputError(f"{path} holds pages of several sizes. Save one image in each file.")
        planes = [_values(path, file, *pair) for pair in zip(directories, chosen, strict=True)]
        return _decoded(directories[0], planes[0] if len(planes) == 1 else np.dstack(planes))


def orientation_of(path: Path) -> int:
    import tifffile

    with decoding(path, "a TIFF image"), tifffile.TiffFile(path) as file:
        return known_orientation(file.pages.first.tags.valueof(_ORIENTATION))


def is_deep(path: Path) -> bool:
    import tifffile

    with decoding(path, "a TIFF image"), tifffile.TiffFile(path) as file:
        return bool(file.pages.first.dtype != np.uint8)


@lru_cache(maxsize=100_000)
def _pages(path: Path, _signature: object) -> tuple[_Page, ...]:
    """Overviews and masks are no pages. Offsets are kept, since finding page n means walking all before it."""
    import tifffile

    with decoding(path, "a TIFF image"), tifffile.TiffFile(path) as file:
        check_pages(path, len(file.pages))
        if not file.pages:
            raise InputError(f"{path} holds no image: it is an empty stack, or was cut short. Save or copy it again.")
        first, pages = file.pages.first, []
        for directory in file.pages:
            if not directory.aspage().subfiletype & _REDUCED_OR_MASK:
                pages.append(_Page(directory.offset))
        if not first.size:
            raise InputError(f"{path} is an empty stack. Save it again with its images.")
        frames = _declared_frames(file)
        if len(pages) == 1 and frames > 1 and first.is_final:
            check_pages(path, frames)
            if first.dataoffsets[0] + frames * first.nbytes > file.filehandle.size:
                raise EOFError
            return tuple(_Page(first.offset, frame) for frame in range(frames))
        if _ends_early(file):
            raise EOFError
        return tuple(pages) or (_Page(first.offset),)


def _declared_frames(file: Any) -> int:
    """ImageJ and tifffile say how many frames follow a lone directory."""
    if file.is_shaped and not file.is_imagej:
        with suppress(ValueError, KeyError):
            series = json.loads(file.pages.first.description)
            return int(math.prod(series["shape"]) // file.pages.first.size) if series["truncated"] else 1
    return int((file.imagej_metadata or {}).get("images", 1))


def _ends_early(file: Any) -> bool:
    """Whether the last directory that was found points to another. tifffile only logs that."""
    file.filehandle.seek(file.pages.next_page_offset)
    return bool(struct.unpack(file.tiff.offsetformat, file.filehandle.read(file.tiff.offsetsize))[0])


def _directory(file: Any, page: _Page) -> Any:
    import tifffile

    file.filehandle.seek(page.offset)
    return tifffile.TiffPage(file, index=0)


def _values(path: Path, file: Any, directory: Any, page: _Page) -> np.ndarray:
    import tifffile

    if directory.compression not in tifffile.TIFF.DECOMPRESSORS:
        raise InputError(f"{path} has a compression that is not read here. Save it with LZW, Deflate or none.")
    ends = (start + length for start, length in zip(directory.dataoffsets, directory.databytecounts, strict=True))
    if max(ends) > file.filehandle.size:
        raise EOFError
    if page.frame:
        file.filehandle.seek(directory.dataoffsets[0] + page.frame * directory.nbytes)
        values = file.filehandle.read_array(file.byteorder + directory.dtype.char, directory.size)
        values = values.reshape(directory.shape)
    else:
        values = directory.asarray(maxworkers=1)
    return np.moveaxis(values, 0, 2) if values.ndim == 3 and not directory.axes.startswith("Y") else values


def _decoded(directory: Any, values: np.ndarray) -> Decoded:
    pixels, labels, bits = values, None, directory.bitspersample
    if directory.photometric == _PALETTE and values.ndim == 2 and directory.colormap is not None:
        colours = directory.colormap.T
        pixels, labels = (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8)[values.astype(int)], values
    elif directory.photometric == _CMYK and values.dtype == np.uint8:
        pixels = np.rint((255 - values[..., :3]) * (1 - values[..., 3:4] / 255)).astype(np.uint8)
    elif values.dtype.kind in "bu" and isinstance(bits, int) and bits < 16 and bits != 8:
        pixels, labels = stretched(values, 2**bits - 1), values.astype(np.uint16)
    return Decoded(
        pixels,
        lossy=directory.compression in _JPEGS,
        has_alpha=bool(directory.extrasamples) and directory.extrasamples[-1] in _ALPHAS,
        is_rgb=directory.photometric == _RGB and values.ndim == 3 and values.shape[2] <= 4,
        labels=labels,
        no_data=_no_data(directory.tags.valueof(_GDAL_NO_DATA), values),
        orientation=known_orientation(directory.tags.valueof(_ORIENTATION)),
    )


def _no_data(tag: str | None, values: np.ndarray) -> np.ndarray | None:
    try:
        value = float(tag or "")
    except ValueError:
        return None
    with np.errstate(over="ignore"):
        # The tag is decimal text, which may stop short of the digits of the lowest float.
        rtol = 1e-5 if abs(value) > 1e30 else 1e-7
        found = np.isnan(values) if math.isnan(value) else np.isclose(values, np.float64(value), rtol=rtol, atol=0)
    found = np.atleast_3d(found).all(axis=2)
    return np.asarray(found) if found.any() else None
