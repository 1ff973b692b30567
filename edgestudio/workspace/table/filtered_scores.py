"""Every run's scores on the images that pass the filter. They are sums of counts, so they follow it at once."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.metrics.curves import AP_FORMS, best_blend
from edgestudio.core.metrics.scores import counts_at_best, point_of, precision_recall_f
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.workspace.table.image_rows import ImageRows


@dataclass(frozen=True, eq=False)
class FilteredScores:
    image_count: int
    totals: np.ndarray
    ods: float
    ois: float
    ap: float | None


class FilterScorer:
    def __init__(self) -> None:
        self._memo = Memo()

    def scores(self, evaluation: EdgeEvaluation, rows: ImageRows) -> dict[str, FilteredScores]:
        passing = rows.passing
        if passing is None:
            return {}

        def score_all() -> dict[str, FilteredScores]:
            results = *evaluation.ranked, *evaluation.oracles.values()
            return {run.name: scores for run in results if (scores := self._of(run, rows.index_of, passing))}

        return self._memo.get(
            "all", (Identity(evaluation.results), len(evaluation.oracles), passing.tobytes()), score_all
        )

    def _of(self, result: RunResult, index_of: dict[str, int], passing: np.ndarray) -> FilteredScores | None:
        protocol = result.protocol

        def stacked() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            counts = result.counts
            return np.array([index_of[image] for image in result.images]), counts, counts_at_best(counts, protocol.beta)

        key = Identity(result.by_image), result.images, Identity(index_of)
        where, counts, at_best = self._memo.get(("run", result.name), key, stacked)
        chosen = passing[where]
        if not chosen.any():
            return None
        totals = counts[chosen].sum(axis=0, dtype=np.int64)
        precision, recall, _ = precision_recall_f(totals, protocol.beta)
        return FilteredScores(
            int(chosen.sum()),
            totals,
            ods=best_blend(protocol.grid, precision, recall, protocol.beta)[3],
            ois=point_of(at_best[chosen].sum(axis=0, dtype=np.int64), protocol.beta).f,
            ap=None if result.run.binary else AP_FORMS[protocol.ap_form](precision, recall),
        )
