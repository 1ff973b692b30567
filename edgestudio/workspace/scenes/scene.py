"""What is asked for one image, and the scenes that answer it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.core.metrics.regions import Box, Region
from edgestudio.core.metrics.scores import Point
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.canny import CannyStages
from edgestudio.files.photos import Photo
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.maps import MapSource
from edgestudio.project.work.attachment import ImageFiles
from edgestudio.project.work.drawing import Drawing
from edgestudio.render.layers import BoxLayer, PixelLayer, ShapeLayer
from edgestudio.render.overlay import DIMMED
from edgestudio.workspace.scenes.open_image import OpenImage

Found = TypeVar("Found")


@dataclass(frozen=True)
class Editing:
    """Whose ground truth the tools edit. None stands for the first annotator."""

    annotator: str | None
    is_blind: bool


@dataclass(frozen=True)
class SceneOptions:
    """The choices of the view that change which pixels are drawn."""

    shows: str
    palette: str
    kind: str | None  # the only kind of error that is shown
    match_lines: bool
    editing: Editing | None

    @property
    def annotator(self) -> str | None:
        return self.editing.annotator if self.editing else None

    @property
    def is_blind(self) -> bool:
        return self.editing is not None and self.editing.is_blind


@dataclass(frozen=True)
class RunRequest:
    key: RunKey
    name: str
    source: MapSource
    protocol: Protocol
    index: int  # of the threshold
    has_figures: bool = True  # its errors are drawn even where the protocol withholds its scores


@dataclass(frozen=True)
class ClassRequest:
    name: str
    colour: str
    truth: TruthSource
    run: RunRequest | None


@dataclass(frozen=True)
class ImageRequest:
    scenes: Callable[[Any], Iterator["Inspection"]]  # the mode's, which takes a `SceneBuilder`
    draft: Callable[["ImageRequest", "Inspection", Box], "Scene | None"]  # the mode's too
    of_mode: Any  # what the mode has asked for
    truth: TruthSource
    photo: Photo | None
    files: ImageFiles
    drawings: dict[str, Drawing]  # by annotator, whether they are scored or not
    project: Project  # its settings, without the work
    options: SceneOptions
    run: RunRequest | None
    other: RunRequest | None
    other_at_once: bool
    panes: tuple[RunRequest | str, ...]  # a run, "photo", "truth", or what to say of a run that has no map here
    files_version: int
    classes: tuple[ClassRequest, ...] = ()  # for the views of all classes


@dataclass(frozen=True, eq=False)
class Scene:
    base: np.ndarray | None = None  # 8 bits, grey or BGR
    layers: tuple[PixelLayer, ...] = ()
    title: str = ""
    frame: Frame | None = None
    point: Point | None = None  # from the frame's own counts
    raw: np.ndarray | None = None
    prepared: np.ndarray | None = None
    stages: CannyStages | None = None
    dimmed: float = DIMMED
    shapes: tuple[ShapeLayer, ...] = ()  # over the layers of pixels
    objects: tuple[BoxLayer, ...] = ()


@dataclass(frozen=True, eq=False)
class Inspection:
    """The answer to a request for one image. It arrives first with what the canvas needs, and then complete."""

    opened: OpenImage
    scene: Scene
    other: Scene | None = None
    panes: tuple[Scene, ...] = ()
    problem: str | None = None
    is_complete: bool = False
    counts: np.ndarray | None = None  # this image's, at every threshold
    errors: Errors | None = None
    regions: tuple[Region, ...] = ()
    of_mode: object = None  # what the mode has found, for its panels and tools

    def of(self, kind: type[Found]) -> Found:
        return self.of_mode if isinstance(self.of_mode, kind) else kind()
