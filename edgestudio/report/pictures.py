"""Whole images for reports: the photo, the truth and each run's errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.maps import as_unit
from edgestudio.core.metrics.scores import point_of
from edgestudio.core.stop import Stop
from edgestudio.detectors.operations import planes
from edgestudio.evaluation.inspection import consensus_map, inspect_run
from edgestudio.evaluation.results import Evaluation, RunResult
from edgestudio.render.errors import error_layers, vote_strength
from edgestudio.render.layers import PixelLayer
from edgestudio.render.overlay import compose, displayable


@dataclass(frozen=True, eq=False)
class Picture:
    caption: str
    pixels: np.ndarray  # BGR

    def jpeg(self) -> bytes:
        """Full chroma resolution keeps the colour of a one-pixel line."""
        settings = [
            cv2.IMWRITE_JPEG_QUALITY,
            93,
            cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
            cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
        ]
        return cv2.imencode(".jpg", self.pixels, settings)[1].tobytes()


def image_pictures(
    evaluation: Evaluation, image: str, results: Sequence[RunResult], stop: Stop, longest: int, errors: bool = True
) -> list[Picture]:
    """The photo if there is one, the truth, and each run at its ODS threshold: as errors, or else as its map."""
    truth, own = evaluation.dataset.truth[image].load(), evaluation.dataset.photos.get(image)
    photo = displayable(own.load(truth.shape)) if own else None
    grey = (
        None if photo is None else planes(photo, "grey", "auto")
    )  # on paper, the photo's colours hide those of the errors
    height, width = truth.shape
    box, step = (0, 0, width, height), -(-max(truth.shape) // longest)
    votes = consensus_map(truth, evaluation.protocol)

    def ink_on_paper(strengths: np.ndarray) -> np.ndarray:
        pixels = np.flatnonzero(strengths)
        pixels = pixels[np.argsort(strengths.ravel()[pixels])]
        ink = PixelLayer("ink", "#000000", pixels, width, strengths.ravel()[pixels])
        return compose(np.full(truth.shape, 255, np.uint8), [ink], box, 1, step=step)

    pictures = [] if photo is None else [Picture("Photo", compose(photo, [], box, 1, step=step))]
    pictures.append(Picture("Truth", ink_on_paper(vote_strength(votes, max(len(truth.scored), 1)) * (votes > 0))))
    for result in results:
        seen = inspect_run(result.run.sources[image], truth, result.protocol, stop)
        if errors and seen.sweep:
            frame = seen.sweep.frame(result.best_index)
            layers = error_layers(frame, votes, len(truth.scored), "safe")[1:]
            caption = f"{result.name}: F {point_of(frame.counts, result.protocol.beta).f:.3f}"
            pictures.append(Picture(caption, compose(grey, layers, box, step=step)))
        else:
            pictures.append(Picture(result.name, ink_on_paper(as_unit(seen.raw))))
    return pictures
