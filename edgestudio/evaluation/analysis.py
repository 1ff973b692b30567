"""What is learned after the scores: error kinds, intervals and the annotators' agreement."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.error_kinds import kind_costs
from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.notes import truth_notes, unreadable_notes
from edgestudio.evaluation.results import Agreement, Diagnosis, Difference, Evaluation, RunResult
from edgestudio.evaluation.tasks import AgainstEachTask, AgreementTask, DiagnoseTask, ImageCounts
from edgestudio.project.dataset import Dataset
from edgestudio.project.model import Project

NO_AGREEMENT = "Agreement scores each annotator against the others, and no image here has more than one annotator."


def diagnosed(dataset: Dataset, result: RunResult, batch: Batch) -> RunResult:
    """At the threshold of `ods_on_grid`."""
    if result.totals is None or result.diagnosis:
        return result
    index = result.best_index
    tasks = {
        image: DiagnoseTask(result.run.sources[image], dataset.truth[image], result.protocol, index)
        for image in result.images
    }
    images = batch.all(f"Diagnosing {result.name}", tasks)
    tally = np.sum([one.tally for one in images.values()], axis=0)
    costs = kind_costs(result.totals[index], tally, result.protocol.beta)
    return replace(result, diagnosis=Diagnosis(index, costs, images))


def with_diagnoses(evaluation: Evaluation, batch: Batch) -> Evaluation:
    return replace(evaluation, results=tuple(diagnosed(evaluation.dataset, one, batch) for one in evaluation.results))


def with_intervals(evaluation: Evaluation, batch: Batch) -> Evaluation:
    """Each run's own intervals, and those of every run minus each one before it."""
    resampled = []
    for result in evaluation.results:
        batch.stop.check()
        if result.scores and not result.is_partial:
            samples = bootstrap.resampled_scores(result.counts, result.protocol.grid, result.protocol.beta, batch.stop)
            evaluation = evaluation.with_result(replace(result, intervals=bootstrap.intervals(result.scores, samples)))
            resampled.append((result.name, result.scores, samples))
    differences = tuple(
        Difference(name, baseline, bootstrap.intervals(scores, samples - base_samples, base_scores))
        for (baseline, base_scores, base_samples), (name, scores, samples) in combinations(resampled, 2)
    )
    return replace(evaluation, differences=differences)


def measure_agreement(project: Project, dataset: Dataset, batch: Batch, strict: bool = True) -> Agreement | None:
    """None where no image has two annotators. Unless `strict`, images with a bad file are left out."""
    # The settings that concern only maps are fixed, so that changing them does not make this stale.
    protocol = replace(project.protocol, nms="none", thresholds=1, normalize="none", thin=True)
    tasks = {image: AgreementTask(dataset.truth[image], protocol) for image in dataset.scored}
    outcomes = dict(sorted(dict((batch.all if strict else batch.each)("Comparing annotators", tasks)).items()))
    failures = {image: one for image, one in outcomes.items() if isinstance(one, InputError)}
    results: dict[str, ImageCounts] = {
        image: one for image, one in outcomes.items() if image not in failures and one.packed
    }
    if not results:
        return None
    return Agreement(
        _summed([row for result in results.values() for row in result.counts], protocol.beta),
        _by_annotator(results.values(), protocol.beta),
        {image: _summed(result.counts, protocol.beta) for image, result in results.items()},
        results,
        (*unreadable_notes(failures), *truth_notes(project, dataset, results)),
    )


def against_each(dataset: Dataset, result: RunResult, batch: Batch) -> RunResult:
    if result.against or not result.scores:
        return result
    threshold = result.scores.ods_on_grid_threshold
    tasks = {
        image: AgainstEachTask(result.run.sources[image], dataset.truth[image], result.protocol, threshold)
        for image in result.images
    }
    by_image = batch.all(f"Comparing {result.name} with each annotator", tasks)
    return replace(result, against=_by_annotator(by_image.values(), result.protocol.beta))


def _by_annotator(results: Iterable[ImageCounts], beta: float) -> dict[str, Point]:
    rows = defaultdict(list)
    for result in results:
        for name, row in zip(result.annotators, result.counts, strict=True):
            rows[name].append(row)
    return {name: _summed(own, beta) for name, own in rows.items()}


def _summed(rows: list[np.ndarray] | np.ndarray, beta: float) -> Point:
    return point_of(np.sum(rows, axis=0, dtype=np.int64), beta)
