"""Runs the demo through an installed or frozen program, away from the checkout: `python packaging/smoke.py COMMAND`."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import tifffile

COMMAND = [Path(shutil.which(sys.argv[1]) or sys.argv[1]).absolute(), *sys.argv[2:]]
RUNS = ["--images", "images", "--gt", "truth", "--pred", "runs/canny", "--pred", "runs/colour", "--canny", "sigma=2"]
SIGNATURES = {
    "report.html": b"Worst images",
    "report.pdf": b"%PDF",
    "figure.svg": b"[F=",
    "figure.pdf": b"%PDF",
    "window.png": b"PNG",
}
COMPRESSIONS = "lzw", "zlib", "packbits", "zstd", "lzma", "png", "jpeg2000", "lerc"
MODEL = """<ir_version: 8, opset_import: ["" : 13]>
net (float[1, 3, H, W] image) => (float[1, 1, H, W] edges) { edges = ReduceMax <axes = [1]> (image) }"""
COCO = {
    "images": [{"id": 1, "file_name": "map.png", "height": 40, "width": 40}],
    "annotations": [{"image_id": 1, "segmentation": {"size": [40, 40], "counts": [0, *[1, 40] * 39, 1]}}],
}
BOXES = {
    "data.yaml": "names: [cat]",
    "labels/scene01.txt": "0 0.5 0.5 0.2 0.2",
    "found/scene01.txt": "0 0.5 0.5 0.2 0.2 0.9",
}


def run(*arguments: str) -> bytes:
    return subprocess.check_output([*COMMAND, *arguments], timeout=600)


def scored(*arguments: str) -> list[dict]:
    return json.loads(run("evaluate", *arguments, "--json"))["runs"]


def check_reports_and_window() -> None:
    reports = [f"--report={name}" for name in ("report.html", "report.pdf", "figure.svg", "figure:figure.pdf")]
    scores = [one["scores"]["ods"] for one in scored(*RUNS, *reports)]
    assert len(scores) == 3 and min(scores) > 0.6, scores
    run("open", *RUNS, "--screenshot", "window.png")
    for name, signature in SIGNATURES.items():
        assert signature in Path(name).read_bytes(), name
    assert Path("window.png").stat().st_size > 150_000, "the window shows no photo"


def check_models() -> None:
    onnx.save(onnx.parser.parse_model(MODEL), "net.onnx")
    one_image = "--images", "images", "--gt", "truth/simulated-careful/scene01.png"
    run("teach", *one_image, "taught.edgemodel")
    net, taught = scored(*one_image, "--model", "net.onnx", "--model", "taught.edgemodel", "--model-input", "unit")
    assert 0 < net["scores"]["ods"] < 0.7 < taught["scores"]["ods"], (net["scores"], taught["scores"])


def check_network() -> None:
    """This downloads the pretrained weights, so it runs only in CI."""
    two_images = "--images", "images", "--gt", "truth/simulated-careful/scene0[12].png"
    taught = json.loads(run("teach", *two_images, "--network", "resnet18", "--json", "taught.onnx"))
    assert taught["held_out"]["f"] > 0.6, taught


def check_late_imports() -> None:
    """Libraries that only some files need, which freezing could miss."""
    for compression in COMPRESSIONS:
        Path(compression).mkdir()
        tifffile.imwrite(f"{compression}/map.tif", np.eye(40, dtype=np.uint16) * 60_000, compression=compression)
    Path("coco.json").write_text(json.dumps(COCO))
    lines = scored("--gt", "coco.json", *(f"--pred={compression}" for compression in COMPRESSIONS), "--overlap")
    assert len(lines) == len(COMPRESSIONS)
    assert all(line["scores"]["ods"] > 0.9 and line["overlap"]["cl_dice"] == 1 for line in lines), lines
    for name, text in BOXES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    boxes = json.loads(run("boxes", "--gt", "labels", "--pred", "found", "--images", "images", "--coco", "--json"))
    assert (boxes["classes"][0]["name"], boxes["map_area"], round(boxes["coco"]["ap"], 3)) == ("cat", 1, 1), boxes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="smoke 边缘 ") as scratch, contextlib.chdir(scratch):
        os.environ["EDGESTUDIO_HOME"] = str(Path("home").resolve())
        run("demo", ".")
        check_reports_and_window()
        check_models()
        if os.environ.get("CI"):
            check_network()
        check_late_imports()
        assert not Path("home/log").exists(), Path("home/log/errors.log").read_text()
    print("The smoke check passed.")
