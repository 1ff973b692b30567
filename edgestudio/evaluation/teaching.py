"""Teaching a detector from a project's finished images."""

from dataclasses import replace

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.sampling import spread
from edgestudio.detectors.taught import examples_of, taught_bytes
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.project.data.dataset import Dataset

MOST_PHOTOS = 60


def teach(dataset: Dataset, batch: Batch) -> tuple[bytes, dict[str, tuple[str, ...]]]:
    """The detector's file, and the findings of each image that taught it. What any scored annotator drew is an edge."""
    finished = {
        image: replace(source, drawings=tuple((name, one) for name, one in source.drawings if one.done))
        for image, source in dataset.truth.items()
    }
    images = spread(
        [image for image, one in finished.items() if one.is_annotated and image in dataset.photos], MOST_PHOTOS
    )
    examples, photos, findings = [], {}, {}
    for image in batch.in_order("Learning", images):
        if (truth := finished[image].load()).scored:
            examples.append(
                examples_of(dataset.photos[image].load(truth.shape), np.logical_or.reduce(truth.maps), truth.ignore)
            )
            photos[image] = dataset.attachment.images[image].key().photo or ""
            findings[image] = truth.findings
    if not examples:
        raise InputError("Teaching needs photos with finished truth. Draw on a few, and mark them as done.")
    return taught_bytes(examples, photos), findings
