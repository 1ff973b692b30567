"""Teaches a detector from a project's finished images, and estimates its score by cross-validation."""

from collections.abc import Mapping, Sequence
from contextvars import copy_context
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.metrics.scores import point_of, precision_recall_f
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.core.stop import OWN_CORES, side_by_side
from edgestudio.detectors.taught.examples import Example, Learner, Samples, can_learn
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.detectors.taught.record import Estimate, Fold, Record, Teaching
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ScoreTask
from edgestudio.evaluation.survey.detectors import nms_for
from edgestudio.evaluation.trust import with_caution
from edgestudio.files.fingerprints import fingerprint
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthSource, TruthUsed
from edgestudio.project.runs.maps import DetectedMap

MOST_PHOTOS, MOST_FOLDS = 60, 3
FIRST_THRESHOLD = 0.6  # until there is an estimate
_AS_GOOD = 0.002  # thresholds whose F is so near the best are as good, and the middle one is taken


def teach(
    dataset: Dataset,
    protocol: Protocol,
    learner: Learner,
    batch: Batch,
    run_id: str | None = None,
    earlier: Sequence[Teaching] = (),
) -> tuple[TaughtModel, TruthUsed]:
    """What any scored annotator has finished is an edge. `run_id` and `earlier` are of the replaced detector."""
    truths = finished_truth(dataset)
    if not truths:
        raise InputError("Teaching needs photos with finished ground truth. Draw on a few, and mark them as done.")
    photos = {image: fingerprint(dataset.attachment.images[image].photo) or image for image in truths}
    threads, context = batch.thread_count(), copy_context()
    context.run(OWN_CORES.set, threads)
    samples, used = dict[str, list[Samples]](), TruthUsed()
    for image in batch.in_order("Looking at the photos", list(truths)):
        truth = truths[image].load()
        example = Example(dataset.photos[image].load(truth.shape), truth.maps, truth.ignore)
        # Copies of one photo are held out together, or each would give the other's answer away.
        samples.setdefault(photos[image], []).extend(context.run(learner.samples_of, example, len(truths), batch.stop))
        batch.largest_image = max(batch.largest_image, truth.shape[0] * truth.shape[1])
        used.add(image, truth)
    parameters, folds = context.run(_trained, learner, samples, batch)
    model = TaughtModel(learner.file_of(parameters, Record(photos, folds=folds)))
    # A drawing that was adopted from the detector's proposals would agree with it, right or wrong.
    independent = {image: truth for image, truth in truths.items() if not _is_adopted_from(run_id, truth)}
    estimate = _estimate(model, dataset, independent, protocol, batch) if folds else None
    threshold = estimate.threshold if estimate and estimate.f else FIRST_THRESHOLD
    return TaughtModel(learner.file_of(parameters, Record(photos, threshold, estimate, folds, tuple(earlier)))), used


def estimate_text(record: Record) -> str:
    if record.held_out is None:
        return (
            "There is no estimate of its score yet: that takes two or more photos with edges, which you drew yourself."
        )
    count = record.held_out.photo_count
    text = f"On {count_text(count, 'photo')}, held out from its teaching in turn, it scores {record.held_out}."
    text = with_caution(text, count)
    return text if count == len(record.photos) else f"{text} Photos with its own proposals adopted do not count."


def finished_truth(dataset: Dataset) -> dict[str, TruthSource]:
    """Gives the ground truth that a teaching would use: that of up to `MOST_PHOTOS` images, evenly spread."""
    finished = {}
    for image in dataset.photos:
        source = dataset.truth[image]
        source = replace(source, drawings=tuple((name, drawing) for name, drawing in source.drawings if drawing.done))
        if source.is_annotated and (not source.excluded or source.load().scored):
            finished[image] = source
    return {image: finished[image] for image in spread(list(finished), MOST_PHOTOS)}


def _is_adopted_from(run_id: str | None, truth: TruthSource) -> bool:
    return any(adoption.run.id == run_id for _, drawing in truth.drawings for adoption in drawing.adopted)


def _trained(learner: Learner, samples: Mapping[str, list[Samples]], batch: Batch) -> tuple[str, tuple[Fold, ...]]:
    """Learns from all photos, and again without each fold. There are no folds unless every one can be left out."""

    def without(held_out: tuple[str, ...]) -> list[Samples]:
        return [part for photo, parts in samples.items() if photo not in held_out for part in parts]

    if not can_learn(without(())):
        raise InputError("There is nothing to learn: these images need pixels that are edges, and pixels that are not.")
    dealt = tuple(sorted(samples, key=lambda photo: not can_learn(samples[photo])))  # spreads the photos with edges
    groups = [dealt[first::MOST_FOLDS] for first in range(min(len(dealt), MOST_FOLDS))]
    if not all(can_learn(without(group)) for group in groups):
        groups = []
    finished = []

    def train(held_out: tuple[str, ...]) -> str:
        parameters = learner.train(without(held_out), batch.stop)
        finished.append(held_out)
        batch.progress("Learning", len(finished), len(groups) + 1)
        return parameters

    batch.progress("Learning", 0, len(groups) + 1)
    with threadpool_limits(1, "blas"):  # the products are too small to share out
        whole, *others = side_by_side([partial(train, group) for group in [(), *groups]])
    return whole, tuple(map(Fold, groups, others))


def _estimate(
    model: TaughtModel, dataset: Dataset, truths: Mapping[str, TruthSource], protocol: Protocol, batch: Batch
) -> Estimate | None:
    protocol = replace(protocol, nms=nms_for(False, protocol.nms), normalize="none")
    tasks = {
        image: ScoreTask(DetectedMap(dataset.photos[image], model.without(model.record.photos[image])), truth, protocol)
        for image, truth in truths.items()
    }
    totals = np.zeros((protocol.thresholds, 4), np.int64)
    for result in batch.all("Scoring on held-out photos", tasks).values():
        totals += result.counts if result.packed else 0
    if not totals[:, 1].any():
        return None
    f = precision_recall_f(totals, protocol.beta)[2]
    good = np.flatnonzero(f >= f.max() - _AS_GOOD)
    index = good[len(good) // 2]
    point, threshold = point_of(totals[index], protocol.beta), round(float(protocol.grid[index]), 6)
    return Estimate(point.f, point.precision, point.recall, threshold, protocol.describe(None), len(truths))
