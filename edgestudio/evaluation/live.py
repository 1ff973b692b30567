"""Scoring for someone who watches: what is quick comes first, and what still holds is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.edges import analysis
from edgestudio.evaluation.edges.analysis import with_agreement
from edgestudio.evaluation.edges.overlap import with_overlap
from edgestudio.evaluation.edges.points import with_points
from edgestudio.evaluation.edges.results import FEW_RUNS, Evaluation, RunResult
from edgestudio.evaluation.edges.scoring import evaluate_gradually, unscored
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.runs import glance
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run

OnScreen = Callable[[], tuple[int | None, Sequence[RunKey]]]  # the class, and the runs


@dataclass(frozen=True)
class LiveRequest:
    project: Project
    by_annotator: bool = False  # each run against each annotator, in place of its kinds of error
    first_image: str | None = None


def evaluate_live(
    request: LiveRequest,
    dataset: Dataset,
    runs: list[Run],
    old: Evaluation,
    batch: Batch,
    show: Callable[[Evaluation, bool], None],
    on_screen: OnScreen,
) -> None:
    """`show` gets each fuller evaluation, and whether all images are scored. What is on screen is analysed first."""
    project = request.project
    is_read_alike = basis_of(project).of_reading == basis_of(old.project).of_reading
    if not is_read_alike or not any(one.run.maps for one in old.results):
        show(unscored(project, dataset, [glance(run, dataset, project.protocol, batch) for run in runs]), False)

    def publish(evaluation: Evaluation, is_scored: bool = True) -> Evaluation:
        evaluation = _with_what_still_holds(evaluation, old)
        show(evaluation, is_scored)
        return evaluation

    arriving = partial(publish, is_scored=False)
    evaluation = evaluate_gradually(project, dataset, runs, batch, arriving, request.first_image)
    if old.agreement and is_read_alike:  # after a stroke, this is one image
        evaluation = with_agreement(evaluation, batch)
    evaluation = publish(evaluation)
    evaluation = publish(with_points(evaluation, batch, None))
    evaluation = publish(analysis.with_intervals(evaluation, batch))
    if request.by_annotator:
        evaluation = publish(with_agreement(evaluation, batch))
    if project.has_masks:
        evaluation = publish(with_overlap(evaluation, batch))
    waiting = [
        (place, one) for place, part in enumerate(evaluation.parts) for one in part.ranked if not one.run.is_live
    ]
    while waiting:
        place, result = min(waiting, key=partial(_urgency, evaluation, on_screen()))
        waiting.remove((place, result))
        part = evaluation.parts[place]
        if request.by_annotator:
            result = analysis.against_each(part.dataset, result, batch)
        else:
            result = analysis.diagnosed(part.dataset, [result], batch)[0]
        evaluation = publish(evaluation.with_class(part.with_result(result)))
        if evaluation.agreement is None and len(evaluation.results) > FEW_RUNS:  # it must not wait for forty runs
            evaluation = publish(with_agreement(evaluation, batch))
    show(with_agreement(evaluation, batch), True)


def _with_what_still_holds(new: Evaluation, old: Evaluation) -> Evaluation:
    """Keeps the analyses of runs whose counts are the very same, so that they do not blink out and back."""
    for number in new.classes.keys() & old.classes.keys():
        new = new.with_class(_with_what_still_holds(new.classes[number], old.classes[number]))
    for result in new.results:
        was = old.result(result.run.key)
        if was and was.images == result.images and all(was.by_image[i] is result.by_image[i] for i in was.images):
            kept = replace(
                result,
                diagnosis=result.diagnosis or was.diagnosis,
                against=result.against or was.against,
                resampled=was.resampled if result.resampled is None else result.resampled,
            )
            new = new.with_result(kept)
    if new.agreement is None and new.protocol == old.protocol and new.dataset.truth == old.dataset.truth:
        new = replace(new, agreement=old.agreement)
    return new


def _urgency(
    evaluation: Evaluation, on_screen: tuple[int | None, Sequence[RunKey]], item: tuple[int, RunResult]
) -> tuple[bool, int]:
    (number, keys), edge_class = on_screen, evaluation.parts[item[0]].edge_class
    rank = next((rank for rank, key in enumerate(keys) if item[1].run.answers_to(key)), len(keys))
    return edge_class is not None and edge_class.id != number, rank
