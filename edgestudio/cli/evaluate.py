from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.cli import boxes
from edgestudio.cli import options as shared
from edgestudio.cli.terminal import batch_with_progress, tell, tell_note
from edgestudio.core.messages import InputError

if TYPE_CHECKING:
    from edgestudio.evaluation.edges.results import Evaluation
    from edgestudio.evaluation.edges.sensitivity import Variation


@click.command("evaluate")
@shared.project_argument
@shared.data_options
@shared.run_options
@shared.protocol_options
@shared.mask_options
@click.option("--at", type=float, metavar="T", help="Also give P, R and F at this threshold.")
@click.option("--diagnose", is_flag=True, help="Add the kinds of error, the F that each costs, and why runs differ.")
@click.option("--slices", is_flag=True, help="Also slice by brightness, contrast, density of truth and agreement.")
@click.option("--sensitivity", is_flag=True, help="Score again with one setting changed at a time.")
@click.option(
    "--report",
    multiple=True,
    metavar="[FORM:]PATH",
    help="Write .html, .pdf, .svg, .png, .csv, .tex, .md, .json or a folder of eval_bdry files. Other forms take a "
    "prefix: figure:x.pdf, strip:x.png, table:x.csv, series:x.svg, slices:x.svg, images:x.csv, thresholds:x.csv.",
)
@click.option("--strip-image", multiple=True, metavar="ID", help="An image for the strip. Repeat it for more.")
@shared.work_options
@shared.json_option
def command(project_file: Path | None, **options: Any) -> None:
    """Score runs against ground truth, with no display."""
    from edgestudio.evaluation.edges.analysis import with_diagnoses, with_intervals
    from edgestudio.evaluation.edges.comparison import with_changes
    from edgestudio.evaluation.edges.results import Evaluation
    from edgestudio.evaluation.edges.scoring import evaluate_project
    from edgestudio.evaluation.edges.sensitivity import run_variations
    from edgestudio.evaluation.edges.slices import with_slices
    from edgestudio.files.inputs import NO_INPUTS
    from edgestudio.project.inputs import inputs_of
    from edgestudio.report.data.json_form import evaluation_json, json_text
    from edgestudio.report.export import export, parse_target, require_target

    project = shared.project_from(project_file, options)
    if project.boxes:
        boxes.score(project, project_file, options)
        return
    has_only_curves = bool(project.curves) and not project.runs
    if not project.data.gt and not project.work and not has_only_curves:
        raise InputError("There is no ground truth to score against. Give it with --gt, or give a project file.")
    if not project.runs and not has_only_curves:
        raise InputError("There is no run to score. Give one with --pred, --model, --detector or --canny.")
    targets = [replace(parse_target(text), images=options["strip_image"]) for text in options["report"]]
    inputs = inputs_of(project, project_file) if targets else NO_INPUTS
    for target in targets:
        require_target(target, inputs)
    with batch_with_progress(options) as batch:
        evaluation = Evaluation(project) if has_only_curves else evaluate_project(project, batch, options["at"])
        if options["diagnose"]:
            evaluation = with_changes(with_diagnoses(evaluation, batch), batch)
        evaluation = with_slices(evaluation, batch, options["slices"])
        if len(evaluation.results) > 1:
            evaluation = with_intervals(evaluation, batch)
        asked = evaluation.results if options["sensitivity"] else ()
        varied = {result.name: run_variations(evaluation, result, batch) for result in asked}
    click.echo(json_text(evaluation_json(evaluation, varied)) if options["as_json"] else _text(evaluation, varied))
    for names, note in evaluation.notes:
        tell_note(note, names)
    if targets:
        with batch_with_progress(options) as batch:
            export(evaluation, targets, inputs, batch, project_file)
        tell(f"Wrote {', '.join(str(target.path) for target in targets)}")


def _text(evaluation: "Evaluation", varied: dict[str, list["Variation"]]) -> str:
    from edgestudio.core.metrics.difference import difference_sentence
    from edgestudio.evaluation.edges.comparison import parts_between
    from edgestudio.report.tables import experiments, scores

    if not evaluation.ranked:
        return str(scores.summary_table(evaluation))
    parts: list[object] = [scores.summary_table(evaluation), scores.other_scores_table(evaluation)]
    if (points := scores.points_table(evaluation)).rows:
        parts.append(points)
    parts += [table for make in (scores.classes_table, scores.overlap_table) if (table := make(evaluation)).rows]
    families = experiments.groups_table(evaluation), experiments.series_table(evaluation)
    parts += [table for table in families if table.rows]
    if (differences := experiments.differences_table(evaluation)).rows:
        parts.append(f"{differences}\n{experiments.differences_legend(evaluation)}")
    for result, baseline in evaluation.main_pairs:
        if split := parts_between(result, baseline):
            parts.append(f"{difference_sentence(result.name, baseline.name, split)}\n{experiments.parts_table(split)}")
            parts.append(experiments.changes_table(evaluation.changes[result.name, baseline.name]))
    if evaluation.slices:
        parts.append(experiments.slices_table(evaluation.slices))
    for result in evaluation.ranked:
        if (kinds := scores.class_kinds_table(evaluation, result)).rows:
            parts.append(f"Errors of {result.name}: the gain in F if a kind were mended\n{kinds}")
        if result.diagnosis:
            title = f"Errors of {result.name}, at threshold {result.protocol.grid[result.diagnosis.index]:.3g}"
            parts.append(f"{title}\n{scores.kinds_table(result.diagnosis.costs)}")
        if result.name in varied:
            parts.append(
                f"{result.name}, with one setting changed at a time\n{scores.sensitivity_table(varied[result.name])}"
            )
    footer = [f"Data: {evaluation.data_text}", f"Protocol {evaluation.protocol_text}"]
    footer += [
        f"Notes on {one.name}: {', '.join(note.code for note in one.notes)}" for one in evaluation.ranked if one.notes
    ]
    return "\n\n".join(map(str, [*parts, "\n".join(footer)]))
