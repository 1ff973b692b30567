"""Pre-labelling: taking over the lines of a run, of the studio's detector or of another annotator."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from edgestudio.core.messages import InputError, count_text
from edgestudio.project.data.dataset import revised_truth
from edgestudio.project.ids import is_added
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.importing import drawings_of, image_size
from edgestudio.workspace.annotate.annotation import edit_images, editable, revise
from edgestudio.workspace.annotate.annotators import active_annotator, with_annotator
from edgestudio.workspace.annotate.candidates import Candidates
from edgestudio.workspace.annotate.view import aids, annotating, offer_of, proposer_of
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def adopt(workspace: Workspace, opened: OpenImage, candidates: Candidates) -> None:
    label = annotating(workspace).label
    revise(workspace, opened, "Adopt", lambda drawing: drawing.with_adopted(candidates.drawing, candidates.run, label))


def adopt_here(workspace: Workspace) -> None:
    """Adopts all the lines offered on this image, or only those within the box if there is one."""

    def take() -> None:
        opened, candidates, view = editable(workspace), aids(workspace).candidates, annotating(workspace)
        if opened and candidates and view.adopt_box:
            adopt(workspace, opened, candidates.within(view.adopt_box))
        elif opened and candidates:
            change = partial(_with_all, candidates=candidates, label=view.label)
            revise(workspace, opened, "Adopt", change, is_correction=False)

    workspace.inspector.in_turn(take, needs_picture=True)


def _with_all(drawing: Drawing, candidates: Candidates, label: str | None) -> Drawing:
    """Adopts lines that the user has not picked. By themselves they are not ground truth yet."""
    new = drawing.with_adopted(candidates.drawing, candidates.run, label)
    return replace(new, proposals="untouched") if new != drawing and not drawing.is_ground_truth else new


def adopt_everywhere(workspace: Workspace) -> None:
    """Adopts the offered lines on each image that the active annotator has neither edited nor marked as done.

    They replace earlier proposals. Lines within a box are added to those.
    """
    if (opened := editable(workspace)) is None:
        return
    annotator, view, offered_on = active_annotator(workspace, opened), annotating(workspace), _source(workspace)
    if not is_added(annotator):
        raise InputError("Imported ground truth counts as done. Add an annotator to adopt for.")

    def is_open(work: ImageWork) -> bool:
        return annotator not in work.drawings or work.drawings[annotator].is_untouched

    def offered(image: str) -> Candidates | None:
        candidates = offered_on(image)
        return candidates and candidates.within(view.adopt_box)

    def take(work: ImageWork, candidates: Candidates) -> ImageWork:
        if not is_open(work):
            return work
        blank = Drawing(candidates.drawing.shape)
        kept = work.drawings.get(annotator, blank) if view.adopt_box else blank
        drawings = work.drawings | {annotator: _with_all(kept, candidates.beside(kept), view.label)}
        if drawings[annotator] == blank:
            del drawings[annotator]
        return replace(work, drawings=drawings)

    def report(count: int) -> None:
        text = f"Adopted on {count_text(count, 'image')}. Each counts as ground truth once it is corrected or done."
        workspace.said.emit(text)

    images = [image for image in workspace.dataset.truth if is_open(workspace.work.on(image))]
    finish = partial(with_annotator, annotator=annotator)
    edit_images(workspace, "Adopt on all images", images, offered, take, report, finish)


def _source(workspace: Workspace) -> Callable[[str], Candidates | None]:
    offer, result, dataset, work = offer_of(workspace.shown), workspace.shown.result, workspace.dataset, workspace.work
    project, proposer = workspace.project, proposer_of(workspace.shown)

    def of_annotator(image: str) -> Candidates | None:
        drawing = drawings_of(replace(dataset.truth[image], drawings=tuple(work.on(image).drawings.items())))
        return Candidates(drawing[offer.annotator]) if offer.annotator in drawing else None

    def of_detector(image: str) -> Candidates | None:
        maps = result.run.maps if offer.kind == "run" and result else None
        if image not in (dataset.photos if maps is None else maps):
            return None
        shape, source = image_size(dataset, image), revised_truth(dataset.truth[image], work.on(image), project)
        photo = dataset.photos.get(image)
        detected = DetectedMap(dataset.photos[image], project.pipeline) if maps is None else maps[image]
        raw = detected.load(shape).values
        return proposer.candidates(raw, photo.load(shape) if photo else None, source.ignore_mask(shape))

    return of_annotator if offer.kind == "annotator" else of_detector
