from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError, count_text
from edgestudio.core.protocol import Protocol


@click.command("detect", cls=Command)
@click.argument("target", metavar="DST", type=click.Path(path_type=Path))
@shared.data_options
@shared.detector_options
@shared.nms_option
@click.option("--at", type=click.FloatRange(0, 1, min_open=True), metavar="T", help="Write binary edge maps, cut here.")
@shared.overwrite_option
@shared.work_options
def command(target: Path, overwrite: bool, **options: Any) -> None:
    """Write the map of --detector or --model for each photo, as DST/<id>.png. There is no NMS unless --nms asks."""
    from edgestudio.evaluation.survey.detectors import survey_detector
    from edgestudio.evaluation.survey.findings import map_finding_notes
    from edgestudio.project.arguments import with_options
    from edgestudio.project.data.dataset import open_dataset
    from edgestudio.project.inputs import inputs_of
    from edgestudio.project.model import Project
    from edgestudio.project.runs.detector import DetectorSource
    from edgestudio.project.runs.run import pair_runs
    from edgestudio.report.data.maps import export_maps

    project = with_options(Project(), options)
    if len(project.runs) != 1 or not project.data.images:
        raise InputError("Give the photos with --images, and one --detector or --model.")
    dataset = open_dataset(project)
    (run,) = pair_runs(project, dataset)
    with batch_with_progress(options) as batch:
        run = run if run.error else survey_detector(run, dataset, project.protocol, batch)
        if run.error:
            raise run.error
        if isinstance(run.spec.source, DetectorSource) and options["at"] is None:
            run = replace(run, maps=run.spec.source.edges(run.maps))
        nms = run.nms if options["nms"] else "none"
        inputs = inputs_of(project).overwriting(overwrite)
        findings = export_maps(run.maps, Protocol(nms), target, inputs, batch, options["at"], dataset)
    for note in (*run.notes, *map_finding_notes(findings, lambda image: [image])):
        tell_note(note)
    click.echo(f"Wrote {count_text(len(findings), 'map')} to {target}.")
