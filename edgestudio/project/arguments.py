"""From the options that a user gave, or a remedy that they chose, to the project that follows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from edgestudio.core.messages import InputError, Question, Remedy, examples
from edgestudio.core.options import options_of
from edgestudio.core.side_by_side import asked_protocols
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.project.answers import with_answers, with_given_answers, with_run_answers
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.given_paths import named_path
from edgestudio.project.imported import with_imports
from edgestudio.project.inputs import opened_files
from edgestudio.project.methods import family_key
from edgestudio.project.model import MASK_AS_KEEP, OWN_WHITE, Project
from edgestudio.project.options import BoxSpec, DataSpec
from edgestudio.project.runs.average import with_average_text
from edgestudio.project.runs.detector import DetectorSource, detector_run
from edgestudio.project.runs.model_file import model_file, source_at
from edgestudio.project.runs.patterns import new_runs, with_pattern
from edgestudio.project.runs.run import RunSpec, pair_runs
from edgestudio.project.work.confirming import with_work_confirmed


def with_options(project: Project, options: Mapping[str, Any]) -> Project:
    """Options add runs to a project and override its settings. An option of runs applies to all its runs."""
    project = project.with_runs(*new_runs(project))
    project = project.with_runs(*(RunSpec(name, source_at(path)) for name, path in _named_paths(options, "pred")))
    for pattern in options.get("runs", ()):
        project = with_pattern(project, pattern)
    project = project.with_runs(*map(_detector_run, _detector_texts(options)))
    project = project.with_runs(*(RunSpec(name, model_file(path)) for name, path in _named_paths(options, "model")))
    for text in options.get("average", ()):
        project = with_average_text(project, text)
    protocols, shown = asked_protocols(project.protocols, options), asked_protocols([project.protocol], options)[-1]
    project = project.with_protocols(protocols, shown)
    project = with_imports(project, options.get("curve", ()), options.get("published", ()))
    project = replace(
        project.with_data(project.data.with_options(options)),
        runs=tuple(run.with_options(options) for run in project.runs),
        boxes=_box_spec(project, options),
        overlap=project.overlap or bool(options.get("overlap")),
        use_revisions=project.use_revisions and not options.get("original_truth"),
    )
    project = with_given_answers(project, options)
    if options.get("confirm_work"):
        project = with_work_confirmed(project, opened_files(project)[0])
    return replace(project, baseline=_run_id(project, options["baseline"])) if options.get("baseline") else project


def with_answer(project: Project, question: Question, answer: Remedy) -> Project:
    """The answer changes only the runs that the question concerns."""
    if answer.setting != "as_is":
        for run_id in question.runs or (None,):
            project = with_remedy(project, answer, run_id)
        return project
    if question.runs:
        return with_run_answers(project, [question.code], question.runs)
    return with_answers(project, [question.code])


def with_remedy(project: Project, remedy: Remedy, run_id: str | None) -> Project:
    """A remedy that concerns a run changes only the run that it was offered for."""
    setting: dict[str, Any] = {remedy.setting: remedy.value}
    run = next((run for run in project.runs if run.id == run_id), None)
    if remedy == OWN_WHITE and run and isinstance(run.source, DetectorSource):
        source = replace(run.source, pipeline=run.source.pipeline.with_own_white())
        return project.with_run_changed(replace(run, source=source))
    if remedy == OWN_WHITE:
        return replace(project, pipeline=project.pipeline.with_own_white())
    if remedy == MASK_AS_KEEP:
        return replace(project, data=replace(project.data, mask=None, keep=project.data.mask))
    if remedy.value is False or remedy.setting in options_of(DataSpec):
        value = getattr(DataSpec(), remedy.setting) if remedy.value is False else remedy.value
        return replace(project, data=project.data.with_values({remedy.setting: value}))
    if run and remedy.setting == "as_is":
        return with_run_answers(project, [str(remedy.value)], [run.id])
    if run and remedy.setting == "nms":
        return project.with_run_changed(replace(run, **setting))
    if run and remedy.setting in options_of(RunSpec) | options_of(type(run.source.options)):
        return project.with_run_changed(run.with_options(setting))
    changed = with_options(project.with_protocols([project.protocol], project.protocol), setting)
    return replace(changed, other_protocols=project.other_protocols, protocol_position=project.protocol_position)


def detector_text(keyword: str, values: str) -> str:
    """The pipeline text that a flag such as `--canny` stands for."""
    if "|" in values:
        raise InputError(f"{values!r} is a pipeline, not a setting of {keyword}.", Remedy("Run it", "detector"))
    return f"{keyword}:{values}"


def _detector_texts(options: Mapping[str, Any]) -> list[str]:
    canny = [detector_text("canny", values) for values in options.get("canny", ())]
    gradients = [keyword for keyword in ("sobel", "prewitt") if options.get(keyword)]
    return [*canny, *gradients, *options.get("detector", ())]


def _detector_run(argument: str) -> RunSpec:
    name, text = argument.split("=", 1) if "=" in argument.partition(":")[0] else ("", argument)
    return detector_run(Pipeline.parse(text), name)


def _named_paths(options: Mapping[str, Any], name: str) -> list[tuple[str, str]]:
    return list(map(named_path, options.get(name, ())))


def _box_spec(project: Project, options: Mapping[str, Any]) -> BoxSpec | None:
    if project.boxes or options.get("boxes"):
        return (project.boxes or BoxSpec()).with_options(options)
    if given := [name for name in options_of(BoxSpec) if options.get(name) is not None]:
        raise InputError(f"The option {given[0]} is for boxes.", Remedy("Read the files as boxes", "boxes", True))
    return None


def _run_id(project: Project, name: str) -> str:
    """The id of the run, or the key of the method, with that name. A variant is named after its folder and itself."""
    keys = {run.family: family_key(run.family) for run in project.runs if run.family and any(run.place)}
    ids = keys | {project.method(key).name or family: key for family, key in keys.items()}
    ids |= {run.name: run.id for run in project.runs}
    if name not in ids:
        ids = {run.name: run.variant_id for run in pair_runs(project, open_dataset(project))}
    if name not in ids:
        raise InputError(f"No run is called {name}. The baseline is one of {examples(list(ids), 12)}.")
    return ids[name]
