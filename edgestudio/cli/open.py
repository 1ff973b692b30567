from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.display import require_display
from edgestudio.cli.headings import Command
from edgestudio.core.messages import InputError

if TYPE_CHECKING:
    from edgestudio.project.model import Project


@click.command("open", cls=Command)
@shared.project_argument
@shared.data_options
@shared.run_options
@shared.protocol_options
@shared.mask_options
@click.option("--boxes", is_flag=True, help="The ground truth and the runs are boxes.")
@shared.box_options
@shared.work_options
@click.option(
    "--screenshot", type=click.Path(path_type=Path), help="Wait for all work, save the window as a PNG and exit."
)
@click.option("--theme", type=click.Choice(["dark", "light"]), help="The theme, for this time only.")
def command(project_file: Path | None, screenshot: Path | None, **options: Any) -> None:
    """Open a project, or the data that the options give, in the window."""
    from edgestudio.files.discovery.listing import TRUTHS, list_files
    from edgestudio.files.writing import require_writable
    from edgestudio.project.inputs import inputs_of
    from edgestudio.project.model import Project
    from edgestudio.project.storage.bundle import is_bundle

    if project_file and is_bundle(project_file) and not screenshot:  # the window asks where it is to be unpacked
        open_window(None, project_file, screenshot, options)
        return
    project = shared.project_from(project_file, options)
    if screenshot:
        require_writable([screenshot], inputs_of(project, project_file))
    if project_file is None and project != Project():
        if project.is_empty and not project.has_imported:
            raise InputError("There are no images to open. Give photos with --images, or ground truth with --gt.")
        for source in project.listed_paths:  # a mistyped path is answered here; other problems are shown in the window
            list_files(source, (*TRUTHS, ".lst", ".txt"))
    open_window(project, project_file, screenshot, options)


@click.command("double-click", hidden=True)
@click.argument("project_file", type=click.Path(path_type=Path, readable=False))
def double_click(project_file: Path) -> None:
    """Open a project, and show any problem with it in the window, since there may be no terminal."""
    open_window(None, project_file, None, {})


def open_window(
    project: "Project | None", project_file: Path | None, screenshot: Path | None, options: dict[str, Any]
) -> None:
    require_display(screenshot is not None)
    from edgestudio.gui.app import run_window

    run_window(project, project_file, screenshot, options)
