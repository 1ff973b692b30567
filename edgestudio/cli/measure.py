from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell, tell_note
from edgestudio.project.measuring import FIGURES, MeasureSpec
from edgestudio.project.options import DataSpec, MapOptions

FAILED = 1


@click.command("measure", cls=Command)
@shared.project_argument
@shared.detector_options
@click.option("--pred", multiple=True, metavar="[NAME=]PATH", help="Edge maps or masks to measure.")
@click.option("--run", metavar="NAME", help="A run of the project; by default the one measured in the window.")
@click.option("--annotator", metavar="NAME", help="Measure what this annotator drew.")
@click.option("--mm-per-pixel", type=float, metavar="X", help="The scale. With it, all sizes are in millimetres.")
@shared.declared(MeasureSpec)
@click.option(
    "--limit",
    multiple=True,
    metavar="TEXT",
    help=f"Such as 'width_max<=0.3', in quotes, with <= or >=, on one of {', '.join(FIGURES)}. Repeat it for more.",
)
@click.option(
    "--report",
    multiple=True,
    metavar="[lines:]PATH",
    help="Write .html, .pdf, .json, or .csv with a row for each image. lines:x.csv has a row for each object.",
)
@shared.data_options
@shared.declared(DataSpec, "classes")
@shared.declared(MapOptions)
@shared.work_options
@shared.json_option
def command(project_file: Path | None, **options: Any) -> None:
    """Measure lengths, widths and diameters, and check them against limits.

    Give a project, or --images with one of --detector, --model and --pred. The exit status is 1 if an image fails.
    """
    from edgestudio.evaluation.measuring.plan import measure_project
    from edgestudio.files.inputs import NO_INPUTS
    from edgestudio.files.writing import require_writable
    from edgestudio.project.inputs import inputs_of
    from edgestudio.project.measure_arguments import with_measure_options
    from edgestudio.report.data.json_form import json_text
    from edgestudio.report.export import require_separate_files
    from edgestudio.report.measuring.data import images_table, measurements_json
    from edgestudio.report.measuring.export import export, parse_target

    project = with_measure_options(shared.project_from(project_file, {}), options)
    targets = list(map(parse_target, options["report"]))
    require_separate_files(targets)
    inputs = inputs_of(project, project_file) if targets else NO_INPUTS
    require_writable([target.path for target in targets], inputs)
    with batch_with_progress(options) as batch:
        measurements = measure_project(project, batch)
        for target in targets:
            export(measurements, target, inputs, batch, project_file)
    if options["as_json"]:
        click.echo(json_text(measurements_json(measurements)))
    else:
        subject, accuracy = measurements.subject, measurements.accuracy
        threshold = "" if subject.threshold is None else f" at threshold {subject.threshold:.3g}"
        click.echo(f"{subject.name}{threshold}\n\n{images_table(measurements)}\n")
        click.echo(f"{accuracy.text}\n{measurements.summary}" if accuracy else measurements.summary)
    for note in measurements.notes:
        tell_note(note)
    if targets:
        tell(f"Wrote {', '.join(str(target.path) for target in targets)}")
    if measurements.failed:
        raise click.exceptions.Exit(FAILED)
