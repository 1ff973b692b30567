"""What is learned after the scores: single thresholds, error kinds, intervals and the annotators' agreement."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from edgestudio.core.messages import InputError, Unanswered, examples
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.error_kinds import kind_costs
from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.evaluation.edges.class_means import resampled_mean
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import Agreement, Diagnosis, RunResult, summed_point
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import AgainstEachTask, AgreementTask, DiagnoseTask, ImageCounts, ScoreTask
from edgestudio.evaluation.survey.notes import truth_notes, unreadable_notes
from edgestudio.evaluation.survey.questions import open_truth_questions, require_answers
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.maps import MapSource

NO_AGREEMENT = "Agreement scores each annotator against the others, and no image here has more than one annotator."


def _diagnosed(dataset: Dataset, results: Sequence[RunResult], batch: Batch) -> list[RunResult]:
    """Sorts each run's errors into kinds, image by image, at the threshold of `ods_on_grid`."""
    wanted = {result.name: result for result in results if result.totals is not None and not result.diagnosis}
    keys = sorted(((name, image) for name in wanted for image in wanted[name].images), key=lambda key: key[1])
    tasks = {(name, image): diagnose_task(dataset, wanted[name], image) for name, image in keys}
    found = batch.all(f"Diagnosing {examples(list(wanted), 1)}", tasks)

    def with_diagnosis(result: RunResult) -> RunResult:
        assert result.totals is not None
        by_image = {image: found[result.name, image] for image in result.images}
        tally = np.sum([diagnosis.tally for diagnosis in by_image.values()], axis=0)
        costs = kind_costs(result.totals[result.best_index], tally, result.protocol.beta)
        return replace(result, diagnosis=Diagnosis(result.best_index, costs, by_image))

    return [with_diagnosis(result) if result.name in wanted else result for result in results]


def compared_methods(evaluation: EdgeEvaluation) -> list[Method]:
    """The best method that is not hidden, and the baseline. In want of another baseline, "ours" or the next serves."""
    ranked, baseline = evaluation.ranked_methods, evaluation.baseline_method
    shown = [method for method in ranked if method is baseline or not evaluation.is_hidden(method)] or ranked
    shown = [method for method in shown if not method.is_out_of_contest] or shown[:1]
    shown = sorted(shown, key=lambda method: method.is_oracle)  # an oracle has seen the ground truth
    rivals = sorted(shown[1:], key=lambda method: (method is not baseline, not method.spec.ours))
    return shown[:1] + rivals[:1]


def with_diagnoses(evaluation: EdgeEvaluation, batch: Batch, only_compared: bool = False) -> EdgeEvaluation:
    compared = (method.representative for method in compared_methods(evaluation))
    names = {result.name for result in (compared if only_compared else evaluation.results)}
    for part in evaluation.parts:
        for result in _diagnosed(part.dataset, [result for result in part.results if result.name in names], batch):
            part = part.with_result(result)
        evaluation = evaluation.with_class(part)
    return evaluation


def with_agreement(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """Adds the annotators' agreement, except on a benchmark of classes, which has one annotator."""
    is_wanted = evaluation.dataset.scored and not evaluation.protocol.benchmark
    for part in evaluation.parts if is_wanted else ():
        try:
            agreement = measure_agreement(evaluation.project, part.dataset, batch, strict=False)
        except Unanswered as error:
            return replace(evaluation, truth_questions=error.questions)
        evaluation = evaluation.with_class(replace(part, agreement=agreement))
    return evaluation


def with_intervals(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    for part in evaluation.classes.values():
        evaluation = evaluation.with_class(with_intervals(part, batch))
    for result in evaluation.results:
        if result.scores and not result.is_partial and result.resampled is None:
            if result.is_mean and (by_class := evaluation.class_results(result.name)):
                resampled = resampled_mean(by_class, result.images, batch.stop)
            else:
                resampled = bootstrap.resampled_scores(result.counts, result.protocol, batch.stop)
            evaluation = evaluation.with_result(replace(result, resampled=resampled))
    return evaluation


def with_differences(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """The difference between two runs follows from their resampled scores."""
    return with_intervals(evaluation, batch) if len(evaluation.results) > 1 else evaluation


def measure_agreement(project: Project, dataset: Dataset, batch: Batch, strict: bool = True) -> Agreement | None:
    """The agreement, or None if no image has two annotators. Unless `strict`, images with a bad file are left out."""
    # The settings that concern only maps are fixed, so that changing them does not make this stale.
    protocol = replace(project.protocol, nms="none", thresholds=1, normalize="none", thin=True)
    tasks = {image: AgreementTask(dataset.truth[image], protocol) for image in sorted(dataset.scored)}
    outcomes = (batch.all if strict else batch.outcomes)("Comparing annotators", tasks)
    failures = {image: outcome for image, outcome in outcomes.items() if isinstance(outcome, InputError)}
    results = {image: counts for image, counts in outcomes.items() if image not in failures and counts.packed}
    if not results:
        return None
    require_answers([], open_truth_questions(project, dataset, batch))
    finished = [counts for image, counts in results.items() if dataset.truth[image].is_finished]
    if strict and not finished:
        raise InputError("No image with two annotators is marked as done by both, so there is no agreement yet.")
    counted = finished or list(results.values())
    return Agreement(
        _summed([row for result in counted for row in result.counts], protocol.beta),
        _by_annotator(counted, protocol.beta),
        {image: _summed(result.counts, protocol.beta) for image, result in results.items()},
        results,
        (*unreadable_notes(failures), *truth_notes(project, dataset, results)),
        is_provisional=not finished,
    )


def against_each_annotator(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """Scores each run against each annotator alone, at the run's ODS threshold."""
    truth = evaluation.dataset.truth
    for result in evaluation.ranked:
        if result.scores and not result.against:
            threshold = result.scores.ods_on_grid_threshold
            tasks = {
                image: AgainstEachTask(result.run.maps[image], truth[image], result.protocol, threshold)
                for image in result.images
            }
            counts = batch.all(f"Comparing {result.name} with each annotator", tasks).values()
            evaluation = evaluation.with_result(replace(result, against=_by_annotator(counts, result.protocol.beta)))
    return evaluation


def _by_annotator(results: Iterable[ImageCounts], beta: float) -> dict[str, Point]:
    rows = defaultdict(list)
    for result in results:
        for name, row in zip(result.annotators, result.counts, strict=True):
            rows[name].append(row)
    return {name: _summed(counts, beta) for name, counts in rows.items()}


def _summed(rows: list[np.ndarray] | np.ndarray, beta: float) -> Point:
    return point_of(np.sum(rows, axis=0, dtype=np.int64), beta)


def diagnose_task(dataset: Dataset, result: RunResult, image: str) -> DiagnoseTask:
    return DiagnoseTask(result.run.maps[image], dataset.truth[image], result.protocol, result.best_index)


def with_points(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """Adds the score at a fixed threshold, and that of each detector's own level."""
    if evaluation.classes:
        return _with_mean_points(evaluation, batch)
    for result in evaluation.ranked:
        if evaluation.at is not None:
            result = replace(result, at=_point_at(evaluation.dataset, result, evaluation.at, batch))
        if setting := result.run.spec.source.own_setting(result.run.maps):
            unfinished = [image for image in result.by_image if not evaluation.dataset.truth[image].is_finished]
            shown = replace(result, images=(*result.images, *unfinished))
            result = replace(result, at_setting=_counted_at(evaluation.dataset, shown, *setting, batch))
        evaluation = evaluation.with_result(result)
    return evaluation


def _with_mean_points(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    for part in evaluation.parts:
        evaluation = evaluation.with_class(with_points(replace(part, at=evaluation.at), batch))
    for result in evaluation.ranked:
        if points := [astuple(part.at) for part in evaluation.class_results(result.name) if part.at]:
            evaluation = evaluation.with_result(replace(result, at=Point(*np.mean(points, axis=0).tolist())))
    return evaluation


def _point_at(dataset: Dataset, result: RunResult, threshold: float, batch: Batch) -> Point:
    index = result.protocol.nearest_index(threshold)
    if result.totals is not None and abs(result.protocol.grid[index] - threshold) < 1e-12:
        return point_of(result.totals[index], result.protocol.beta)
    return summed_point(_counted_at(dataset, result, result.run.maps, threshold, batch).values(), result.protocol.beta)


def _counted_at(
    dataset: Dataset, result: RunResult, maps: Mapping[str, MapSource], threshold: float, batch: Batch
) -> dict[str, ImageCounts]:
    tasks = {image: ScoreTask(maps[image], dataset.truth[image], result.protocol, threshold) for image in result.images}
    return batch.all(f"Scoring {result.name} at one point", tasks)
