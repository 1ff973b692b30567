"""Runs pipelines on a photo."""

import numpy as np

from edgestudio.core.memo import Memo
from edgestudio.detectors import operations
from edgestudio.detectors.canny import CannyStages
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.photos import Exposure


class Detection:
    """One photo under pipelines that change. A step is run again only if it, or one before it, has changed."""

    def __init__(self, exposure: Exposure) -> None:
        self._photo, self._white, self._memo = exposure.values, exposure.white, Memo()

    def filtered(self, pipeline: Pipeline, count: int | None = None) -> np.ndarray:
        """The photo after the first `count` filters, or after all of them."""
        filters, white = pipeline.filters[:count], pipeline.for_white(self._white).detector.white_level

        def apply() -> np.ndarray:
            if not filters:
                return operations.full_range(self._photo, white)
            return filters[-1].apply(self.filtered(pipeline, len(filters) - 1))

        return self._memo.get(len(filters), (filters, white), apply) if pipeline.filters else self._photo

    def stages(self, pipeline: Pipeline) -> CannyStages | None:
        canny = after_filters(pipeline.for_white(self._white)).canny
        if canny is None:
            return None
        key = pipeline.filters, pipeline.detector.white_level, canny.smoothing
        return self._memo.get("stages", key, lambda: CannyStages(self.filtered(pipeline), canny))

    def response(self, pipeline: Pipeline) -> np.ndarray:
        """The detector's soft map, at the photo's size."""
        detector = after_filters(pipeline.for_white(self._white)).detector.at_level(None)
        stages = self.stages(pipeline)

        def find() -> np.ndarray:
            canny = pipeline.canny
            soft = stages.soft_map(canny) if stages and canny else detector.apply(self.filtered(pipeline))
            return operations.at_size(soft, self._photo, detector.is_thin)

        return self._memo.get("response", (pipeline.filters, pipeline.detector.at_level(None)), find)

    def soft_map(self, pipeline: Pipeline) -> np.ndarray:
        def clean() -> np.ndarray:
            soft = self.response(pipeline)
            for step in pipeline.clean_up:
                soft = step.at_every_threshold(soft)
            return soft

        return self._memo.get("soft", pipeline.curve, clean)

    def edges(self, pipeline: Pipeline, count: int | None = None) -> np.ndarray:
        """Edges of 0 and 255 at the detector's level, after the first `count` clean-up steps or after all."""

        def find() -> np.ndarray:
            if (stages := self.stages(pipeline)) and pipeline.canny:
                return operations.at_size(stages.edges(*stages.thresholds(pipeline.canny)), self._photo, True)
            return operations.binary(self.response(pipeline), pipeline.detector.level or 0.5)

        edges = self._memo.get("edges", (pipeline.filters, pipeline.detector), find)
        for step in pipeline.clean_up[:count]:
            edges = step.apply(edges)
        return edges


def after_filters(pipeline: Pipeline) -> Pipeline:
    """Filters get the photo at its full range, so the detector behind them finds white at the top of it."""
    return pipeline.with_detector(pipeline.detector.with_values(white=65535)) if pipeline.filters else pipeline


def detect(pipeline: Pipeline, exposure: Exposure) -> np.ndarray:
    """Binary edges if the detector has a level, and else the soft map."""
    detection = Detection(exposure)
    return detection.soft_map(pipeline) if pipeline.detector.level is None else detection.edges(pipeline)
