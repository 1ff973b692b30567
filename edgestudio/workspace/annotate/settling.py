"""Several annotators' consensus, and settling the places where they differ."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from edgestudio.core.maps import mask_of, pixels_of, within
from edgestudio.core.messages import InputError, count_text
from edgestudio.core.metrics.consensus import Dispute, consensus_of
from edgestudio.project.ids import added_annotator, unused_name
from edgestudio.project.work.drawing import Annotator, Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import pack
from edgestudio.workspace.annotate.annotation import edit_images, editable, erased, revise
from edgestudio.workspace.annotate.annotators import with_annotator
from edgestudio.workspace.annotate.view import AnnotateView, aids, annotating
from edgestudio.workspace.commands.review import step_region
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.workspace import Workspace

_CONSENSUS = added_annotator("consensus")


def build_consensus(workspace: Workspace) -> None:
    """Adds the consensus as a new annotator. It is not scored, since its makers would then count twice."""
    project, dataset = workspace.project, workspace.dataset
    annotator = unused_name(_CONSENSUS, project.annotators)
    settings = Annotator(unused_name("Consensus", project.annotator_names(project.annotators).values()), scored=False)
    project = with_annotator(project, annotator, settings)

    def agreed(image: str) -> Drawing | None:
        truth = dataset.truth[image].load()
        if not truth.scored:
            return None
        return Drawing(truth.shape, pack(pixels_of(consensus_of(truth.maps, project.protocol.radius(truth.shape)))))

    def add(work: ImageWork, drawing: Drawing) -> ImageWork:
        return replace(work, drawings=work.drawings | {annotator: drawing})

    def report(count: int) -> None:
        text = f"{settings.name} holds what most drew on {count_text(count, 'image')}."
        workspace.said.emit(f"{text} Correct it, and then use it as the ground truth.")

    if workspace.shown.evaluation.agreement is None:
        raise InputError("A consensus needs an image that two scored annotators have drawn on.")
    workspace.edit(project, "Add annotator")
    workspace.choose(AnnotateView, annotator=annotator, every_annotator=False)
    workspace.show(shows="truth")
    finish = partial(with_annotator, annotator=annotator, settings=settings)
    edit_images(workspace, "Build the consensus", dataset.scored, agreed, add, report, finish)


def unused_annotator(workspace: Workspace) -> str | None:
    """The annotator whose lines the user may mean, although they are not scored: the active one, or a consensus."""
    project = workspace.project
    drawn = {annotator for work in project.work.values() for annotator in work.drawings}
    consensuses = [key for key in reversed(project.annotators) if key.startswith(_CONSENSUS)]
    meant = [annotating(workspace).annotator, *consensuses]
    return next((key for key in meant if key and key in drawn and not project.annotator(key).scored), None)


def use_as_truth(workspace: Workspace, annotator: str, then: Callable[[], object] = lambda: None) -> None:
    """From now on, only that annotator is scored, taught from and exported. It is one step of Undo."""
    sources = list(workspace.dataset.truth.values())

    def find(job: Job) -> None:
        in_order = job.batch().in_order("Listing the annotators", sources)
        job.post(apply, list(dict.fromkeys(name for source in in_order for name in source.imported())))

    def apply(in_files: list[str]) -> None:
        project = workspace.project
        everyone = dict.fromkeys([*project.annotators, *in_files, annotator])
        others = [key for key in everyone if key != annotator and project.annotator(key).scored]
        displaced = (*others, *(key for settings in project.annotators.values() for key in settings.stands_for))
        annotators = {key: replace(project.annotator(key), scored=False, stands_for=()) for key in everyone}
        annotators[annotator] = replace(annotators[annotator], scored=True, stands_for=tuple(dict.fromkeys(displaced)))
        text = f"{project.annotator_names(everyone)[annotator]} is now the ground truth, for scores, Teach and exports."
        workspace.edit_and_say(replace(project, annotators=annotators, use_revisions=True), "Ground truth", text)
        then()

    workspace.jobs.run(find, ends_with_project=True)


def step_error_or_dispute(workspace: Workspace, by: int) -> None:
    shown = workspace.shown
    has_errors = shown.result is not None and shown.view.shows == "errors" and not annotating(workspace).dispute
    is_settling = shown.mode.edits_truth and not shown.is_blind and not has_errors
    (step_dispute if is_settling else step_region)(workspace, by)


def step_dispute(workspace: Workspace, by: int) -> None:
    def advance() -> None:
        disputes, current = aids(workspace).disputes, annotating(workspace).dispute
        ahead = [dispute for dispute in disputes[::by] if current is None or _comes_after(dispute, current, by)]
        workspace.choose(AnnotateView, dispute=ahead[0] if ahead else None)
        if not ahead:
            workspace.said.emit("That was the last disputed place here." if current else "Nothing is disputed here.")

    workspace.hold_image()
    workspace.choose(AnnotateView, settling=True, blind=False)
    workspace.inspector.in_turn(advance, needs_picture=True)


def settle(workspace: Workspace, is_edge: bool) -> None:
    """The active annotator takes one side, and the next place is shown."""
    take_side(workspace, is_edge)
    step_dispute(workspace, 1)


def take_side(workspace: Workspace, is_edge: bool) -> None:
    label = annotating(workspace).label

    def decide() -> None:
        opened, dispute = editable(workspace), annotating(workspace).dispute
        if opened and dispute:
            radius = workspace.project.protocol.radius(opened.shape)
            revise(workspace, opened, "Settle", lambda old: _settled(old, dispute, is_edge, radius, label), every=False)

    workspace.inspector.in_turn(decide, needs_picture=True)


def _comes_after(dispute: Dispute, other: Dispute, by: int) -> bool:
    return dispute.rank > other.rank if by > 0 else dispute.rank < other.rank


def _settled(drawing: Drawing, dispute: Dispute, is_edge: bool, radius: float, label: str | None) -> Drawing:
    drawn, shape = drawing.pixel_array, drawing.shape
    if not is_edge:
        return erased(drawing, drawn[within(drawn, mask_of(dispute.pixels, shape), radius)])
    lacking = dispute.pixels[~within(dispute.pixels, mask_of(drawn, shape), radius)]
    return drawing.with_adopted(Drawing(shape, pack(lacking)), None, label)
