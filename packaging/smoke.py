"""Runs the demo through an installed or frozen program, away from the checkout: `python packaging/smoke.py PROGRAM`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = ["--images", "images", "--gt", "truth", "--pred", "runs/canny", "--pred", "runs/colour", "--canny", "sigma=2"]
SIGNATURES = {
    "report.html": b"Worst images",
    "report.pdf": b"%PDF",
    "figure.svg": b"[F=",
    "figure.pdf": b"%PDF",
    "window.png": b"PNG",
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
    assert not (folder / "home/log").exists(), (folder / "home/log/errors.log").read_text()
    print(f"{program} works.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
