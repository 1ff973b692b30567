"""The overlap scores of each run."""

import statistics
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from edgestudio.core.maps import as_unit
from edgestudio.core.masks.overlap import MaskPair, cut_counts, level_counts
from edgestudio.core.protocol import PRESETS, Protocol
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import Overlap, RunResult
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import JudgingTask
from edgestudio.evaluation.measures import MEASURES, OVERLAP_NAMES
from edgestudio.project.data.truth import Truth, load_truth
from edgestudio.project.runs.maps import LoadedMap


@dataclass(frozen=True, slots=True)
class ImageOverlap:
    scores: dict[str, float | None]
    levels: bytes = b""  # of a soft map: its `level_counts`, compressed
    by_threshold: dict[str, list[float]] = field(default_factory=dict)  # scores whose threshold is still to be chosen

    @property
    def level_counts(self) -> np.ndarray:
        return np.frombuffer(zlib.decompress(self.levels), "<i4").reshape(2, -1)


@dataclass(frozen=True)
class OverlapTask(JudgingTask):
    """Measures the overlap of one image's masks. The protocol gives only BF's tolerance and the thresholds."""

    result: ClassVar[Any] = ImageOverlap
    threshold: float
    is_soft: bool
    is_fixed: bool  # the threshold was asked for, so no score may choose another
    measures: tuple[str, ...] = tuple(OVERLAP_NAMES)  # a field, so that the cache knows when the table has grown

    def run(self, stop: Stop) -> ImageOverlap:
        truth = load_truth(replace(self.truth, thinned=False))
        loaded = self.source.load(truth.shape)
        wanted, found = masks_as_read(truth, loaded, self.threshold)
        ignore = truth.ignoring(loaded.no_data).ignore
        pair = MaskPair(wanted, found, ignore, self.protocol.radius(truth.shape))
        counts = [level_counts(loaded.values, wanted, ignore)] if self.is_soft else []
        at_threshold = cut_counts(found, wanted, ignore, np.array([0.5]))
        swept = cut_counts(loaded.values, wanted, ignore, self.protocol.grid) if self.is_soft else at_threshold
        scores, by_threshold = {}, {}
        for key in self.measures:
            measure = MEASURES[key]
            if measure.of_masks:
                scores[key] = measure.of_masks(pair)
            elif measure.of_levels:
                scores[key] = measure.of_levels(counts)
            elif measure.of_cuts and measure.at_best_cut:
                by_threshold[key] = measure.of_cuts(at_threshold if self.is_fixed else swept).tolist()
            elif measure.of_cuts:
                scores[key] = float(measure.of_cuts(swept).mean())
        levels = zlib.compress(counts[0].astype("<i4").tobytes(), 1) if counts else b""
        return ImageOverlap(scores, levels, by_threshold)


def masks_as_read(truth: Truth, loaded: LoadedMap, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """The ground truth mask and the predicted mask. With several annotators, the first is what anyone marked."""
    wanted = np.logical_or.reduce(truth.maps) if truth.region is None else truth.region
    return wanted, as_unit(loaded.values) >= threshold if loaded.region is None else loaded.region


def with_overlap(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """A soft map is cut at the threshold that was asked for, or else at its ODS threshold."""
    if not evaluation.project.has_masks:
        return evaluation
    tasks = {
        (index, result.name, image): _task(part, result, image, evaluation.at)
        for image in evaluation.dataset.scored
        for index, part in enumerate(evaluation.parts)
        for result in part.results
        if result.overlap is None and image in result.by_image and image in evaluation.named(result.name).by_image
    }
    found: dict[tuple[int, str], dict[str, ImageOverlap]] = {}
    for (index, name, image), outcome in batch.all("Comparing the masks", tasks).items():
        found.setdefault((index, name), {})[image] = outcome
    for (index, name), by_image in found.items():
        part = evaluation.parts[index]
        overlap = _overlap({image: by_image[image] for image in part.named(name).images})
        evaluation = evaluation.with_class(part.with_result(replace(part.named(name), overlap=overlap)))
    for result in evaluation.ranked if evaluation.classes else ():
        parts = [part.overlap for part in evaluation.class_results(result.name) if part.overlap]
        images = {
            image: _means([part.images[image] for part in parts if image in part.images]) for image in result.images
        }
        means = _means([part.means for part in parts])
        evaluation = evaluation.with_result(replace(result, overlap=Overlap(means, images)))
    return evaluation


def _task(evaluation: EdgeEvaluation, result: RunResult, image: str, at: float | None) -> OverlapTask:
    threshold = 0.5 if result.run.binary else at or float(result.protocol.grid[result.best_index])
    source, truth = result.run.maps[image], evaluation.dataset.truth[image]
    protocol = replace(_for_bf(result.protocol), thresholds=result.protocol.thresholds)
    return OverlapTask(source, truth, protocol, threshold, not result.run.binary, at is not None)


def _for_bf(protocol: Protocol) -> Protocol:
    """A tolerance that came with a benchmark, or with a protocol for masks, is not meant for BF."""
    names = [protocol.benchmark] if protocol.benchmark else ["crack", "pixel"] if protocol.scores_areas else ["bsds"]
    if any(
        (protocol.tolerance, protocol.tolerance_base) == (PRESETS[name].tolerance, PRESETS[name].tolerance_base)
        for name in names
    ):
        return Protocol()
    return Protocol(tolerance=protocol.tolerance, tolerance_base=protocol.tolerance_base)


def _overlap(by_image: dict[str, ImageOverlap]) -> Overlap:
    images = {image: dict.fromkeys(OVERLAP_NAMES) | overlap.scores for image, overlap in by_image.items()}
    for key in (key for key in OVERLAP_NAMES if MEASURES[key].at_best_cut and by_image):
        best = np.sum([overlap.by_threshold[key] for overlap in by_image.values()], axis=0).argmax()
        for image, overlap in by_image.items():
            images[image][key] = overlap.by_threshold[key][best]
    means = _means(list(images.values()))
    for key, measure in MEASURES.items():
        if measure.of_levels:
            means[key] = measure.of_levels(overlap.level_counts for overlap in by_image.values() if overlap.levels)
    return Overlap(means, images)


def _means(scores: Sequence[dict[str, float | None]]) -> dict[str, float | None]:
    values = {key: [value for row in scores if (value := row[key]) is not None] for key in OVERLAP_NAMES}
    return {key: statistics.fmean(column) if column else None for key, column in values.items()}
