"""What `evaluate` and `boxes` do with a project: score it, print the results and write the reports."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from edgestudio.cli.terminal import batch_with_progress, compile_kernels_side_by_side, tell, tell_note
from edgestudio.core.messages import ADD_TRUTH, InputError, Remedy
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.plan import evaluate
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.project.imported import unplaced_notes
from edgestudio.project.inputs import inputs_of
from edgestudio.project.model import Project
from edgestudio.report.data.json_form import json_text
from edgestudio.report.export import export, parse_target, require_separate_files, require_target
from edgestudio.report.kinds import FORMS, kind_of

_ANALYSES = {"diagnose": ("diagnosis", "changes"), "slices": ("measured slices",), "sensitivity": ("sensitivity",)}


def score(project: Project, project_file: Path | None, options: dict[str, Any]) -> None:
    if not project.data.gt and not project.work and (project.runs or not project.has_imported):
        raise InputError("There is no ground truth to score against.", ADD_TRUTH)
    if not project.runs and not project.has_imported:
        raise InputError("There is no run to score.", Remedy("Add predictions", "pred"))
    strip_images = options.get("strip_image", ())
    targets = [replace(parse_target(text, project), images=strip_images) for text in options["report"]]
    require_separate_files(targets)
    inputs = inputs_of(project, project_file).overwriting(options.get("overwrite", False)) if targets else NO_INPUTS
    for target in targets:
        require_target(target, inputs)
    wanted = [name for flag, names in _ANALYSES.items() if options.get(flag) for name in names]
    compile_kernels_side_by_side()
    with batch_with_progress(options) as batch:
        evaluation = evaluate(project, batch, [*wanted, *FORMS["json"].analyses], options.get("at"))
    kind, printed = kind_of(project), [*wanted, *(["all scores"] if options.get("all_scores") else [])]
    click.echo(json_text(kind.json(evaluation)) if options["as_json"] else kind.text(evaluation, printed))
    under_each = evaluation.side_by_side if isinstance(evaluation, EdgeEvaluation) else [evaluation]
    for names, note in dict.fromkeys(noted for under in under_each for noted in under.notes):
        tell_note(note, names)
    for note in unplaced_notes(project):
        tell_note(note, "")
    if targets:
        with batch_with_progress(options) as batch:
            export(evaluation, targets, inputs, batch, project_file)
        tell(f"Wrote {', '.join(str(target.path) for target in targets)}")
