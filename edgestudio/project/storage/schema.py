"""The present format, key by key. It is apart from the model, so that renaming a field cannot change a file."""

import base64
import zlib
from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveInt,
    TypeAdapter,
    model_validator,
)

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import MAX_PIXELS
from edgestudio.project.work import strokes
from edgestudio.project.work.stroke_list import StrokeList
from edgestudio.project.work.strokes import unpack

Name = Annotated[str, Field(min_length=1)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Box = tuple[NonNegativeInt, NonNegativeInt, PositiveInt, PositiveInt]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Data(Record):
    gt: str | None = None
    images: str | None = None
    mask: str | None = None
    gt_label: int | None = None
    gt_layout: str | None = None
    thin_gt: bool = False
    keep: str | None = None
    gt_void: int | str | None = None
    gt_level: FiniteFloat | None = None
    gt_shapes: str = "outline"
    gt_width: int = 1
    bands: tuple[int, ...] = ()
    roi: tuple[int, ...] = ()
    tags: str | None = None
    gt_regions: bool = False
    classes: str | None = None


class Protocol(Record):
    nms: str = "auto"
    tolerance: float = 0.0075
    tolerance_base: str = "diagonal"
    matcher: str = "one-to-one"
    annotators: str = "pooled"
    thresholds: int = 99
    thin: bool = True
    beta: float = 1.0
    normalize: str = "none"
    ap_form: str = "bsds"
    benchmark: str | None = None


class Step(Record):
    step: str
    values: dict[str, str | int | float] = {}
    off: bool = False


class Run(Record):
    id: str
    name: str
    path: str | None = None
    detector: list[Step] | None = None
    nms: str | None = None
    polarity: str = "auto"
    pred_range: str = "auto"
    resize: bool = False
    crop: str | None = None
    transpose: bool = False
    allow_missing: bool = False
    pred_key: str | None = None
    tuned_on: str | None = None
    pred_channel: int | None = None
    pred_label: int | None = None
    score_no_data: bool = False
    pred_regions: bool = False
    class_offset: int = 0
    box_layout: str = "auto"
    model: str | None = None
    taught: str | None = None  # the name of a model inside the project
    average: tuple[str, ...] = ()  # the ids of the runs whose maps it averages
    model_input: str = "auto"
    model_output: str | None = None
    family: str | None = None
    seed: str | None = None
    step: FiniteFloat | None = None
    checkpoint: str | None = None
    split: str | None = None
    granularity: str | None = None
    answered: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if not (self.path or self.detector or self.model or self.taught or self.average):
            raise ValueError("a run needs a path, a detector or a model")
        return self


class Method(Record):
    name: str | None = None
    colour: Colour | None = None
    citation: str = ""
    ours: bool = False
    runs: tuple[str, ...] = ()
    follows_best: bool = False


class Curve(Record):
    name: str
    recall: Annotated[tuple[FiniteFloat, ...], Field(min_length=1)]
    precision: tuple[FiniteFloat, ...]
    thresholds: tuple[FiniteFloat, ...] | None
    ods: FiniteFloat
    ois: FiniteFloat | None
    ap: FiniteFloat
    files: tuple[str, ...] = ()
    protocol: Protocol | None = None

    @model_validator(mode="after")
    def _has_whole_points(self) -> Self:
        if {len(values) for values in (self.precision, self.thresholds) if values is not None} != {len(self.recall)}:
            raise ValueError("a curve's recall, precision and thresholds differ in length")
        return self


class Published(Record):
    name: Name
    cells: tuple[tuple[str, str], ...]
    protocol: Protocol
    data_set: str = ""
    file: str | None = None


class ImageKey(Record):
    names: Annotated[tuple[str, ...], Field(min_length=1)]
    photo: str | None = None
    truth: str | None = None


class RunKey(Record):
    id: str
    variant: str = ""


class Verdict(Record):
    verdict: str | None
    comment: str = ""
    run: RunKey | None = None
    region: Box | None = None
    reviewer: str | None = None
    id: str = ""


class Stroke(Record):
    points: Annotated[tuple[tuple[NonNegativeInt, NonNegativeInt], ...], Field(min_length=1)]
    label: str | None = None
    width: Annotated[int, Field(ge=1, le=1000)] = 1
    vertices: tuple[NonNegativeInt, ...] = ()
    filled: bool = False
    holes: str = ""


class Adoption(Record):
    run: RunKey
    pixels: str


class Drawing(Record):
    shape: tuple[PositiveInt, PositiveInt]
    pixels: str = ""
    strokes: str = ""  # packed, and read only when they are needed
    adopted: list[Adoption] = []
    done: bool = False
    proposals: Literal["untouched", "edited"] | None = None

    @model_validator(mode="after")
    def _fits_its_image(self) -> Self:
        size = self.shape[0] * self.shape[1]
        if size > MAX_PIXELS:
            raise ValueError(f"a drawing's shape is over the limit of {MAX_PIXELS // 10**6} megapixels")
        for pixels in (self.pixels, *(adoption.pixels for adoption in self.adopted)):
            _check_pixels(pixels, self.shape)
        return self


def _check_pixels(pixels: str, shape: tuple[int, int]) -> None:
    if not pixels:
        return
    size = shape[0] * shape[1]
    try:
        unpacked_bytes = len(zlib.decompressobj().decompress(base64.b64decode(pixels), 4 * size + 1))
        is_inside = unpacked_bytes <= 4 * size and unpack(pixels).max(initial=0) < size
    except (zlib.error, ValueError):
        raise InputError("a drawing's pixels cannot be unpacked") from None
    if not is_inside:
        raise InputError("a drawing lies outside its image")


class Work(Record):
    verdicts: list[Verdict] = []
    drawings: dict[str, Drawing] = {}
    ignored: Drawing | None = None
    roi: Box | None = None
    tags: dict[str, str] = {}


PAST = TypeAdapter(dict[str, NonNegativeInt])
_STROKES = TypeAdapter(list[Stroke])
_MOST_STROKE_BYTES = 1 << 29


def check_strokes(work: Work) -> None:
    """Checks strokes that were written elsewhere, and packs them as they would be packed here."""
    for drawing in filter(None, (*work.drawings.values(), work.ignored)):
        try:
            text = zlib.decompressobj().decompress(base64.b64decode(drawing.strokes), _MOST_STROKE_BYTES)
        except (zlib.error, ValueError):
            raise InputError("a drawing's strokes cannot be unpacked") from None
        checked = _STROKES.validate_json(text) if drawing.strokes else []
        for stroke in checked:
            if any(x >= drawing.shape[1] or y >= drawing.shape[0] for x, y in stroke.points):
                raise InputError("a stroke lies outside its image")
            if stroke.vertices and (min(stroke.vertices), max(stroke.vertices)) != (0, len(stroke.points) - 1):
                raise InputError("a stroke's vertices do not run from its first point to its last")
            _check_pixels(stroke.holes, drawing.shape)
        drawing.strokes = StrokeList(strokes.Stroke(**dict(stroke)) for stroke in checked).packed


class Annotator(Record):
    name: str | None = None
    colour: Colour | None = None
    hidden: bool = False
    scored: bool = True
    stands_for: tuple[str, ...] = ()


class Label(Record):
    id: Name
    name: Name
    colour: Colour


class Studio(Record):
    pipeline: list[Step] = [Step(step="canny", values={"high": 50.0})]
    tuned_on: str | None = None
    pinned: list[ImageKey] = []


class Boxes(Record):
    iou: Annotated[float, Field(gt=0, le=1)] = 0.5
    class_names: str | None = None
    coco: bool = False


class Measuring(Record):
    run: RunKey | None = None
    annotator: str | None = None
    at: FiniteFloat | None = None
    bridge: FiniteFloat = 20.0
    min_length: FiniteFloat = 40.0
    limits: tuple[str, ...] = ()


class Settings(Record):
    data: Data = Data()
    protocol: Protocol = Protocol()
    other_protocols: list[Protocol] = []
    protocol_position: NonNegativeInt = 0
    boxes: Boxes | None = None
    runs: list[Run] = []
    former_runs: list[Run] = []
    run_patterns: tuple[str, ...] = ()
    methods: dict[str, Method] = {}
    baseline: str | None = None
    hidden_runs: tuple[str, ...] = ()
    curves: list[Curve] = []
    published: list[Published] = []
    studio: Studio = Studio()
    annotators: dict[str, Annotator] = {}
    labels: list[Label] = []
    mm_per_pixel: Annotated[FiniteFloat, Field(gt=0)] | None = None
    measuring: Measuring = Measuring()
    use_revisions: bool = True
    overlap: bool = False
    figures: dict[str, dict[str, Any]] = {}
    other_results: tuple[tuple[str, str], ...] = ()
    answered: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _has_no_id_twice(self) -> Self:
        ids = Counter(f"the run {run.id}" for run in (*self.runs, *self.former_runs))
        ids.update(f"the label {label.id}" for label in self.labels)
        if repeated := [what for what, count in ids.items() if count > 1]:
            raise ValueError(f"{repeated[0]} is given twice")
        return self
