"""The image on screen, decoded, with whatever was computed from it kept for the next request."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from edgestudio.core.maps import Shape, pixels_of, shape_of
from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError
from edgestudio.files.fingerprints import signature
from edgestudio.files.photos import Exposure, Photo
from edgestudio.project.data.truth import Truth, TruthSource
from edgestudio.project.ids import DEFAULT_ANNOTATOR, ImageKey, is_added
from edgestudio.project.model import Project
from edgestudio.project.work.attachment import ImageFiles
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.importing import drawings_of
from edgestudio.render.colours import ANNOTATOR_COLOURS, unused_colour
from edgestudio.render.overlay import displayable


@dataclass(frozen=True, eq=False)
class OpenImage:
    name: str
    shape: Shape = (1, 1)
    exposure: Exposure | None = None
    picture: np.ndarray | None = None  # the photo in 8 bits
    truth: Truth | None = None
    originals: dict[str, Drawing] = field(default_factory=dict)  # of each imported annotator
    ignore: np.ndarray | None = None
    problem: str | None = None
    orientation: int = 1  # the turn that makes it upright on the canvas
    can_edit: bool = False
    key: ImageKey = field(default_factory=lambda: ImageKey(()))

    @property
    def photo(self) -> np.ndarray | None:
        return self.exposure.pixels if self.exposure else None

    @cached_property
    def drawn(self) -> dict[str, np.ndarray]:
        return {name: pixels_of(edges) for name, edges in self.truth.edges.items()} if self.truth else {}

    @cached_property
    def ignored(self) -> np.ndarray | None:
        return None if self.ignore is None else pixels_of(self.ignore)

    def annotators(self, project: Project, drawn_by: Iterable[str]) -> dict[str, str]:
        """The colour of each annotator who has drawn here, or can. Where there is none, a new one stands ready."""
        ids = dict.fromkeys([*self.originals, *filter(is_added, project.annotators), *drawn_by]) or [DEFAULT_ANNOTATOR]
        colours, taken = {}, [settings.colour for settings in project.annotators.values() if settings.colour]
        for annotator in ids:
            colours[annotator] = project.annotator(annotator).colour or unused_colour(ANNOTATOR_COLOURS, taken)
            taken.append(colours[annotator])
        return colours

    def unedited(self, annotator: str) -> Drawing:
        return self.originals.get(annotator) or Drawing(self.shape)

    def active_annotator(self, project: Project, drawn_by: Iterable[str], wanted: str | None) -> str:
        """The annotator whose truth the tools edit."""
        annotators = self.annotators(project, drawn_by)
        return wanted if wanted is not None and wanted in annotators else next(iter(annotators))


def open_image(source: TruthSource, photo: Photo | None, image_files: ImageFiles, memo: Memo) -> OpenImage:
    """Decodes what can be read of an image's photo and ground truth, and notes the problem with the rest."""
    files = source.files, source.reading, source.thinned, [signature(origin) for origin in source.origins]

    def read() -> OpenImage:
        return replace(_with_photo(_with_truth(source, files, memo), source, photo, memo), key=image_files.key())

    return memo.get("image", (source, files, photo, image_files, signature(image_files.photo)), read)


def _with_truth(source: TruthSource, files: object, memo: Memo) -> OpenImage:
    if not source.files and not source.drawings:
        return OpenImage(source.image, can_edit=True)
    try:
        imported = memo.get("imported", (files, source.edge_class), source.imported)
        truth = source.load(imported)
    except InputError as error:
        return OpenImage(source.image, problem=str(error))

    unedited = memo.get("originals", files, lambda: drawings_of(replace(source, drawings=()), imported))
    return OpenImage(source.image, truth.shape, truth=truth, originals=unedited, ignore=truth.ignore, can_edit=True)


def _with_photo(opened: OpenImage, source: TruthSource, photo: Photo | None, memo: Memo) -> OpenImage:
    if photo is None:
        return opened
    shape = opened.truth.shape if opened.truth else source.ignored.shape if source.ignored else None
    key = photo, signature(photo.origin)
    try:
        exposure = memo.get("photo", key, lambda: photo.read(shape))
        if shape not in (None, shape_of(exposure.values)):
            exposure = photo.read(shape)
        pixels = exposure.pixels
        picture = memo.get("picture", Identity(pixels), lambda: displayable(pixels))
        ignore = opened.ignore if opened.truth else source.ignore_mask(shape_of(pixels))
    except InputError as error:
        return replace(opened, problem=opened.problem or str(error), can_edit=opened.truth is not None)
    shape = shape_of(pixels)
    return replace(
        opened, shape=shape, exposure=exposure, picture=picture, ignore=ignore, orientation=exposure.orientation
    )
