"""One data set's scores, as rows for a table. They come from the JSON, so a saved result and an open one agree."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from edgestudio.core.boxes.precision import COCO_NAMES
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.edges.results import EdgeEvaluation
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measures import MEASURES, OVERLAP_NAMES, SCORE_NAMES
from edgestudio.evaluation.plan import evaluate
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.decoding import decoding, read_text
from edgestudio.project.inputs import inputs_of
from edgestudio.project.runs.patterns import new_runs
from edgestudio.project.setups import curve_key, run_key
from edgestudio.project.storage.project_file import EXTENSION, read_project
from edgestudio.report.boxes.tables import boxes_json
from edgestudio.report.data.json_form import FORMAT, scores_json

HUMAN_ROW = "human"
TABLE_ANALYSES = ("intervals", "agreement")


@dataclass(frozen=True)
class Score:
    value: float
    std: float | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Row:
    key: str
    name: str
    cells: dict[str, Score | str]
    kind: str = "run"  # or seed, group, imported, human
    shown: bool = True


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]  # the best first
    titles: dict[str, str]  # of all columns that it can have
    usual: tuple[str, ...]  # the columns that it has unless others are chosen
    subject: str
    description: str
    notes: str = ""


def sheet_of(name: str, evaluation: Evaluation) -> Sheet:
    if not isinstance(evaluation, EdgeEvaluation):
        return _sheet_of_boxes(name, boxes_json(cast(BoxEvaluation, evaluation), only_scores=True))
    sheet = sheet_from_json(name, scores_json(evaluation))
    ids = {run_key(result.name): result.run.variant_id for result in evaluation.results}
    rows = [
        replace(row, key=run_key(ids[row.key]), shown=ids[row.key] not in evaluation.project.hidden_runs)
        if row.key in ids
        else row
        for row in sheet.rows
    ]
    if (agreement := evaluation.agreement) and not agreement.is_provisional:
        who, f = "Simulated annotators" if agreement.is_simulated else "Human", Score(agreement.overall.f)
        rows.insert(0, Row(HUMAN_ROW, who, {"ods": f, "ois": f}, "human", shown=False))
    return replace(sheet, rows=rows)


def read_sheet(name: str, path: Path, batch: Batch) -> Sheet:
    """Reads a data set's scores from a project file, or from the JSON that `evaluate` writes."""
    if path.suffix != EXTENSION:
        with decoding(path, "a project or the JSON of `edgestudio evaluate`"):
            content = json.loads(read_text(path))
            if content["format"] > FORMAT:
                raise InputError(f"{path} was written by a newer EdgeStudio. Update EdgeStudio to read it.")
            return (_sheet_of_boxes if "map_area" in content else sheet_from_json)(name, content)
    project = read_project(path)[0]
    return sheet_of(name, evaluate(project.with_runs(*new_runs(project)), batch, TABLE_ANALYSES))


def result_inputs(path: Path) -> frozenset[Path]:
    return inputs_of(read_project(path)[0], path).files if path.suffix == EXTENSION else frozenset([path])


def sheet_from_json(name: str, content: dict[str, Any]) -> Sheet:
    runs = {run["name"]: _run_row(run) for run in content["runs"]}
    groups = []
    for group in content.get("groups", ()):
        groups.append(_group_row(group["name"], [runs[member] for member in group["runs"]]))
        runs |= {member: replace(runs[member], kind="seed") for member in group["runs"]}
    imported = [
        Row(curve_key(curve["name"]), str(curve["name"]), _scores(curve, HEADLINE), "imported")
        for curve in content["imported"]
    ]
    notes = [
        f"Notes on {run['name']}: {', '.join(codes)}."
        for run in content["runs"]
        if (codes := [note["code"] for note in (*run["notes"], *run["curve_flags"])])
    ]
    description = str(content.get("description", f"Protocol {content['protocol']['name']}."))
    rows = [*_best_first([*runs.values(), *groups]), *_best_first(imported)]
    first: dict[str, Any] = next(iter(content["runs"]), {})
    titles = {"nms": "NMS"} | SCORE_NAMES | (OVERLAP_NAMES if "overlap" in first else {})
    usual: tuple[str, ...] = ("nms", *HEADLINE) if runs else HEADLINE
    subject = "Edge detection"
    if "classes" in first:
        of_classes = {f"class:{entry['id']}": str(entry["name"]) for entry in first["classes"] if entry["scores"]}
        titles = of_classes | titles | {"ods": "Mean"}
        usual, subject = (*of_classes, "ods"), "ODS of each class, and the mean"
    return Sheet(name, rows, titles, usual, subject, description, " ".join(notes))


def _sheet_of_boxes(name: str, content: dict[str, Any]) -> Sheet:
    limit, rows, notes = f"IoU {content['iou']:g}", [], []
    titles = {"map_area": f"VOC mAP, {limit}", "map_voc11": f"VOC 11-point mAP, {limit}"}
    for run in content.get("runs", [content]):
        of_classes = {f"class:{entry['name']}": entry["ap_area"] for entry in run["classes"] if entry["truth"]}
        of_coco = {f"coco:{key}": value for key, value in run.get("coco", {}).items()}
        titles |= {key: f"COCO {COCO_NAMES[key[5:]]}" for key in of_coco} | {key: key[6:] for key in of_classes}
        values = {key: run[key] for key in ("map_area", "map_voc11")} | of_coco | of_classes
        run_name = run.get("name", "boxes")
        rows.append(Row(run_key(run_name), run_name, _scores(values, values)))
        notes += [f"Note on {run_name}: {note['code']}." for note in run.get("notes", ())]
    usual = tuple(key for key in ("map_area", "coco:ap", "coco:ap50", "coco:ap75") if key in titles)
    description = str(content.get("description", ""))
    return Sheet(name, _best_first(rows), titles, usual, "Object detection", description, " ".join(notes))


def _run_row(run: dict[str, Any]) -> Row:
    keys = [key for key in SCORE_NAMES if not (run.get("binary") and MEASURES[key].needs_curve)]
    cells = _scores(run["scores"], keys)
    for key, span in run.get("intervals", {}).items():
        if key in cells:
            cells[key] = Score(float(span["value"]), interval=(float(span["low"]), float(span["high"])))
    cells |= _scores(run["overlap"], OVERLAP_NAMES) if "overlap" in run else {}
    classes = [entry for entry in run.get("classes", ()) if entry["scores"]]
    cells |= {f"class:{entry['id']}": Score(float(entry["scores"]["ods"])) for entry in classes}
    nms = "already thin" if run.get("already_thin") else str(run["nms"])
    return Row(run_key(run["name"]), str(run["name"]), cells | {"nms": nms})


def _group_row(name: str, members: list[Row]) -> Row:
    cells: dict[str, Score | str] = {}
    for key, first in members[0].cells.items():
        values = [cell.value for row in members if isinstance(cell := row.cells.get(key), Score)]
        if len(values) == len(members):
            cells[key] = Score(statistics.fmean(values), statistics.stdev(values) if len(values) > 1 else None)
        elif isinstance(first, str):
            cells[key] = ", ".join(dict.fromkeys(str(row.cells[key]) for row in members))
    return Row(f"group:{name}", name, cells, "group")


def _scores(values: dict[str, Any], keys: Iterable[str]) -> dict[str, Score | str]:
    return {key: Score(float(values[key])) for key in keys if values.get(key) is not None}


def _best_first(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -next(cell.value for cell in row.cells.values() if isinstance(cell, Score)))
