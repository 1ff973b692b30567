"""The tables and the JSON of boxes. Each says which mAP it shows."""

import math
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from edgestudio.core.boxes.precision import COCO_NAMES
from edgestudio.evaluation.boxes.results import BoxEvaluation, BoxResult
from edgestudio.report.data.json_form import notes_json
from edgestudio.report.tables.table import Table, score_text


def boxes_json(evaluation: BoxEvaluation, only_scores: bool = False) -> dict[str, Any]:
    """The keys of the last run stand at the top. With several runs, `runs` has each."""
    runs = [_run_json(result, only_scores) for result in evaluation.results]
    description = f"{evaluation.data_text}. {evaluation.protocol_text}, as the area under the curve."
    return runs[-1] | {"iou": evaluation.iou, "description": description} | ({"runs": runs} if len(runs) > 1 else {})


def boxes_text(evaluation: BoxEvaluation, wanted: Collection[str]) -> str:
    """The tables that `edgestudio boxes` prints."""
    results, parts = evaluation.results, list[object]()
    for result in results:
        parts.append(f"{result.name}\n" * (len(results) > 1) + str(classes_ap_table(result)))
        parts += [box_kinds_table(result)] if "diagnosis" in wanted else []
    parts += [map_table(results)] if len(results) > 1 else []
    parts += [coco_table(results)] if results[0].coco else []
    return "\n\n".join(map(str, parts))


def classes_ap_table(result: BoxResult) -> Table:
    scores, rows = result.scores, []
    for number, name in enumerate(result.paired.class_names):
        figures = _known(scores.ap_area[number]), _known(scores.ap_voc11[number]), result.curve(number).break_even
        rows.append([name, *map(score_text, figures), str(scores.truth[number]), str(scores.detections[number])])
    means = score_text(scores.map_area), score_text(scores.map_voc11)
    rows.append([f"mAP (VOC, IoU {result.iou:g})", *means, "", "", ""])
    return Table(("Class", "AP area", "AP 11-point", "Break-even", "Objects", "Detections"), rows)


def map_table(results: Sequence[BoxResult]) -> Table:
    rows = [
        [result.name, score_text(result.scores.map_area), score_text(result.scores.map_voc11), f"{len(result.found):,}"]
        for result in results
    ]
    return Table((f"VOC mAP at IoU {results[0].iou:g}", "Area", "11-point", "Detections"), rows)


def coco_table(results: Sequence[BoxResult]) -> Table:
    rows = [[result.name, *map(score_text, result.coco.values())] for result in results if result.coco]
    return Table(("COCO", *COCO_NAMES.values()), rows)


def box_kinds_table(result: BoxResult) -> Table:
    rows = [[kind, f"{cost.count:,}", f"{cost.gain:+z.3f}"] for kind, cost in result.costs.items()]
    return Table(("Kind", "Boxes", "Gain in VOC mAP"), rows)


def class_ap(result: BoxResult, number: int) -> float | None:
    return _known(result.scores.ap_area[number])


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _run_json(result: BoxResult, only_scores: bool) -> dict[str, Any]:
    scores, classes = result.scores, []
    for number, (key, name) in enumerate(result.paired.classes.items()):
        entry: dict[str, Any] = {"id": key, "name": name}
        entry |= {"truth": int(scores.truth[number]), "detections": int(scores.detections[number])}
        entry |= {"ap_area": _known(scores.ap_area[number]), "ap_voc11": _known(scores.ap_voc11[number])}
        if not only_scores:
            curve = result.curve(number)
            entry |= {"bep": curve.break_even, "precision": curve.precision.tolist(), "recall": curve.recall.tolist()}
        classes.append(entry)
    content = {"name": result.name, "map_area": scores.map_area, "map_voc11": scores.map_voc11, "classes": classes}
    content |= {"notes": notes_json(result.run.notes)} | ({"coco": result.coco} if result.coco else {})
    return content | ({} if only_scores else {"errors": {kind: asdict(cost) for kind, cost in result.costs.items()}})
