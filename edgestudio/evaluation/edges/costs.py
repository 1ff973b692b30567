"""What a run's errors cost it: the rise in F if one kind of error, or one image, were fixed.

With classes, each cost is the mean over the classes, as the score is.
"""

import statistics

import numpy as np

from edgestudio.core.metrics.error_kinds import KINDS, kind_costs
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult


def kind_gains(evaluation: EdgeEvaluation, result: RunResult, image: str | None = None) -> dict[str, float]:
    """The gain from fixing each kind of error, on all images or on one. It is empty before the diagnosis."""
    costs = []
    for part in evaluation.class_results(result.name):
        if part.diagnosis and part.totals is not None:
            tally = part.diagnosis.tally
            if image:
                tally = np.array(part.diagnosis.images[image].tally) if image in part.diagnosis.images else 0 * tally
            costs.append(kind_costs(part.totals[part.diagnosis.index], tally, part.protocol.beta))
    return {kind: statistics.fmean(cost[kind].gain for cost in costs) for kind in KINDS} if costs else {}


def image_gains(evaluation: EdgeEvaluation, result: RunResult) -> dict[str, float]:
    """The gain from fixing each image that has an error, the largest first."""
    parts, gains = evaluation.class_results(result.name), np.zeros(len(result.images))
    for part in parts:
        counts = np.array([_counts(part, image) for image in result.images], np.int64)
        totals, fixed = counts.sum(axis=0), counts[:, [1, 1, 2, 2]]
        before, after = (
            precision_recall_f(summed, part.protocol.beta)[2] for summed in (totals, totals - counts + fixed)
        )
        gains += (after - before) / len(parts)
    return {
        result.images[index]: float(gains[index]) for index in np.argsort(-gains, kind="stable") if gains[index] > 0
    }


def has_errors(evaluation: EdgeEvaluation, result: RunResult, image: str) -> bool:
    counts = (_counts(part, image) for part in evaluation.class_results(result.name))
    return any(found < truth or right < predicted for found, truth, right, predicted in counts)


def _counts(result: RunResult, image: str) -> np.ndarray:
    """An image's counts at the ODS threshold. Under SBD's rules, a class leaves out the images that lack it."""
    return result.by_image[image].counts[result.best_index] if image in result.by_image else np.zeros(4, int)
