"""The inspection report's histograms, its plot against the ground truth, and the pictures of images."""

import cv2
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from edgestudio.core.maps import shape_of
from edgestudio.core.orientation import upright
from edgestudio.evaluation.measuring.histogram import histogram_of
from edgestudio.evaluation.measuring.results import Accuracy, MeasuredImage, Measurements
from edgestudio.render.colours import FAILED, MEASURED, PASSED, UNJUDGED, WIDEST, rgb
from edgestudio.render.overlay import displayable
from edgestudio.report.figures.pictures import Picture
from edgestudio.report.figures.plot import Plot

_SIDE, _CLOSE_UP = 640, 0.15  # pixels of a picture, and the share of the photo's longer side that a close-up shows
_FRACTION_BITS = 4  # OpenCV draws between the pixels in fixed point


def histogram_figure(measurements: Measurements, figures: list[str]) -> Plot:
    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        for axes, name in zip(figure.subplots(1, len(figures), squeeze=False)[0], figures, strict=True):
            histogram = histogram_of(measurements, name)
            colours = np.where(histogram.is_allowed, PASSED, FAILED) if measurements.limits else UNJUDGED
            edges = histogram.edges
            axes.bar(edges[:-1], histogram.counts, np.diff(edges), align="edge", color=colours, edgecolor="white")
            for place in histogram.limits:
                axes.axvline(place, color="#222222", linewidth=1.2, linestyle="--")
            axes.set(xlabel=measurements.title(name), ylabel="Objects" if name == "diameter" else "Images")
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.xaxis.set_major_locator(MaxNLocator(6 if len(figures) < 3 else 3, integer=name == "count"))
            axes.grid(axis="y")

    return Plot((5.5 if len(figures) == 1 else 7.5, 2.1), draw, "")


def accuracy_figure(accuracy: Accuracy, unit: str) -> Plot:
    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes, top = figure.subplots(), 1.05 * max(accuracy.true.max(), accuracy.measured.max())
        axes.plot([0, top], [0, top], color="#999999", linewidth=1)
        axes.plot(accuracy.true, accuracy.measured, "o", color="#1f6fd0", markersize=4, clip_on=False)
        axes.set(xlabel=f"True length ({unit})", ylabel=f"Measured length ({unit})", xlim=(0, top), ylim=(0, top))
        axes.set_aspect("equal")
        axes.grid()

    return Plot((3.4, 3.2), draw, "")


def pictures_of(
    measured: MeasuredImage, photo: np.ndarray, orientation: int, ignore: np.ndarray | None
) -> list[Picture]:
    """Draws the whole photo with its objects and, if anything has a width, a close-up of the widest place."""
    photo = displayable(photo)
    photo = cv2.cvtColor(photo, cv2.COLOR_GRAY2BGR) if photo.ndim == 2 else photo
    if ignore is not None:
        photo = np.where(ignore[..., None], photo // 2, photo)
    height, width = shape_of(photo)
    strokes = [stroke for line in measured.lines for stroke in (line.points, *line.branches)]
    widest = max((line for line in measured.lines if line.widest), key=lambda line: line.width_max or 0, default=None)
    whole = _Drawn(photo, (0, 0, width, height))
    whole.lines(strokes, MEASURED, 2)
    if widest is None:
        return [Picture("What was measured", upright(whole.pixels, orientation))]
    sides = np.array(widest.widest)
    across = min(max(round(_CLOSE_UP * max(height, width)), round(5 * np.hypot(*(sides[1] - sides[0]))), 8), width)
    size = np.array([across, min(max(across * height // width, 1), height)])
    left, top = np.rint(sides.mean(axis=0) - size / 2).clip(0, (width, height) - size).astype(int)
    close = _Drawn(photo, (left, top, *size))
    close.lines([sides], WIDEST, 6)
    whole.lines([(left, top) + size * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.5], WIDEST, 2)
    captions = {"What was measured": whole, "The widest place": close}
    return [Picture(caption, upright(drawn.pixels, orientation)) for caption, drawn in captions.items()]


class _Drawn:
    """A part of a photo at the size of the report's pictures, with lines drawn between its pixels."""

    def __init__(self, photo: np.ndarray, box: tuple[int, int, int, int]) -> None:
        left, top, width, height = box
        self._corner, self._scale = np.array([left, top]), _SIDE / max(width, height)
        size = max(round(width * self._scale), 1), max(round(height * self._scale), 1)
        interpolation = cv2.INTER_AREA if self._scale < 1 else cv2.INTER_CUBIC
        self.pixels = cv2.resize(photo[top : top + height, left : left + width], size, interpolation=interpolation)

    def lines(self, strokes: list[np.ndarray], colour: str, thickness: int) -> None:
        placed = [((stroke - self._corner + 0.5) * self._scale - 0.5) * 2**_FRACTION_BITS for stroke in strokes]
        points = [np.rint(stroke).astype(np.int32) for stroke in placed]
        cv2.polylines(self.pixels, points, False, rgb(colour)[::-1], thickness, cv2.LINE_AA, _FRACTION_BITS)
