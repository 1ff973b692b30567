"""A taught detector is judged on each photo by a version of it that did not learn from that photo."""

from dataclasses import replace

from edgestudio.core.messages import Note, count_text
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.files.fingerprints import fingerprint, is_sampled
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.runs.maps import DetectedMap, taught_model_of
from edgestudio.project.runs.run import Run


def taught_images(model: TaughtModel, dataset: Dataset, images: list[str]) -> dict[str, str]:
    """Gives the fingerprint of each of the images whose photo taught the model, under whatever name."""
    known = set(model.record.photos.values())
    taught, kinds = {}, set(map(is_sampled, known))
    for image in images:
        photo = dataset.attachment.images[image].photo
        if same := known & {fingerprint(photo, sampled) or image for sampled in kinds}:
            taught[image] = min(same)
    return taught


def held_out(run: Run, dataset: Dataset) -> Run:
    model = taught_model_of(run.maps)
    taught = taught_images(model, dataset, [image for image in dataset.scored if image in run.maps]) if model else {}
    if not (model and taught):
        return run
    seen = f"This detector was taught on {count_text(len(taught), 'image')} of these"
    if not model.record.folds:
        note = Note("tuned-here", f"{seen}, so its scores flatter it.", tuple(taught))
        return replace(run, notes=(*run.notes, note))
    maps = {image: DetectedMap(dataset.photos[image], model.without(photo)) for image, photo in taught.items()}
    note = Note("held-out", f"{seen}. Each is shown and scored with a detector taught without it.", tuple(taught))
    return replace(run, maps=run.maps | maps, notes=(*run.notes, note))
