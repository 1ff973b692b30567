from pathlib import Path

import click

from edgestudio.cli import options as shared
from edgestudio.core.messages import InputError, Remedy


@click.command("demo")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--parts", is_flag=True, help="Write photos of parts to measure, in place of the scenes.")
@shared.overwrite_option
def command(folder: Path, parts: bool, overwrite: bool) -> None:
    """Write the demo's files, to try commands on and as an example of a layout."""
    from edgestudio.demo.files import PARTS_DEMO, SCENES_DEMO

    demo = PARTS_DEMO if parts else SCENES_DEMO
    names = ("images", "truth", "runs", "README.txt")
    if not overwrite and not demo.is_written(folder) and any((folder / name).exists() for name in names):
        message = f"{folder} already holds one of {', '.join(names)}. Give a new or empty folder."
        raise InputError(message, Remedy("Write the demo among them", "overwrite", True))
    demo.write(folder, overwrite)
    click.echo(f"Wrote the demo to {folder.resolve()}.\n\n{(folder / 'README.txt').read_text('utf-8')}")
