"""The names, choices and explanations of the settings. The command line reads them without importing the engine."""

from edgestudio.core.messages import InputError

BENCHMARKS = ("sbd", "seal-sbd", "cityscapes", "cityscapes-raw")  # each has rules of its own for truth by class
PRESET_NAMES = ("bsds", "nyud", "ceval", "crack", *BENCHMARKS)
POLARITIES = ("auto", "bright", "dark")
LAYOUTS = ("images", "annotators")
SHAPE_RULES = ("outline", "fill")
MAX_LINE_WIDTH = 301
READING_SETTINGS = (  # of a run; the command line sets them for all runs at once
    "polarity",
    "resize",
    "transpose",
    "allow_missing",
    "pred_key",
    "pred_channel",
    "pred_label",
    "score_no_data",
    "pred_regions",
)
CHOICES = {
    "nms": ("auto", "none", "hed", "rcf", "rcf-nyud", "dexined"),
    "tolerance_base": ("diagonal", "longer-side", "pixels"),
    "matcher": ("one-to-one", "distance"),
    "annotators": ("pooled", "each", "union", "majority"),
    "normalize": ("none", "max"),
}

EXPLANATIONS = {
    "protocol": "A named set of the settings below.",
    "nms": "Thins a thick map to its ridge. auto is hed for a thick run and none for a thin one.",
    "tolerance": "How far a pixel may lie from its match: a fraction such as 0.0075, or pixels such as 2px.",
    "tolerance_base": "The length of which a fractional tolerance is taken.",
    "matcher": "one-to-one uses each pixel once; distance accepts any pixel nearby and reads higher.",
    "annotators": "How several annotators become one score. Published scores use pooled.",
    "thresholds": "How many evenly spaced thresholds make the curve.",
    "thin": "Thins each thresholded map to one pixel before matching.",
    "beta": "The weight of recall in F. Above 1, recall counts more.",
    "normalize": "max makes thresholds shares of each map's own maximum.",
}
TRUTH_FORMS = {"mat": "BSDS500 .mat", "png": "PNG", "labelme": "LabelMe JSON", "cvat": "CVAT XML", "coco": "COCO JSON"}
MODEL_INPUTS = {
    "bytes": "RGB, 0 to 255",
    "unit": "RGB, 0 to 1",
    "signed": "RGB, −1 to 1",
    "imagenet": "ImageNet's scaling",
    "caffe": "BGR less its mean",
}
MODEL_SUFFIXES = (".onnx", ".edgemodel")


def require_choice(setting: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{setting} cannot be {value!r}. Choose one of: {', '.join(choices)}.")
