"""The options that several commands share, and the project that they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.core.messages import Note
from edgestudio.core.settings import (
    CHOICES,
    EXPLANATIONS,
    LAYOUTS,
    MODEL_INPUTS,
    POLARITIES,
    PRESET_NAMES,
    SHAPE_RULES,
)

if TYPE_CHECKING:
    from edgestudio.project.model import Project

Decorator = Callable[[Any], Any]
_PASSED_OVER = "edgestudio.passed_over"


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _one_path(flag: str, help: str) -> Decorator:
    """Of several, the last counts. The others are kept, for a note."""

    def last(context: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> str | None:
        if len(set(paths)) > 1:
            context.meta.setdefault(_PASSED_OVER, {})[flag] = paths
        return paths[-1] if paths else None

    return click.option(flag, metavar="PATH", multiple=True, callback=last, help=help)


def _unpacked(context: click.Context, argument: click.Parameter, path: Path | None) -> Path | None:
    if path is None or path.suffix.lower() != ".zip":
        return path
    from edgestudio.project.storage.bundle import unpack_bundle

    return unpack_bundle(path)


def _choice(setting: str, choices: tuple[str, ...] | None = None) -> Decorator:
    flag = f"--{setting.replace('_', '-')}"
    return click.option(flag, type=click.Choice(choices or CHOICES[setting]), help=EXPLANATIONS[setting])


project_argument = click.argument(
    "project_file", metavar="[PROJECT]", required=False, type=click.Path(path_type=Path), callback=_unpacked
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
nms_option = _choice("nms")

data_options = _together(
    _one_path("--gt", "Ground truth: a folder, file, pattern or list. It defines the images."),
    _one_path("--images", "Photos, to look at and for detectors."),
    _one_path("--mask", "Masks whose white is ignored, paired by name, or one for all images."),
    _one_path("--keep", "Masks whose white is scored, such as a field of view."),
    _one_path("--tags", "A CSV: the image, then a column for each attribute. Each value is a slice."),
    click.option("--bands", metavar="R,G,B|N", help="The bands of the photos to use, counted from 1."),
    click.option("--gt-label", type=int, metavar="N", help="Take this label of the segmentation as the edge."),
    click.option(
        "--gt-layout", type=click.Choice(LAYOUTS), help="What the truth's subfolders and name endings tell apart."
    ),
    click.option("--gt-void", metavar="N|none", help="The truth's value for pixels that are ignored."),
    click.option("--gt-level", type=float, metavar="N", help="Take only ink of at least this strength as the edge."),
    click.option("--gt-shapes", type=click.Choice(SHAPE_RULES), help="Whether closed shapes are outlined or filled."),
    click.option("--gt-width", type=int, metavar="N", help="Widen the truth's lines to this many pixels."),
    click.option(
        "--gt-regions", is_flag=True, default=None, help="The truth is label images or masks: take their outlines."
    ),
    click.option("--thin-gt", is_flag=True, default=None, help="Thin thick truth to one pixel."),
    click.option("--original-truth", is_flag=True, help="Leave out the project's revisions of the truth."),
)
reading_options = _together(
    click.option("--polarity", type=click.Choice(POLARITIES), help="Whether edges are bright or dark."),
    click.option("--pred-key", metavar="NAME", help="The array to take from files that hold several."),
    click.option("--pred-channel", type=int, metavar="N", help="The plane or colour to take, counted from 0."),
    click.option("--pred-label", type=int, metavar="N", help="Take this class number as the edge."),
    click.option(
        "--pred-regions", is_flag=True, default=None, help="The maps are label images or masks: take their outlines."
    ),
    click.option("--score-no-data", is_flag=True, default=None, help="Score pixels that a TIFF marks as no data."),
)
detector_options = _together(
    click.option(
        "--detector", multiple=True, metavar="[NAME=]TEXT", help="A pipeline: 'flatten | ridge:sigma=3 | min-area'."
    ),
    click.option("--model", multiple=True, metavar="[NAME=]FILE", help="An .onnx model, or a taught .edgemodel."),
    click.option(
        "--model-input", type=click.Choice(["auto", *MODEL_INPUTS]), help="How an ONNX model's input is scaled."
    ),
    click.option("--model-output", metavar="NAME|N", help="Which of its outputs counts; the last by default."),
)
run_options = _together(
    click.option("--pred", multiple=True, metavar="[NAME=]PATH", help="A run's edge maps. Repeat it for more runs."),
    click.option(
        "--runs",
        multiple=True,
        metavar="PATTERN",
        help="Folders of maps, a run each. {name}, {seed} and {step} match like *.",
    ),
    click.option("--baseline", metavar="NAME", help="The run that the others are measured against."),
    click.option(
        "--canny", multiple=True, metavar="SETTING", help="Canny as a run: sigma=2,ratio=0.4, or with low=,high=."
    ),
    detector_options,
    click.option("--sobel", is_flag=True, help="Sobel as a run."),
    click.option("--prewitt", is_flag=True, help="Prewitt as a run."),
    click.option(
        "--curve",
        multiple=True,
        metavar="[NAME=]PATH",
        help="A published eval_bdry_thr.txt, or a pattern of them, to show beside the runs.",
    ),
    reading_options,
    click.option("--resize", is_flag=True, default=None, help="Resize maps of another size, bilinearly, before NMS."),
    click.option("--transpose", is_flag=True, default=None, help="Transpose maps whose width and height are swapped."),
    click.option("--allow-missing", is_flag=True, default=None, help="Score the rest where some maps are missing."),
)
protocol_options = _together(
    _choice("protocol", PRESET_NAMES),
    nms_option,
    click.option("--tolerance", metavar="T", help=EXPLANATIONS["tolerance"]),
    _choice("tolerance_base", CHOICES["tolerance_base"][:2]),
    _choice("matcher"),
    _choice("annotators"),
    click.option("--thresholds", type=int, metavar="N", help=EXPLANATIONS["thresholds"]),
    click.option("--thin/--no-thin", default=None, help=EXPLANATIONS["thin"]),
    click.option("--beta", type=float, help=EXPLANATIONS["beta"]),
    _choice("normalize"),
)
mask_options = _together(
    click.option(
        "--classes", metavar="all|LIST", help="Score each class by itself: all, or numbers or names with commas."
    ),
    click.option("--overlap", is_flag=True, help="Add IoU, Dice, boundary F and other scores of the masks as areas."),
)
box_options = _together(
    click.option("--iou", type=float, metavar="T", help="The overlap from which a box is right; 0.5 by default."),
    click.option("--class-names", metavar="FILE", help="The names of numbered classes: a name on each line, or YAML."),
    click.option("--class-offset", type=int, metavar="N", help="Add this to the class numbers of the detections."),
    click.option("--coco", is_flag=True, default=None, help="Add COCO's twelve figures."),
)
work_options = _together(
    click.option("--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use; all by default."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write cached results."),
)


def project_from(project_file: Path | None, options: dict[str, Any]) -> "Project":
    """Options add runs to a project, and override its settings."""
    from edgestudio.project.model import Project
    from edgestudio.project.options import with_options
    from edgestudio.project.storage.project_file import read_project

    return with_options(read_project(project_file)[0] if project_file else Project(), options)


def repeat_notes() -> list[Note]:
    repeated: dict[str, tuple[str, ...]] = click.get_current_context().meta.get(_PASSED_OVER, {})
    return [
        Note("given-twice", f"{flag} was given more than once, and only the last counts: {paths[-1]}.", paths[:-1])
        for flag, paths in repeated.items()
    ]
