"""Several annotators' consensus, and settling the places where they differ."""

from dataclasses import replace

from edgestudio.core.maps import mask_of, pixels_of, within
from edgestudio.core.messages import InputError, count_text
from edgestudio.core.metrics.consensus import Dispute, consensus_of
from edgestudio.project.ids import new_annotator, unused_name
from edgestudio.project.work.drawing import Annotator, Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import pack
from edgestudio.workspace.annotate.annotation import edit_images, editable, erased, revise
from edgestudio.workspace.annotate.annotators import with_annotator
from edgestudio.workspace.workspace import Workspace


def build_consensus(workspace: Workspace) -> None:
    """A new annotator. It is not scored, since beside its makers it would count them twice."""
    project, dataset = workspace.project, workspace.evaluation.dataset
    annotator = new_annotator(project.annotators)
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
        workspace.said.emit(f"{settings.name} holds what most drew on {count_text(count, 'image')}. It is not scored.")

    if workspace.evaluation.agreement is None:
        raise InputError("A consensus needs an image that two scored annotators have drawn on.")
    workspace.edit(project, "Add annotator")
    workspace.show(annotator=annotator, every_annotator=False, shows="truth")
    edit_images(
        workspace,
        "Build the consensus",
        dataset.scored,
        agreed,
        add,
        report,
        lambda now: with_annotator(now, annotator, settings),
    )


def step_dispute(workspace: Workspace, by: int) -> None:
    def step() -> None:
        disputes, current = workspace.inspection.disputes if workspace.inspection else (), workspace.view.dispute
        ahead = [one for one in disputes[::by] if current is None or _comes_after(one, current, by)]
        workspace.show(dispute=ahead[0] if ahead else None)
        if not ahead:
            workspace.said.emit("That was the last disputed place here." if current else "Nothing is disputed here.")

    workspace.hold_image()
    workspace.show(settling=True, blind=False)
    workspace.inspector.in_turn(step, needs_picture=True)


def settle(workspace: Workspace, is_edge: bool) -> None:
    """The active annotator takes one side, and the next place is shown."""

    def decide() -> None:
        opened, dispute = editable(workspace), workspace.view.dispute
        if opened and dispute:
            radius = workspace.project.protocol.radius(opened.shape)
            revise(workspace, opened, "Settle", lambda one: _settled(one, dispute, is_edge, radius, label), every=False)

    label = workspace.view.label
    workspace.inspector.in_turn(decide, needs_picture=True)
    step_dispute(workspace, 1)


def _comes_after(one: Dispute, other: Dispute, by: int) -> bool:
    return one.rank > other.rank if by > 0 else one.rank < other.rank


def _settled(drawing: Drawing, dispute: Dispute, is_edge: bool, radius: float, label: str | None) -> Drawing:
    drawn, shape = drawing.pixel_array, drawing.shape
    if not is_edge:
        return erased(drawing, drawn[within(drawn, mask_of(dispute.pixels, shape), radius)])
    lacking = dispute.pixels[~within(dispute.pixels, mask_of(drawn, shape), radius)]
    return drawing.with_adopted(Drawing(shape, pack(lacking)), None, label)
