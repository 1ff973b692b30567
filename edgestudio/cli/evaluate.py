from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command


@click.command("evaluate", cls=Command)
@shared.project_argument
@shared.data_options
@shared.run_options
@shared.protocol_options
@shared.mask_options
@click.option("--at", type=float, metavar="T", help="Also give P, R and F at this threshold.")
@click.option("--all-scores", is_flag=True, help="Also print the other forms of AP, R50, crispness and the like.")
@click.option("--diagnose", is_flag=True, help="Add the kinds of error, the F that each costs, and why runs differ.")
@click.option(
    "--slices", is_flag=True, help="Also slice by brightness, contrast, density of ground truth and agreement."
)
@click.option("--sensitivity", is_flag=True, help="Score again with one setting changed at a time.")
@click.option(
    "--report",
    multiple=True,
    metavar="[FORM:]PATH",
    help="Write .html, .pdf, .svg, .png, .csv, .tex, .md, .json or a folder of eval_bdry files. Other forms take a "
    "prefix: figure:x.pdf, strip:x.png, table:x.csv, series:x.svg, slices:x.svg, tolerance:x.svg, "
    "images:x.csv, thresholds:x.csv.",
)
@click.option("--strip-image", multiple=True, metavar="ID", help="An image for the strip. Repeat it for more.")
@shared.overwrite_option
@shared.work_options
@shared.json_option
def command(project_file: Path | None, **options: Any) -> None:
    """Score runs against ground truth, with no display."""
    from edgestudio.cli.scoring import score

    score(shared.project_from(project_file, options), project_file, options)
