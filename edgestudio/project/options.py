"""Every option on how files are read. Those of the protocol are in `core/protocol.py`."""

from dataclasses import dataclass
from typing import Any

from edgestudio.core.boxes.layouts import LAYOUTS
from edgestudio.core.messages import InputError
from edgestudio.core.options import Options, choice_option, option, path_option, switch_option

MAX_LINE_WIDTH = 301
MODEL_INPUTS = {
    "bytes": "RGB, 0 to 255",
    "unit": "RGB, 0 to 1",
    "signed": "RGB, −1 to 1",
    "imagenet": "ImageNet's scaling",
    "caffe": "BGR less its mean",
}
TRUTH_FORMS = {"mat": "BSDS500 .mat", "png": "PNG", "labelme": "LabelMe JSON", "cvat": "CVAT XML", "coco": "COCO JSON"}


def _bands(text: str) -> tuple[int, ...]:
    words = text.replace(",", " ").split()
    if len(words) not in (1, 3) or not all(word.isdecimal() and int(word) >= 1 for word in words):
        raise InputError(f"The bands cannot be {text!r}. Give one number or three, counted from 1, such as 4,3,2.")
    return tuple(map(int, words))


def _box(value: Any) -> tuple[int, ...]:
    words = value.replace(",", " ").split() if isinstance(value, str) else list(map(str, value))
    if len(words) != 4 or not all(word.isdecimal() and len(word) < 10 for word in words) or 0 in map(int, words[2:]):
        raise InputError(
            f"The region of interest cannot be {value!r}. Give its left, top, width and height in pixels, such as "
            "20,10,400,300."
        )
    return tuple(map(int, words))


def _void(value: object) -> int | str:
    text = str(value).strip().lower()
    return int(text) if text.removeprefix("-").isdecimal() else text


def _classes(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else ",".join(map(str, value))


def _label_option(title: str, help: str, unset: str) -> Any:
    return option(None, title, help, int, limits=(0, 2**31), unset=unset)


@dataclass(frozen=True)
class DataSpec(Options):
    """The photos and the ground truth."""

    gt: str | None = path_option(
        "Ground truth", "Ground truth: a folder, file, pattern or list. It defines the images."
    )
    images: str | None = path_option("Photos", "Photos, to look at and for detectors.")
    mask: str | None = path_option("Mask: white is ignored", "Masks whose white is ignored, by name or one for all.")
    keep: str | None = path_option("Mask: white is scored", "Masks whose white is scored, such as a field of view.")
    tags: str | None = path_option("Tags", "A CSV: the image, then a column for each attribute. Each value is a slice.")
    gt_label: int | None = _label_option(
        "The edge is the label", "Take this label of the segmentation as the edge.", "anything but the background"
    )
    gt_regions: bool = switch_option(
        "Score the outlines of regions", "The ground truth is label images or masks: take their outlines."
    )
    classes: str | None = option(
        None, "Classes", "Score each class by itself: all, or numbers or names with commas.", _classes, unset="none"
    )
    gt_level: float | None = option(
        None, "Least value of an edge", "Take only values from this one up as the edge.", float, unset="however faint"
    )
    gt_void: int | str | None = option(
        None,
        "Value that is not scored",
        "The ground truth's value for pixels that are ignored, or none.",
        _void,
        choices={None: "255, if the rest is 0 and 1", "none": "no value", 255: "255"},
    )
    gt_shapes: str = choice_option(
        "Of a closed shape,",
        "Whether closed shapes are outlined or filled. auto fills them under crack and pixel.",
        {
            "auto": "whatever suits the protocol",
            "outline": "its outline is the edge",
            "fill": "all inside it is the edge",
        },
    )
    gt_width: int = option(
        1, "Width of lines", "Widen the ground truth's lines to this many pixels.", int, limits=(1, MAX_LINE_WIDTH)
    )
    thin_gt: bool = switch_option("Thin thick lines", "Thin thick ground truth to one pixel.")
    gt_layout: str | None = choice_option(
        "Subfolders and name endings are",
        "What the ground truth's subfolders and name endings tell apart.",
        {None: "whatever the names suggest", "images": "different images", "annotators": "different annotators"},
    )
    roi: tuple[int, ...] = option(
        (),
        "Region of interest",
        "Ignore all outside this rectangle: left,top,width,height in pixels.",
        _box,
        metavar="BOX",
        unset="left,top,width,height",
    )
    bands: tuple[int, ...] = option(
        (), "Bands of the photos", "One band or R,G,B, counted from 1.", _bands, unset="such as 4,3,2"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.gt_void, str) and self.gt_void != "none":
            raise InputError(f"The void value cannot be {self.gt_void!r}. Give a whole number, or none.")
        if self.gt_level is not None and not self.gt_level > 0:
            raise InputError(
                f"The ground truth's level cannot be {self.gt_level:g}. Give a number above 0, such as 128."
            )
        if self.roi:
            _box(self.roi)
        if self.bands:
            _bands(",".join(map(str, self.bands)))


@dataclass(frozen=True)
class MapOptions(Options):
    """How the files of a run are read."""

    polarity: str = choice_option(
        "Edges are",
        "Whether edges are bright or dark. each decides it map by map.",
        {
            "auto": "whatever most edge maps show",
            "bright": "bright",
            "dark": "dark",
            "each": "whatever each edge map shows",
        },
    )
    pred_range: str = choice_option(
        "Values run",
        "The range of the values: 0 to 1, 0 to 255, logits, up to the run's peak, or decided map by map.",
        {
            "auto": "as the run suggests",
            "unit": "from 0 to 1",
            "bytes": "from 0 to 255",
            "logits": "as logits do",
            "peak": "up to the run's highest",
            "each": "as each edge map suggests",
        },
    )
    pred_key: str | None = option(None, "Array", "The array to take from a file of several.", unset="the only one")
    pred_channel: int | None = _label_option("Plane or colour", "The plane to take, counted from 0.", "the only one")
    pred_label: int | None = _label_option("Class", "Take this class number as the edge.", "none: probabilities")
    pred_regions: bool = switch_option(
        "Score the outlines of regions", "The predictions are label images or masks: take their outlines."
    )
    resize: bool = switch_option(
        "Resize edge maps of another size", "Resize edge maps of another size, bilinearly, before NMS."
    )
    crop: str | None = choice_option(
        "Of a padded edge map, keep",
        "Cut padded edge maps to the ground truth's size, keeping this part.",
        {None: "all", "top-left": "the top left", "centre": "the centre"},
    )
    transpose: bool = switch_option(
        "Transpose swapped edge maps", "Transpose edge maps whose width and height are swapped."
    )
    score_no_data: bool = switch_option("Score no-data pixels", "Score pixels that a TIFF marks as having no data.")


@dataclass(frozen=True)
class ModelOptions(Options):
    """How an ONNX model is run."""

    model_input: str = choice_option(
        "Input", "How an ONNX model's input is scaled.", {"auto": "whichever scores best"} | MODEL_INPUTS
    )
    model_output: str | None = option(
        None, "Output", "The name or number of the output that counts.", unset="whichever scores best"
    )


@dataclass(frozen=True, kw_only=True)
class RunOptions(Options):
    """The options that a run has whatever its source."""

    allow_missing: bool = switch_option(
        "Score the rest where edge maps are missing", "Score the rest if edge maps are missing."
    )
    class_offset: int = option(0, "Class offset", "Add this to the class numbers of detected boxes.", int)
    box_layout: str = choice_option(
        "Rows of text are",
        "The order of the numbers in text files of detected boxes.",
        {"auto": "whatever fits the ground truth"} | {name: layout.text for name, layout in LAYOUTS.items()},
    )


@dataclass(frozen=True)
class BoxSpec(Options):
    """In a project that has one, the ground truth and the runs are boxes."""

    iou: float = option(0.5, "IoU", "The overlap from which a box is right; 0.5 by default.", float)
    class_names: str | None = path_option("Class names", "The names of numbered classes: one on each line, or YAML.")
    coco: bool = switch_option("Work out COCO's twelve figures", "Add COCO's twelve figures.")

    def __post_init__(self) -> None:
        if not 0 < self.iou <= 1:
            raise InputError(f"An IoU of {self.iou:g} is out of range. Give a number above 0, up to 1, such as 0.5.")
