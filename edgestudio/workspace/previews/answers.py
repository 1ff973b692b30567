"""A picture and a score for each answer to the question on screen."""

from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.maps import Shape, pixels_of
from edgestudio.core.messages import InputError, Question, Remedy, count_text
from edgestudio.core.metrics.regions import Box
from edgestudio.core.stop import Stop
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.boxes.review import boxes_in
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.inspection import consensus_map, inspect_run
from edgestudio.evaluation.results import Evaluation
from edgestudio.evaluation.survey.trying import example_for, tried
from edgestudio.project.data.truth import Truth, load_truth
from edgestudio.render.colours import OVERLAY_PALETTES
from edgestudio.render.errors import error_layers
from edgestudio.render.layers import PixelLayer, layer
from edgestudio.render.overlay import compose, displayable
from edgestudio.report.boxes.pictures import box_picture
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.wording import buttons_of

SIDE = 480
_CLOSE_UP = 120, 160  # rows and columns
_OF_FINE_DETAIL = ("thick-truth", "soft-truth", "outline-truth", "outlined-polygons", "nms-unsure", "padded")


@dataclass(frozen=True, eq=False)
class AnswerPreview:
    picture: np.ndarray | None
    caption: str


class AnswerPreviews(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.by_answer: dict[Remedy, AnswerPreview] = {}
        self._queue = JobQueue(jobs, ends_with_project=True)

    def request(self, screen: Screen, question: Question) -> None:
        evaluation, selected, palette = screen.scored, screen.run, screen.view.palette

        def try_each(job: Job) -> None:
            example, painter = example_for(question, evaluation, selected), _Painter(question, palette, job.stop)
            for answer in buttons_of(question.answers):
                try:
                    outcome = tried(evaluation, question, answer, example, job.batch())
                    preview = painter.preview(outcome)
                except InputError as error:
                    preview = AnswerPreview(None, str(error))
                job.post(self._take, answer, preview)

        self.by_answer = {}
        self._queue.request(try_each)

    def cancel(self) -> None:
        self._queue.cancel()

    def _take(self, answer: Remedy, preview: AnswerPreview) -> None:
        self.by_answer[answer] = preview
        self.changed.emit()


class _Painter:
    """Shows the same part of the same image for every answer."""

    def __init__(self, question: Question, palette: str, stop: Stop) -> None:
        self._is_close_up, self._palette, self._stop = question.code in _OF_FINE_DETAIL, palette, stop
        self._boxes: dict[tuple[str, Shape], Box] = {}

    def preview(self, outcome: Evaluation) -> AnswerPreview:
        if isinstance(outcome, BoxEvaluation):
            return self._of_boxes(outcome)
        assert isinstance(outcome, EdgeEvaluation)
        part = outcome.parts[0]
        image, source = next(iter(part.dataset.truth.items()))
        truth, photo = load_truth(source), part.dataset.photos.get(image)
        base = displayable(photo.load(truth.shape)) if photo else None
        layers = self._layers(part, image, truth)
        if truth.ignore is not None:
            layers.append(layer("ignored", pixels_of(truth.ignore), truth.shape, 0.5))
        box = self._boxes.setdefault((image, truth.shape), self._box(truth))
        picture = compose(base, layers, box, step=-(-max(box[2:]) // SIDE))
        scored = [(result.scores.ods, len(result.images)) for result in outcome.results if result.scores]
        return AnswerPreview(
            picture, "".join(f"ODS {ods:.3f} on {count_text(count, 'image')}" for ods, count in scored)
        )

    def _layers(self, evaluation: EdgeEvaluation, image: str, truth: Truth) -> list[PixelLayer]:
        for result in evaluation.results:
            inspected = inspect_run(result.run.maps[image], truth, result.protocol, self._stop)
            if inspected.sweep:
                votes, frame = consensus_map(truth, result.protocol), inspected.sweep.frame(result.best_index)
                return error_layers(frame, votes, len(truth.scored), self._palette)[1:]
        colour = OVERLAY_PALETTES[self._palette]["hit"]
        return [PixelLayer("ground truth", colour, pixels_of(edges), truth.shape[1]) for edges in truth.maps]

    def _box(self, truth: Truth) -> Box:
        """The whole image or, for a close-up, the part that holds the most ground truth."""
        height, width = truth.shape
        if not (self._is_close_up and truth.maps):
            return 0, 0, width, height
        rows, columns = min(_CLOSE_UP[0], height), min(_CLOSE_UP[1], width)
        density = np.logical_or.reduce(truth.maps).astype(np.float32)
        for _ in range(2):  # twice, so that the middle counts most
            density = cv2.blur(density, (columns // 2 + 1, rows // 2 + 1), borderType=cv2.BORDER_CONSTANT)
        x, y = cv2.minMaxLoc(density)[3]
        return min(max(x - columns // 2, 0), width - columns), min(max(y - rows // 2, 0), height - rows), columns, rows

    def _of_boxes(self, evaluation: BoxEvaluation) -> AnswerPreview:
        (result,), paired = evaluation.results, evaluation.paired
        counts = np.bincount(paired.truth.images)
        image = paired.images[int(np.abs(counts - 3).argmin())]  # a few boxes are easier to judge than a crowd
        boxes = boxes_in(result, image, result.best_score, None)
        caption = f"mAP {result.scores.map_area:.3f} on {count_text(len(paired.images), 'image')}"
        return AnswerPreview(box_picture(evaluation, image, boxes, SIDE, palette=self._palette), caption)
