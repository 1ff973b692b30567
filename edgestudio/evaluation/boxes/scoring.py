"""Scores a project of boxes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from edgestudio.core.boxes.matching import neighbours_of
from edgestudio.core.boxes.precision import coco_figures
from edgestudio.core.messages import ADD_PHOTOS, InputError, Unanswered
from edgestudio.evaluation.boxes.results import BoxEvaluation, BoxRun, PairedBoxes
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.questions import require_answers, with_questions
from edgestudio.files.boxes.forms import read_boxes
from edgestudio.files.boxes.listed import BoxKey
from edgestudio.project.boxes.pairing import BoxPairer
from edgestudio.project.boxes.truth import UNKNOWN_SIZE, box_dataset, read_box_truth
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run, RunSpec


def evaluate_boxes(project: Project, batch: Batch, strict: bool = True) -> BoxEvaluation:
    """Unless `strict`, a run that cannot be read carries its error, and the others go on."""
    batch.progress("Reading the boxes", 0, 0)
    truth, listed = read_box_truth(project), {}
    runs: dict[RunSpec, BoxRun] = {}
    for spec in project.runs:
        batch.stop.check()
        with _failing(spec, runs, strict):
            if not spec.source.listed_path:
                raise InputError(f"{spec.name} finds edges, and this project holds boxes. Remove the run.")
            listed[spec] = read_boxes(spec.source.listed_path, is_truth=False)
    pairer = BoxPairer(project, truth, listed.values())
    if not pairer.truth.counted.any():
        raise InputError("The ground truth holds no box that counts, so there is no mAP.")
    for spec, detections in listed.items():
        with _failing(spec, runs, strict):
            found, notes = pairer.paired(spec, detections)
            run = with_questions(Run(spec.name, spec, notes=tuple(notes)))
            if run.questions:
                runs[spec] = BoxRun(run)
                continue
            runs[spec] = BoxRun(run, found, neighbours_of(pairer.truth, found, batch.stop))
            found.by_image, found.by_score  # noqa: B018 (sorted here, and not under a slider)
    if strict:
        require_answers([box_run.run for box_run in runs.values()])
    sizes = dict.fromkeys(pairer.images, UNKNOWN_SIZE) | pairer.sizes if truth.listed.is_relative else pairer.sizes
    boxes = PairedBoxes(pairer.images, pairer.classes, pairer.truth, sizes, tuple(runs[spec] for spec in project.runs))
    whole = replace(truth, images=truth.images | {image: image for image in pairer.images[len(truth.images) :]})
    if project.boxes and project.boxes.coco:
        if truth.listed.is_relative and len(pairer.sizes) < len(pairer.images):
            raise InputError("COCO's figures go by the size of a box in pixels.", ADD_PHOTOS)
        boxes = _with_coco(boxes, list(whole.images), batch)
    return BoxEvaluation(project, box_dataset(project, whole), paired=boxes)


@contextmanager
def _failing(spec: RunSpec, runs: dict[RunSpec, BoxRun], strict: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if strict and not isinstance(error, Unanswered):
            raise
        runs[spec] = BoxRun(with_questions(Run(spec.name, spec, error=error)))


def _with_coco(boxes: PairedBoxes, keys: list[BoxKey], batch: Batch) -> PairedBoxes:
    ranks = np.argsort(sorted(range(len(keys)), key=lambda index: (isinstance(keys[index], str), keys[index])))
    runs = []
    batch.progress("Working out COCO's figures", 0, len(boxes.runs))
    for run in batch.in_order("Working out COCO's figures", boxes.runs):
        if run.found is not None:
            run = replace(run, coco=coco_figures(boxes.truth, run.found, ranks, len(boxes.classes)))
        runs.append(run)
    return replace(boxes, runs=tuple(runs))
