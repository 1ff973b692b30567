"""From the evaluations of single classes to the means over them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgestudio.core.messages import Note
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.scores import Scores, mean_scores
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.aggregation import aggregate, stacked_counts
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.engine.tasks import ImageCounts
from edgestudio.evaluation.survey.notes import result_notes
from edgestudio.project.data.classes import classes_text
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run


def over_classes(
    project: Project, dataset: Dataset, runs: Sequence[Run], classes: dict[int, EdgeEvaluation]
) -> EdgeEvaluation:
    """The evaluation of the means over the classes. Each class gets the notes of the whole run."""
    results = tuple(_mean_result(project, dataset, run, classes) for run in runs)
    noted = {}
    for number, part in classes.items():
        pairs = zip(part.results, results, strict=True)
        noted[number] = replace(part, results=tuple(replace(result, notes=mean.notes) for result, mean in pairs))
    return EdgeEvaluation(project, dataset, results, classes=noted)


def mean_on(results: Sequence[RunResult], images: Sequence[str]) -> Scores | None:
    """The mean scores on these images, over the classes that have ground truth in them."""
    scores = []
    for result in results:
        if present := [image for image in images if image in result.by_image]:
            totals, class_scores = aggregate(result.by_image, present, result.protocol, result.run.binary)
            scores += [class_scores] if totals[0, 1] else []
    return mean_scores(scores) if scores else None


def resampled_mean(results: Sequence[RunResult], images: Sequence[str], stop: Stop) -> np.ndarray:
    """Bootstraps the mean over the classes. An image that a class leaves out has counts of zero in that class."""
    protocol = results[0].protocol
    nothing = ImageCounts(ImageCounts.pack(np.zeros((protocol.thresholds, 4))))
    counts = [stacked_counts(dict.fromkeys(images, nothing) | result.by_image, images, protocol) for result in results]
    return bootstrap.resampled_means(counts, protocol, stop)


def _mean_result(project: Project, dataset: Dataset, run: Run, classes: dict[int, EdgeEvaluation]) -> RunResult:
    parts = [part.named(run.name) for part in classes.values()]
    by_image = {image: _summed(parts, image) for image in sorted({image for part in parts for image in part.images})}
    scored = [part.scores for part in parts if part.scores and part.has_truth]
    scored = scored or [part.scores for part in parts if part.scores]
    result = RunResult(
        run,
        parts[0].protocol,
        by_image,
        failures={image: error for part in parts for image, error in part.failures.items()},
        images=tuple(by_image),
        expected=max(len(by_image) + any(part.is_partial for part in parts), *(part.expected for part in parts)),
        totals=np.sum([part.totals for part in parts if part.totals is not None], axis=0) if scored else None,
        scores=mean_scores(scored) if scored else None,
        is_mean=True,
    )
    notes = result_notes(project, dataset, result, 0)
    notes += tuple(dict.fromkeys(note for part in parts for note in part.notes if note.code == "common-images"))[:1]
    bare = [part.edge_class for part in classes.values() if part.edge_class and not part.named(run.name).has_truth]
    if bare and result.has_truth and not result.is_partial:
        message = (
            f"These images hold no ground truth of {classes_text(bare, 24)}. The means leave "
            f"{'it' if len(bare) == 1 else 'them'} out, where the benchmarks would count 0."
        )
        notes += (Note("classes-without-truth", message),)
    return replace(result, notes=notes)


def _summed(results: Sequence[RunResult], image: str) -> ImageCounts:
    parts = [result.by_image[image] for result in results if image in result.by_image]
    findings = tuple(dict.fromkeys(finding for part in parts for finding in part.findings))
    packed = ImageCounts.pack(np.sum([part.counts for part in parts], axis=0))
    return replace(parts[0], packed=packed, findings=findings)
