"""Pre-labelling: taking over the lines of a run, of the studio's detector or of another annotator."""

from collections.abc import Callable
from dataclasses import replace

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.messages import InputError, count_text
from edgestudio.detectors.detection import Detection
from edgestudio.project.ids import is_added
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.importing import drawings_of, image_size
from edgestudio.workspace.annotate.annotation import edit_images, editable, revise
from edgestudio.workspace.annotate.annotators import active_annotator, with_annotator
from edgestudio.workspace.annotate.candidates import Candidates
from edgestudio.workspace.annotate.view import aids, annotating, offer_of
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def adopt(workspace: Workspace, opened: OpenImage, candidates: Candidates) -> None:
    label = annotating(workspace).label
    revise(workspace, opened, "Adopt", lambda drawing: drawing.with_adopted(candidates.drawing, candidates.run, label))


def adopt_here(workspace: Workspace) -> None:
    """Adopts all the lines offered on this image, or only those within the box if there is one."""

    def take() -> None:
        if (opened := editable(workspace)) and (candidates := aids(workspace).candidates):
            adopt(workspace, opened, candidates.within(annotating(workspace).adopt_box))

    workspace.inspector.in_turn(take, needs_picture=True)


def adopt_everywhere(workspace: Workspace) -> None:
    """Adopts the offered lines, within the box if any, on each image that the active annotator has not marked done."""
    if (opened := editable(workspace)) is None:
        return
    annotator, view, offered_on = active_annotator(workspace, opened), annotating(workspace), _source(workspace)
    if not is_added(annotator):
        raise InputError("Imported truth counts as done. Add an annotator to adopt for.")

    def is_done(work: ImageWork) -> bool:
        return annotator in work.drawings and work.drawings[annotator].done

    def offered(image: str) -> Candidates | None:
        candidates = offered_on(image)
        return candidates and candidates.within(view.adopt_box)

    def take(work: ImageWork, candidates: Candidates) -> ImageWork:
        old = work.drawings.get(annotator) or Drawing(candidates.drawing.shape)
        new = old if is_done(work) else old.with_adopted(candidates.drawing, candidates.run, view.label)
        return work if new == old else replace(work, drawings=work.drawings | {annotator: new})

    edit_images(
        workspace,
        "Adopt on all images",
        [image for image in workspace.dataset.truth if not is_done(workspace.work.on(image))],
        offered,
        take,
        lambda count: workspace.said.emit(f"Adopted on {count_text(count, 'image')}. None is marked as done."),
        lambda project: with_annotator(project, annotator),
    )


def _source(workspace: Workspace) -> Callable[[str], Candidates | None]:
    offer, result, dataset, work = offer_of(workspace.shown), workspace.shown.result, workspace.dataset, workspace.work
    project, index = workspace.project, workspace.shown.threshold_index(result) if result else 0

    def of_annotator(image: str) -> Candidates | None:
        drawing = drawings_of(replace(dataset.truth[image], drawings=tuple(work.on(image).drawings.items())))
        return Candidates(drawing[offer.annotator]) if offer.annotator in drawing else None

    def of_studio(image: str) -> Candidates | None:
        if image not in dataset.photos:
            return None
        detection = Detection(dataset.photos[image].read(image_size(dataset, image)))
        return Candidates.of_studio(detection.edges(project.pipeline), project.protocol)

    def of_run(image: str) -> Candidates | None:
        if result is None or image not in result.run.maps:
            return None
        raw = result.run.maps[image].load(image_size(dataset, image)).values
        return Candidates.of_run(result.run.key, prepare(raw, result.protocol), result.protocol, index)

    return {"annotator": of_annotator, "studio": of_studio, "run": of_run}[offer.kind]
