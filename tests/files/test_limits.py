"""Files that would fill the memory are refused from their headers, in a process that could not hold them."""

import io
import struct
import subprocess
import sys
import zipfile
import zlib

import h5py
import numpy as np
import pytest
import tifffile

from tests.support.samples import save_bsds_truth, write_set

SIDE = 50_000
CAP = 2 << 30


def png(path):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 0, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(9999))) + chunk(b"IEND", b""))


def npy_header():
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "|u1", "fortran_order": False, "shape": (SIDE, SIDE)})
    return header.getvalue()


def npz(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("map.npy", npy_header())


def matrix(kind, dimensions, rest, missing):
    """The start of a MATLAB v5 array that goes on for `missing` more bytes."""
    body = struct.pack("<4I", 6, 8, kind, 0) + struct.pack("<4I", 5, 8, *dimensions) + b"\1\0\1\0E\0\0\0" + rest
    return struct.pack("<2I", 14, len(body) + missing) + body


def mat(path, in_cell=False):
    content = matrix(9, (SIDE, SIDE), struct.pack("<2I", 2, SIDE**2), SIDE**2)
    packed = zlib.compress(matrix(1, (1, 1), content, SIDE**2) if in_cell else content)
    path.write_bytes(b"MATLAB 5.0".ljust(124) + b"\0\1IM" + struct.pack("<2I", 15, len(packed)) + packed)


def mat_73(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("E", (SIDE, SIDE), "u1", chunks=(500, 500))
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3".ljust(124) + b"\0\2IM")


def gif(path):
    path.write_bytes(b"GIF89a" + struct.pack("<2H3x", SIDE, SIDE) + b"," + struct.pack("<4Hx", 0, 0, 1, 1) + b"\2\0;")


def tif(path):
    tifffile.imwrite(path, iter([b""] * 49), shape=(SIDE, SIDE), dtype="u1", tile=(8000, 8000), compression="zlib")


OVERSIZED = [
    ("good/a1.png", png),
    ("good/a1.pgm", lambda path: path.write_bytes(b"P5 50000 50000 255\n")),
    ("good/a1.npy", lambda path: path.write_bytes(npy_header())),
    ("good/a1.gif", gif),
    ("good/a1.tif", tif),
    ("good/a1.npz", npz),
    ("good/a1.mat", mat),
    ("good/a1.mat", mat_73),
    ("gt/a1.mat", lambda path: mat(path, in_cell=True)),
    ("gt/a1.json", lambda path: path.write_text('{"imageHeight": 50000, "imageWidth": 50000, "shapes": []}')),
]
EVALUATE_EACH = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({CAP}, {CAP}))
from edgestudio.cli.main import commands
for root in sys.argv[1:]:
    print(commands(["evaluate", f"--gt={{root}}/gt", f"--pred={{root}}/good", "--workers=1"], standalone_mode=False))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_an_oversized_array_is_refused_under_a_cap_on_memory(tmp_path):
    paths = []
    for number, (name, write) in enumerate(OVERSIZED):
        paths.append(path := write_set(tmp_path / str(number), ("a1", "b2")).root / name)
        next(path.parent.glob("a1.*")).unlink()
        write(path)
    command = [sys.executable, "-c", EVALUATE_EACH, *(path.parents[1] for path in paths)]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert finished.stdout.split() == ["2"] * len(paths), finished.stderr
    for path in paths:
        assert f"{path} is 50000×50000, over the limit of 200 megapixels" in finished.stderr


def test_too_many_annotators_are_refused(cli, sample):
    save_bsds_truth(sample.gt / "a1.mat", sample.scenes["a1"].annotators[:1] * 65)
    assert "65 annotators, over the limit of 64" in cli.refusal("evaluate", *sample.options)
