"""The options that several commands share, and the project that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.core.options import Option, Options, options_of
from edgestudio.core.protocol import PRESETS, Protocol
from edgestudio.project.flags import flag_of
from edgestudio.project.options import BoxSpec, DataSpec, MapOptions, ModelOptions, RunOptions

if TYPE_CHECKING:
    from edgestudio.project.model import Project

Decorator = Callable[[Any], Any]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def declared(kind: type[Options], *names: str, without: tuple[str, ...] = ()) -> Decorator:
    """The flags of the options that a dataclass declares, or of those that are named."""
    options = options_of(kind)
    wanted = [name for name in names or options if name not in without]
    return _together(*(_flag(name, options[name], getattr(kind, name)) for name in wanted))


def _flag(name: str, option: Option, default: object) -> Decorator:
    flag = flag_of(name)
    if option.read is bool:
        spelling = f"{flag}/--no-{flag[2:]}" if default else flag
        return click.option(spelling, is_flag=True, default=None, help=option.help)
    is_number = option.read in (int, float)
    kind: Any = option.read if is_number else str
    if option.is_choice:
        kind = click.Choice(list(filter(None, option.choices)))
    return click.option(flag, type=kind, metavar=option.metavar or ("N" if is_number else None), help=option.help)


def _none_if_empty(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> Any:
    return values or None


project_argument = click.argument("project_file", metavar="[PROJECT]", required=False, type=click.Path(path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="In the folder, also replace files that were edited or that come from elsewhere."
)
as_is_option = click.option(
    "--as-is", multiple=True, metavar="CODE", help="Answer the question with this code: take the files as they are."
)
nms_option = declared(Protocol, "nms")

data_options = _together(
    declared(DataSpec, without=("classes",)),
    click.option("--confirm-work", is_flag=True, help="Use the project's work on files that were replaced since."),
    click.option("--original-truth", is_flag=True, help="Leave out the project's revisions of the ground truth."),
    as_is_option,
)
detector_options = _together(
    click.option(
        "--detector", multiple=True, metavar="[NAME=]TEXT", help="A pipeline: 'flatten | ridge:sigma=3 | min-area'."
    ),
    click.option("--model", multiple=True, metavar="[NAME=]FILE", help="An .onnx model, or a taught .edgemodel."),
    declared(ModelOptions),
)
published_option = click.option(
    "--published",
    multiple=True,
    metavar="FILE",
    help="Other people's figures: a CSV of names and scores, or a *_bdry.txt. They belong to the first protocol.",
)
run_options = _together(
    click.option(
        "--pred", multiple=True, metavar="[NAME=]PATH", help="A run's edge maps or model. Repeat it for more runs."
    ),
    click.option(
        "--runs",
        multiple=True,
        metavar="PATTERN",
        help="Folders of edge maps, a run each. {name}, {seed}, {step}, {split} and {granularity} match like *.",
    ),
    click.option(
        "--average", multiple=True, metavar="NAME=RUN,RUN", help="A run whose edge map is the mean of those runs' maps."
    ),
    click.option("--baseline", metavar="NAME", help="The method or run that the others are measured against."),
    click.option("--canny", multiple=True, metavar="SETTING", help="Short for --detector canny:SETTING."),
    detector_options,
    click.option("--sobel", is_flag=True, help="Short for --detector sobel."),
    click.option("--prewitt", is_flag=True, help="Short for --detector prewitt."),
    click.option(
        "--curve",
        multiple=True,
        metavar="[NAME=]PATH",
        help="A published eval_bdry_thr.txt, or a pattern of them, to show beside the runs.",
    ),
    published_option,
    declared(MapOptions),
    declared(RunOptions, "allow_missing"),
)
protocol_options = _together(
    click.option(
        "--protocol",
        type=click.Choice(list(PRESETS)),
        multiple=True,
        callback=_none_if_empty,
        help="A named set of the settings below. Repeat it for several side by side.",
    ),
    click.option(
        "--tolerance",
        multiple=True,
        callback=_none_if_empty,
        help=f"{options_of(Protocol)['tolerance'].help} Repeat it for several side by side.",
    ),
    declared(Protocol, without=("tolerance",)),
)
mask_options = _together(
    declared(DataSpec, "classes"),
    click.option("--overlap", is_flag=True, help="Add IoU, Dice, boundary F and other scores of the masks as areas."),
)
box_options = _together(declared(BoxSpec), declared(RunOptions, "class_offset", "box_layout"))
work_options = _together(
    click.option("--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use; all by default."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write cached results."),
)


def project_from(project_file: Path | None, options: dict[str, Any]) -> "Project":
    """Options add runs to a project, and override its settings."""
    from edgestudio.project.arguments import with_options
    from edgestudio.project.model import Project
    from edgestudio.project.storage.bundle import read_with_data

    return with_options(read_with_data(project_file) if project_file else Project(), options)
