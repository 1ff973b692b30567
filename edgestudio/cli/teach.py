from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError, examples


@click.command("teach")
@click.argument("target", metavar="FILE", type=click.Path(path_type=Path))
@shared.data_options
def command(target: Path, **options: Any) -> None:
    """Teach a detector from annotated photos. `--model FILE` runs it."""
    from edgestudio.detectors.taught import EXTENSION
    from edgestudio.evaluation.survey.notes import reading_notes
    from edgestudio.evaluation.teaching import teach
    from edgestudio.files.writing import require_writable, write_file
    from edgestudio.project.arguments import with_options
    from edgestudio.project.data.dataset import open_dataset
    from edgestudio.project.inputs import inputs_of
    from edgestudio.project.model import Project

    project = with_options(Project(), options)
    if not project.data.gt:
        raise InputError("Give the photos with --images, and their truth with --gt.")
    if target.suffix.lower() != EXTENSION:
        raise InputError(f"The name {target} must end in {EXTENSION}.")
    dataset, inputs = open_dataset(project), inputs_of(project)
    require_writable([target], inputs)
    with batch_with_progress({"no_cache": True}) as batch:
        content, used = teach(dataset, batch)
    write_file(target, content, inputs)
    for note in reading_notes(project, dataset, used.findings):
        tell_note(note)
    click.echo(f"Wrote {target}, taught on {used.text(project)}: {examples(list(used.findings))}.")
