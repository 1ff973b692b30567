"""Scoring for someone who watches: what is quick comes first, and what still holds is kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from edgestudio.evaluation import analysis
from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.results import Evaluation, RunResult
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
    first_run: RunKey | None = None


def evaluate_live(
    request: LiveRequest,
    dataset: Dataset,
    runs: list[Run],
    old: Evaluation,
    batch: Batch,
    show: Callable[[Evaluation, bool], None],
) -> None:
    """`show` gets each fuller evaluation, and whether every image has had its turn."""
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
    learn = analysis.against_each if request.by_annotator else analysis.diagnosed
    for result in sorted(evaluation.ranked, key=lambda result: not result.run.answers_to(request.first_run)):
        if not result.run.is_live:
            evaluation = publish(evaluation.with_result(learn(dataset, result, batch)))
    show(_with_agreement(evaluation, batch), True)


def _with_agreement(evaluation: Evaluation, batch: Batch) -> Evaluation:
    agreement = analysis.measure_agreement(evaluation.project, evaluation.dataset, batch, strict=False)
    return replace(evaluation, agreement=agreement)


def unscored(project: Project, dataset: Dataset, runs: list[Run]) -> Evaluation:
    results = [RunResult(run, replace(project.protocol, nms=run.nms), expected=len(dataset.scored)) for run in runs]
    return Evaluation(project, dataset, tuple(results))


def _with_what_still_holds(new: Evaluation, old: Evaluation) -> Evaluation:
    """Keeps the analyses of runs whose counts are the very same, so that they do not blink out and back."""
    kept = 0
    for result in new.results:
        was = old.result(result.run.key)
        if was and was.images == result.images and all(was.by_image[i] is result.by_image[i] for i in was.images):
            kept += 1
            analyses = {
                name: getattr(result, name) or getattr(was, name) for name in ("diagnosis", "against", "intervals")
            }
            new = new.with_result(replace(result, **analyses))
    if kept == len(new.results) and [one.name for one in new.results] == [one.name for one in old.results]:
        new = replace(new, differences=new.differences or old.differences)
    if new.agreement is None and new.protocol == old.protocol and new.dataset.truth == old.dataset.truth:
        new = replace(new, agreement=old.agreement)
    return new
