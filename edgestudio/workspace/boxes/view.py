"""What is on screen of a project of boxes: which runs, at which score and IoU, of which class."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.evaluation.boxes.results import BoxEvaluation, BoxResult, BoxRun, PairedBoxes, image_f
from edgestudio.evaluation.boxes.review import Picked, SeenBox, boxes_in, in_cell, of_kind, truth_in
from edgestudio.evaluation.edges.results import Slice
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column
from edgestudio.workspace.view import ModeView, ViewState


@dataclass(frozen=True)
class BoxChoices(ModeView):
    cell: tuple[int, int] | None = None  # of the confusion matrix


@dataclass(frozen=True)
class BoxRequest:
    paired: PairedBoxes
    evaluation: BoxEvaluation = field(compare=False)
    selected: tuple[str, tuple[SeenBox, ...]]  # a title, and the boxes
    other: tuple[str, tuple[SeenBox, ...]] | None


@dataclass(frozen=True)
class BoxView:
    evaluation: BoxEvaluation
    run: BoxRun | None
    result: BoxResult | None
    other: BoxResult | None
    threshold: float | None  # None follows each run's best score
    number: int | None  # of the class; None shows all

    @property
    def paired(self) -> PairedBoxes:
        return self.evaluation.paired

    def score_of(self, result: BoxResult) -> float:
        return result.best_score if self.threshold is None else self.threshold

    @cached_property
    def tally(self) -> np.ndarray:
        """The true positives, false positives and false negatives of the run on screen, for each image."""
        assert self.result is not None
        return self.result.tally(self.score_of(self.result), self.number)

    @property
    def point(self) -> Point:
        right, false, missed = self.tally.sum(axis=1)
        return point_of([right, right + missed, right, right + false], 1)

    @cached_property
    def columns(self) -> list[Column]:
        """The image table's columns, with values in the order of the images' names."""
        if self.result is None:
            return []
        order = self.paired.in_text_order
        tally = self.tally[:, order]
        f = image_f(tally)
        columns = [Column("F", f), Column("FP", tally[1], ",.0f", True), Column("FN", tally[2], ",.0f", True)]
        if self.other:
            theirs = image_f(self.other.tally(self.score_of(self.other), self.number)[:, order])
            columns.append(Column("ΔF", f - theirs, "+z.3f"))
        return columns

    def images_with(self, kind: str | None, cell: tuple[int, int] | None) -> Slice | None:
        """The images on which the run has a box in that cell of the confusion matrix, or else that kind of error."""
        if (result := self.result) is None:
            return None
        if cell and max(cell) <= len(self.paired.classes):
            picked = in_cell(result, self.score_of(result), *cell)
            return Slice("Confusion", cell_text(self.paired, *cell), _images_of(result, picked))
        return Slice("Kind", kind, _images_of(result, of_kind(result, kind, self.number))) if kind else None

    def request(self, image: str, view: ViewState) -> BoxRequest:
        def pane(result: BoxResult | None) -> tuple[str, tuple[SeenBox, ...]]:
            if view.shows == "photo":
                return "", ()
            if result is None or view.shows == "truth":
                return "Ground truth", tuple(truth_in(self.paired, image, self.number))
            score = self.score_of(result)
            return f"{result.name} from {score:.3g}", tuple(boxes_in(result, image, score, self.number, view.kind))

        return BoxRequest(self.paired, self.evaluation, pane(self.result), pane(self.other) if self.other else None)


def box_view(screen: Screen) -> BoxView | None:
    """The boxes on screen, or None until they have been read."""
    if not isinstance(evaluation := screen.scored, BoxEvaluation):
        return None
    view = screen.view
    key = evaluation.scores_key, view.run, view.other, view.threshold, view.edge_class
    return screen.memo.get("boxes", key, lambda: _box_view(evaluation, view))


def cell_text(evaluation: PairedBoxes, row: int, column: int) -> str:
    names, none = evaluation.class_names, len(evaluation.classes)
    if none in (row, column):
        return f"{names[row]}, false negative" if column == none else f"{names[column]}, false positive"
    return f"{names[row]}, true positive" if row == column else f"{names[row]}, taken for {names[column]}"


def _images_of(result: BoxResult, picked: Picked) -> tuple[str, ...]:
    indices = np.union1d(result.found.images[picked[0]], result.truth.images[picked[1]])
    return tuple(result.paired.images[index] for index in indices.tolist())


def _box_view(evaluation: BoxEvaluation, view: ViewState) -> BoxView:
    boxes = evaluation.paired
    first = next((run for run in boxes.runs if run.run.answers_to(view.run)), boxes.runs[0] if boxes.runs else None)
    others = [run for run in boxes.runs if run is not first and run.found is not None]
    second = next((run for run in others if run.run.answers_to(view.other)), others[0] if others else None)
    result, other = (boxes.result(run, evaluation.iou) if run else None for run in (first, second))
    number = view.edge_class if view.edge_class is not None and view.edge_class < len(boxes.classes) else None
    return BoxView(evaluation, first, result, other, view.threshold, number)
