"""The options that several commands share, and the project that they describe."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.core.settings import CHOICES, EXPLANATIONS, LAYOUTS, POLARITIES, PRESET_NAMES

if TYPE_CHECKING:
    from edgestudio.project.model import Project

Decorator = Callable[[Any], Any]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _choice(setting: str, choices: tuple[str, ...] | None = None) -> Decorator:
    flag = f"--{setting.replace('_', '-')}"
    return click.option(flag, type=click.Choice(choices or CHOICES[setting]), help=EXPLANATIONS[setting])


project_argument = click.argument("project_file", metavar="[PROJECT]", required=False, type=click.Path(path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
nms_option = _choice("nms")

data_options = _together(
    click.option("--gt", metavar="PATH", help="Ground truth: a folder, file, pattern or list. It defines the images."),
    click.option("--images", metavar="PATH", help="Photos, to look at and for detectors."),
    click.option("--mask", metavar="PATH", help="Ignore masks, paired by name, or one for all images."),
    click.option("--gt-label", type=int, metavar="N", help="Take this label of the segmentation as the edge."),
    click.option("--gt-layout", type=click.Choice(LAYOUTS), help="What a number at the end of a truth name is."),
    click.option("--thin-gt", is_flag=True, default=None, help="Thin thick truth to one pixel."),
    click.option("--original-truth", is_flag=True, help="Leave out the project's revisions of the truth."),
)
reading_options = _together(
    click.option("--polarity", type=click.Choice(POLARITIES), help="Whether edges are bright or dark."),
    click.option("--pred-key", metavar="NAME", help="The array to take from files that hold several."),
)
run_options = _together(
    click.option("--pred", multiple=True, metavar="[NAME=]PATH", help="A run's edge maps. Repeat it for more runs."),
    click.option(
        "--canny", multiple=True, metavar="SETTING", help="Canny as a run: sigma=2,ratio=0.4, or with low=,high=."
    ),
    click.option("--sobel", is_flag=True, help="Sobel as a run."),
    click.option("--prewitt", is_flag=True, help="Prewitt as a run."),
    click.option(
        "--curve", multiple=True, metavar="[NAME=]PATH", help="A published eval_bdry_thr.txt, to show beside the runs."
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
work_options = _together(
    click.option("--workers", type=click.IntRange(min=1), metavar="N", help="How many cores to use; all by default."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write cached results."),
)


def project_from(project_file: Path | None, options: dict[str, Any]) -> "Project":
    """Options add runs to a project, and override its settings."""
    from edgestudio.project.model import Project
    from edgestudio.project.storage.project_file import read_project

    return with_options(read_project(project_file)[0] if project_file else Project(), options)


def with_options(project: "Project", options: dict[str, Any]) -> "Project":
    from edgestudio.core.protocol import Protocol, preset
    from edgestudio.detectors.canny import Canny
    from edgestudio.detectors.pipeline import STEPS, Pipeline
    from edgestudio.detectors.step import Step
    from edgestudio.files.formats.benchmark_text import read_curve
    from edgestudio.project.model import DataSpec, RunSpec, absolute, run_from

    def given(kind: type, *but: str) -> dict[str, Any]:
        names = (one.name for one in fields(kind) if one.name not in but)
        return {name: options[name] for name in names if options.get(name) is not None}

    data: dict[str, Any] = {
        name: absolute(value) if name in ("gt", "images", "mask") else value for name, value in given(DataSpec).items()
    }
    detectors: list[Step] = [*map(Canny.parse, options.get("canny", ()))]
    detectors += [STEPS[method]() for method in ("sobel", "prewitt") if options.get(method)]
    runs = [
        *map(run_from, options.get("pred", ())),
        *(RunSpec(one.name, detector=Pipeline((one,))) for one in detectors),
    ]
    project = project.with_runs(*runs)
    curves = [(text, run_from(text)) for text in options.get("curve", ())]
    imported = [
        read_curve(Path(one.path or ""), one.name if text.startswith(f"{one.name}=") else None) for text, one in curves
    ]
    protocol = preset(options["protocol"]) if options.get("protocol") else project.protocol
    return replace(
        project,
        data=replace(project.data, **data),
        runs=tuple(replace(run, **given(RunSpec, "nms", "id", "step", "seed")) for run in project.runs),
        protocol=protocol.with_settings(**given(Protocol)),
        curves=(*project.curves, *imported),
        use_revisions=project.use_revisions and not options.get("original_truth"),
    )
