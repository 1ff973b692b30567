from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError, count_text
from edgestudio.core.protocol import Protocol
from edgestudio.project.options import MapOptions


@click.command("nms", cls=Command)
@click.argument("source", metavar="SRC")
@click.argument("target", metavar="DST", type=click.Path(path_type=Path))
@shared.nms_option
@shared.declared(MapOptions, without=("resize", "crop", "transpose"))
@shared.overwrite_option
@shared.as_is_option
@shared.work_options
def command(source: str, target: Path, overwrite: bool, **options: Any) -> None:
    """Write each map of SRC after NMS, as DST/<id>.png."""
    from edgestudio.core.options import absolute
    from edgestudio.evaluation.survey.questions import require_answers, with_questions
    from edgestudio.evaluation.survey.runs import survey
    from edgestudio.evaluation.survey.tasks import SurveyTask
    from edgestudio.files.discovery.companions import map_entries
    from edgestudio.files.discovery.entries import unpaired_ids
    from edgestudio.files.fingerprints import is_model_file
    from edgestudio.project.arguments import with_options
    from edgestudio.project.data.dataset import Dataset
    from edgestudio.project.data.truth import TruthSource
    from edgestudio.project.inputs import inputs_of
    from edgestudio.project.model import Project
    from edgestudio.project.runs.map_files import MapFiles, selection_of
    from edgestudio.project.runs.run import RunSpec, pair_runs
    from edgestudio.report.data.maps import export_maps

    source = absolute(source)
    if is_model_file(Path(source)):
        raise InputError(
            f"{source} is a model, and needs photos. Use: edgestudio detect --images … --model … --nms hed"
        )
    project = with_options(Project(runs=(RunSpec("maps", MapFiles(source)),)), options)
    entries = map_entries(source)
    named = dict(zip(unpaired_ids(entries), entries, strict=True))
    images = sorted(page for image, entry in named.items() for page in entry.by_page(image))
    stacks = {image: entry.pages for image, entry in named.items() if entry.pages > 1}
    dataset = Dataset({image: TruthSource(image) for image in images}, stacks=stacks)
    (run,) = pair_runs(project, dataset)
    with batch_with_progress(options) as batch:
        selection = selection_of(MapOptions().with_options(options))
        batch.all("Checking", {image: SurveyTask(stored.origin, selection) for image, stored in run.maps.items()})
        run = with_questions(survey(run, dataset, project.protocol, batch))
        require_answers([run])
        written = export_maps(run.maps, Protocol(run.nms), target, inputs_of(project).overwriting(overwrite), batch)
    for note in run.notes:
        tell_note(note)
    click.echo(f"Wrote {count_text(len(written), 'map')} to {target}, with NMS {run.nms}.")
