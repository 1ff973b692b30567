"""From the model to the stored form and back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.pipeline import Pipeline, step_named
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.measuring import Limit, MeasureSpec
from edgestudio.project.methods import MethodSpec
from edgestudio.project.model import Project
from edgestudio.project.options import BoxSpec, DataSpec
from edgestudio.project.published import PublishedRow
from edgestudio.project.runs.average import Average
from edgestudio.project.runs.detector import DetectorSource
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.model_file import ModelFile, model_file
from edgestudio.project.runs.run import RunSource, RunSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.project.storage import schema
from edgestudio.project.work.drawing import Adoption, Annotator, Drawing, Label
from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.project.work.stroke_list import StrokeList


def stored_settings(project: Project) -> dict[str, Any]:
    """All but the work as plain values, unchecked: a save must be quick, and must not fail on what is in memory."""
    return {
        "data": _stored(project.data, schema.Data),
        "protocol": _stored(project.protocol, schema.Protocol),
        "other_protocols": [_stored(protocol, schema.Protocol) for protocol in project.other_protocols],
        "protocol_position": project.protocol_position,
        "boxes": project.boxes and _stored(project.boxes, schema.Boxes),
        "runs": [_stored_run(run) for run in project.runs],
        "former_runs": [_stored_run(run) for run in project.former_runs],
        "run_patterns": project.run_patterns,
        "methods": {key: _stored(method, schema.Method) for key, method in project.methods.items()},
        "baseline": project.baseline,
        "hidden_runs": project.hidden_runs,
        "curves": [_stored_with_protocol(curve, schema.Curve) for curve in project.curves],
        "published": [_stored_with_protocol(row, schema.Published) for row in project.published],
        "studio": {
            "pipeline": _stored_pipeline(project.pipeline),
            "tuned_on": project.pipeline_tuned_on,
            "pinned": [stored_key(key) for key in project.pinned],
        },
        "annotators": {key: _stored(annotator, schema.Annotator) for key, annotator in project.annotators.items()},
        "labels": [_stored(label, schema.Label) for label in project.labels],
        "mm_per_pixel": project.mm_per_pixel,
        "measuring": _stored_measuring(project.measuring),
        "use_revisions": project.use_revisions,
        "overlap": project.overlap,
        "figures": project.figures,
        "other_results": project.other_results,
        "answered": project.answered,
    }


def stored_models(project: Project) -> dict[str, bytes]:
    sources = (run.source for run in (*project.runs, *project.former_runs))
    return {source.text: source.content for source in sources if isinstance(source, StoredModel)}


def stored_key(key: ImageKey) -> dict[str, Any]:
    return _stored(key, schema.ImageKey)


def key_of(key: schema.ImageKey) -> ImageKey:
    return ImageKey(key.names, key.photo, key.truth)


def project_of(
    document: schema.Settings,
    work: dict[ImageKey, ImageWork],
    past: dict[ImageKey | None, dict[str, int]],
    models: Mapping[str, bytes],
) -> Project:
    run_of = partial(_run, models=models)
    return Project(
        data=DataSpec(**dict(document.data)),
        protocol=Protocol(**dict(document.protocol)),
        other_protocols=tuple(Protocol(**dict(protocol)) for protocol in document.other_protocols),
        protocol_position=document.protocol_position,
        boxes=BoxSpec(**dict(document.boxes)) if document.boxes else None,
        runs=tuple(map(run_of, document.runs)),
        former_runs=tuple(map(run_of, document.former_runs)),
        run_patterns=document.run_patterns,
        methods={key: MethodSpec(**dict(method)) for key, method in document.methods.items()},
        baseline=document.baseline,
        hidden_runs=document.hidden_runs,
        curves=tuple(ImportedCurve(**_with_protocol(curve)) for curve in document.curves),
        published=tuple(PublishedRow(**_with_protocol(row)) for row in document.published),
        pipeline=_pipeline(document.studio.pipeline),
        pipeline_tuned_on=document.studio.tuned_on,
        pinned=tuple(map(key_of, document.studio.pinned)),
        annotators={key: Annotator(**dict(annotator)) for key, annotator in document.annotators.items()},
        labels=tuple(Label(**dict(label)) for label in document.labels),
        mm_per_pixel=document.mm_per_pixel,
        measuring=_measuring(document.measuring),
        use_revisions=document.use_revisions,
        overlap=document.overlap,
        figures=document.figures,
        other_results=document.other_results,
        work=work,
        past=past,
        answered=document.answered,
    )


def _stored(value: object, record: type[schema.Record], **converted: object) -> dict[str, Any]:
    return {key: converted[key] if key in converted else getattr(value, key) for key in record.model_fields}


def _stored_with_run(value: Verdict | Adoption, record: type[schema.Record]) -> dict[str, Any]:
    return _stored(value, record, run=value.run and _stored(value.run, schema.RunKey))


def _stored_with_protocol(value: ImportedCurve | PublishedRow, record: type[schema.Record]) -> dict[str, Any]:
    return _stored(value, record, protocol=value.protocol and _stored(value.protocol, schema.Protocol))


def _with_protocol(imported: schema.Curve | schema.Published) -> dict[str, Any]:
    return dict(imported) | {"protocol": imported.protocol and Protocol(**dict(imported.protocol))}


def _stored_measuring(spec: MeasureSpec) -> dict[str, Any]:
    run = spec.run and _stored(spec.run, schema.RunKey)
    return _stored(spec, schema.Measuring, run=run, limits=[limit.text for limit in spec.limits])


def _measuring(stored: schema.Measuring) -> MeasureSpec:
    run = RunKey(**dict(stored.run)) if stored.run else None
    limits = tuple(Limit.parse(text, "px") for text in stored.limits)
    return MeasureSpec(run, stored.annotator, stored.at, stored.bridge, stored.min_length, limits)


def _stored_pipeline(pipeline: Pipeline) -> list[dict[str, Any]]:
    return [
        {"step": step.keyword, "values": step.values, "off": index in pipeline.off}
        for index, step in enumerate(pipeline.steps)
    ]


def _stored_run(run: RunSpec) -> dict[str, Any]:
    match run.source:
        case DetectorSource(pipeline, tuned_on):
            source: dict[str, Any] = {"detector": _stored_pipeline(pipeline), "tuned_on": tuned_on}
        case ModelFile(file):
            source = {"model": file}
        case Average(members):
            source = {"average": members}
        case StoredModel():
            source = {"taught": run.source.text}
        case _:
            source = {"path": run.source.text}
    values = vars(run) | vars(run.source.options) | source | {"step": run.training_step}
    return {key: values.get(key, declared.default) for key, declared in schema.Run.model_fields.items()}


def stored_work(work: ImageWork) -> dict[str, Any]:
    return {
        "verdicts": [_stored_with_run(verdict, schema.Verdict) for verdict in work.verdicts],
        "drawings": {annotator: _stored_drawing(drawing) for annotator, drawing in work.drawings.items()},
        "ignored": work.ignored and _stored_drawing(work.ignored),
        "roi": work.roi,
        "tags": work.tags,
    }


def _stored_drawing(drawing: Drawing) -> dict[str, Any]:
    adopted = [_stored_with_run(adoption, schema.Adoption) for adoption in drawing.adopted]
    return _stored(drawing, schema.Drawing, strokes=drawing.stroke_list.packed, adopted=adopted)


def _pipeline(steps: list[schema.Step]) -> Pipeline:
    return Pipeline(
        tuple(step_named(step.step).from_values(step.values) for step in steps),
        tuple(index for index, step in enumerate(steps) if step.off),
    )


def _run(run: schema.Run, models: Mapping[str, bytes]) -> RunSpec:
    source: RunSource
    if run.path:
        source = MapFiles(run.path)
    elif run.detector:
        source = DetectorSource(_pipeline(run.detector), run.tuned_on)
    elif run.average:
        source = Average(run.average)
    elif run.taught:
        if run.taught not in models:
            raise InputError(f"the model of the run {run.name} is missing")
        source = StoredModel(models[run.taught], PurePath(run.taught).suffix)
    else:
        source = model_file(run.model or "")
    spec = RunSpec(run.name, source, run.nms, run.family, run.seed, run.step, run.id, run.answered)
    spec = replace(spec, checkpoint=run.checkpoint, split=run.split, granularity=run.granularity)
    return spec.with_options(dict(run))


def work_of(work: schema.Work) -> ImageWork:
    return ImageWork(
        verdicts=tuple(map(_verdict, work.verdicts)),
        drawings={annotator: _drawing(drawing) for annotator, drawing in work.drawings.items()},
        ignored=_drawing(work.ignored) if work.ignored else None,
        roi=work.roi,
        tags=work.tags,
    )


def _verdict(verdict: schema.Verdict) -> Verdict:
    return Verdict(**verdict.model_dump(exclude={"run"}), run=RunKey(**dict(verdict.run)) if verdict.run else None)


def _drawing(drawing: schema.Drawing) -> Drawing:
    return Drawing(
        shape=drawing.shape,
        pixels=drawing.pixels,
        strokes=StrokeList.from_packed(drawing.strokes),
        adopted=tuple(Adoption(RunKey(**dict(adoption.run)), adoption.pixels) for adoption in drawing.adopted),
        done=drawing.done,
        proposals=drawing.proposals,
    )
