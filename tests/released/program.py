"""A user's program, written against the first release: its commands, flags, JSON keys and Python names.

`python program.py FOLDER` works on a folder of samples, and prints what it learned as JSON. Never adapt it to a later
release: add a program for that one.
"""

import json
import os
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from importlib.metadata import entry_points
from io import StringIO
from pathlib import Path

import cv2
import numpy as np

import edgestudio
from edgestudio import Evaluator, InputError, Note, Point, Protocol, Result, Scores, evaluate

DATA = "--images images --gt gt"
READING = "--polarity bright --pred-key any --resize --transpose --allow-missing"
PROTOCOL = (
    "--protocol nyud --nms rcf --tolerance 0.02 --tolerance-base longer-side --matcher distance --annotators union "
    "--thresholds 3 --no-thin --beta 0.5 --normalize max"
)
REPORTS = "r.html r.pdf f.svg figure:f.pdf t.tex s.csv images:i.csv thresholds:h.csv strip:p.png r.json bench"


def command(line):
    sys.argv = ["edgestudio", *line.split()]
    with redirect_stdout(StringIO()) as output:
        try:
            entry_points(group="console_scripts")["edgestudio"].load()()
        except SystemExit as end:
            if end.code:
                return end.code
    return json.loads(output.getvalue()) if "--json" in line else 0


def commands():
    box = {"image_id": 1, "category_id": 5, "bbox": [0, 0, 10, 10]}
    truth = {"images": [{"id": 1}], "categories": [{"id": 5, "name": "cat"}], "annotations": [box]}
    Path("boxes.json").write_text(json.dumps(truth))
    Path("found.json").write_text(json.dumps([box | {"score": 0.9}]))
    reports = " ".join(f"--report {report}" for report in REPORTS.split())
    runs = "--pred A=good --pred poor --canny sigma=1,low=20,high=50,channel=red,white=4095 --sobel --prewitt"
    return {
        "reports": command(f"evaluate {DATA} --pred good --thresholds 3 --strip-image b2 {reports} --workers 1"),
        "evaluate": command(f"evaluate {DATA} {runs} --thresholds 3 --curve B=bench --at 0.3 --diagnose --json"),
        "options": command(
            f"evaluate --gt gt --pred poor --gt-layout images --thin-gt {READING} {PROTOCOL} --no-cache --json"
        ),
        "sensitivity": command("evaluate --gt gt/a1.mat --pred good --gt-label 1 --thresholds 1 --sensitivity --json"),
        "mask": command("evaluate --gt gt --pred good --mask poor --thresholds 1 --json"),
        "project": command("evaluate old.edgestudio --json"),
        "original": command("evaluate old.edgestudio --original-truth --json"),
        "project's agreement": command("agreement old.edgestudio --json"),
        "agreement": command("agreement --gt gt --pred good --json"),
        "tune": command(f"tune {DATA} --test-images images --test-gt gt --channel green --white 255 --json"),
        "boxes": command("boxes --gt boxes.json --pred found.json --iou 0.75 --report boxes.svg --json"),
        "nms": command("nms poor thin --nms rcf"),
        "cache": command("cache --clear"),
        "refusal": command("evaluate --gt nowhere --pred good"),
        "written": sorted(path.as_posix() for folder in ("bench", "thin") for path in Path(folder).iterdir()),
        "columns": {name: Path(name).read_text().splitlines()[0] for name in ("s.csv", "i.csv", "h.csv")},
    }


def python():
    result = evaluate(
        "gt", "poor", "bsds", at=0.3, mask=None, polarity="auto", resize=True, transpose=True, allow_missing=True,
        pred_key=None, gt_label=None, gt_layout="images", thin_gt=False, workers=1, cache=False, executor=None,
        nms="hed", tolerance="3px", matcher="one-to-one", annotators="each", thresholds=3, thin=True, beta=1.0,
        normalize="none",
    )  # fmt: skip
    edge_map = cv2.imread("poor/a1.png", cv2.IMREAD_GRAYSCALE) / 255
    meter = Evaluator("nyud", thresholds=3)
    meter.update(edge_map, edge_map > 0.6)
    meter.reset()
    meter.update(probabilities=edge_map, annotators=[edge_map > 0.5], ignore=np.eye(*edge_map.shape))
    try:
        evaluate(gt="nowhere", pred="good")
    except InputError as error:
        is_value_error = isinstance(error, ValueError)
    (note,) = evaluate(gt={"x": np.eye(9)}, pred={"x": np.eye(9)}).notes
    kinds = zip(
        (result, result.scores, result.at, result.protocol, note), (Result, Scores, Point, Protocol, Note), strict=True
    )
    return {
        "scores": asdict(result.scores),
        "headline": [result.ods, result.ois, result.ap],
        "images": {image: counts.tolist() for image, counts in result.images.items()},
        "thresholds": result.thresholds.tolist(),
        "protocol": asdict(result.protocol),
        "at": asdict(result.at),
        "note": {"code": note.code, "message": note.message, "files": len(note.files)},
        "meter": {"ods": meter.compute().scores.ods, "nms": meter.protocol.nms, "ids": list(meter.compute().images)},
        "kinds": [isinstance(value, kind) for value, kind in kinds],
        "refusal": is_value_error,
        "version": edgestudio.__version__,
    }


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    print(json.dumps({"commands": commands(), "python": python()}))
