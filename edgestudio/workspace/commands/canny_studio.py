"""The commands of the Canny studio."""

from dataclasses import replace

from edgestudio.core.sampling import spread
from edgestudio.detectors.canny import MAX_MAGNITUDE, Canny, step_response
from edgestudio.detectors.canny_code import cpp_code, python_code
from edgestudio.detectors.gradients import Gradient
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.photos import Photo
from edgestudio.project.model import RunSpec
from edgestudio.workspace.workspace import Workspace

MOST_PINNED = 8


def set_canny(workspace: Workspace, canny: Canny) -> None:
    workspace.hold_image()
    workspace.edit(replace(workspace.project, canny=canny), "Canny setting", merge=True)


def set_thresholds(workspace: Workspace, low: float | None = None, high: float | None = None) -> None:
    """With one of the two, the other keeps the locked ratio, or else stays where it is until it is pushed."""
    canny = workspace.project.canny
    if (low is None) != (high is None) and workspace.view.lock_ratio and canny.ratio:
        high = round(min((low or 0) / canny.ratio, MAX_MAGNITUDE), 6) if high is None else high
        set_canny(workspace, replace(canny, high=high))
        return
    high = max(canny.high or 0, low or 0) if high is None else high
    low = min(canny.low if low is None else low, high)
    set_canny(workspace, replace(canny, high=high, ratio=low / high if high else canny.ratio))


def set_high_share(workspace: Workspace, threshold: float) -> None:
    """Sets `high` from a threshold of the soft map, keeping the ratio that made its curve."""
    canny = workspace.project.canny
    set_canny(workspace, replace(canny, high=round(threshold * step_response(canny.sigma), 1)))


def start_from(workspace: Workspace, method: str) -> None:
    """`median` or `otsu`, on the photo on screen."""

    def start() -> None:
        if workspace.inspection and (stages := workspace.inspection.own.stages):
            low, high = stages.median_thresholds() if method == "median" else stages.otsu_thresholds()
            set_thresholds(workspace, round(low, 1), round(high, 1))

    workspace.inspector.in_turn(start, needs_picture=True)


def keep_as_run(workspace: Workspace, name: str) -> None:
    project = workspace.project
    run = RunSpec(
        name.strip() or project.canny.name, detector=Pipeline((project.canny,)), tuned_on=project.canny_tuned_on
    )
    workspace.edit(project.with_runs(run), "Keep as a run")


def add_gradient_run(workspace: Workspace, operator: type[Gradient]) -> None:
    detector = operator(channel=workspace.project.canny.channel, white=workspace.project.canny.white)
    workspace.edit(workspace.project.with_runs(RunSpec(detector.name, detector=Pipeline((detector,)))), "Add run")


def toggle_pin(workspace: Workspace, image: str | None) -> None:
    project, attachment, pinned = workspace.project, workspace.attachment, pinned_photos(workspace)
    if image in pinned:
        kept = tuple(key for key in project.pinned if attachment.image_of(key) != image)
        workspace.edit(replace(project, pinned=kept), "Unpin")
    elif len(pinned) >= MOST_PINNED:
        workspace.said.emit(f"The contact sheet holds {MOST_PINNED} photos. Unpin one first.")
    elif image in workspace.evaluation.dataset.photos:
        workspace.edit(replace(project, pinned=(*project.pinned, attachment.images[image].key())), "Pin")


def pin_several(workspace: Workspace) -> None:
    if photos := sorted(workspace.evaluation.dataset.photos):
        keys = tuple(workspace.attachment.images[image].key() for image in spread(photos, 4))
        workspace.edit(replace(workspace.project, pinned=keys), "Pin")


def is_deep(workspace: Workspace) -> bool:
    photo = workspace.inspection.opened.photo if workspace.inspection else None
    return photo is not None and photo.itemsize > 1


def code(workspace: Workspace, language: str) -> str:
    return (python_code if language == "Python" else cpp_code)(workspace.project.canny, is_deep(workspace))


def pinned_photos(workspace: Workspace) -> dict[str, Photo]:
    photos = workspace.evaluation.dataset.photos
    images = map(workspace.attachment.image_of, workspace.project.pinned)
    return {image: photos[image] for image in images if image in photos}
