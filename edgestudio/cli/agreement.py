from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError


@click.command("agreement", cls=Command)
@shared.project_argument
@shared.data_options
@shared.run_options
@shared.protocol_options
@shared.work_options
@shared.json_option
def command(project_file: Path | None, **options: Any) -> None:
    """Score each annotator against the others, and any runs against each annotator."""
    from edgestudio.evaluation.edges.analysis import NO_AGREEMENT, measure_agreement
    from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
    from edgestudio.evaluation.plan import evaluate_edges
    from edgestudio.project.data.dataset import open_dataset
    from edgestudio.report.data.json_form import agreement_json, json_text
    from edgestudio.report.tables.scores import against_each_table, agreement_table

    project = shared.project_from(project_file, options)
    if not project.data.gt and not project.work:
        raise InputError("There is no ground truth. Give it with --gt, or give a project file.")
    if project.has_classes and project.runs:
        raise InputError("Runs with classes cannot be scored against each annotator. Use `edgestudio evaluate`.")
    dataset = open_dataset(project)
    with batch_with_progress(options) as batch:
        agreement = measure_agreement(project, dataset, batch)
        if agreement is None:
            raise InputError(f"{project.data.gt or project_file}: {NO_AGREEMENT} Give ground truth with two or more.")
        results = evaluate_edges(project, batch, ["against each annotator"]).results if project.runs else ()
    evaluation = EdgeEvaluation(project, dataset, results, agreement=agreement)
    if options["as_json"]:
        click.echo(json_text(agreement_json(evaluation, agreement)))
    else:
        click.echo(agreement_table(evaluation, agreement))
        for result in results:
            click.echo(f"\n{against_each_table(evaluation, result)}")
        click.echo(f"\nData: {evaluation.data_text}\nProtocol {evaluation.protocol_text}")
    for note in dict.fromkeys([*agreement.notes, *(note for result in results for note in result.notes)]):
        tell_note(note)
