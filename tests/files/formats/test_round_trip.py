"""One random array in every container, depth and layout comes back with the same values."""

import cv2
import h5py
import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings, strategies
from PIL import Image
from scipy.io import savemat

from edgestudio.files.formats.images import read_image
from edgestudio.files.origins import Part
from edgestudio.files.predictions import Selection, read_prediction

INTEGERS = (np.uint8, np.uint16)
NUMBERS = (bool, *INTEGERS, np.int16, np.int32, np.float16, np.float32, np.float64)


def tiff(**options):
    def write(path, values):
        planar = options.get("planarconfig") == "separate" and values.ndim == 3
        layout = {"planarconfig": "contig"} | options if values.ndim == 3 else options | {"planarconfig": None}
        tifffile.imwrite(path, np.moveaxis(values, 2, 0) if planar else values, photometric="minisblack", **layout)

    return write


def by_opencv(path, values):
    assert cv2.imwrite(
        str(path),
        values[..., ::-1] if values.ndim == 3 else values,
        [cv2.IMWRITE_WEBP_QUALITY, 101] if path.suffix == ".webp" else [],
    )


def by_pillow(path, values):
    Image.fromarray(values).save(path)


def text_pgm(path, values):
    head = f"P2 {values.shape[1]} {values.shape[0]} {np.iinfo(values.dtype).max}\n"
    path.write_text(head + " ".join(map(str, values.ravel())) + "\n")


def matlab_73(path, values):
    with h5py.File(path, "w", userblock_size=512) as file:
        kind = {"float64": "double", "float32": "single"}.get(values.dtype.name, values.dtype.name)
        file.create_dataset("E", data=values.T).attrs["MATLAB_class"] = np.bytes_(kind)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def planes_first(values):
    return np.moveaxis(values, 2, 0) if values.ndim == 3 else values[None]


FORMS = {  # the suffix, the writer, its types and its numbers of planes
    "png": (".png", lambda path, values: path.write_bytes(imagecodecs.png_encode(values)), INTEGERS, (1, 2, 3, 4)),
    "1-bit png": (".png", by_pillow, (bool,), (1,)),
    "1-bit tiff by pillow": (".tif", by_pillow, (bool,), (1,)),
    "bmp": (".bmp", by_opencv, (np.uint8,), (1, 3)),
    "gif": (".gif", by_pillow, (np.uint8,), (1,)),
    "webp": (".webp", by_opencv, (np.uint8,), (1, 3)),
    "pgm": (".pgm", by_opencv, INTEGERS, (1,)),
    "text pgm": (".pgm", text_pgm, INTEGERS, (1,)),
    "ppm": (".ppm", by_opencv, INTEGERS, (3,)),
    "tiff by opencv": (".tif", by_opencv, (*INTEGERS, np.float32), (1, 3)),
    "boolean tiff": (".tif", tifffile.imwrite, (bool,), (1,)),
    "tiff": (".tif", tiff(), NUMBERS[1:], (1, 2, 3, 8)),
    "planar tiff": (".tif", tiff(planarconfig="separate", compression="lzw"), NUMBERS[1:], (1, 2, 3, 8)),
    "tiled big-endian tiff": (".tiff", tiff(tile=(16, 16), byteorder=">", compression="zlib"), NUMBERS[1:], (1, 3)),
    "bigtiff": (".tif", tiff(bigtiff=True, compression="zstd"), NUMBERS[1:], (1, 4)),
    "npy": (".npy", np.save, NUMBERS, (1, 2, 3, 8)),
    "npy, planes first": (".npy", lambda path, values: np.save(path, planes_first(values)), NUMBERS, (1, 2, 3, 8)),
    "npy, fortran": (".npy", lambda path, values: np.save(path, np.asfortranarray(values)), NUMBERS, (1, 3)),
    "npz": (".npz", np.savez_compressed, NUMBERS, (1, 2)),
    "mat": (".mat", lambda path, values: savemat(path, {"E": values}), (bool, *INTEGERS, np.float64), (1, 3)),
    "mat 7.3": (".mat", matlab_73, (*INTEGERS, np.float32, np.float64), (1, 3)),
}


def random_values(random, shape, dtype):
    if np.dtype(dtype).kind == "f":
        return random.random(shape).astype(dtype)
    return (
        random.random(shape) < 0.5
        if dtype is bool
        else random.integers(0, min(np.iinfo(dtype).max, 65535) + 1, shape, dtype)
    )


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=3)
@given(seed=strategies.integers(0, 2**32), shape=strategies.tuples(*[strategies.integers(9, 40)] * 2))
def test_the_values_come_back(tmp_path_factory, form, seed, shape):
    suffix, write, dtypes, plane_counts = FORMS[form]
    folder, random = tmp_path_factory.mktemp("form"), np.random.default_rng(seed)
    for dtype in dtypes:
        for count in plane_counts:
            values = random_values(random, shape if count == 1 else (*shape, count), dtype)
            path = folder / f"{np.dtype(dtype)}-{count}{suffix}"
            write(path, values)
            for plane in range(count):
                found = read_prediction(path, Selection(channel=plane)).values
                assert np.array_equal(found != 0 if dtype is bool else found, np.atleast_3d(values)[..., plane]), path


@pytest.mark.parametrize("white", [3, 100, 1000])
@pytest.mark.parametrize("is_text", [False, True])
def test_a_pgm_is_read_against_its_own_white_and_keeps_its_numbers(tmp_path, white, is_text):
    numbers = np.arange(white + 1)[None]
    body = (
        " ".join(map(str, numbers[0])).encode() + b"\n"
        if is_text
        else numbers.astype(">u2" if white > 255 else "u1").tobytes()
    )
    (tmp_path / "x.pgm").write_bytes(f"P{2 if is_text else 5} {white + 1} 1 {white}\n".encode() + body)
    decoded = read_image(tmp_path / "x.pgm")
    assert np.array_equal(decoded.numbers, numbers)
    assert decoded.pixels / np.iinfo(decoded.pixels.dtype).max == pytest.approx(numbers / white, abs=0.002)


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"imagej": True, "truncate": True}, {"compression": "lzw"}])
def test_each_page_of_a_stack_comes_back(tmp_path, options):
    stack = random_values(np.random.default_rng(0), (7, 12, 9), np.uint16)
    tifffile.imwrite(tmp_path / "x.tif", stack, **options)
    assert np.array_equal([read_image(Part(tmp_path / "x.tif", page)).pixels for page in range(1, 8)], stack)
