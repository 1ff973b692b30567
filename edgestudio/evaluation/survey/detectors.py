"""Settles what a run on the photos needs before it is scored: its NMS, its memory, and how its model is run."""

from dataclasses import replace

from edgestudio.core.messages import InputError, Note
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.models import survey_model
from edgestudio.evaluation.survey.tasks import SizeTask
from edgestudio.files.fingerprints import signature
from edgestudio.files.white import FULL_WHITE
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.runs.run import Run

TRIED = 3  # photos, for the largest size


def nms_for(is_thin: bool, wanted: str) -> str:
    return "none" if is_thin else wanted.replace("auto", "hed")


def survey_detector(run: Run, dataset: Dataset, protocol: Protocol, batch: Batch) -> Run:
    sources = {image: source for image, source in run.maps.items() if isinstance(source, DetectedMap)}
    is_thin, wanted = run.spec.source.is_thin, run.spec.nms_under(protocol)
    run = replace(run, nms=nms_for(is_thin, wanted), is_thin=is_thin, looks_thinned=is_thin)
    heaviest = sorted(sources, key=lambda image: signature(sources[image].origin) or (0,), reverse=True)[:TRIED]
    sizes = batch.outcomes(f"Checking {run.name}", {image: SizeTask(sources[image].photo) for image in heaviest})
    batch.largest_image = max([batch.largest_image, *(size for size in sizes.values() if isinstance(size, int))])
    model = next((source.detector for source in sources.values()), None)
    run = replace(run, notes=(*run.notes, *_white_notes(next(iter(sources.values()), None))))
    if isinstance(model, OnnxModel):
        try:
            return survey_model(run, sources, model, dataset, replace(protocol, nms=run.nms), batch)
        except InputError as error:
            return replace(run, error=error)
    return run


def _white_notes(source: DetectedMap | None) -> list[Note]:
    """Says which level was taken as white, unless it is the top of the range or the user gave it."""
    if source is None or (isinstance(source.detector, Pipeline) and source.detector.detector.white_level != "auto"):
        return []
    white = source.photo.whole_white or source.photo.float_white
    message = f"{round(white, 3):,} was taken as white, since it is the lowest usual level that holds the photos."
    return [] if white in (0, 1, FULL_WHITE) else [Note("white-level", message)]
