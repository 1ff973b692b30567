"""Teaching a detector from a project's finished images."""

from dataclasses import replace

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.sampling import spread
from edgestudio.detectors.taught import examples_of, taught_bytes
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthUsed

MOST_PHOTOS = 60


def teach(dataset: Dataset, batch: Batch) -> tuple[bytes, TruthUsed]:
    """Returns a taught detector's file and the truth used. What any scored annotator has finished is an edge."""
    finished = {}
    for image in dataset.photos:
        source = dataset.truth[image]
        source = replace(source, drawings=tuple((name, drawing) for name, drawing in source.drawings if drawing.done))
        if source.is_annotated and (not source.excluded or source.load().scored):
            finished[image] = source
    if not finished:
        raise InputError("Teaching needs photos with finished truth. Draw on a few, and mark them as done.")
    examples, photos, used = [], {}, TruthUsed()
    for image in batch.in_order("Learning", spread(list(finished), MOST_PHOTOS)):
        truth = finished[image].load()
        photo = dataset.photos[image].load(truth.shape)
        examples.append(examples_of(photo, np.logical_or.reduce(truth.maps), truth.ignore))
        photos[image] = dataset.attachment.images[image].key().photo or ""
        used.add(image, truth)
    return taught_bytes(examples, photos), used
