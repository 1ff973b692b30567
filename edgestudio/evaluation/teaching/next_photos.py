"""Orders photos by how much a taught detector needs them: it is unsure of them, or they are unlike the taught ones."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.sampling import spread
from edgestudio.core.stop import Stop
from edgestudio.detectors.taught.features import features_of
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.taught import taught_images
from edgestudio.files.origins import Origin
from edgestudio.files.photos import Photo
from edgestudio.project.data.dataset import Dataset

MOST_ORDERED = 300
_SIDE = 768  # only the middle of a larger photo is looked at
_UNSURE = 0.15  # a score so near the threshold could have fallen either way


@dataclass(frozen=True)
class Look:
    descriptor: tuple[float, ...]
    doubt: float  # the share of the possible edge pixels that the detector is unsure of


@dataclass(frozen=True)
class LookTask:
    result: ClassVar[Any] = Look
    photo: Photo
    model: TaughtModel
    threshold: float

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.photo.origin,)

    def run(self, stop: Stop) -> Look:
        photo = self.photo.load()
        top, left = (max(length - _SIDE, 0) // 2 for length in photo.shape[:2])
        middle = np.ascontiguousarray(photo[top : top + _SIDE, left : left + _SIDE])
        descriptor = np.log1p(np.abs(features_of(middle)[::4, ::4])).mean(axis=(0, 1))
        scores = self.model.apply(middle)
        possible = scores[scores > max(self.threshold - _UNSURE, self.threshold / 2)]
        doubt = np.count_nonzero(possible < self.threshold + _UNSURE) / max(len(possible), 1)
        return Look(tuple(descriptor.tolist()), float(doubt))


def most_needed(dataset: Dataset, model: TaughtModel, threshold: float, left: list[str], batch: Batch) -> list[str]:
    """Orders the images that are `left` to draw, or `MOST_ORDERED` of them. A bad file is left out."""
    taught = list(taught_images(model, dataset, list(dataset.photos)))
    untaught = spread([image for image in left if image in dataset.photos and image not in taught], MOST_ORDERED)
    tasks = {image: LookTask(dataset.photos[image], model, threshold) for image in (*taught, *untaught)}
    outcomes = batch.outcomes("Ordering the photos", tasks)
    return by_need({image: look for image, look in outcomes.items() if not isinstance(look, InputError)}, taught)


def by_need(looks: dict[str, Look], taught: list[str]) -> list[str]:
    """Each photo counts as taught for those after it, so that the first few are also unlike each other."""
    images = list(looks)
    if not images:
        return []
    descriptors = np.array([look.descriptor for look in looks.values()], float)
    descriptors /= descriptors.std(axis=0) + 1e-9
    distances = np.linalg.norm(descriptors[:, None] - descriptors, axis=2)
    doubts = np.array([look.doubt for look in looks.values()])
    is_chosen, order = np.isin(images, taught), []
    while not is_chosen.all():
        novelty = distances[:, is_chosen].min(axis=1, initial=distances.max())
        neediest = int(np.where(is_chosen, -1, novelty * (doubts + 0.1)).argmax())
        is_chosen[neediest] = True
        order.append(images[neediest])
    return order
