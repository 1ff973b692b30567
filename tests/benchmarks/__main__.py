"""Speed and memory on BSDS500: `python -m tests.benchmarks [GROUP ...]`. docs/performance.md gives the method."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.support.samples import DATA

GROUPS = (
    "installing",
    "commands",
    "large",
    "detectors",
    "teaching",
    "inspection",
    "window",
    "projects",
    "experiments",
    "many_runs",
    "paper",
    "classes",
    "boxes",
    "peer",
)


def main(groups):
    if set(groups) - set(GROUPS) or not (DATA / "bsds500").is_dir():
        sys.exit(f"Give some of {', '.join(GROUPS)}, and real data in EDGESTUDIO_TEST_DATA.")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EDGESTUDIO_HOME"] = scratch
        if not os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        import_module("edgestudio.evaluation.engine.warm_up").load_kernels()
        for group in groups:
            for figure in import_module(f"tests.benchmarks.{group}").measure(Path(scratch)):
                print(figure, flush=True)
                missed += figure.is_missed
    sys.exit(bool(missed))


main(sys.argv[1:] or GROUPS[:-1])
