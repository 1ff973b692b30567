from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.terminal import batch_with_progress, tell
from edgestudio.core.messages import count_text


@click.command("nms")
@click.argument("source", metavar="SRC")
@click.argument("target", metavar="DST", type=click.Path(path_type=Path))
@shared.nms_option
@shared.reading_options
@shared.work_options
def command(source: str, target: Path, **options: Any) -> None:
    """Write each map of SRC after NMS, as DST/<id>.png."""
    from edgestudio.evaluation.survey.runs import survey
    from edgestudio.evaluation.survey.tasks import SurveyTask
    from edgestudio.files.discovery.companions import map_entries
    from edgestudio.files.discovery.entries import own_ids
    from edgestudio.project.data.dataset import Dataset
    from edgestudio.project.data.truth import TruthSource
    from edgestudio.project.given_paths import absolute
    from edgestudio.project.inputs import inputs_of
    from edgestudio.project.model import Project, RunSpec
    from edgestudio.project.options import with_options
    from edgestudio.project.runs.pairing import pair_runs
    from edgestudio.report.data.maps import export_maps

    source = absolute(source)
    project = with_options(Project(runs=(RunSpec("maps", source),)), options)
    entries = map_entries(source)
    named = dict(zip(own_ids(entries), entries, strict=True))
    images = sorted(page for image, entry in named.items() for page in entry.by_page(image))
    stacks = {image: entry.pages for image, entry in named.items() if entry.pages > 1}
    dataset = Dataset({image: TruthSource(image) for image in images}, stacks=stacks)
    (run,) = pair_runs(project, dataset)
    with batch_with_progress(options) as batch:
        batch.all("Checking", {image: SurveyTask(one.origin, run.spec.selection) for image, one in run.sources.items()})
        run = survey(run, dataset, project.protocol, batch)
        if run.error:
            raise run.error
        written = export_maps(run.sources, run.nms, target, inputs_of(project), batch)
    for note in run.notes:
        tell(f"Note: {note}")
    click.echo(f"Wrote {count_text(len(written), 'map')} to {target}, with NMS {run.nms}.")
