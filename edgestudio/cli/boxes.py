from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command


@click.command("boxes", cls=Command)
@shared.project_argument
@click.option("--gt", metavar="PATH", help="COCO JSON, CVAT XML, or a folder of VOC XML, text or YOLO files.")
@click.option("--pred", multiple=True, metavar="[NAME=]PATH", help="Boxes with scores. Repeat it for more runs.")
@click.option("--images", metavar="PATH", help="Photos, for YOLO's sizes and for a report.")
@click.option("--tags", metavar="PATH", help="A CSV: the image, then a column for each attribute.")
@shared.box_options
@shared.as_is_option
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
    from edgestudio.cli.scoring import score

    score(shared.project_from(project_file, options | {"boxes": True}), project_file, options)
