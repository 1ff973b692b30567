"""Searches a pipeline's values. One sweep gives every level of its detector at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.messages import ADD_TRUTH, InputError
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.core.sampling import spread
from edgestudio.detectors.pipeline import Pipeline, steps_in
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import TuneTask
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.evaluation.survey.detectors import survey_detector
from edgestudio.evaluation.survey.questions import open_truth_questions, require_answers
from edgestudio.evaluation.survey.tasks import BrightnessTask
from edgestudio.project.data.dataset import Dataset, open_dataset, require_finished
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.detector import detector_run
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.runs.run import Run, pair_run, pair_runs

Cell = tuple[int, ...]  # an index into the values of each axis
_COARSE_CANNY = [[(sigma, ratio) for ratio in (1, 3, 6)] for sigma in (3, 5, 7, 1)]
_EXPOSURES_MEASURED, _UNLIKE_EXPOSURE = 40, 1.7  # the bright photos' level over the dark ones'


@dataclass(frozen=True)
class Axis:
    place: int  # the index of the pipeline's step
    key: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Trial:
    pipeline: Pipeline  # at its best level
    f: float


def best_trial(trials: dict[Cell, Trial]) -> Trial:
    return max(trials.values(), key=lambda trial: trial.f)


def axes_of(pipeline: Pipeline, text: str | None = None) -> list[Axis]:
    """The numeric parameters to search: those of the steps that are on, less those that the pipeline's text gives."""
    given = [values for _, values in steps_in(text)] if text else [{}] * len(pipeline.steps)
    return [
        Axis(index, key, parameter.tried)
        for index, step in enumerate(pipeline.steps)
        for key, parameter in step.parameters().items()
        if parameter.tried and index not in pipeline.off and key not in given[index]
        if not (key == "ratio" and "low" in given[index])
    ]


def is_plain_canny(axes: Sequence[Axis]) -> bool:
    return [axis.key for axis in axes] == ["sigma", "ratio"] and axes[0].place == axes[1].place


def at_cell(pipeline: Pipeline, axes: Sequence[Axis], cell: Cell) -> Pipeline:
    for axis, index in zip(axes, cell, strict=True):
        step = pipeline.steps[axis.place]
        value = step.parameters()[axis.key].kind(axis.values[index])
        pipeline = pipeline.with_step(axis.place, step.with_values(**{axis.key: value}))
    return pipeline


def open_for_search(project: Project, pipeline: Pipeline) -> tuple[Dataset, Run]:
    """Refuses data that lacks truth, or the photo of an image that has truth."""
    dataset = open_dataset(project)
    (run,) = pair_run(detector_run(pipeline, pipeline.detector.title), project, dataset)
    if run.error or not dataset.scored:
        raise run.error or InputError("A search needs ground truth to score against.", ADD_TRUTH)
    require_finished(dataset)
    return dataset, run


def tune(
    project: Project,
    start: Pipeline,
    axes: Sequence[Axis],
    batch: Batch,
    show: Callable[[dict[Cell, Trial]], None] = lambda trials: None,
    tries_automatic: bool = True,
) -> dict[Cell, Trial]:
    """Tries the neighbours of the best cell until none is better. Plain Canny begins with a coarse grid.

    Where exposures differ widely, each cell keeps the best of Canny's fixed and automatic thresholds.
    """
    dataset, run = open_for_search(project, start)
    require_answers([], open_truth_questions(project, dataset, batch))
    nms = survey_detector(run, dataset, project.protocol, batch).nms
    protocol = replace(project.protocol, nms=nms, normalize="none")
    trials, starts = dict[Cell, Trial](), [start]
    if tries_automatic and (canny := start.canny) and canny.auto == "off" and _exposures_differ(dataset, batch):
        starts += [start.with_detector(canny.with_values(auto=method, high=None)) for method in ("median", "otsu")]
    rounds: list[Sequence[Cell]] = list(_COARSE_CANNY) if is_plain_canny(axes) else [[_nearest_cell(start, axes)]]
    while rounds:
        cells = rounds.pop(0)
        settings = [(cell, at_cell(variant, axes, cell)) for cell in cells for variant in starts]
        curves = tuple(setting.curve for _, setting in settings)
        tasks = {
            image: TuneTask(DetectedMap(dataset.photos[image], curves[0]), dataset.truth[image], protocol, curves)
            for image in dataset.finished
        }
        totals = np.zeros((len(settings) * protocol.thresholds, 4), np.int64)
        for result in batch.all(f"Trying settings {len(trials) + 1}–{len(trials) + len(cells)}", tasks).values():
            totals += result.counts if result.packed else 0
        for (cell, setting), counts in zip(settings, np.split(totals, len(settings)), strict=True):
            f = precision_recall_f(counts, protocol.beta)[2]
            if cell not in trials or f.max() > trials[cell].f:
                trials[cell] = Trial(setting.at_level(float(protocol.grid[f.argmax()])), float(f.max()))
        show(dict(trials))
        best = max(trials, key=lambda cell: trials[cell].f)
        if not rounds and (untried := sorted(set(_neighbours(best, axes)) - trials.keys())):
            rounds.append(untried)
    return trials


def score_setting(project: Project, data: DataSpec, pipeline: Pipeline, batch: Batch) -> EdgeEvaluation:
    """Scores a pipeline that was tuned on the project's images on `data`, at the pipeline's own level."""
    run = detector_run(pipeline.active, tuned_on=project.data.gt or project.data.images)
    base = project if data == project.data else Project(data, protocol=project.protocol, answered=project.answered)
    dataset = open_dataset(base)  # with its own runs, whose maps may lie among the ground truth
    return evaluate_edges(replace(base, runs=(run,)), batch, pair=lambda alone: (dataset, pair_runs(alone, dataset)))


def _exposures_differ(dataset: Dataset, batch: Batch) -> bool:
    tasks = {image: BrightnessTask(dataset.photos[image]) for image in spread(dataset.finished, _EXPOSURES_MEASURED)}
    dark, bright = np.percentile(list(batch.all("Measuring the exposures", tasks).values()), (10, 90))
    return bool(bright > _UNLIKE_EXPOSURE * dark)


def _nearest_cell(pipeline: Pipeline, axes: Sequence[Axis]) -> Cell:
    gaps = (np.subtract(axis.values, pipeline.steps[axis.place].values[axis.key]) for axis in axes)
    return tuple(int(np.abs(gap).argmin()) for gap in gaps)


def _neighbours(cell: Cell, axes: Sequence[Axis]) -> Iterable[Cell]:
    for dimension, axis in enumerate(axes):
        for index in (cell[dimension] - 1, cell[dimension] + 1):
            if 0 <= index < len(axis.values):
                yield (*cell[:dimension], index, *cell[dimension + 1 :])
