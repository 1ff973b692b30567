"""From the evaluations of single classes to the means over them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgestudio.core.messages import Note
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.scores import Scores, mean_scores
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.aggregation import aggregate, stacked_counts
from edgestudio.evaluation.edges.results import EdgeEvaluation, RunResult
from edgestudio.evaluation.engine.tasks import ImageCounts
from edgestudio.evaluation.survey.notes import result_notes
from edgestudio.project.data.classes import classes_text
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run


def over_classes(
    project: Project, dataset: Dataset, runs: Sequence[Run], classes: dict[int, EdgeEvaluation]
) -> EdgeEvaluation:
    """Each class gets the notes of the whole run."""
    results = tuple(_mean_result(project, dataset, run, classes) for run in runs)
    noted = {
        number: replace(
            one, results=tuple(replace(own, notes=mean.notes) for own, mean in zip(one.results, results, strict=True))
        )
        for number, one in classes.items()
    }
    return EdgeEvaluation(project, dataset, results, classes=noted)


def mean_on(results: Sequence[RunResult], images: Sequence[str]) -> Scores | None:
    """Over those classes that have truth on these images."""
    scores = []
    for result in results:
        if own := [image for image in images if image in result.by_image]:
            totals, one = aggregate(result.by_image, own, result.protocol)
            scores += [one] if totals[0, 1] else []
    return mean_scores(scores) if scores else None


def resampled_mean(results: Sequence[RunResult], images: Sequence[str], stop: Stop) -> np.ndarray:
    """An image that a class leaves out has no counts in it."""
    protocol = results[0].protocol
    nothing = ImageCounts(ImageCounts.pack(np.zeros((protocol.thresholds, 4))))
    counts = [stacked_counts(dict.fromkeys(images, nothing) | one.by_image, images, protocol) for one in results]
    return bootstrap.resampled_means(counts, protocol.beta, stop)


def _mean_result(project: Project, dataset: Dataset, run: Run, classes: dict[int, EdgeEvaluation]) -> RunResult:
    own = [one.named(run.name) for one in classes.values()]
    by_image = {image: _summed(own, image) for image in sorted({image for one in own for image in one.images})}
    scored = [one.scores for one in own if one.scores and one.has_truth] or [one.scores for one in own if one.scores]
    result = RunResult(
        run,
        own[0].protocol,
        by_image,
        failures={image: error for one in own for image, error in one.failures.items()},
        images=tuple(by_image),
        expected=max(len(by_image) + any(one.is_partial for one in own), *(one.expected for one in own)),
        totals=np.sum([one.totals for one in own if one.totals is not None], axis=0) if scored else None,
        scores=mean_scores(scored) if scored else None,
        is_mean=True,
    )
    notes = result_notes(project, dataset, result, 0)
    notes += tuple(dict.fromkeys(note for one in own for note in one.notes if note.code == "common-images"))[:1]
    bare = [
        one.edge_class for one, its in zip(classes.values(), own, strict=True) if one.edge_class and not its.has_truth
    ]
    if bare and result.has_truth and not result.is_partial:
        message = (
            f"These images hold no truth of {classes_text(bare, 24)}. The means leave "
            f"{'it' if len(bare) == 1 else 'them'} out, where the benchmarks would count 0."
        )
        notes += (Note("classes-without-truth", message),)
    return replace(result, notes=notes)


def _summed(results: Sequence[RunResult], image: str) -> ImageCounts:
    own = [one.by_image[image] for one in results if image in one.by_image]
    findings = tuple(dict.fromkeys(finding for one in own for finding in one.findings))
    return replace(own[0], packed=ImageCounts.pack(np.sum([one.counts for one in own], axis=0)), findings=findings)
