"""Runs the demo through an installed or frozen program, away from the checkout: `python packaging/smoke.py PROGRAM`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import tifffile

RUNS = ["--images", "images", "--gt", "truth", "--pred", "runs/canny", "--pred", "runs/colour", "--canny", "sigma=2"]
SIGNATURES = {
    "report.html": b"Worst images",
    "report.pdf": b"%PDF",
    "figure.svg": b"[F=",
    "figure.pdf": b"%PDF",
    "window.png": b"PNG",
}
MODEL = """<ir_version: 8, opset_import: ["" : 13]>
net (float[1, 3, H, W] image) => (float[1, 1, H, W] edges) { edges = ReduceMax <axes = [1]> (image) }"""
COCO = {
    "images": [{"id": 1, "file_name": "map.png", "height": 40, "width": 40}],
    "annotations": [{"image_id": 1, "segmentation": {"size": [40, 40], "counts": [0, *[1, 40] * 39, 1]}}],
}


def check(program: Path, folder: Path) -> None:
    def run(*arguments: str) -> bytes:
        environment = os.environ | {"EDGESTUDIO_HOME": str(folder / "home")}
        return subprocess.check_output([program, *arguments], cwd=folder, env=environment, timeout=180)

    run("demo", ".")
    reports = [f"--report={name}" for name in ("report.html", "report.pdf", "figure.svg", "figure:figure.pdf")]
    scores = [one["scores"]["ods"] for one in json.loads(run("evaluate", *RUNS, *reports, "--json"))["runs"]]
    run("open", *RUNS, "--screenshot", "window.png")
    assert len(scores) == 3 and min(scores) > 0.6, scores
    for name, signature in SIGNATURES.items():
        assert signature in (folder / name).read_bytes(), name
    assert (folder / "window.png").stat().st_size > 150_000, "the window shows no photo"
    tifffile.imwrite(folder / "map.tif", np.eye(40, dtype=np.uint16) * 60_000, compression="lzw")
    (folder / "coco.json").write_text(json.dumps(COCO))
    assert (
        json.loads(run("evaluate", "--gt", "coco.json", "--pred", "map.tif", "--json"))["runs"][0]["scores"]["ods"]
        > 0.9
    )
    overlap = json.loads(run("evaluate", "--gt", "map.tif", "--pred", "map.tif", "--overlap", "--json"))["runs"][0][
        "overlap"
    ]
    assert overlap["cl_dice"] == 1, overlap
    onnx.save(onnx.parser.parse_model(MODEL), folder / "net.onnx")
    run("teach", *RUNS[:4], "taught.edgemodel")
    for model in ("net.onnx", "taught.edgemodel"):
        run("detect", "--images", "map.tif", "--model", model, "--model-input", "unit", model + " maps")
        assert (folder / f"{model} maps/map.png").is_file()
    assert not (folder / "home/log").exists(), (folder / "home/log/errors.log").read_text()
    print(f"{program} works.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
