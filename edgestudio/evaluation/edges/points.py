"""Scores at one threshold: that which was asked for, and each detector's own."""

from collections.abc import Mapping
from dataclasses import astuple, replace

import numpy as np

from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.evaluation.edges.results import EdgeEvaluation, RunResult, summed_point
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ImageCounts, ScoreTask
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.runs.maps import MapSource


def with_points(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """Adds the score at a fixed threshold, and that of each detector's own level."""
    if evaluation.classes:
        return _with_mean_points(evaluation, batch)
    for result in evaluation.ranked:
        if evaluation.at is not None:
            result = replace(result, at=_point_at(evaluation.dataset, result, evaluation.at, batch))
        if setting := result.run.spec.source.own_setting(result.run.maps):
            result = replace(result, at_setting=_counted_at(evaluation.dataset, result, *setting, batch))
        evaluation = evaluation.with_result(result)
    return evaluation


def _with_mean_points(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    for part in evaluation.parts:
        evaluation = evaluation.with_class(with_points(replace(part, at=evaluation.at), batch))
    for result in evaluation.ranked:
        if points := [astuple(one.at) for one in evaluation.class_results(result.name) if one.at]:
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
