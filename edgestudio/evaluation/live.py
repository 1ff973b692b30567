"""Scoring for someone who watches: what is quick comes first, and what still holds is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from edgestudio.evaluation import analysis
from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.results import FEW_RUNS, Evaluation, RunResult
from edgestudio.evaluation.scoring import evaluate_gradually, with_points
from edgestudio.evaluation.survey import glance
from edgestudio.project.dataset import Dataset
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs import Run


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
    on_screen: Callable[[], Sequence[RunKey]],
) -> None:
    """`show` gets each fuller evaluation, and whether all images are scored. Runs `on_screen` are analysed first."""
    project = request.project
    is_read_alike = basis_of(project).of_reading == basis_of(old.project).of_reading
    if not is_read_alike or not any(one.run.sources for one in old.results):
        show(unscored(project, dataset, [glance(run, dataset, project.protocol, batch) for run in runs]), False)

    def publish(evaluation: Evaluation, is_scored: bool = True) -> Evaluation:
        evaluation = _with_what_still_holds(evaluation, old)
        show(evaluation, is_scored)
        return evaluation

    arriving = partial(publish, is_scored=False)
    evaluation = evaluate_gradually(project, dataset, runs, batch, arriving, request.first_image)
    if old.agreement and is_read_alike:  # after a stroke, this is one image
        evaluation = _with_agreement(evaluation, batch)
    evaluation = publish(evaluation)
    evaluation = publish(with_points(evaluation, batch, None))
    evaluation = publish(analysis.with_intervals(evaluation, batch))
    if request.by_annotator:
        evaluation = publish(_with_agreement(evaluation, batch))
    waiting = [result for result in evaluation.ranked if not result.run.is_live]
    while waiting:
        result = next((one for key in on_screen() for one in waiting if one.run.answers_to(key)), waiting[0])
        waiting.remove(result)
        if request.by_annotator:
            evaluation = publish(evaluation.with_result(analysis.against_each(dataset, result, batch)))
        else:
            evaluation = publish(evaluation.with_result(analysis.diagnosed(dataset, [result], batch)[0]))
        if evaluation.agreement is None and len(evaluation.results) > FEW_RUNS:  # it must not wait for forty runs
            evaluation = publish(_with_agreement(evaluation, batch))
    show(_with_agreement(evaluation, batch), True)


def _with_agreement(evaluation: Evaluation, batch: Batch) -> Evaluation:
    agreement = analysis.measure_agreement(evaluation.project, evaluation.dataset, batch, strict=False)
    return replace(evaluation, agreement=agreement)


def unscored(project: Project, dataset: Dataset, runs: list[Run]) -> Evaluation:
    results = [RunResult(run, replace(project.protocol, nms=run.nms), expected=len(dataset.scored)) for run in runs]
    return Evaluation(project, dataset, tuple(results))


def _with_what_still_holds(new: Evaluation, old: Evaluation) -> Evaluation:
    """Keeps the analyses of runs whose counts are the very same, so that they do not blink out and back."""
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
