"""Who drew, and what."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from edgestudio.core.maps import Shape, mask_of, pixels_of, shape_of
from edgestudio.files.truth import Annotation, TruthReading
from edgestudio.project.ids import RunKey
from edgestudio.project.work.stroke_list import StrokeList
from edgestudio.project.work.strokes import NO_PIXELS, Stroke, pack, pixels_under, strokes_of, traced, unpack


@dataclass(frozen=True)
class Annotator:
    name: str | None = None  # in place of the one that the files give
    colour: str | None = None
    hidden: bool = False
    scored: bool = True
    stands_for: tuple[str, ...] = ()  # the annotators who stopped being scored when this one became the ground truth


@dataclass(frozen=True)
class Label:
    id: str  # its first name, or the one that a truth file gives
    name: str
    colour: str


@dataclass(frozen=True)
class Adoption:
    """Pixels that were taken from a run instead of being drawn."""

    run: RunKey
    pixels: str


@dataclass(frozen=True)
class Drawing:
    shape: Shape
    pixels: str = ""  # those that belong to no stroke yet
    adopted: tuple[Adoption, ...] = ()
    done: bool = False
    strokes: Sequence[Stroke] = ()
    proposals: Literal["untouched", "edited"] | None = None  # set where it began by adopting all that was offered

    def __post_init__(self) -> None:
        object.__setattr__(self, "strokes", self.stroke_list)

    @property
    def stroke_list(self) -> StrokeList:
        return self.strokes if isinstance(self.strokes, StrokeList) else StrokeList(self.strokes)

    @property
    def is_untouched(self) -> bool:
        """Whether it holds only proposals that nobody has corrected or accepted."""
        return self.proposals == "untouched" and not self.done

    @property
    def is_ground_truth(self) -> bool:
        return self.done or not (self.is_blank or self.is_untouched)

    @property
    def is_blank(self) -> bool:
        return not (self.pixels or self.strokes)

    @property
    def pixel_array(self) -> np.ndarray:
        loose = unpack(self.pixels)
        return np.union1d(loose, pixels_under(self.strokes, self.shape)) if self.strokes else loose

    def traced(self) -> "Drawing":
        """The same pixels, all of them in strokes."""
        return replace(self, pixels="", strokes=(*traced(unpack(self.pixels), self.shape), *self.strokes))

    def with_pixels(self, added: np.ndarray) -> "Drawing":
        return replace(self, pixels=pack(np.union1d(unpack(self.pixels), added)))

    def with_strokes(self, added: Iterable[Stroke]) -> "Drawing":
        return replace(self, strokes=tuple(dict.fromkeys((*self.strokes, *added))))

    def with_adopted(self, offered: "Drawing", run: RunKey | None, label: str | None) -> "Drawing":
        """What has no label yet gets `label`. What is drawn already is not drawn twice."""
        drawn, loose = self.pixel_array, unpack(offered.pixels)
        taken = replace(offered, pixels=pack(np.setdiff1d(loose, drawn)))
        taken = taken.traced() if label else taken
        is_drawn = mask_of(drawn, self.shape).ravel()
        undrawn = [stroke for stroke in taken.strokes if not is_drawn[stroke.pixels(self.shape)].all()]
        strokes = [replace(stroke, label=stroke.label or label) for stroke in undrawn]
        drawing = self.with_pixels(unpack(taken.pixels)).with_strokes(strokes)
        if run is None:
            return drawing
        adopted = {adoption.run: unpack(adoption.pixels) for adoption in self.adopted}
        new = np.setdiff1d(offered.pixel_array, drawn)
        return drawing._adopting(adopted | {run: np.union1d(adopted.get(run, new), new)})

    def with_adoptions_of(self, other: "Drawing") -> "Drawing":
        adopted = {adoption.run: unpack(adoption.pixels) for adoption in self.adopted}
        for adoption in other.adopted:
            adopted[adoption.run] = np.union1d(adopted.get(adoption.run, NO_PIXELS), unpack(adoption.pixels))
        return self._adopting(adopted)._still_adopted()

    def with_replaced(self, changes: Mapping[Stroke, Sequence[Stroke]]) -> "Drawing":
        strokes = dict.fromkeys(new for old in self.strokes for new in changes.get(old, (old,)))
        return replace(self, strokes=tuple(strokes))._still_adopted()

    def without_pixels(self, removed: np.ndarray, touched: Iterable[Stroke] | None = None) -> "Drawing":
        """Erases those pixels. If `touched` is given, only those strokes are checked, which is quicker."""
        cut = {stroke: stroke.cut(removed, self.shape) for stroke in (self.strokes if touched is None else touched)}
        return replace(self, pixels=pack(np.setdiff1d(unpack(self.pixels), removed))).with_replaced(cut)

    def _still_adopted(self) -> "Drawing":
        if not self.adopted:
            return self
        drawn = self.pixel_array
        return self._adopting({taken.run: np.intersect1d(unpack(taken.pixels), drawn) for taken in self.adopted})

    def _adopting(self, adopted: dict[RunKey, np.ndarray]) -> "Drawing":
        return replace(self, adopted=tuple(Adoption(run, pack(taken)) for run, taken in adopted.items() if len(taken)))


def imported_drawing(annotation: Annotation, edges: np.ndarray, reading: TruthReading) -> Drawing:
    """An annotator of the truth files, whose `edges` may have been thinned. Shapes keep their vertices and labels."""
    shape, pixels = shape_of(edges), pixels_of(edges)
    strokes: list[Stroke] = []
    for drawn in annotation.shapes or ():
        strokes += strokes_of(drawn, shape, reading.fills_shapes, reading.width)
    if strokes and np.array_equal(pixels_under(strokes, shape), pixels):
        return Drawing(shape, done=True).with_strokes(strokes)
    return Drawing(shape, pack(pixels), done=True)
