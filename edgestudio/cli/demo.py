from pathlib import Path

import click

from edgestudio.cli import options as shared
from edgestudio.core.messages import InputError, Remedy


@click.command("demo")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@shared.overwrite_option
def command(folder: Path, overwrite: bool) -> None:
    """Write the demo's files, as an example of a layout."""
    from edgestudio.demo.files import is_written, write_demo

    names = ("images", "truth", "runs", "README.txt")
    if not overwrite and not is_written(folder) and any((folder / name).exists() for name in names):
        message = f"{folder} already holds one of {', '.join(names)}. Give a new or empty folder."
        raise InputError(message, Remedy("Write the demo among them", "overwrite", True))
    write_demo(folder, overwrite)
    click.echo(f"Wrote the demo to {folder}.\n\n{(folder / 'README.txt').read_text('utf-8')}")
