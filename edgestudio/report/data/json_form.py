"""Results as JSON. Scripts are written against these keys: add to them, and rename none."""

import json
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from edgestudio import __version__
from edgestudio.core.messages import Note
from edgestudio.core.metrics.bootstrap import HEADLINE, Interval
from edgestudio.core.metrics.difference import difference_sentence
from edgestudio.core.metrics.scores import point_of
from edgestudio.evaluation.edges.comparison import parts_between
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.imported import Imported, imported_of
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import Agreement, RunResult, SliceScore
from edgestudio.evaluation.edges.short_curves import ShortCurve, short_curves
from edgestudio.evaluation.measures import MEASURES
from edgestudio.project.flags import as_flag
from edgestudio.project.model import Project
from edgestudio.project.runs.detector import DetectorSource
from edgestudio.project.setups import curve_key

FORMAT = 1


def json_text(content: Mapping[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "version": __version__, **content}, allow_nan=False)


def evaluation_json(evaluation: EdgeEvaluation) -> dict[str, Any]:
    content = scores_json(evaluation)
    for run, result in zip(content["runs"], (result for result in evaluation.results if result.scores), strict=True):
        run["images"] = _counts_json(result)
        for of_class, part in zip(run.get("classes", ()), evaluation.classes.values(), strict=True):
            of_class["images"] = _counts_json(part.named(result.name))
        if result.variations:
            run["sensitivity"] = [asdict(variation) for variation in result.variations]
    differences = [difference for pair in evaluation.pairs if (difference := _difference_json(evaluation, *pair))]
    content |= {"thresholds": evaluation.protocol.grid.tolist(), "differences": differences}
    if evaluation.others:
        content["protocols"] = [scores_json(under) for under in evaluation.side_by_side]
    return content


def scores_json(evaluation: EdgeEvaluation) -> dict[str, Any]:
    """The part of an evaluation's JSON from which a paper's table is made."""
    short = short_curves(evaluation)
    return {
        "protocol": protocol_json(evaluation),
        "description": f"{evaluation.data_text}. Protocol {evaluation.protocol_text}." if evaluation.ranked else "",
        "runs": [_run_json(evaluation, result) for result in evaluation.results if result.scores],
        "groups": [_group_json(*named) for method in evaluation.methods for named in method.groups.items()],
        "methods": [_method_json(evaluation, method, short.get(method)) for method in evaluation.ranked_methods],
        "imported": [imported_json(imported, evaluation.project) for imported in imported_of(evaluation.project)],
    }


def imported_json(imported: Imported, project: Project) -> dict[str, Any]:
    spec, curve = project.method(curve_key(imported.name)), imported.curve
    return {
        "name": imported.name,
        "recall": curve.recall if curve else (),
        "precision": curve.precision if curve else (),
        "thresholds": curve.thresholds if curve else None,
        **{key: imported.score(key) for key in HEADLINE},
        "title": spec.name or imported.name,
        "citation": spec.citation,
        "figures": {key: asdict(figure) for key, figure in imported.figures.items()},
        "columns": imported.texts,
    }


def agreement_json(evaluation: EdgeEvaluation, agreement: Agreement) -> dict[str, Any]:
    against = [annotator for result in evaluation.results for annotator in result.against or ()]
    names, beta = evaluation.project.annotator_names([*agreement.annotators, *against]), evaluation.protocol.beta
    images = {}
    for image, counts in agreement.by_image.items():
        rows = zip(counts.annotators, counts.counts, strict=True)
        annotators = {names[name]: asdict(point_of(row, beta)) | {"counts": row.tolist()} for name, row in rows}
        images[image] = asdict(agreement.images[image]) | {"annotators": annotators}
    return asdict(agreement.overall) | {
        "protocol": protocol_json(evaluation),
        "notes": notes_json(agreement.notes),
        "annotators": {names[name]: asdict(point) for name, point in agreement.annotators.items()},
        "images": images,
        "runs": {
            result.name: {names[name]: asdict(point) for name, point in result.against.items()}
            for result in evaluation.results
            if result.against
        },
    }


def protocol_json(evaluation: EdgeEvaluation) -> dict[str, Any]:
    return {"name": evaluation.protocol.name, **asdict(evaluation.protocol), "tolerance_pixels": evaluation.radii}


def notes_json(notes: Iterable[Note]) -> list[dict[str, Any]]:
    return [{"code": note.code, "message": note.worded(as_flag).message, "files": note.files} for note in notes]


def _run_json(evaluation: EdgeEvaluation, result: RunResult) -> dict[str, Any]:
    assert result.scores is not None
    run: dict[str, Any] = {
        "name": result.name,
        "nms": result.run.nms,
        "notes": notes_json(result.notes),
        "curve_flags": notes_json(result.flags),
        "scores": asdict(result.scores),
        "image_count": len(result.images),
        "annotator_range": evaluation.annotator_range,
        "binary": result.run.binary,
        "already_thin": result.run.is_thin,
        "withheld": result.withheld,
    }
    if (step := result.run.spec.training_step) is not None:
        run["step"] = int(step) if step == int(step) else step
    if (seed := result.run.spec.seed) is not None:
        run["seed"] = int(seed) if seed.isdecimal() else seed
    for key in ("split", "granularity"):
        if (value := getattr(result.run.spec, key)) is not None:
            run[key] = int(value) if key == "split" and value.isdecimal() else value
    if result.run.members:
        run["average"] = [member.name for member in result.run.members]
    if evaluation.slices:
        run["slices"] = [_slice_json(scored) for scored in evaluation.slices[result.name]]
    if evaluation.classes:
        run["classes"] = [_class_json(part, part.named(result.name)) for part in evaluation.classes.values()]
    if result.setting:
        run["setting"] = asdict(result.setting)
    if isinstance(source := result.run.spec.source, DetectorSource):
        run["detector"] = source.text
        if result.setting and (canny := source.pipeline.canny) and canny.auto == "off":
            run["setting"] |= {"sigma": canny.sigma, "low": canny.low, "high": canny.high}
    return run | _analyses_json(evaluation, result)


def _class_json(evaluation: EdgeEvaluation, result: RunResult) -> dict[str, Any]:
    assert evaluation.edge_class is not None
    scores = asdict(result.scores) if result.scores and result.has_truth else None
    content = {"id": evaluation.edge_class.id, "name": evaluation.class_name, "scores": scores}
    return content | {"image_count": len(result.images)} | _analyses_json(evaluation, result)


def _analyses_json(evaluation: EdgeEvaluation, result: RunResult) -> dict[str, Any]:
    content: dict[str, Any] = {}
    if result.at:
        content["at"] = {"threshold": evaluation.at, **asdict(result.at)}
    if result.diagnosis:
        content["errors"] = {kind: asdict(cost) for kind, cost in result.diagnosis.costs.items()}
    if result.intervals:
        content["intervals"] = _intervals_json(result.intervals)
    if result.overlap:
        content["overlap"] = result.overlap.means | {"images": result.overlap.images}
    return content


def _counts_json(result: RunResult) -> dict[str, Any]:
    return {image: result.by_image[image].counts.tolist() for image in result.images}


def _intervals_json(intervals: dict[str, Interval]) -> dict[str, Any]:
    return dict.fromkeys(HEADLINE) | {measure: asdict(interval) for measure, interval in intervals.items()}


def _method_json(evaluation: EdgeEvaluation, method: Method, short: ShortCurve | None) -> dict[str, Any]:
    baseline = evaluation.baseline_method
    content = {
        "key": method.key,
        "name": method.name,
        "title": method.title,
        "citation": method.spec.citation,
        "ours": method.spec.ours,
        "baseline": method is baseline,
        "oracle": method.is_oracle,
        "description": method.description,
        "runs": [result.name for result in method.results if result.scores],
        "chosen": [result.name for result in method.chosen if result.scores],
        "mean": {key: mean for key in MEASURES if (mean := method.score(key)) is not None},
        "std": {key: std for key in MEASURES if (std := method.std(key)) is not None},
    }
    if short:
        content["short_curve"] = asdict(short)
    if method.intervals:
        content["intervals"] = _intervals_json(method.intervals)
    if baseline and method is not baseline and (difference := method.minus(baseline)):
        significant = {measure: difference.is_significant(measure) for measure in HEADLINE}
        content["difference"] = _intervals_json(difference.intervals) | {"significant": significant}
    return content


def _group_json(name: str, group: Method) -> dict[str, Any]:
    """`mean` and `std` are those of the plain runs, even where an oracle chooses among them."""
    members = [result for result in group.results if result.scores]
    content: dict[str, Any] = {"name": name, "count": len(members), "runs": [member.name for member in members]}
    content |= {"mean": dict.fromkeys(HEADLINE), "std": dict.fromkeys(HEADLINE)}
    for measure in HEADLINE:
        values = [value for member in members if (value := member.score(measure)) is not None]
        if len(values) == len(members):
            content["mean"][measure] = statistics.fmean(values)
            content["std"][measure] = statistics.stdev(values) if len(values) > 1 else None
    if group.is_oracle:
        content["best_of"] = {measure: group.score(measure) for measure in HEADLINE}
    return content


def _slice_json(scored: SliceScore) -> dict[str, Any]:
    return {
        "column": scored.slice.column,
        "value": scored.slice.value,
        "image_count": len(scored.slice.images),
        "images": scored.slice.images,
        "scores": asdict(scored.scores),
        "intervals": _intervals_json(scored.intervals),
    }


def _difference_json(evaluation: EdgeEvaluation, result: RunResult, baseline: RunResult) -> dict[str, Any] | None:
    if (difference := result.minus(baseline)) is None:
        return None
    content = {"run": result.name, "baseline": baseline.name, **_intervals_json(difference.intervals)}
    content["significant"] = {measure: difference.is_significant(measure) for measure in HEADLINE}
    if evaluation.classes:
        content["classes"] = [
            {"id": number, **of_class}
            for number, part in evaluation.classes.items()
            if (of_class := _difference_json(part, part.named(result.name), part.named(baseline.name)))
        ]
    if parts := parts_between(result, baseline):
        summary = difference_sentence(result.name, baseline.name, parts)
        content |= {"f": sum(parts.values()), "parts": parts, "summary": summary}
    if changes := evaluation.changes.get((result.name, baseline.name)):
        for key, regions in (("worse", changes.worse), ("better", changes.better)):
            content[key] = [{"image": image, **asdict(region)} for image, region in regions]
    return content
