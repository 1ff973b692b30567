"""The picture of an image of boxes, whole or around one box."""

from collections.abc import Sequence

import numpy as np

from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.metrics.regions import Box, surroundings
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.boxes.review import SeenBox
from edgestudio.render.boxes import boxed_picture, object_layers
from edgestudio.render.overlay import displayable
from edgestudio.report.figures.pictures import inside

CONTEXT = 48  # the least side of a crop


def box_photo(evaluation: BoxEvaluation, image: str) -> tuple[np.ndarray | None, Shape]:
    """Loads the photo in 8 bits, turned to fit its boxes. Without a photo, the shape has room for the boxes."""
    boxes, photo = evaluation.paired, evaluation.dataset.photos.get(image)
    if photo:
        pixels = displayable(photo.load(boxes.sizes.get(image)))
        return pixels, shape_of(pixels)
    sets = (boxes.truth, *(run.found for run in boxes.runs if run.found is not None))
    sides = np.concatenate([[(0, 0, 64, 64)], *(group.sides[group.of_image(boxes.index_of[image])] for group in sets)])
    width, height = (sides[:, :2] + sides[:, 2:]).max(axis=0).clip(max=100_000).astype(int).tolist()
    return None, boxes.sizes.get(image, (height + 8, width + 8))


def box_picture(
    evaluation: BoxEvaluation,
    image: str,
    boxes: Sequence[SeenBox],
    longest: int,
    around: Box | None = None,
    palette: str = "safe",
) -> np.ndarray:
    photo, shape = box_photo(evaluation, image)
    part = surroundings(inside(around, shape), shape, CONTEXT) if around else (0, 0, shape[1], shape[0])
    return boxed_picture(photo, object_layers(boxes, palette), part, longest)
