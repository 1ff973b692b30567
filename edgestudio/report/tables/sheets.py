"""The scores of one data set under one protocol, as rows for a table.

They come from the JSON, so a saved result and an open one agree.
"""

import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, cast

from edgestudio.core.boxes.precision import COCO_NAMES
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.imported import of_rows
from edgestudio.evaluation.edges.model_costs import costs_of
from edgestudio.evaluation.edges.short_curves import ShortCurve
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measures import MEASURES, OVERLAP_NAMES, SCORE_NAMES
from edgestudio.evaluation.plan import SIDE_BY_SIDE, evaluate
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.decoding import decoding, read_text
from edgestudio.files.formats.published import plain
from edgestudio.project.inputs import inputs_of
from edgestudio.project.methods import family_key, require_citation
from edgestudio.project.model import Project
from edgestudio.project.published import home_of
from edgestudio.project.runs.patterns import new_runs
from edgestudio.project.runs.run import ALREADY_THINNED
from edgestudio.project.setups import curve_key, run_key
from edgestudio.project.storage.project_file import EXTENSION, read_project
from edgestudio.report.boxes.tables import boxes_json
from edgestudio.report.data.json_form import FORMAT, imported_json, scores_json

HUMAN_ROW = "human"
TABLE_ANALYSES = ("intervals", "agreement", SIDE_BY_SIDE)


@dataclass(frozen=True)
class Score:
    value: float
    std: float | None = None
    interval: tuple[float, float] | None = None
    mark: str = ""  # such as a dagger after a published figure


@dataclass(frozen=True)
class Row:
    key: str
    name: str
    cells: dict[str, Score | str]
    kind: str = "run"  # a method of one run; or group, a method of several; seed, one of those; imported; human
    shown: bool = True
    first_name: str = ""  # before the user renamed it; another data set may still know it by this
    citation: str = ""
    is_oracle: bool = False
    is_ours: bool = False
    short_curve: ShortCurve | None = None
    description: str = ""  # how its scores were made from several runs
    withheld: tuple[str, ...] = ()  # the scores that it lacks because its maps are already thinned
    texts: dict[str, str] = field(default_factory=dict)  # what holds whatever the protocol, such as its parameters

    def __post_init__(self) -> None:
        require_citation(self.citation)


@dataclass(frozen=True)
class Sheet:
    name: str  # of the data set
    rows: list[Row]  # the best first
    titles: dict[str, str]  # of all columns that it can have
    usual: tuple[str, ...]  # the columns that it has unless others are chosen
    subject: str
    description: str
    notes: tuple[str, ...] = ()
    protocol: Protocol | None = None


def sheets_of(name: str, evaluation: Evaluation) -> list[Sheet]:
    """Makes a sheet for each protocol of the evaluation."""
    if not isinstance(evaluation, EdgeEvaluation):
        return [_sheet_of_boxes(name, boxes_json(cast(BoxEvaluation, evaluation), only_scores=True))]
    return [_sheet_of_edges(name, under) for under in evaluation.side_by_side]


def read_sheets(name: str, path: Path, batch: Batch, costs: Sequence[str] = ()) -> list[Sheet]:
    """Reads a data set's scores from the JSON that `evaluate` writes, or from a project, with its models' `costs`."""
    if path.suffix != EXTENSION:
        with decoding(path, "a project or the JSON of `edgestudio evaluate`"):
            content = json.loads(read_text(path))
            if content["format"] > FORMAT:
                raise InputError(f"{path} was written by a newer EdgeStudio. Update EdgeStudio to read it.")
            if "map_area" in content:
                return [_sheet_of_boxes(name, content)]
            return [sheet_from_json(name, under) for under in content.get("protocols", [content])]
    project = read_project(path)[0]
    evaluation = evaluate(project.with_runs(*new_runs(project)), batch, TABLE_ANALYSES)
    texts = costs_of(evaluation, costs, batch)
    return [with_texts(sheet, texts) for sheet in sheets_of(name, evaluation)]


def result_inputs(path: Path) -> frozenset[Path]:
    return inputs_of(read_project(path)[0], path).files if path.suffix == EXTENSION else frozenset([path])


def with_published_rows(sheets: Sequence[Sheet], project: Project) -> list[Sheet]:
    """Gives each sheet the project's published rows that name its data set and were scored with its protocol."""
    completed = []
    for sheet in sheets:
        if sheet.protocol:
            protocols = [other.protocol for other in sheets if other.name == sheet.name and other.protocol]
            named = [row for row in project.published if plain(row.data_set or sheets[0].name) == plain(sheet.name)]
            at_home = [row for row in named if home_of(row.protocol, protocols) == sheet.protocol]
            rows = [_imported_row(imported_json(found, project)) for found in of_rows(at_home, sheet.protocol)]
            rows = [row for row in rows if all(row.key != known.key for known in sheet.rows)]
            sheet = replace(sheet, rows=[*sheet.rows, *_best_first(rows)])
        completed.append(sheet)
    return completed


def with_texts(sheet: Sheet, texts: dict[str, dict[str, str]]) -> Sheet:
    """Adds cells that are not scores. They are given by the key of a row, and then by heading."""
    return replace(sheet, rows=[replace(row, texts=row.texts | texts.get(row.key, {})) for row in sheet.rows])


def _sheet_of_edges(name: str, evaluation: EdgeEvaluation) -> Sheet:
    sheet, hidden = sheet_from_json(name, scores_json(evaluation)), evaluation.project.hidden_runs
    ids = {result.name: result.run.variant_id for result in evaluation.results}
    hidden_methods = {method.key for method in evaluation.ranked_methods if evaluation.is_hidden(method)}
    names = {result.name: evaluation.listed_name(result) for result in evaluation.results}
    rows = [
        replace(row, key=run_key(ids[row.name]), name=names[row.name], shown=ids[row.name] not in hidden)
        if row.kind == "seed"
        else replace(row, shown=row.key not in hidden_methods)
        for row in sheet.rows
    ]
    if (agreement := evaluation.agreement) and not agreement.is_provisional:
        who, f = "Simulated annotators" if agreement.is_simulated else "Human", Score(agreement.overall.f)
        rows.insert(0, Row(HUMAN_ROW, who, {"ods": f, "ois": f}, "human", shown=False))
    return replace(sheet, rows=rows)


def sheet_from_json(name: str, content: dict[str, Any]) -> Sheet:
    runs = {run["name"]: _run_row(run) for run in content["runs"]}
    methods = content["methods"] if "methods" in content else _methods_of_earlier_json(content)
    alone = {method["runs"][0] for method in methods if len(method["runs"]) == 1}
    rows = [_method_row(method, runs) for method in methods] + [row for row in runs.values() if row.name not in alone]
    rows = [*_best_first(rows), *_best_first(list(map(_imported_row, content["imported"])))]
    notes = tuple(
        f"Notes on {method['title']}: {', '.join(dict.fromkeys(codes))}."
        for method in methods
        if (codes := [code for run in content["runs"] if run["name"] in method["chosen"] for code in _note_codes(run)])
    )
    description = str(content.get("description", f"Protocol {content['protocol']['name']}."))
    first: dict[str, Any] = next(iter(content["runs"]), {})
    titles = {"nms": "NMS"} | SCORE_NAMES
    titles |= {key: title for key, title in OVERLAP_NAMES.items() if any(key in row.cells for row in rows)}
    usual: tuple[str, ...] = HEADLINE
    subject = "Edge detection"
    if "classes" in first:
        of_classes = {f"class:{entry['id']}": str(entry["name"]) for entry in first["classes"] if entry["scores"]}
        titles = of_classes | titles | {"ods": "Mean"}
        usual, subject = (*of_classes, "ods"), "ODS of each class, and the mean"
    settings = {setting.name for setting in fields(Protocol)} & content["protocol"].keys()
    protocol = Protocol(**{key: content["protocol"][key] for key in settings})
    return Sheet(name, rows, titles, usual, subject, description, notes, protocol)


def _note_codes(run: dict[str, Any]) -> list[str]:
    """A dash for maps that are already thinned has a sentence of its own."""
    return [note["code"] for note in (*run["notes"], *run["curve_flags"]) if note["code"] != ALREADY_THINNED]


def _methods_of_earlier_json(content: dict[str, Any]) -> list[dict[str, Any]]:
    """Earlier releases wrote only runs, and groups of seeds."""
    groups = [(family_key(group["name"]), group["name"], group["runs"]) for group in content.get("groups", ())]
    grouped = {name for _, _, names in groups for name in names}
    groups += [(run_key(name), name, [name]) for run in content["runs"] if (name := run["name"]) not in grouped]
    return [{"key": key, "title": title, "runs": names, "chosen": names} for key, title, names in groups]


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
    return Sheet(name, _best_first(rows), titles, usual, "Object detection", description, tuple(notes))


def _run_row(run: dict[str, Any]) -> Row:
    withheld = tuple(run.get("withheld", ()))
    keys = [key for key in SCORE_NAMES if key not in withheld and not (run.get("binary") and MEASURES[key].needs_grey)]
    cells = _with_intervals(_scores(run["scores"], keys), run)
    cells |= _scores(run["overlap"], OVERLAP_NAMES) if "overlap" in run else {}
    classes = [entry for entry in run.get("classes", ()) if entry["scores"] and "ods" not in withheld]
    cells |= {f"class:{entry['id']}": Score(float(entry["scores"]["ods"])) for entry in classes}
    nms = "already thin" if run.get("already_thin") else str(run["nms"])
    return Row(run_key(run["name"]), str(run["name"]), cells | {"nms": nms}, "seed", withheld=withheld)


def _method_row(method: dict[str, Any], runs: dict[str, Row]) -> Row:
    """The scores are the method's own. What it has none of, such as a class's ODS, is the mean over its runs."""
    members, is_oracle = [runs[name] for name in method["chosen"]], bool(method.get("oracle"))
    cells: dict[str, Score | str] = {}
    for key, first in members[0].cells.items():
        values = [cell.value for row in members if isinstance(cell := row.cells.get(key), Score)]
        if isinstance(first, str):
            cells[key] = ", ".join(dict.fromkeys(str(row.cells[key]) for row in members))
        elif key in method.get("mean", ()):
            cells[key] = Score(float(method["mean"][key]), method["std"].get(key))
        elif len(values) == len(members) and not is_oracle:
            cells[key] = Score(statistics.fmean(values), statistics.stdev(values)) if len(values) > 1 else first
    return Row(
        method["key"],
        str(method["title"]),
        _with_intervals(cells, method),
        "run" if len(method["runs"]) == 1 else "group",
        first_name=method["key"].partition(":")[2],
        citation=method.get("citation", ""),
        is_oracle=is_oracle,
        is_ours=bool(method.get("ours")),
        short_curve=ShortCurve(**method["short_curve"]) if "short_curve" in method else None,
        description=method.get("description", ""),
        withheld=max((row.withheld for row in members), key=len),
    )


def _imported_row(imported: dict[str, Any]) -> Row:
    name, cells = str(imported["name"]), _scores(imported, HEADLINE)
    for key, figure in imported.get("figures", {}).items():
        cells[key] = Score(float(figure["value"]), figure["std"] and float(figure["std"]), mark=str(figure["mark"]))
    return Row(
        curve_key(name),
        str(imported.get("title", name)),
        cells,
        "imported",
        first_name=name,
        citation=imported.get("citation", ""),
        texts={str(heading): str(text) for heading, text in imported.get("columns", {}).items()},
    )


def _with_intervals(cells: dict[str, Score | str], scored: dict[str, Any]) -> dict[str, Score | str]:
    return cells | {
        key: replace(score, interval=(float(span["low"]), float(span["high"])))
        for key, span in scored.get("intervals", {}).items()
        if span and isinstance(score := cells.get(key), Score)
    }


def _scores(values: dict[str, Any], keys: Iterable[str]) -> dict[str, Score | str]:
    return {key: Score(float(values[key])) for key in keys if values.get(key) is not None}


def _best_first(rows: list[Row]) -> list[Row]:
    return sorted(
        rows, key=lambda row: -next((cell.value for cell in row.cells.values() if isinstance(cell, Score)), 0)
    )
