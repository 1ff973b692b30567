from pathlib import Path

import click

from edgestudio.core.messages import InputError


@click.command("demo")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Write the demo's files, as an example of a layout."""
    from edgestudio.demo.files import is_written, write_demo

    names = ("images", "truth", "runs", "README.txt")
    if not is_written(folder) and any((folder / name).exists() for name in names):
        raise InputError(f"{folder} already holds one of {', '.join(names)}. Give a new or empty folder.")
    write_demo(folder)
    click.echo(f"Wrote the demo to {folder}.\n\n{(folder / 'README.txt').read_text('utf-8')}")
