"""What is asked for one image, and the scenes that answer it."""

from dataclasses import dataclass, field

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.memo import Identity
from edgestudio.core.metrics.consensus import Dispute
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.core.metrics.regions import Region
from edgestudio.core.metrics.scores import Point
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.canny import CannyStages
from edgestudio.evaluation.boxes.review import SeenBox
from edgestudio.evaluation.edges.results import Evaluation
from edgestudio.files.photos import Photo
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.maps import MapSource
from edgestudio.project.work.attachment import OwnFiles
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.lengths import Totals
from edgestudio.render.layers import ObjectLayer, PixelLayer, ShapeLayer
from edgestudio.render.overlay import DIMMED
from edgestudio.workspace.annotate.candidates import Candidates
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.view import Offer


@dataclass(frozen=True)
class SceneOptions:
    """The choices of the view that change which pixels are drawn."""

    shows: str
    palette: str
    kind: str | None  # the only kind of error that is shown
    match_lines: bool
    edits_truth: bool
    annotator: str | None
    blind: bool
    offer: Offer | None  # while the tool for adopting is in hand
    lists_disputes: bool
    step: int | None  # of the pipeline, whose picture is shown
    follows: str | None  # while the scissors are


@dataclass(frozen=True)
class RunRequest:
    key: RunKey
    name: str
    source: MapSource
    protocol: Protocol
    index: int  # of the threshold


@dataclass(frozen=True)
class ClassRequest:
    name: str
    colour: str
    truth: TruthSource
    run: RunRequest | None


@dataclass(frozen=True)
class BoxRequest:
    read: Identity  # the boxes as they were read
    evaluation: Evaluation = field(compare=False)
    own: tuple[str, tuple[SeenBox, ...]]  # a title, and the boxes
    other: tuple[str, tuple[SeenBox, ...]] | None


@dataclass(frozen=True)
class ImageRequest:
    mode: str
    truth: TruthSource
    photo: Photo | None
    files: OwnFiles
    drawings: dict[str, Drawing]  # by annotator, whether they are scored or not
    project: Project  # its settings, without the work
    options: SceneOptions
    own: RunRequest | None
    other: RunRequest | None
    other_at_once: bool
    panes: tuple[RunRequest | str, ...]  # a run, "photo", "truth", or what to say of a run that has no map here
    files_version: int
    classes: tuple[ClassRequest, ...] = ()  # for the view of all
    boxes: BoxRequest | None = None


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
    objects: tuple[ObjectLayer, ...] = ()


@dataclass(frozen=True, eq=False)
class Inspection:
    """It arrives twice: first with what the canvas needs, and then complete."""

    opened: OpenImage
    own: Scene
    other: Scene | None = None
    panes: tuple[Scene, ...] = ()
    problem: str | None = None
    is_complete: bool = False
    counts: np.ndarray | None = None  # this image's, at every threshold
    errors: Errors | None = None
    regions: tuple[Region, ...] = ()
    histogram: tuple[np.ndarray, np.ndarray] | None = None  # of the strengths
    strengths: np.ndarray | None = None  # the magnitudes on Canny's ridge, or the values of another detector's map
    candidates: Candidates | None = None
    scissors: Scissors | None = None  # they come last, after the rest is complete
    totals: Totals | None = None  # of the active annotator's strokes
    disputes: tuple[Dispute, ...] = ()
