"""The commands of the detector studio."""

from dataclasses import replace

from edgestudio.core.sampling import spread
from edgestudio.detectors.canny import MAX_MAGNITUDE, Canny
from edgestudio.detectors.operations import automatic_high
from edgestudio.detectors.pipeline import STARTING_POINTS, Pipeline, phase_of
from edgestudio.detectors.step import Detector, Step
from edgestudio.files.photos import Photo
from edgestudio.project.runs.detector import detector_run
from edgestudio.workspace.studio.mode import Strengths, StudioView
from edgestudio.workspace.workspace import Workspace

MOST_PINNED = 8
FIRST_LEVEL = 0.13


def set_pipeline(workspace: Workspace, pipeline: Pipeline, label: str = "Setting", index: int | None = None) -> None:
    """Replaces the pipeline. An `index` means that the steps have changed, and selects that step."""
    workspace.hold_image()
    workspace.edit(replace(workspace.project, pipeline=pipeline), label, merge=index is None)
    if index is not None:
        workspace.choose(StudioView, step=index)


def selected_index(workspace: Workspace) -> int:
    """The index of the step whose values are under the sliders: the detector, until another is picked."""
    pipeline, index = workspace.project.pipeline, workspace.view.of(StudioView).step
    return index if index is not None and index < len(pipeline.steps) else pipeline.steps.index(pipeline.detector)


def set_value(workspace: Workspace, key: str, value: object) -> None:
    pipeline, index = workspace.project.pipeline, selected_index(workspace)
    step = pipeline.steps[index].with_values(**{key: value})
    if isinstance(step, Detector) and step.level is None:  # automatic thresholds were switched off
        step = step.at_level(FIRST_LEVEL)
    set_pipeline(workspace, pipeline.with_step(index, step))


def start_with(workspace: Workspace, name: str) -> None:
    pipeline = Pipeline.parse(STARTING_POINTS[name])
    set_pipeline(workspace, pipeline, "Starting point", pipeline.steps.index(pipeline.detector))


def add_step(workspace: Workspace, kind: type[Step]) -> None:
    """Adds a step as the last of its phase. A detector replaces the one that is there."""
    pipeline, step = workspace.project.pipeline, kind()
    index = sum(phase_of(present) <= phase_of(kind) for present in pipeline.steps)
    if isinstance(step, Detector):
        step = step.with_values(precision="float") if isinstance(step, Canny) else step
        detector = step.with_values(white=pipeline.detector.white_level).at_level(FIRST_LEVEL)
        set_pipeline(workspace, pipeline.with_detector(detector), "Detector", index - 1)
    else:
        switched = pipeline.switched
        set_pipeline(workspace, Pipeline.of([*switched[:index], (step, True), *switched[index:]]), "Add a step", index)


def remove_step(workspace: Workspace) -> None:
    switched, index = workspace.project.pipeline.switched, selected_index(workspace)
    del switched[index]
    set_pipeline(workspace, Pipeline.of(switched), "Remove a step", min(index, len(switched) - 1))


def can_move(workspace: Workspace, by: int) -> bool:
    steps, index = workspace.project.pipeline.steps, selected_index(workspace)
    return 0 <= index + by < len(steps) and phase_of(steps[index]) == phase_of(steps[index + by])


def move_step(workspace: Workspace, by: int) -> None:
    switched, index = workspace.project.pipeline.switched, selected_index(workspace)
    switched.insert(index + by, switched.pop(index))
    set_pipeline(workspace, Pipeline.of(switched), "Move a step", index + by)


def switch_step(workspace: Workspace, index: int) -> None:
    pipeline = workspace.project.pipeline
    set_pipeline(workspace, replace(pipeline, off=tuple(sorted({*pipeline.off} ^ {index}))), "Switch a step", index)


def set_level(workspace: Workspace, level: float) -> None:
    """Sets the detector's level from a threshold of its soft map."""
    set_pipeline(workspace, workspace.project.pipeline.at_level(min(max(round(level, 4), 0.001), 1)))


def set_thresholds(workspace: Workspace, low: float | None = None, high: float | None = None) -> None:
    """Sets Canny's thresholds. If one is given, the other keeps the locked ratio, or else stays until pushed."""
    pipeline, canny = workspace.project.pipeline, workspace.project.pipeline.canny
    if canny is None:
        return
    if (low is None) != (high is None) and workspace.view.of(StudioView).lock_ratio and canny.ratio:
        high = round(min((low or 0) / canny.ratio, MAX_MAGNITUDE), 6) if high is None else high
        set_pipeline(workspace, pipeline.with_detector(replace(canny, high=high)))
        return
    high = max(canny.high or 0, low or 0) if high is None else high
    low = min(canny.low if low is None else low, high)
    ratio = low / high if high else canny.ratio
    set_pipeline(workspace, pipeline.with_detector(replace(canny, high=high, ratio=ratio)))


def start_from(workspace: Workspace, method: str) -> None:
    """Sets Canny's thresholds by the method `median` or `otsu`, from the photo on screen."""

    def start() -> None:
        if workspace.inspection and (strengths := workspace.inspection.of(Strengths).values) is not None:
            high = min(automatic_high(strengths, method), MAX_MAGNITUDE)
            set_thresholds(workspace, round(high / 2, 1), round(high, 1))

    workspace.inspector.in_turn(start, needs_picture=True)


def keep_as_run(workspace: Workspace, name: str) -> None:
    project = workspace.project
    run = detector_run(project.pipeline.active, name, project.pipeline_tuned_on)
    text = f"The run {run.name} was added to the list of methods. You can compare it in Review."
    workspace.edit_and_say(project.with_runs(run), "Keep as a run", text)


def toggle_pin(workspace: Workspace, image: str | None) -> None:
    project, attachment, pinned = workspace.project, workspace.attachment, pinned_photos(workspace)
    if image in pinned:
        kept = tuple(key for key in project.pinned if attachment.image_of(key) != image)
        workspace.edit(replace(project, pinned=kept), "Unpin")
    elif len(pinned) >= MOST_PINNED:
        workspace.said.emit(f"The contact sheet holds {MOST_PINNED} photos. Unpin one first.")
    elif image in workspace.dataset.photos:
        workspace.edit(replace(project, pinned=(*project.pinned, attachment.images[image].key())), "Pin")


def pin_several(workspace: Workspace) -> None:
    if photos := sorted(workspace.dataset.photos):
        keys = tuple(workspace.attachment.images[image].key() for image in spread(photos, 4))
        workspace.edit(replace(workspace.project, pinned=keys), "Pin")


def is_deep(workspace: Workspace) -> bool:
    photo = workspace.inspection.opened.photo if workspace.inspection else None
    return photo is not None and photo.itemsize > 1


def pinned_photos(workspace: Workspace) -> dict[str, Photo]:
    photos = workspace.dataset.photos
    images = map(workspace.attachment.image_of, workspace.project.pinned)
    return {image: photos[image] for image in images if image in photos}
