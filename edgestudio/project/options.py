"""From the options of a command to the project that they describe."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from edgestudio.core.messages import InputError, examples
from edgestudio.core.protocol import Protocol, preset
from edgestudio.core.settings import READING_SETTINGS
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.pipeline import STEPS, Pipeline
from edgestudio.files.formats.benchmark_text import read_curves
from edgestudio.files.photos import parse_bands
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.given_paths import absolute, run_from
from edgestudio.project.model import BoxSpec, DataSpec, Project, RunSpec
from edgestudio.project.runs.pairing import pair_runs
from edgestudio.project.runs.patterns import new_runs, with_pattern


def with_options(project: Project, options: dict[str, Any]) -> Project:

    project = project.with_runs(*new_runs(project), *map(run_from, options.get("pred", ())))
    for pattern in options.get("runs", ()):
        project = with_pattern(project, pattern)
    project = project.with_runs(*_detector_runs(options))
    curves = list(project.curves)
    for text in options.get("curve", ()):
        named = run_from(text)
        curves += read_curves(named.path or "", named.name if text.startswith(f"{named.name}=") else None)
    protocol = preset(options["protocol"]) if options.get("protocol") else project.protocol
    return replace(
        project,
        data=replace(project.data, **_data_settings(options)),
        runs=tuple(
            replace(
                run,
                **_given(
                    options, ("model_input", "model_output") if run.model else (*READING_SETTINGS, "class_offset")
                ),
            )
            for run in project.runs
        ),
        protocol=protocol.with_settings(**_given(options, [one.name for one in fields(Protocol)])),
        curves=tuple(curves),
        baseline=_run_id(project, options["baseline"]) if options.get("baseline") else project.baseline,
        boxes=_box_settings(project, options),
        overlap=project.overlap or bool(options.get("overlap")),
        use_revisions=project.use_revisions and not options.get("original_truth"),
    )


def _box_settings(project: Project, options: dict[str, Any]) -> BoxSpec | None:
    given = _given(options, ("iou", "class_names", "coco"))
    if not (project.boxes or options.get("boxes")):
        if given:
            raise InputError(f"--{min(given).replace('_', '-')} is for boxes. Add --boxes.")
        return None
    if not 0 < given.get("iou", 1) <= 1:
        raise InputError(f"An IoU of {given['iou']:g} is out of range. Give a number above 0, up to 1, such as 0.5.")
    given |= {key: absolute(path) for key, path in _given(options, ["class_names"]).items()}
    return replace(project.boxes or BoxSpec(), **given)


def _run_id(project: Project, name: str) -> str:
    """A variant is called by its folder's name and its own."""

    ids = {run.name: run.id for run in project.runs}
    if name not in ids:
        ids = {run.name: run.variant_id for run in pair_runs(project, open_dataset(project))}
    if name not in ids:
        raise InputError(f"No run is called {name}. The baseline is one of {examples(list(ids), 12)}.")
    return ids[name]


def _given(options: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: options[name] for name in names if options.get(name) is not None}


def _data_settings(options: dict[str, Any]) -> dict[str, Any]:

    settings = _given(options, [one.name for one in fields(DataSpec)])
    settings |= {
        name: absolute(path) for name, path in _given(options, ("gt", "images", "mask", "keep", "tags")).items()
    }
    if "bands" in settings:
        settings["bands"] = parse_bands(settings["bands"])
    if "gt_void" in settings:
        void = settings["gt_void"].strip().lower()
        settings["gt_void"] = int(void) if void.removeprefix("-").isdecimal() else void
    return settings


def _detector_runs(options: dict[str, Any]) -> list[RunSpec]:

    pipelines = [Pipeline((Canny.parse(text),)) for text in options.get("canny", ())]
    pipelines += [Pipeline((STEPS[keyword](),)) for keyword in ("sobel", "prewitt") if options.get(keyword)]
    runs = [RunSpec(pipeline.name, detector=pipeline) for pipeline in pipelines]
    for argument in options.get("detector", ()):
        name, text = argument.split("=", 1) if "=" in argument.partition(":")[0] else ("", argument)
        runs.append(RunSpec(name.strip() or Pipeline.parse(text).name, detector=Pipeline.parse(text)))
    return runs + [RunSpec(named.name, model=named.path) for named in map(run_from, options.get("model", ()))]
