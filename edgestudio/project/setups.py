"""How each figure, table and report is set up. The project file stores these fields under their names."""

import re
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any, Literal

from edgestudio.core.messages import InputError
from edgestudio.core.metrics.regions import Box
from edgestudio.files.decoding import first_problem
from edgestudio.project.methods import LATEX_KEY, require_citation, require_colour
from edgestudio.project.model import Project

WIDTHS = {  # of the text, in inches
    "One column (CVPR, ICCV)": 3.25,
    "Two columns (CVPR, ICCV)": 6.875,
    "One column (IEEE)": 3.5,
    "Two columns (IEEE)": 7.16,
    "Full width (LNCS, ECCV)": 4.8,
}
SMALLEST, LARGEST = 1.5, 20.0  # inches
MOST_STRIP_ROWS, MOST_STRIP_COLUMNS = 20, 12
REPORT_SECTIONS = {  # the heading of each, by the name that a project stores
    "Precision and recall": "Precision and recall",
    "Costliest failures": "Costliest failures",
    "Kinds of error": "Kinds of error",
    "Comparison": "Comparison",
    "Slices": "Slices",
    "Worst images": "Worst images",
    "Results": "All results",
    "Training": "Training",
    "Calibration": "Calibration",
    "Selected images": "Selected images",
    "Review": "Review",
    "Terms": "Terms",
    "To repeat this": "To repeat this",
    "Appendix: all images": "All images",
}

Range = tuple[float, float]
Font = Literal["sans", "serif"]
LineStyle = Literal["solid", "dashed", "dotted", "dashdot"]
Shows = Literal["photo", "truth", "raw", "prepared", "binary", "errors"]


@dataclass(frozen=True)
class Look:
    """What the user changed of one curve or row in one export. None leaves it as it comes.

    A method's name, colour and mark are in `Project.methods`. Those here are for classes and the annotators' row.
    """

    name: str | None = None
    shown: bool | None = None
    colour: str | None = None
    style: LineStyle | None = None
    bold: bool = False
    citation: str = ""
    cells: dict[str, str] = field(default_factory=dict)  # in the free columns

    def __post_init__(self) -> None:
        require_colour(self.colour)
        require_citation(self.citation)


@dataclass(frozen=True)
class PlotSetup:
    width: float = 5.2
    height: float = 5.4
    font: Font = "sans"
    order: tuple[str, ...] = ()  # of the keys; the rest follow, best first
    looks: dict[str, Look] = field(default_factory=dict)
    x_range: Range | None = None
    y_range: Range | None = None
    inset: tuple[Range, Range] | None = None
    inset_at: tuple[float, float] | None = None  # its centre, as shares of the figure; None finds a free place
    legend: bool = True
    legend_scores: bool = True
    human: bool = True
    footer: bool = True
    measure: Literal["ods", "ois", "ap"] = "ods"  # of a series, and of slices
    edge_class: int | None = None  # whose runs are shown; None shows the classes of the best run
    attribute: str | None = None  # the only one whose slices are shown

    def __post_init__(self) -> None:
        _require_size(self.width, self.height)
        for low, high in filter(None, (self.x_range, self.y_range, *(self.inset or ()))):
            if not -1e15 < low < high < 1e15:
                raise InputError(f"An axis cannot run from {low:g} to {high:g}. Give the lower number first.")


@dataclass(frozen=True)
class StripRow:
    image: str
    inset: Box | None = None


@dataclass(frozen=True)
class StripColumn:
    shows: Shows
    run: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class StripSetup:
    """The qualitative figure."""

    width: float = 6.875
    font: Font = "sans"
    rows: tuple[StripRow, ...] = ()
    columns: tuple[StripColumn, ...] = ()
    scores: bool = True

    def __post_init__(self) -> None:
        _require_size(self.width)
        if len(self.rows) > MOST_STRIP_ROWS:
            raise InputError(f"A strip holds at most {MOST_STRIP_ROWS} images, not {len(self.rows)}. Choose fewer.")
        if len(self.columns) > MOST_STRIP_COLUMNS:
            raise InputError(f"A strip holds at most {MOST_STRIP_COLUMNS} columns. Choose fewer.")


@dataclass(frozen=True)
class TableSetup:
    data_name: str = ""
    order: tuple[str, ...] = ()
    looks: dict[str, Look] = field(default_factory=dict)
    columns: tuple[str, ...] | None = None
    free_columns: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # the titles of protocols, and the headings of published columns
    costs: tuple[str, ...] = ()  # the headings of what is measured of each model
    marks_imported: bool = False
    groups: bool = True  # seeds are one row, of mean ± std
    intervals: bool = False
    percent: bool = False
    caption: str = ""
    label: str = ""

    def __post_init__(self) -> None:
        if self.label and not re.fullmatch(LATEX_KEY, self.label):
            raise InputError(f"{self.label!r} is no label. Use letters, digits and : . / + - _ only.")


@dataclass(frozen=True)
class ReportSetup:
    title: str = ""
    about: str = ""
    left_out: tuple[str, ...] = ()  # sections
    worst_images: int = 6


@dataclass(frozen=True)
class Setups:
    figure: PlotSetup = field(default_factory=PlotSetup)
    series: PlotSetup = field(default_factory=lambda: PlotSetup(height=3.4))
    slices: PlotSetup = field(default_factory=lambda: PlotSetup(height=4.4))
    tolerance: PlotSetup = field(default_factory=lambda: PlotSetup(height=3.4))
    strip: StripSetup = field(default_factory=StripSetup)
    table: TableSetup = field(default_factory=TableSetup)
    report: ReportSetup = field(default_factory=ReportSetup)


Setup = PlotSetup | StripSetup | TableSetup | ReportSetup


def setups_of(project: Project) -> Setups:
    if not project.figures:
        return Setups()
    from pydantic import ValidationError

    try:
        return _adapter().validate_python(project.figures)
    except ValidationError as error:
        raise InputError(f"figures.{first_problem(error)}") from None


def with_setup(project: Project, form: str, setup: Setup) -> Project:
    return replace(project, figures=project.figures | {form: _as_stored(asdict(setup))})


def with_key_renamed(project: Project, old: str, new: str) -> Project:
    """Renames a key in the figure's and the table's set-ups, since an imported curve is keyed on its name."""

    def renamed(key: str) -> str:
        return new if key == old else key

    for form in {"figure", "table"} & project.figures.keys():
        setup = getattr(setups_of(project), form)
        looks = {renamed(key): look for key, look in setup.looks.items()}
        setup = replace(setup, order=tuple(map(renamed, setup.order)), looks=looks)
        project = with_setup(project, form, setup)
    return replace(project, methods={renamed(key): spec for key, spec in project.methods.items()})


def with_method_changed(project: Project, key: str, **changes: Any) -> Project:
    """Changes a method everywhere. A name or colour that an older project gave it in one export alone gives way."""
    reset = {name: getattr(Look(), name) for name in changes.keys() & {"name", "colour", "citation"}}
    for form in {"figure", "series", "slices", "tolerance", "table"} & project.figures.keys():
        if key in (setup := getattr(setups_of(project), form)).looks:
            looks = setup.looks | {key: replace(setup.looks[key], **reset)}
            project = with_setup(project, form, replace(setup, looks=looks))
    run = next((run for run in project.runs if key == run_key(run.id) and not any(run.place)), None)
    if run and "name" in changes:  # the run is the method, and they share one name
        project = project.with_run_changed(replace(run, name=changes["name"] or run.id))
        changes["name"] = None
    return project.with_method(key, **changes)


def in_order(keys: list[str], order: tuple[str, ...]) -> list[str]:
    return [key for key in order if key in keys] + [key for key in keys if key not in order]


def curve_key(name: str) -> str:
    return f"curve:{name}"


def run_key(run_id: str) -> str:
    return f"run:{run_id}"


def _as_stored(value: Any) -> Any:
    """Turns tuples into lists, as JSON does, so that a saved project equals the open one."""
    if isinstance(value, dict):
        return {key: _as_stored(item) for key, item in value.items()}
    return [_as_stored(item) for item in value] if isinstance(value, tuple) else value


def _require_size(*sides: float) -> None:
    if not all(SMALLEST <= side <= LARGEST for side in sides):
        raise InputError(f"A figure's sides are from {SMALLEST:g} to {LARGEST:g} inches.")


@cache
def _adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Setups)
