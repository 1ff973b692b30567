"""From the options of `measure`, on the command line or in Python, to the project that follows."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from edgestudio.core.messages import InputError, Remedy, examples
from edgestudio.core.options import options_of, read_option
from edgestudio.project.arguments import with_options
from edgestudio.project.data.dataset import open_dataset, readable_truth
from edgestudio.project.ids import RunKey
from edgestudio.project.measuring import Limit, MeasureSpec, unit_of
from edgestudio.project.model import Project
from edgestudio.project.runs.run import pair_run, pair_runs


def with_measure_options(start: Project, options: Mapping[str, Any]) -> Project:
    """Sizes are in the unit of the results. Limits that are given replace those of the project."""
    scale = start.mm_per_pixel if options.get("mm_per_pixel") is None else options["mm_per_pixel"]
    if scale is not None and not 0 < scale < math.inf:
        raise InputError(f"The scale cannot be {scale:g}. Give the millimetres that one pixel covers, such as 0.05.")
    limits = tuple(Limit.parse(text, unit_of(scale)) for text in options.get("limit") or ())
    given = {
        name: read_option(name, declared, options[name]) / (1 if name == "at" else scale or 1)
        for name, declared in options_of(MeasureSpec).items()
        if options.get(name) is not None
    }
    spec = replace(start.measuring, limits=limits or start.measuring.limits, **given)
    project = replace(with_options(start, options), mm_per_pixel=scale)
    added = sum(len(options.get(name) or ()) for name in ("pred", "detector", "model"))
    if added + bool(options.get("annotator")) > 1 or (options.get("run") and options.get("annotator")):
        raise InputError("Only one run or annotator is measured at a time.")
    if project.is_empty:
        raise InputError("There is nothing to measure.", Remedy("Add photos", "images"))
    if start.is_empty and not (project.runs or project.data.gt):
        remedies = (
            Remedy("Run a detector", "detector"),
            Remedy("Run a model", "model"),
            Remedy("Read edge maps", "pred"),
        )
        raise InputError("Nothing says where the lines are.", *remedies)
    if options.get("annotator"):
        spec = replace(spec, run=None, annotator=_annotator_id(project, options["annotator"]), at=None)
    elif added or options.get("run"):
        run = _run_key(project, options.get("run"))
        spec = replace(spec, run=run, annotator=None, at=given.get("at", spec.at if run == spec.run else None))
    return replace(project, measuring=spec)


def _run_key(project: Project, name: str | None) -> RunKey:
    """The key of the run with that name, or else of the run that was added last."""
    dataset = open_dataset(project)
    runs = pair_runs(project, dataset) if name else pair_run(project.runs[-1], project, dataset)
    keys = {run.name: run.key for run in runs}
    if name is None and len(keys) > 1:
        raise InputError(f"The folder holds several runs: {examples(list(keys), 12)}.", Remedy("Choose one", "run"))
    if name is not None and name not in keys:
        raise InputError(f"No run is called {name}. The project has {examples(list(keys), 12) or 'none'}.")
    return keys[name or next(iter(keys))]


def _annotator_id(project: Project, name: str) -> str:
    ids = dict.fromkeys(project.annotators)
    for truth in readable_truth(open_dataset(project)):
        ids |= dict.fromkeys(truth.edges)
        if name in project.annotator_names(ids).values():
            break
    by_name = {known: annotator for annotator, known in project.annotator_names(ids).items()}
    if name not in by_name:
        raise InputError(f"No annotator is called {name}. The project has {examples(list(by_name), 12) or 'none'}.")
    return by_name[name]
