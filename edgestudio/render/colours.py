"""The colours of overlays, runs and annotators, shared by the window and the reports."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import cv2
import numpy as np

from edgestudio.project.setups import curve_key

if TYPE_CHECKING:
    from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
    from edgestudio.evaluation.edges.methods import Method

OVERLAY_PALETTES = {
    "safe": {"hit": "#f4f4f4", "false": "#ff8a1e", "missed": "#35a7ff"},
    "classic": {"hit": "#2fd14a", "false": "#ff3b30", "missed": "#3b6bff"},
}
MEASURED, WIDEST, FAILED_ON_PHOTO = "#19d3f0", "#ffe14d", "#ff7a5c"
PASSED, FAILED, UNJUDGED = "#2ca25f", "#e0452f", "#5b8fd0"
LAYER_COLOURS = {
    "matched truth": "#8fd6b4",
    "ignored": "#b48cff",
    "no data": "#b48cff",
    "edges": "#ffe14d",
    "strong": "#f4f4f4",
    "weak, kept": "#35a7ff",
    "dropped": "#ff8a1e",
    "to adopt": "#ff6ec7",
    "predicted": "#f4f4f4",
    "unchanged": "#f4f4f4",
    "added": "#35a7ff",
    "removed": "#ff8a1e",
    "adopted": "#ff6ec7",
}
CONSENSUS_COLOURS = {"one alone": "#ff8a1e", "some": "#ffd23f", "most": "#35a7ff", "all": "#f4f4f4"}
REMOVING = "#ff3b30"
LIVE_COLOUR = "#c9a400"
HUMAN = "#2ca25f"
_RUNS = ("#2f8fe0", "#e8702a", "#c265c9", "#17a8a0", "#e0507a", "#7f7fe8", "#8aa62f", "#a6785a", "#7d95a8")
DISTINCT_RUNS = 100
LABEL_COLOURS = ("#ff5d52", "#38d6c4", "#7aa2ff", "#a3e635", "#ff9f1c", "#d48cff", "#4fd1ff", "#e8c39e", "#2fbf71")
ANNOTATOR_COLOURS = ("#ffd23f", "#3ec1ff", "#ff7a59", "#5fe3a1", "#ff8ad8", "#b6a0ff", "#c8e64c", "#f4f4f4")


def run_colour(position: int) -> str:
    colours = _RUNS if position < len(_RUNS) else _many_colours()
    return colours[position % len(colours)]


def method_colour(method: "Method") -> str:
    return method.spec.colour or run_colour(method.position)


def imported_colour(evaluation: "EdgeEvaluation", name: str) -> str:
    """The colours of other people's curves follow those of the project's methods."""
    project, names = evaluation.project, [curve.name for curve in evaluation.project.curves]
    before = sum(not method.results[0].run.is_live for method in evaluation.methods)
    return project.method(curve_key(name)).colour or run_colour(before + (names.index(name) if name in names else 0))


def class_colour(number: int) -> str:
    return run_colour(number - 1)


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:7])
    return red, green, blue


def unused_colour(palette: Sequence[str], taken: Collection[str | None]) -> str:
    return next((colour for colour in palette if colour not in taken), palette[len(taken) % len(palette)])


@cache
def _many_colours() -> tuple[str, ...]:
    """Each further colour is the farthest, in Lab, from those before it, among those that show on dark and on white."""
    steps = range(0, 256, 17)
    candidates = np.array([*map(rgb, (*_RUNS, LIVE_COLOUR, HUMAN)), *product(steps, steps, steps)], np.uint8)
    lab = cv2.cvtColor(candidates[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
    taken = len(_RUNS) + 2
    is_usable = (lab[:, 0] > 42) & (lab[:, 0] < 76) & (np.hypot(lab[:, 1], lab[:, 2]) < 80)
    room = np.linalg.norm(lab[:, None] - lab[:taken], axis=2).min(axis=1) * is_usable
    colours = list(_RUNS)
    while len(colours) < DISTINCT_RUNS:
        farthest = room.argmax()
        colours.append(f"#{candidates[farthest].tobytes().hex()}")
        room = np.minimum(room, np.linalg.norm(lab - lab[farthest], axis=1))
    return tuple(colours)


_OUTCOMES = {
    "hit": "true positive",
    "false": "false positive",
    "missed": "false negative",
    "matched truth": "matched",
    "right": "true positive",
    "truth": "ground truth",
}


def layer_title(name: str) -> str:
    """What the user reads for a layer, or for the outcome of a pixel or a box."""
    return _OUTCOMES.get(name, name)
