from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError

if TYPE_CHECKING:
    from edgestudio.project.model import Project
    from edgestudio.report.export import Target


@click.command("boxes")
@shared.project_argument
@click.option("--gt", metavar="PATH", help="COCO JSON, CVAT XML, or a folder of VOC XML, text or YOLO files.")
@click.option("--pred", multiple=True, metavar="[NAME=]PATH", help="Boxes with scores. Repeat it for more runs.")
@click.option("--images", metavar="PATH", help="Photos, for YOLO's sizes and for a report.")
@click.option("--tags", metavar="PATH", help="A CSV: the image, then a column for each attribute.")
@shared.box_options
@click.option("--diagnose", is_flag=True, help="Add the kinds of error, and the mAP that each costs.")
@click.option(
    "--report",
    multiple=True,
    metavar="[FORM:]PATH",
    help="Write the curves as .svg, .pdf or .png, a table as .tex, .csv or .md, or a report as .html or report:x.pdf.",
)
@shared.json_option
def command(project_file: Path | None, **options: Any) -> None:
    """Score detected boxes by PASCAL VOC's mAP, and with --coco by COCO's too."""
    score(shared.project_from(project_file, options | {"boxes": True}), project_file, options)


def score(project: "Project", project_file: Path | None, options: dict[str, Any]) -> None:
    from edgestudio.evaluation.boxes.scoring import evaluate_boxes
    from edgestudio.files.inputs import NO_INPUTS
    from edgestudio.project.inputs import inputs_of
    from edgestudio.report.boxes import tables as box_tables
    from edgestudio.report.data.json_form import json_text
    from edgestudio.report.export import export, require_target

    if not project.runs:
        raise InputError("There are no detections to score. Give them with --pred.")
    targets = list(map(_target, options["report"]))
    inputs = inputs_of(project, project_file) if targets else NO_INPUTS
    for target in targets:
        require_target(target, inputs)
    with batch_with_progress({"no_cache": True}) as batch:
        evaluation = evaluate_boxes(project, batch)
        assert evaluation.boxes is not None
        results = evaluation.boxes.results(evaluation.iou)
    if options["as_json"]:
        click.echo(json_text(box_tables.boxes_json(evaluation, options["diagnose"])))
    else:
        parts: list[object] = []
        for result in results:
            parts.append(f"{result.name}\n" * (len(results) > 1) + str(box_tables.classes_ap_table(result)))
            parts += [box_tables.box_kinds_table(result)] if options["diagnose"] else []
        parts += [box_tables.map_table(results)] if len(results) > 1 else []
        parts += [box_tables.coco_table(results)] if results[0].coco else []
        click.echo("\n\n".join(map(str, parts)))
    for result in results:
        for note in result.run.notes:
            tell_note(note, result.name)
    if targets:
        export(evaluation, targets, inputs, batch, project_file)


def _target(text: str) -> "Target":
    """A PDF is the figure, unless it is asked for as report:x.pdf."""
    from edgestudio.report.export import BOX_FORMS, parse_target

    usual = {".pdf": "figure", ".csv": "table", ".tex": "table"}.get(Path(text).suffix.lower())
    if (target := parse_target(text, usual)).form not in BOX_FORMS:
        raise InputError(
            f"{text}: boxes are written as .svg, .pdf, .png, .tex, .csv, .md, .json, .html or report:x.pdf."
        )
    return target
