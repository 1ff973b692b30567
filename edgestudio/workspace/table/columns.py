"""The figures of the image table, as arrays, so that 20,000 images follow the threshold at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.evaluation.edges.results import Agreement, RunResult
from edgestudio.evaluation.measures import MEASURES

RunAtThreshold = tuple[RunResult, int]  # the index of the threshold


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: np.ndarray  # NaN where an image has none
    format: str = ".3f"
    is_minor: bool = False


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns from which a mode chooses. Each method gives none where its figures do not exist."""

    index_of: dict[str, int]  # of each image in a column
    selected: Sequence[RunAtThreshold]  # one for each split; an image takes its figures from the first that has it
    other: Sequence[RunAtThreshold]
    agreement: Agreement | None
    memo: Memo

    def f(self) -> list[Column]:
        return [Column("F", self._selected_scores[2])] if self.selected else []

    def precision_and_recall(self) -> list[Column]:
        if not self.selected:
            return []
        precision, recall, _ = self._selected_scores
        return [Column("P", precision, is_minor=True), Column("R", recall, is_minor=True)]

    def difference(self) -> list[Column]:
        if self.other_f is None:
            return []
        return [Column("ΔF", self._selected_scores[2] - self.other_f, "+z.3f")]

    def pixels_of_kind(self, kind: str) -> list[Column]:
        if not self.selected:
            return []
        diagnosis, row = self.selected[0][0].diagnosis, KINDS.index(kind)
        images = diagnosis.images if diagnosis else {}
        values = self.memo.get(
            "kind",
            (Identity(images), Identity(self.index_of), kind),
            lambda: self.as_column({image: sum(errors.tally[row]) for image, errors in images.items()}),
        )
        return [Column(kind, values, ",.0f")]

    def overlap(self, keys: Sequence[str]) -> list[Column]:
        overlaps = [result.overlap for result, _ in reversed(self.selected) if result.overlap]
        if not overlaps:
            return []

        def values(key: str) -> np.ndarray:
            by_image = {image: scores[key] for overlap in overlaps for image, scores in overlap.images.items()}
            return self.as_column({image: value for image, value in by_image.items() if value is not None})

        inputs = overlaps, Identity(self.index_of)
        formats = {key: ".1f" if MEASURES[key].in_pixels else ".3f" for key in keys}
        return [
            Column(column_title(key), self.memo.get(key, inputs, partial(values, key)), formats[key]) for key in keys
        ]

    def annotators_agreement(self) -> list[Column]:
        if self.agreement is None:
            return []
        images = self.agreement.images
        values = self.memo.get(
            "agreement",
            (Identity(images), Identity(self.index_of)),
            lambda: self.as_column({image: point.f for image, point in images.items()}),
        )
        return [Column("Agree", values)]

    @cached_property
    def other_f(self) -> np.ndarray | None:
        return self._joined("other", self.other)[2] if self.selected and self.other else None

    def as_column(self, values: dict[str, float]) -> np.ndarray:
        column = np.full(len(self.index_of), np.nan)
        for image, value in values.items():
            if image in self.index_of:
                column[self.index_of[image]] = value
        return column

    @cached_property
    def _selected_scores(self) -> np.ndarray:
        return self._joined("selected", self.selected)

    def _joined(self, role: str, runs: Sequence[RunAtThreshold]) -> np.ndarray:
        scores, *further = (self._scores(f"{role} {place}", *run) for place, run in enumerate(runs))
        for of_split in further:
            scores = np.where(np.isnan(scores), of_split, scores)
        return scores

    def _scores(self, role: str, result: RunResult, index: int) -> np.ndarray:
        """A row each for precision, recall and F."""
        by_image, thresholds = result.by_image, result.protocol.thresholds
        if result.run.is_live and result.at_setting is not None:
            by_image, thresholds, index = result.at_setting, 1, 0

        def stacked() -> tuple[np.ndarray, np.ndarray]:
            counts = np.frombuffer(b"".join(scored.packed for scored in by_image.values()), "<i4")
            return np.array([self.index_of[image] for image in by_image], int), counts.reshape(-1, thresholds, 4)

        where, counts = self.memo.get(role, (Identity(by_image), Identity(self.index_of)), stacked)
        scores = np.full((3, len(self.index_of)), np.nan)
        scores[:, where] = precision_recall_f(counts[:, index], result.protocol.beta)
        return scores


def column_title(key: str) -> str:
    return MEASURES[key].short_title or MEASURES[key].title
