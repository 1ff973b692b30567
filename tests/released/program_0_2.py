"""A user's program, written against what release 0.2.0 added: measuring, methods, tables and bundles of format 2.

`python program_0_2.py FOLDER` works on a folder of samples, and prints what it learned as JSON. Never adapt it to a
later release.
"""

import json
import os
import shutil
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from importlib.metadata import entry_points
from io import StringIO
from pathlib import Path

import edgestudio

FIGURES = "count", "length", "diameter", "passed"


def command(line):
    sys.argv = ["edgestudio", *line.split()]
    with redirect_stdout(StringIO()) as output:
        try:
            entry_points(group="console_scripts")["edgestudio"].load()()
        except SystemExit as end:
            return end.code, output.getvalue()


def scores(line):
    answer = json.loads(command(f"evaluate {line} --json")[1])

    def of_runs(runs):
        return {run["name"]: {key: run["scores"][key] for key in ("ods", "ois", "ap", "ods_mean")} for run in runs}

    return {
        "runs": of_runs(answer["runs"]),
        "splits": [run.get("split") for run in answer["runs"]],
        "overlap": [run.get("overlap") for run in answer["runs"]],
        "best of": [group.get("best_of") for group in answer.get("groups", ())],
        "protocols": [of_runs(under["runs"]) for under in answer.get("protocols", ())],
    }


def measured(line):
    status, output = command(f"measure {line} --json")
    answer = json.loads(output)
    images = {image: {key: found[key] for key in FIGURES} for image, found in answer["images"].items()}
    return {"status": status, "unit": answer["unit"], "passed": answer["passed"], "images": images}


def commands():
    for place, run in (
        ("grains/0", "good"),
        ("grains/1", "poor"),
        ("splits/split0", "good"),
        ("splits/split1", "poor"),
    ):
        shutil.copytree(run, place)
    Path("others.csv").write_text("Method,ODS,OIS\nRCF,.806,.823\n")
    few = "--gt gt --thresholds 5"
    Path("ours.json").write_text(command(f"evaluate {few} --pred good --json")[1], "utf-8")
    discs = "--images images --detector canny:high=80 --roi 90,15,65,70 --mm-per-pixel 0.1 --bridge 1 --min-length 3"
    return {
        "granularities": scores(f"{few} --runs grains/{{granularity}}"),
        "splits": scores(f"{few} --runs splits/split{{split}}"),
        "average": scores(f"{few} --pred good --pred poor --average both=good,poor --nms hed"),
        "protocols": scores(f"{few} --pred good --tolerance 1px --tolerance 3px"),
        "pixels": scores("--gt gt --pred good --protocol pixel --overlap --as-is all"),
        "bundle": scores("bundle-0.2.zip"),
        "table": command("table Ours=ours.json --published others.csv --report table.csv --label tab:x")[0],
        "table's rows": Path("table.csv").read_text("utf-8-sig").splitlines(),
        "discs": measured(f"{discs} --limit diameter>=4.2 --report sizes.csv --report lines:objects.csv"),
        "bundle's limits": measured("bundle-0.2.zip"),
        "columns": {name: Path(name).read_text("utf-8-sig").splitlines()[0] for name in ("sizes.csv", "objects.csv")},
    }


def python():
    methods = edgestudio.evaluate_methods(
        "gt", "splits/split{split}", pred={"good": "good", "poor": "poor"}, baseline="poor", thresholds=5
    )
    found = edgestudio.measure("images", pred="good", at=0.3, mm_per_pixel=0.1, limits=["count<=2"])
    found.save("inspection.json")
    return {
        "methods": {
            name: {
                "headline": [method.ods, method.ois, method.ap],
                "std": method.std,
                "difference": method.difference and asdict(method.difference.ods),
                "is oracle": method.is_oracle,
                "runs": {run: result.ods for run, result in method.runs.items()},
                "chosen": method.chosen,
            }
            for name, method in methods.items()
        },
        "kinds": [isinstance(methods["good"], edgestudio.MethodResult), isinstance(found, edgestudio.Measurements)],
        "measured": {name: {key: getattr(image, key) for key in FIGURES} for name, image in found.images.items()},
        "verdict": [found.unit, found.passed, found.failed],
    }


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    print(json.dumps({"commands": commands(), "python": python()}))
