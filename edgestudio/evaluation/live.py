"""Scoring for someone who watches: what is quick comes first, and what still holds is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.basis import reading_of
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.edges.scoring import Paired, score_gradually, unscored
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import ALWAYS, UNDER_EACH, complete, paired_files, paired_under
from edgestudio.evaluation.survey.runs import glance
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run

MOST_ANALYSED_AHEAD = 10  # runs; among more, a run is analysed when it is looked at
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
    old: EdgeEvaluation,
    batch: Batch,
    show: Callable[[EdgeEvaluation, bool], None],
    on_screen: OnScreen,
) -> None:
    """`show` gets each fuller evaluation, and whether all images are scored. What is on screen is analysed first."""
    project = request.project
    is_read_alike = reading_of(project) == reading_of(old.project)
    if not is_read_alike or not any(result.run.maps for result in old.results):
        show(unscored(project, dataset, [glance(run, dataset, project.protocol, batch) for run in runs]), False)

    def publish(evaluation: EdgeEvaluation, is_scored: bool = True) -> EdgeEvaluation:
        evaluation = _with_what_still_holds(evaluation, old)
        show(evaluation, is_scored)
        return evaluation

    arriving = partial(publish, is_scored=False)
    (evaluation,) = score_gradually([Paired(project, dataset, runs)], batch, arriving, request.first_image)
    if old.agreement and is_read_alike:  # after a stroke, this is one image
        evaluation = complete(evaluation, ["agreement"], batch)
    first = [*ALWAYS, "intervals", *(["agreement"] if request.by_annotator else [])]
    evaluation = complete(publish(evaluation), first, batch, publish)
    if len(project.protocols) > 1:
        evaluation = publish(replace(evaluation, others=_under_the_others(Paired(project, dataset, runs), batch)))
    evaluation = analyse_runs(request, evaluation, batch, publish, on_screen, only_on_screen=True)
    evaluation = publish(complete(evaluation, ["agreement"], batch))
    if len(evaluation.runs) <= MOST_ANALYSED_AHEAD:
        analyse_runs(request, evaluation, batch, publish, on_screen, only_on_screen=False)


def analyse_runs(
    request: LiveRequest,
    evaluation: EdgeEvaluation,
    batch: Batch,
    show: Callable[[EdgeEvaluation], object],
    on_screen: OnScreen,
    only_on_screen: bool,
) -> EdgeEvaluation:
    """Adds the analysis that takes a pass over each run's images. It follows the screen while it works."""
    analysis = "against each annotator" if request.by_annotator else "diagnosis"
    waiting = [
        (index, result)
        for index, part in enumerate(evaluation.parts)
        for result in part.ranked
        if not result.run.is_live and not (result.against if request.by_annotator else result.diagnosis)
    ]
    while True:
        edge_class, keys = on_screen()
        wanted = [item for item in waiting if not only_on_screen or any(map(item[1].run.answers_to, keys))]
        if not wanted:
            return evaluation
        index, result = min(wanted, key=partial(_urgency, evaluation, (edge_class, keys)))
        waiting.remove((index, result))
        part = evaluation.parts[index]
        (result,) = complete(replace(part, results=(result,)), [analysis], batch).results
        evaluation = evaluation.with_class(part.with_result(result))
        show(evaluation)


def _under_the_others(shown: Paired, batch: Batch) -> dict[Protocol, EdgeEvaluation]:
    """Scores the other protocols together. The detector under the sliders is left out, since it changes so often."""
    project = shown.project

    def pair(under: Project) -> tuple[Dataset, Sequence[Run]]:
        is_listed = under.protocol.truth_reading == project.protocol.truth_reading
        dataset, runs = (shown.dataset, shown.runs) if is_listed else paired_files(under)
        return dataset, [run for run in runs if not run.is_live]

    protocols = [protocol for protocol in project.protocols if protocol != project.protocol]
    scored = score_gradually(paired_under(project, protocols, pair), batch)
    return {evaluation.protocol: complete(evaluation, UNDER_EACH, batch) for evaluation in scored}


def _with_what_still_holds(new: EdgeEvaluation, old: EdgeEvaluation) -> EdgeEvaluation:
    """Keeps the analyses of runs whose counts are the very same, so that they do not blink out and back."""
    for number in new.classes.keys() & old.classes.keys():
        new = new.with_class(_with_what_still_holds(new.classes[number], old.classes[number]))
    by_key = {result.run.key: result for result in old.results}
    new = replace(new, results=tuple(_with_analyses(result, by_key.get(result.run.key)) for result in new.results))
    if new.agreement is None and new.protocol == old.protocol and new.dataset.truth == old.dataset.truth:
        new = replace(new, agreement=old.agreement)
    return new


def _with_analyses(result: RunResult, was: RunResult | None) -> RunResult:
    if not was or was.images != result.images or any(was.by_image[i] is not result.by_image[i] for i in was.images):
        return result
    return replace(
        result,
        diagnosis=result.diagnosis or was.diagnosis,
        against=result.against or was.against,
        resampled=was.resampled if result.resampled is None else result.resampled,
    )


def _urgency(
    evaluation: EdgeEvaluation, on_screen: tuple[int | None, Sequence[RunKey]], item: tuple[int, RunResult]
) -> tuple[bool, int]:
    (number, keys), edge_class = on_screen, evaluation.parts[item[0]].edge_class
    rank = next((rank for rank, key in enumerate(keys) if item[1].run.answers_to(key)), len(keys))
    return edge_class is not None and edge_class.id != number, rank
