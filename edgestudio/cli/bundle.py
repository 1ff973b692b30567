from functools import partial
from pathlib import Path

import click

from edgestudio.cli.terminal import batch_with_progress


@click.command("bundle")
@click.argument("project_file", metavar="PROJECT", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--reviewed", is_flag=True, help="Keep only the images that have work on them.")
def command(project_file: Path, file: Path, reviewed: bool) -> None:
    """Write a project and its data as one .zip FILE, which `open` and `evaluate` take."""
    from edgestudio.project.storage.bundle import write_bundle
    from edgestudio.project.storage.project_file import read_project

    project = read_project(project_file)[0]
    with batch_with_progress({"no_cache": True}) as batch:
        click.echo(write_bundle(project, project_file, file, reviewed, partial(batch.in_order, "Packing")))
