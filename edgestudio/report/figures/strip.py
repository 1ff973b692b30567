"""The qualitative figure: a row for each image, a column for each thing shown, and zoomed insets."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.regions import Box
from edgestudio.core.orientation import TURNS, opposite, upright_box
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.project.setups import Shows, StripColumn, StripRow, StripSetup
from edgestudio.report.figures.pictures import enlarged, inside
from edgestudio.report.figures.plot import RASTER_FORMS, Plot, short, text_inches

SHOWS: dict[Shows, str] = {
    "photo": "Photo",
    "truth": "Ground truth",
    "raw": "raw",
    "prepared": "after NMS",
    "binary": "binary",
    "errors": "errors",
}
LONGEST = 1024  # pixels of a picture
_GAP, _INSET, _FRAME = 0.03, 0.5, "#e02020"  # inches; the share of a picture that an inset takes; its colour

Area = tuple[float, float, float, float]  # left, top, width and height, in inches


@dataclass(frozen=True, eq=False)
class StripPicture:
    pixels: np.ndarray
    inset: np.ndarray | None
    shape: Shape  # of the image, as it is stored
    orientation: int

    @property
    def upright_shape(self) -> Shape:
        return self.shape[::-1] if TURNS[self.orientation][0] else self.shape


@dataclass(frozen=True)
class Strip:
    plot: Plot
    rows: tuple[StripRow, ...]
    cells: list[tuple[int, Area, StripPicture]]  # of each picture, with its row

    def box_between(self, start: tuple[float, float], end: tuple[float, float]) -> tuple[int, Box] | None:
        """The row and the box of its image that a drag between two points, in inches, has marked."""
        for row, (left, top, width, height), tile in self.cells:
            if left <= start[0] <= left + width and top <= start[1] <= top + height:
                scale, shape = tile.upright_shape[1] / width, tile.upright_shape
                xs = sorted(round(min(max(x - left, 0), width) * scale) for x in (start[0], end[0]))
                ys = sorted(round(min(max(y - top, 0), height) * scale) for y in (start[1], end[1]))
                box = inside((xs[0], ys[0], xs[1] - xs[0], ys[1] - ys[0]), shape)
                return row, upright_box(box, shape, opposite(tile.orientation))
        return None


def completed(setup: StripSetup, evaluation: EdgeEvaluation) -> StripSetup:
    """Fills in the usual rows and columns where none were chosen, and drops the columns of runs that are gone."""
    if not evaluation.ranked:
        raise InputError("The qualitative figure needs a run with a score.")
    runs = {result.run.variant_id for result in evaluation.ranked}
    shown = [method.representative.run for method in evaluation.ranked_methods if not evaluation.is_hidden(method)]
    usual = [StripColumn("photo")] * bool(evaluation.dataset.photos) + [StripColumn("truth")]
    # A detector's values are no probabilities, and would print too faint.
    for run in shown[:6]:
        is_soft = run.spec.source.gives_probabilities and not run.by_class
        usual.append(StripColumn("prepared" if is_soft else "binary", run.variant_id))
    columns = [column for column in setup.columns if column.run is None or column.run in runs] or usual
    rows = setup.rows or tuple(map(StripRow, evaluation.leading_run.images[:4]))
    return replace(setup, rows=rows, columns=tuple(columns))


def result_of(column: StripColumn, evaluation: EdgeEvaluation) -> RunResult | None:
    return next((result for result in evaluation.results if result.run.variant_id == column.run), None)


def column_name(column: StripColumn, columns: Sequence[StripColumn], evaluation: EdgeEvaluation) -> str:
    """A run's column is headed by its name, and also by what it shows if the runs' columns differ in that."""
    result = result_of(column, evaluation)
    if column.name is not None or result is None:
        return SHOWS[column.shows] if column.name is None else column.name
    shown, runs = {other.shows for other in columns if other.run}, [other.run for other in columns if other.run]
    are_alike = len(shown) == 1 or (shown == {"prepared", "binary"} and len(set(runs)) == len(runs))
    method = evaluation.method_of(result)
    name = method.name if result is method.representative and not method.is_oracle else evaluation.run_title(result)
    return name if are_alike else f"{name}, {SHOWS[column.shows]}"


def strip_figure(
    evaluation: EdgeEvaluation, setup: StripSetup, tile_of: Callable[[StripRow, StripColumn], StripPicture]
) -> Strip:
    tiles = [[tile_of(row, column) for column in setup.columns] for row in setup.rows]
    width = (setup.width - _GAP * (len(setup.columns) + 1)) / len(setup.columns)
    size = (8 if width > 0.95 else 6.5) + (setup.font == "serif")
    letters = max(int(width / text_inches("n", size - (setup.font == "serif"))), 4)
    titles = (column_name(column, setup.columns, evaluation) for column in setup.columns)
    names = [textwrap.wrap(short(title, 2 * letters), letters) for title in titles]
    top = head = (max(map(len, names)) * 1.2 * size + 3) / 72
    cells = []
    for number, row_tiles in enumerate(tiles):
        down, across = row_tiles[0].upright_shape
        height = width * min(down / across, 3)
        used = height * across / down
        lefts = (_GAP + index * (width + _GAP) + (width - used) / 2 for index in range(len(row_tiles)))
        cells += [(number, (left, top, used, height), tile) for left, tile in zip(lefts, row_tiles, strict=True)]
        top += height + _GAP

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, setup.width), ylim=(top, 0), autoscale_on=False)
        axes.set_axis_off()
        for index, lines in enumerate(names):
            middle = _GAP + index * (width + _GAP) + width / 2
            axes.text(middle, head - _GAP, "\n".join(lines), ha="center", va="bottom")
        for position, (number, area, tile) in enumerate(cells):
            row, column = setup.rows[number], setup.columns[position % len(setup.columns)]
            _draw_picture(axes, tile.pixels, area, "#999999", 0.3)
            is_on_top = _draw_inset(axes, tile, row.inset, area) if row.inset else False
            result = result_of(column, evaluation)
            if setup.scores and result and (f := evaluation.image_f(result, row.image)) is not None:
                x, y = area[0] + 0.025, area[1] + (area[3] - 0.02 if is_on_top else 0.03)
                plate = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.8}
                axes.text(x, y, f"F = {f:.3f}", size=size - 1.5, va="bottom" if is_on_top else "top", bbox=plate)

    words = "".join(line for lines in names for line in lines)
    return Strip(Plot((setup.width, top), draw, words, setup.font, size), setup.rows, cells)


def _draw_picture(axes: Axes, pixels: np.ndarray, area: Area, frame: str, line: float) -> None:
    """On screen and as PNG, a reduced picture is averaged, so that no thin line drops out."""
    left, top, width, height = area
    shown = round(width * axes.figure.dpi)
    if axes.figure.get_label() in RASTER_FORMS and shown < pixels.shape[1]:
        size = max(shown, 1), max(round(height * axes.figure.dpi), 1)
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    extent = left, left + width, top + height, top
    axes.imshow(pixels[..., ::-1], extent=extent, interpolation="none", aspect="auto", zorder=len(axes.images) / 1e4)
    axes.add_artist(Rectangle((left, top), width, height, fill=False, color=frame, linewidth=line, clip_on=False))


def _draw_inset(axes: Axes, tile: StripPicture, box: Box, area: Area) -> bool:
    """Draws the inset in the corner farthest from its box, and returns whether that corner is at the top."""
    assert tile.inset is not None
    left, top, width, height = area
    turned = upright_box(inside(box, tile.shape), tile.shape, tile.orientation)
    x, y, across, down = (side * width / tile.upright_shape[1] for side in turned)
    axes.add_artist(Rectangle((left + x, top + y), across, down, fill=False, color=_FRAME, linewidth=0.6))
    zoom = _INSET * min(width / across, 1.1 * height / down)
    is_left, is_top = x + across / 2 > width / 2, y + down / 2 > height / 2
    corner = left + (0 if is_left else width - across * zoom), top + (0 if is_top else height - down * zoom)
    _draw_picture(axes, enlarged(tile.inset), (*corner, across * zoom, down * zoom), _FRAME, 0.8)
    return is_top
