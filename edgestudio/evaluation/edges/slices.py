"""Parts of a data set, by tag or by what was measured, each scored as if it stood alone."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from natsort import natsorted

from edgestudio.core.messages import InputError
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.scores import point_of
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.aggregation import aggregate, stacked_counts
from edgestudio.evaluation.edges.analysis import with_agreement
from edgestudio.evaluation.edges.class_means import mean_on, resampled_mean
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult, Slice, SliceScore
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.tasks import DensityTask, LightTask
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.work.attachment import AttachedWork

FEW_NUMBERS = 8  # a column with more different numbers is cut into quartiles
MOST_VALUES = 100  # a column with more different words, such as remarks, makes no slices
TagColumns = dict[str, dict[str, str]]  # by column, then image


def tag_columns(dataset: Dataset, work: AttachedWork) -> TagColumns:
    """The tags of all images. A tag that was given by hand overrides the one in the file."""
    columns: TagColumns = {}
    for image, tags in (*dataset.tags.items(), *((image, done.tags) for image, done in work.by_image.items())):
        for column, value in tags.items():
            columns.setdefault(column, {})[image] = value
    return columns


def measured_columns(evaluation: EdgeEvaluation, batch: Batch) -> dict[str, dict[str, float]]:
    dataset = evaluation.dataset
    photos = {image: LightTask(dataset.photos[image]) for image in dataset.scored if image in dataset.photos}
    light = _readable(batch.outcomes("Measuring the photos", photos))
    truth = {image: DensityTask(dataset.truth[image]) for image in dataset.scored}
    return {
        "brightness": {image: values[0] for image, values in light.items()},
        "contrast": {image: values[1] for image, values in light.items()},
        "density of truth": _readable(batch.outcomes("Measuring the ground truth", truth)),
        "agreement": _agreement_by_image(evaluation, batch),
    }


def _agreement_by_image(evaluation: EdgeEvaluation, batch: Batch) -> dict[str, float]:
    """The annotators' F on each image. With classes, the counts of all classes are added."""
    if not any(part.agreement for part in evaluation.parts):
        evaluation = with_agreement(evaluation, batch)
    totals: dict[str, np.ndarray] = {}
    for agreement in filter(None, (part.agreement for part in evaluation.parts)):
        for image, counted in agreement.by_image.items():
            totals[image] = totals.get(image, 0) + counted.counts.sum(axis=0, dtype=np.int64)
    return {image: point_of(counts, evaluation.protocol.beta).f for image, counts in totals.items()}


def slices_of(tags: TagColumns, measured: Mapping[str, Mapping[str, float]], images: Collection[str]) -> list[Slice]:
    slices = []
    for column, values in tags.items():
        slices += _of_tag(column, {image: values[image] for image in images if values.get(image)})
    for column, numbers in measured.items():
        title = f"{column} (measured)" if column in tags else column
        slices += _quartiles(title, {image: numbers[image] for image in images if image in numbers})
    return slices


def score_slices(
    evaluation: EdgeEvaluation, result: RunResult, slices: Sequence[Slice], stop: Stop
) -> list[SliceScore]:
    scored, classes = [], evaluation.class_results(result.name) if result.is_mean else []
    for subset in slices:
        if classes and (scores := mean_on(classes, subset.images)):
            resampled = resampled_mean(classes, subset.images, stop)
        else:
            scores = aggregate(result.by_image, subset.images, result.protocol, result.run.binary)[1]
            counts = stacked_counts(result.by_image, subset.images, result.protocol)
            resampled = bootstrap.resampled_scores(counts, result.protocol, stop)
        scored.append(SliceScore(subset, scores, bootstrap.intervals(scores, resampled)))
    return scored


def is_clearly_weak(scored: SliceScore, whole: float, measure: str = "ods") -> bool:
    """Whether the slice's interval lies wholly under the score of all images, and rests on enough images."""
    return len(scored.slice.images) >= bootstrap.LEAST_IMAGES and scored.intervals[measure].high < whole


def weakest_slice(scores: Sequence[SliceScore], whole: float, measure: str = "ods") -> SliceScore | None:
    """The lowest of the slices that are clearly weak. Some slice is always lowest, if only by chance."""
    weak = (scored for scored in scores if is_clearly_weak(scored, whole, measure))
    return min(weak, key=lambda scored: scored.intervals[measure].value, default=None)


def with_slices(evaluation: EdgeEvaluation, batch: Batch, measures: bool = False) -> EdgeEvaluation:
    """Scores the slices by tag and, with `measures`, by brightness, contrast, density of truth and agreement."""
    if evaluation.slices or not evaluation.ranked:
        return evaluation
    measured = measured_columns(evaluation, batch) if measures else {}
    tags = tag_columns(evaluation.dataset, evaluation.work)
    slices = {images: slices_of(tags, measured, images) for images in {result.images for result in evaluation.ranked}}
    results = evaluation.ranked if any(slices.values()) else []
    scored = {result.name: score_slices(evaluation, result, slices[result.images], batch.stop) for result in results}
    return replace(evaluation, slices=scored)


def _of_tag(column: str, values: dict[str, str]) -> list[Slice]:
    """The slices of one tag. Values that differ only in case, or in how a number is written, are one slice."""
    numbers = {image: _number(value) for image, value in values.items()}
    known = {image: number for image, number in numbers.items() if number is not None}
    members: dict[object, list[str]] = {}
    is_cut = len(set(known.values())) > FEW_NUMBERS
    for image, value in values.items():
        if not (is_cut and image in known):
            members.setdefault(known.get(image, value.casefold()), []).append(image)
    named = [Slice(column, values[images[0]], tuple(images)) for images in members.values()]
    named = natsorted(named, key=lambda subset: subset.value.casefold()) if len(named) <= MOST_VALUES else []
    return [*(_quartiles(column, known) if is_cut else []), *named]


def _quartiles(column: str, numbers: dict[str, float]) -> list[Slice]:
    """Equal numbers stay together, so a quartile can be larger than a quarter, or missing."""
    values = np.array(list(numbers.values()))
    if len(set(numbers.values())) < 2:
        return []
    quarters, images = np.searchsorted(np.percentile(values, [25, 50, 75]), values), np.array(list(numbers))
    parts = [quarters == quarter for quarter in np.unique(quarters)]
    ends = sorted({end for part in parts for end in (values[part].min(), values[part].max())})
    digits = next((n for n in range(3, 17) if len({f"{end:.{n}g}" for end in ends}) == len(ends)), 17)
    digits = max(digits, len(f"{np.abs(values).max():.0f}"))
    titles = [f"{values[part].min():.{digits}g} to {values[part].max():.{digits}g}" for part in parts]
    return [Slice(column, title, tuple(images[part].tolist())) for title, part in zip(titles, parts, strict=True)]


def _number(text: str) -> float | None:
    """Reads a number with a decimal point or comma, and perhaps a percent sign or thousands separators."""
    text = text.removesuffix("%").strip().replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text) and (text.count(",") > 1 or "." in text):
        text = text.replace(",", "")
    is_number = re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", text)
    return float(text.replace(",", ".")) if is_number else None


def _readable(outcomes: Mapping[str, Any]) -> dict[str, Any]:
    return {image: outcome for image, outcome in outcomes.items() if not isinstance(outcome, InputError)}
