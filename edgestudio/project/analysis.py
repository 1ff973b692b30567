"""What is learned after the scores: error kinds, intervals and the annotators' agreement."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np

from edgestudio.core import bootstrap
from edgestudio.core.error_kinds import kind_costs
from edgestudio.core.messages import InputError
from edgestudio.core.scores import Point, point_of
from edgestudio.project.batch import Batch
from edgestudio.project.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.notes import truth_notes
from edgestudio.project.results import Agreement, Diagnosis, Difference, Evaluation, RunResult
from edgestudio.project.tasks import AgreementTask, Counted, DiagnoseTask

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
    outcomes = (batch.all if strict else batch.each)("Comparing annotators", tasks)
    results: dict[str, Counted] = {
        image: one for image, one in sorted(dict(outcomes).items()) if not isinstance(one, InputError) and one.packed
    }
    if not results:
        return None
    by_annotator = defaultdict(list)
    for result in results.values():
        for name, row in zip(result.annotators, result.counts, strict=True):
            by_annotator[name].append(row)

    def summed(rows: list[np.ndarray] | np.ndarray) -> Point:
        return point_of(np.sum(rows, axis=0, dtype=np.int64), protocol.beta)

    return Agreement(
        summed([row for rows in by_annotator.values() for row in rows]),
        {name: summed(rows) for name, rows in by_annotator.items()},
        {image: summed(result.counts) for image, result in results.items()},
        results,
        tuple(truth_notes(project, dataset, results)),
    )
