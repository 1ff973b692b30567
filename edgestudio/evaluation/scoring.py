"""Scores a project's runs. The window, the command line and the Python API all come through here."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from edgestudio.core.messages import InputError
from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.evaluation.aggregation import aggregate
from edgestudio.evaluation.batch import Batch, raise_first
from edgestudio.evaluation.notes import result_notes
from edgestudio.evaluation.results import Evaluation, RunResult, summed_point
from edgestudio.evaluation.survey import ALIGNED, survey
from edgestudio.evaluation.tasks import CheckTask, ImageCounts, ScoreTask
from edgestudio.project.dataset import Dataset, open_dataset
from edgestudio.project.model import Project
from edgestudio.project.runs import Run, pair_runs
from edgestudio.project.sources import DetectedMap

UPDATE_SECONDS = 0.25
Outcomes = dict[str, dict[str, ImageCounts | InputError]]  # by run, then image


def evaluate_project(project: Project, batch: Batch, at: float | None = None) -> Evaluation:
    """Raises on the first bad file."""
    dataset = open_dataset(project)
    return evaluate_strictly(project, dataset, pair_runs(project, dataset), batch, at)


def evaluate_strictly(
    project: Project, dataset: Dataset, runs: Sequence[Run], batch: Batch, at: float | None = None
) -> Evaluation:
    if at is not None and not 0 < at <= 1:
        raise InputError(f"A threshold of {at:g} is out of range. Give a number above 0, up to 1, such as 0.5.")
    if not dataset.scored:
        raise InputError("No image has ground truth, so there is nothing to score. Give it with --gt.")
    _raise_run_error(runs)
    runs = [survey(run, dataset, project.protocol, batch) for run in runs]
    _raise_run_error(runs)
    tasks = _score_tasks(dataset, runs, project.protocol)
    outcomes: Outcomes = {run.name: {} for run in runs}
    for (name, image), outcome in batch.each("Scoring", tasks):
        if isinstance(outcome, InputError):
            break
        outcomes[name][image] = outcome
    else:
        evaluation = _assemble(project, dataset, runs, outcomes)
        if any(result.scores is None for result in evaluation.results):
            raise InputError("No image has both a scored annotator and a map in every run. Score the runs apart.")
        return with_points(evaluation, batch, at)
    rest = {key: tasks[key] for key in sorted(tasks, key=lambda key: key[1]) if key[1] not in outcomes[key[0]]}
    batch.all("Checking", {key: CheckTask(task.source, task.truth, task.protocol) for key, task in rest.items()})
    raise outcome


def evaluate_gradually(
    project: Project,
    dataset: Dataset,
    runs: Sequence[Run],
    batch: Batch,
    show: Callable[[Evaluation], object],
    first: str | None = None,
) -> Evaluation:
    """Shows partial results on the way, beginning with the image `first`. Bad files are recorded, not raised."""
    runs = [run if run.error else survey(run, dataset, project.protocol, batch) for run in runs]
    tasks = _score_tasks(dataset, runs, project.protocol)
    tasks = {key: task for key, task in tasks.items() if key[1] == first} | tasks
    outcomes: Outcomes = {run.name: {} for run in runs}
    due = time.monotonic() + UPDATE_SECONDS / 2
    for (name, image), outcome in batch.each("Scoring", tasks):
        outcomes[name][image] = outcome
        if (now := time.monotonic()) > due:
            show(_assemble(project, dataset, runs, outcomes))
            due = time.monotonic() + max(UPDATE_SECONDS, 8 * (time.monotonic() - now))
    return _assemble(project, dataset, runs, outcomes)


def with_points(evaluation: Evaluation, batch: Batch, at: float | None) -> Evaluation:
    """Adds the score at a fixed threshold, and that of each detector's own level."""
    for result in evaluation.ranked:
        detector = result.run.spec.detector
        if at is not None:
            result = replace(result, at=_point_at(evaluation.dataset, result, at, batch))
        level = detector.detector.level if detector else None
        if detector and level is not None and not detector.canny:
            result = replace(result, at_setting=_counted_at(evaluation.dataset, result, level, batch))
        elif detector and level is not None:
            sources = {
                image: replace(source, detector=detector)
                for image, source in result.run.sources.items()
                if isinstance(source, DetectedMap)
            }
            binary = replace(result, run=replace(result.run, sources=dict(sources)))
            result = replace(result, at_setting=_counted_at(evaluation.dataset, binary, 0.5, batch))
        evaluation = evaluation.with_result(result)
    return replace(evaluation, at=at)


def _point_at(dataset: Dataset, result: RunResult, threshold: float, batch: Batch) -> Point:
    index = result.protocol.nearest_index(threshold)
    if result.totals is not None and abs(result.protocol.grid[index] - threshold) < 1e-12:
        return point_of(result.totals[index], result.protocol.beta)
    return summed_point(_counted_at(dataset, result, threshold, batch).values(), result.protocol.beta)


def _counted_at(dataset: Dataset, result: RunResult, threshold: float, batch: Batch) -> dict[str, ImageCounts]:
    tasks = {
        image: ScoreTask(result.run.sources[image], dataset.truth[image], result.protocol, threshold)
        for image in result.images
    }
    return batch.all(f"Scoring {result.name} at one point", tasks)


def _raise_run_error(runs: Sequence[Run]) -> None:
    raise_first([run.error for run in runs if run.error][:1])


def _score_tasks(dataset: Dataset, runs: Sequence[Run], protocol: Protocol) -> dict[tuple[str, str], ScoreTask]:
    """Image by image, so that the runs' partial scores stay comparable."""
    settled = [(run, replace(protocol, nms=run.nms)) for run in runs if not run.error]
    still_decoded = spread(dataset.scored, ALIGNED)  # by the survey
    return {
        (run.name, image): ScoreTask(run.sources[image], dataset.truth[image], own)
        for image in dict.fromkeys([*still_decoded, *dataset.scored])
        for run, own in settled
        if image in run.sources
    }


def _assemble(project: Project, dataset: Dataset, runs: Sequence[Run], outcomes: Outcomes) -> Evaluation:
    """Runs are scored on the images that all of them have. One that has none does not hold the others back."""
    usable = {run.name: _usable_images(dataset, run, outcomes[run.name]) for run in runs}
    sets = [images for images in usable.values() if images]
    common = set.intersection(*sets) if sets else set()
    results = []
    for run in runs:
        result = _result(run, project.protocol, outcomes[run.name], common if usable[run.name] else set())
        results.append(replace(result, notes=result_notes(project, dataset, result, len(usable[run.name]))))
    return Evaluation(project, dataset, tuple(results))


def _is_usable(outcome: ImageCounts | InputError | None) -> bool:
    return outcome is None or (isinstance(outcome, ImageCounts) and bool(outcome.packed))


def _result(run: Run, protocol: Protocol, outcomes: dict[str, ImageCounts | InputError], common: set[str]) -> RunResult:
    arrived = sorted(outcomes.items())
    by_image = {image: one for image, one in arrived if isinstance(one, ImageCounts) and one.packed}
    images = tuple(image for image in by_image if image in common)
    totals, scores = aggregate(by_image, images, protocol) if images else (None, None)
    return RunResult(
        run,
        replace(protocol, nms=run.nms),
        by_image,
        failures={image: one for image, one in arrived if isinstance(one, InputError)},
        images=images,
        expected=len(common),
        totals=totals,
        scores=scores,
    )


def _usable_images(dataset: Dataset, run: Run, outcomes: dict[str, ImageCounts | InputError]) -> set[str]:
    """Those that have been scored, or still can be."""
    if run.error:
        return set()
    return {image for image in dataset.scored if image in run.sources and _is_usable(outcomes.get(image))}
