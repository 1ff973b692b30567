"""An oracle's scores over granularities: for each image and threshold, the counts of the map with the best F."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.scores import mean_scores, precision_recall_f
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.aggregation import aggregate
from edgestudio.evaluation.edges.class_means import resampled_mean
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ImageCounts


def with_best_of(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """With classes, the oracle chooses for each class apart."""
    for part in evaluation.classes.values():
        evaluation = evaluation.with_class(with_best_of(part, batch))
    oracles = {}
    for rivals in (rivals for method in evaluation.methods for rivals in method.granularities):
        names = tuple(result.name for result in rivals)
        oracle = _best_of(rivals, batch.stop)
        parts = [part.oracles[names] for part in evaluation.classes.values() if names in part.oracles]
        if parts := [part for part in parts if part.has_truth]:
            scores = mean_scores([part.scores for part in parts if part.scores])
            oracle = replace(oracle, scores=scores, resampled=resampled_mean(parts, oracle.images, batch.stop))
        oracles[names] = oracle
    return replace(evaluation, oracles=oracles) if oracles else evaluation


def _best_of(rivals: Sequence[RunResult], stop: Stop) -> RunResult:
    first, protocol, by_image = rivals[0], rivals[0].protocol, {}
    for image in first.images:
        counts = np.array([rival.by_image[image].counts for rival in rivals])
        winners = precision_recall_f(counts, protocol.beta)[2].argmax(axis=0)
        packed = ImageCounts.pack(counts[winners, np.arange(len(winners))])
        by_image[image] = replace(first.by_image[image], packed=packed, crispness=None)
    run = replace(first.run, name=f"the best of {', '.join(rival.name for rival in rivals)}")
    run = replace(run, binary=all(rival.run.binary for rival in rivals))
    totals, scores = aggregate(by_image, first.images, protocol, run.binary)
    oracle = RunResult(run, protocol, by_image, {}, first.images, first.expected, totals, scores, is_mean=first.is_mean)
    return replace(oracle, resampled=bootstrap.resampled_scores(oracle.counts, protocol, stop))
