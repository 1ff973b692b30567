"""Settles what a run on the photos needs before it is scored: its NMS, its memory, and a model's input."""

from dataclasses import replace

import numpy as np

from edgestudio.core.messages import InputError, Note, Remedy, count_text
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.taught import TaughtModel
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ScoreTask
from edgestudio.evaluation.survey.tasks import SizeTask
from edgestudio.files.fingerprints import signature
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.options import MODEL_INPUTS
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.runs.run import Run

TRIED = 3  # photos, for a model's input and for the largest size
INPUT_REMEDIES = tuple(Remedy(title, "model_input", name) for name, title in MODEL_INPUTS.items())


def nms_for(is_thin: bool, wanted: str) -> str:
    return "none" if is_thin else wanted.replace("auto", "hed")


def survey_detector(run: Run, dataset: Dataset, protocol: Protocol, batch: Batch) -> Run:
    sources = {image: source for image, source in run.maps.items() if isinstance(source, DetectedMap)}
    is_thin, wanted = run.spec.source.is_thin, run.spec.nms or protocol.nms
    run = replace(run, nms=nms_for(is_thin, wanted), is_thin=is_thin and nms_for(is_thin, wanted) == "none")
    heaviest = sorted(sources, key=lambda image: signature(sources[image].origin) or (0,), reverse=True)[:TRIED]
    sizes = batch.outcomes(f"Checking {run.name}", {image: SizeTask(sources[image].photo) for image in heaviest})
    batch.largest_image = max([batch.largest_image, *(size for size in sizes.values() if isinstance(size, int))])
    model = next((source.detector for source in sources.values()), None)
    if isinstance(model, TaughtModel):
        return replace(run, notes=(*run.notes, *_taught_here(model, dataset)))
    if isinstance(model, OnnxModel) and model.input == "auto":
        try:
            return _with_best_input(run, sources, model, dataset, replace(protocol, nms=run.nms), batch)
        except InputError as error:
            return replace(run, error=error)
    return run


def _taught_here(model: TaughtModel, dataset: Dataset) -> list[Note]:
    known = set(model.photos.values())
    images = tuple(image for image in dataset.scored if dataset.attachment.images[image].key().photo in known)
    message = f"This detector was taught on {count_text(len(images), 'image')} of these, so its scores flatter it."
    return [Note("tuned-here", message, images)] if images else []


def _with_best_input(
    run: Run, sources: dict[str, DetectedMap], model: OnnxModel, dataset: Dataset, protocol: Protocol, batch: Batch
) -> Run:
    images = spread([image for image in dataset.scored if image in sources], TRIED)
    if not images:
        raise InputError(
            f"There is no truth to tell how {model.file.name} wants its input, and a wrong scale ruins the map.",
            *INPUT_REMEDIES,
        )
    models = {name: replace(model, input=name) for name in MODEL_INPUTS}
    tasks = {
        (name, image): ScoreTask(replace(sources[image], detector=models[name]), dataset.truth[image], protocol)
        for name in MODEL_INPUTS
        for image in images
    }
    totals = {name: np.zeros((protocol.thresholds, 4), np.int64) for name in MODEL_INPUTS}
    for (name, _), result in batch.each(f"Trying the inputs of {run.name}", tasks):
        if not isinstance(result, InputError) and result.packed:  # a bad file is reported when it is scored
            totals[name] += result.counts
    scores = {name: float(precision_recall_f(counts, protocol.beta)[2].max()) for name, counts in totals.items()}
    best = max(scores, key=scores.__getitem__)
    figures = ", ".join(f"{name} {f:.2f}" for name, f in scores.items())
    message = (
        f"The model's input was scaled as {best} ({MODEL_INPUTS[best]}), which scored best on "
        f"{count_text(len(images), 'image')}: {figures}. If it was trained on another, choose that."
    )
    chosen = {image: replace(source, detector=models[best]) for image, source in sources.items()}
    return replace(run, maps=dict(chosen), notes=(*run.notes, Note("model-input", message, remedies=INPUT_REMEDIES)))
