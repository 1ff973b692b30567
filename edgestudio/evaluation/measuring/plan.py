"""The one way from a project to its measurements, for the window, the command line and Python."""

import time
from collections.abc import Callable

from edgestudio.core.messages import InputError
from edgestudio.evaluation.edges.scoring import UPDATE_SECONDS
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measuring.results import Measurements, Outcome
from edgestudio.evaluation.measuring.subject import subject_of
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.measuring import SET_SCALE
from edgestudio.project.model import Project


def measure_project(
    project: Project,
    batch: Batch,
    class_id: int | None = None,
    show: Callable[[Measurements], object] | None = None,
) -> Measurements:
    """Measures every image. One that cannot be read gets its error, and the rest go on.

    `show` gets the results so far, the first time before any image is measured.
    """
    require_scale(project)
    subject = subject_of(project, open_dataset(project), batch, class_id)
    planned = {image: subject.task(image, project.measuring) for image in subject.dataset.truth}
    tasks = {image: task for image, task in planned.items() if not isinstance(task, InputError)}
    outcomes: dict[str, Outcome] = {image: error for image, error in planned.items() if isinstance(error, InputError)}
    if show:
        show(Measurements(project, subject, dict(outcomes)))
    due = time.monotonic() + UPDATE_SECONDS
    for image, outcome in batch.each("Measuring", tasks):
        outcomes[image] = outcome
        if show and time.monotonic() > due:
            show(Measurements(project, subject, dict(outcomes)))
            due = time.monotonic() + UPDATE_SECONDS * (1 + len(outcomes) / 200)
    return Measurements(project, subject, outcomes)


def require_scale(project: Project) -> None:
    for limit in project.measuring.limits:
        if limit.unit == "mm" and not project.mm_per_pixel:
            raise InputError(f"The limit {limit.text} is in millimetres, and there is no scale.", SET_SCALE)
