from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError
from edgestudio.project.options import TRUTH_FORMS


@click.command("convert", cls=Command)
@click.argument("paths", metavar="[PROJECT] DST", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--to", "form", required=True, type=click.Choice(list(TRUTH_FORMS)), help="The form to write.")
@shared.data_options
@shared.overwrite_option
def command(paths: tuple[Path, ...], form: str, overwrite: bool, **options: Any) -> None:
    """Write the ground truth of --gt, or of a project, into the folder DST in another form."""
    from edgestudio.evaluation.survey.notes import reading_notes
    from edgestudio.project.data.dataset import open_dataset
    from edgestudio.project.inputs import inputs_of
    from edgestudio.report.data.truth import export_truth

    if len(paths) > 2:
        raise InputError(f"There are {len(paths)} paths. Give the folder to write to, after a project if there is one.")
    project_file, folder = paths[0] if len(paths) == 2 else None, paths[-1].absolute()
    project = shared.project_from(project_file, options)
    if not project.data.gt and not project.work:
        raise InputError("There is no ground truth. Give it with --gt, or give a project file.")
    dataset, inputs = open_dataset(project), inputs_of(project, project_file).overwriting(overwrite)
    with batch_with_progress({"workers": 1, "no_cache": True}) as batch:
        used, notes = export_truth(project, dataset, folder, form, inputs, batch)
    for note in (*reading_notes(project, dataset, used.findings), *notes):
        tell_note(note)
    click.echo(f"Wrote {TRUTH_FORMS[form]} to {folder}: {used.text(project)}.")
