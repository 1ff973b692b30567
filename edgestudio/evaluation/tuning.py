"""Searches Canny's sigma and ratio, coarse to fine. One sweep gives every `high` at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.detectors.canny import Canny, step_response
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.results import Evaluation
from edgestudio.evaluation.scoring import evaluate_project
from edgestudio.evaluation.tasks import TuneTask
from edgestudio.project.dataset import Dataset, open_dataset
from edgestudio.project.model import DataSpec, Project, RunSpec
from edgestudio.project.runs import pair_runs
from edgestudio.project.sources import DetectedMap

SIGMAS = (0.7, 1.0, 1.4, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0)
RATIOS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_COARSE = tuple(product((3, 5, 7, 1), (1, 3, 6)))
Cell = tuple[int, int]  # indices into SIGMAS and RATIOS


@dataclass(frozen=True)
class Trial:
    detector: Canny  # with its best `high`
    f: float


def best_trial(trials: dict[Cell, Trial]) -> Trial:
    return max(trials.values(), key=lambda trial: trial.f)


def open_for_canny(project: Project) -> Dataset:
    """Refuses data that lacks truth, or the photo of an image that has truth."""
    project = replace(project, runs=(RunSpec("Canny", detector=Pipeline((Canny(),))),))
    dataset = open_dataset(project)
    (run,) = pair_runs(project, dataset)
    if run.error or not dataset.scored:
        raise run.error or InputError("A search needs ground truth to score against. Give it with --gt, or draw some.")
    return dataset


def tune(
    project: Project, start: Canny, batch: Batch, show: Callable[[dict[Cell, Trial]], None] = lambda trials: None
) -> dict[Cell, Trial]:
    """Tries a coarse grid, then the neighbours of the best cell until none is better. `start` gives the channel."""
    dataset = open_for_canny(project)
    protocol, trials = project.protocol, dict[Cell, Trial]()
    rounds = [[cell for cell in _COARSE if cell[0] == row] for row in dict(_COARSE)]
    while rounds:
        cells = rounds.pop(0)
        settings = tuple(replace(start, sigma=SIGMAS[row], ratio=RATIOS[column], high=None) for row, column in cells)
        tasks = {
            image: TuneTask(
                DetectedMap(dataset.photos[image], Pipeline(settings[:1])), dataset.truth[image], protocol, settings
            )
            for image in dataset.scored
        }
        totals = np.zeros((len(cells) * protocol.thresholds, 4), np.int64)
        for result in batch.all(f"Trying settings {len(trials) + 1}–{len(trials) + len(cells)}", tasks).values():
            totals += result.counts if result.packed else 0
        for cell, setting, counts in zip(cells, settings, np.split(totals, len(cells)), strict=True):
            f = precision_recall_f(counts, protocol.beta)[2]
            high = round(float(protocol.grid[f.argmax()]) * step_response(setting.sigma), 2)
            trials[cell] = Trial(replace(setting, high=high), float(f.max()))
        show(dict(trials))
        if not rounds and (untried := _untried_neighbours(trials)):
            rounds.append(untried)
    return trials


def score_setting(project: Project, data: DataSpec, detector: Canny, batch: Batch) -> Evaluation:
    """Scores a setting that was tuned on the project's images on these, at its own `high`."""
    run = RunSpec(detector.name, detector=Pipeline((detector,)), tuned_on=project.data.gt or project.data.images)
    base = project if data == project.data else Project(data, protocol=project.protocol)
    return evaluate_project(replace(base, runs=(run,)), batch)


def _untried_neighbours(trials: dict[Cell, Trial]) -> list[Cell]:
    row, column = max(trials, key=lambda cell: trials[cell].f)
    around = [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
    return [(r, c) for r, c in around if (r, c) not in trials and 0 <= r < len(SIGMAS) and 0 <= c < len(RATIOS)]
