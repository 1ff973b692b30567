"""Finds the places where a taught detector confidently contradicts a finished drawing."""

from dataclasses import dataclass
from typing import Any, ClassVar

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.shapes import disc
from edgestudio.core.geometry.tracing import components, patch_of
from edgestudio.core.maps import pixels_of, shape_of, within
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.regions import Box
from edgestudio.core.stop import Stop
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import JudgingTask
from edgestudio.evaluation.teaching.learning import finished_truth
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run

MOST_PLACES = 30
_SHORTEST, _NEAR = 15, 5  # pixels


@dataclass(frozen=True)
class Contradiction:
    is_drawn: bool  # and the detector sees nothing there; or else it sees a line that nobody drew
    pixels: tuple[int, ...]
    box: Box


@dataclass(frozen=True)
class ContradictionsTask(JudgingTask):
    result: ClassVar[Any] = tuple[Contradiction, ...]
    threshold: float

    def run(self, stop: Stop) -> tuple[Contradiction, ...]:
        truth, edge_map = self.load()
        drawn, radius = np.logical_or.reduce(truth.maps), self.protocol.radius(truth.shape)
        return contradictions(edge_map.values, drawn, truth.ignore, self.threshold, radius)


def second_look(
    project: Project, dataset: Dataset, run: Run, threshold: float, batch: Batch
) -> list[tuple[str, Contradiction]]:
    """Gives the longest places with their images. The run must be surveyed, so that its maps are held-out ones."""
    tasks = {
        image: ContradictionsTask(run.maps[image], truth, project.protocol, threshold)
        for image, truth in finished_truth(dataset).items()
        if image in run.maps
    }
    outcomes = batch.outcomes("Checking the drawings", tasks).items()
    places = [(image, place) for image, found in outcomes if not isinstance(found, InputError) for place in found]
    return sorted(places, key=lambda entry: -len(entry[1].pixels))[:MOST_PLACES]


def contradictions(
    scores: np.ndarray, drawn: np.ndarray, ignore: np.ndarray | None, threshold: float, radius: float
) -> tuple[Contradiction, ...]:
    """The detector is confident where its score is over halfway from the threshold to 1, or to 0."""
    shape, near, found = shape_of(drawn), max(radius, _NEAR), []
    seen, lines = pixels_of(thin(scores > (1 + threshold) / 2)), pixels_of(thin(drawn))
    nearby_scores = cv2.dilate(scores, disc(2 * _NEAR + 1)).ravel()
    disputed = {False: seen[~within(seen, drawn, near)], True: lines[nearby_scores[lines] < threshold / 2]}
    for is_drawn, pixels in disputed.items():
        for line in components(pixels if ignore is None else pixels[~ignore.ravel()[pixels]], shape):
            if len(line) >= _SHORTEST:
                patch, (left, top) = patch_of(line, shape)
                box = int(left), int(top), patch.shape[1], patch.shape[0]
                found.append(Contradiction(is_drawn, tuple(line.tolist()), box))
    return tuple(sorted(found, key=lambda place: -len(place.pixels))[:MOST_PLACES])
