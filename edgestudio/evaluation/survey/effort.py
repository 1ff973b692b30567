"""Says before the scoring starts that an image may take minutes, and what would be quick."""

from edgestudio.core.messages import Note, Remedy
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.runs import ALIGNED
from edgestudio.evaluation.survey.tasks import CrowdingTask
from edgestudio.project.data.dataset import Dataset

LONG_SECONDS = 60
# For each unit of crowding, on the slow side of what cracks, filled masks and mosaics took.
_SECONDS_WEIGHED, _SECONDS_COUNTED = 1e-6, 1e-7


def warn_if_slow(dataset: Dataset, protocol: Protocol, batch: Batch) -> None:
    """It looks at the images that the survey has decoded."""
    if protocol.matcher == "distance" or dataset.classes:
        return
    tasks = {image: CrowdingTask(dataset.truth[image], protocol) for image in spread(dataset.scored, ALIGNED)}
    outcomes = batch.outcomes("Measuring the truth", tasks)
    found = {image: one for image, one in outcomes.items() if isinstance(one, tuple)}
    for image, (weighed, counted) in found.items():
        if weighed * _SECONDS_WEIGHED + counted * _SECONDS_COUNTED > LONG_SECONDS:
            message = (
                f"An image such as {image} may take minutes, since its ground truth is thick or the tolerance wide. "
                "Other settings would be quick, but give other scores."
            )
            quicker = [Remedy("Match by distance", "matcher", "distance"), Remedy("Lower the tolerance", "tolerance")]
            quicker += [Remedy("Take the annotators' union", "annotators", "union")] if weighed else []
            batch.warn(Note("slow", message, remedies=tuple(quicker)))
            return
