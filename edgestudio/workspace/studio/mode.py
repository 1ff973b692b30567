"""The studio: tuning a setting by eye."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.edges.sweep import Frame, prepare, sweep, sweep_binary
from edgestudio.core.maps import as_bytes, pixels_of, shape_of
from edgestudio.core.memo import Identity
from edgestudio.core.metrics.regions import Box
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.canny import step_response
from edgestudio.detectors.detection import Detection
from edgestudio.detectors.operations import at_size
from edgestudio.evaluation.survey.detectors import nms_for
from edgestudio.project.data.truth import Truth
from edgestudio.project.ids import LIVE_RUN
from edgestudio.project.model import Project
from edgestudio.project.runs.detector import DetectorSource
from edgestudio.project.runs.maps import is_dimmed_by
from edgestudio.project.runs.run import RunSpec
from edgestudio.render.canny_stages import hysteresis_layers, stage_picture
from edgestudio.render.layers import layer
from edgestudio.render.overlay import displayable
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.scene import ImageRequest, Inspection, Scene
from edgestudio.workspace.scenes.truth_layers import ignored_layers
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.studio.draft import draft_of
from edgestudio.workspace.view import ModeView

HISTOGRAM_BINS = 96
_STAGES = {
    "smoothed": "Smoothed",
    "magnitude": "Gradient magnitude",
    "direction": "Gradient direction",
    "ridge": "Ridge",
    "hysteresis": "Hysteresis",
}


@dataclass(frozen=True)
class StudioView(ModeView):
    lock_ratio: bool = True
    step: int | None = None  # the index of the pipeline's selected step
    sheet_in_centre: bool = False


@dataclass(frozen=True, eq=False)
class Strengths:
    values: np.ndarray | None = None  # the magnitudes on Canny's ridge, or the values of another detector's map
    histogram: tuple[np.ndarray, np.ndarray] | None = None


@dataclass(frozen=True)
class _Request:
    step: int | None  # while the picture after a step is shown
    is_scored: bool  # False while a question is open, since any score would be that of one unchosen answer


class Studio(Mode):
    name, title, view_type, tunes_detector = "canny", "Detector", StudioView, True

    def opens(self, project: Project) -> bool:
        return project.has_only_photos

    def views(self, project: Project) -> dict[str, str]:
        """Canny has stages, and any other detector a soft map."""
        pipeline, views = project.pipeline, {"errors": "Errors"} if project.has_ground_truth else {}
        views |= {"edges": "Edges", "photo": "Photo"}
        views |= {"step": "After this step"} if len(pipeline.steps) > 1 else {}
        return views | (_STAGES if pipeline.canny else {"magnitude": "Edge strength"})

    def first_view(self, project: Project, has_truth: bool, had_errors: bool) -> str:
        return "errors" if has_truth else "edges"

    def scored_project(self, project: Project) -> Project:
        """The setting under the sliders is scored as a further run."""
        source = DetectorSource(project.pipeline.active, project.pipeline_tuned_on)
        live = RunSpec(f"{project.pipeline.detector.title} (live)", source, id=LIVE_RUN)
        return replace(project, runs=(*project.runs, live))

    def request(self, screen: Screen, image: str) -> _Request:
        step = screen.view.of(StudioView).step if screen.view.shows == "step" else None
        return _Request(
            step, not any(not question.runs or LIVE_RUN in question.runs for question in screen.scored.questions)
        )

    def progress(self, screen: Screen, marks: dict[str, str]) -> str:
        return ""

    def draft(self, request: ImageRequest, shown: Inspection, seen: Box) -> Scene | None:
        return draft_of(request, shown, seen)

    def scenes(self, builder: SceneBuilder) -> Iterator[Inspection]:
        pipeline, truth, detection = builder.project.pipeline, _truth(builder), builder.detection()
        stages = detection.stages(pipeline)
        if stages and stages.shape != builder.opened.shape:  # they are of a reduced photo
            stages = None
        scene = replace(_scene(builder, detection), title=pipeline.name, stages=stages)
        inspection = replace(builder.bare(), scene=scene, problem=builder.opened.problem or _dimness(builder))
        if truth is None or builder.is_large:
            yield inspection
        if truth:
            frame = _frame(builder, detection, truth)
            if builder.options.shows == "errors":
                scene = replace(scene, layers=builder.error_scene(frame).layers)
            inspection = replace(inspection, scene=builder.with_matching(scene, frame))
            yield inspection
            if not builder.is_large:  # there it would hold up the next move of a slider
                key = pipeline.curve, builder.opened, builder.project.protocol
                inspection = replace(inspection, counts=builder.memo.get("curve", key, lambda: _counts(builder, truth)))
        key_of_strengths = Identity(detection.stages(pipeline) or detection.response(pipeline)), builder.opened
        strengths = builder.memo.get("histogram", key_of_strengths, lambda: _histogram(builder, detection))
        yield replace(inspection, of_mode=strengths, is_complete=True)


def _truth(builder: SceneBuilder) -> Truth | None:
    return builder.truth if builder.request.of_mode.is_scored else None


def _scene(builder: SceneBuilder, detection: Detection) -> Scene:
    pipeline, shows = builder.project.pipeline, builder.options.shows
    stages = detection.stages(pipeline)
    if shows == "step":
        return _step_scene(builder, detection)
    if shows == "photo" or (shows == "errors" and _truth(builder) and not builder.is_large):  # errors follow at once
        return Scene(_picture(builder))
    if shows in ("errors", "edges"):
        return _edges_scene(builder, detection.edges(pipeline))
    if stages is None or pipeline.canny is None:
        return Scene(as_bytes(detection.response(pipeline)))
    if shows == "hysteresis" and stages.shape == builder.opened.shape:
        return Scene(_picture(builder), tuple(hysteresis_layers(stages, pipeline.canny)))
    stage = "ridge" if shows == "hysteresis" else shows
    return Scene(builder.memo.get("stage", (stages, stage), lambda: _enlarged(builder, stage_picture(stages, stage))))


def _step_scene(builder: SceneBuilder, detection: Detection) -> Scene:
    """The picture after the selected step."""
    pipeline, index = builder.project.pipeline, builder.request.of_mode.step
    filters = len(pipeline.filters)
    done = filters + 1 if index is None else sum(is_on for _, is_on in pipeline.switched[: index + 1])
    if done <= filters:
        filtered = detection.filtered(pipeline, done)
        key = Identity(filtered)
        return Scene(builder.memo.get("filtered", key, lambda: _enlarged(builder, displayable(filtered, 65535))))
    return _edges_scene(builder, detection.edges(pipeline, done - filters - 1))


def _edges_scene(builder: SceneBuilder, edges: np.ndarray) -> Scene:
    opened, pixels = builder.opened, pixels_of(edges)
    if opened.ignore is not None:
        pixels = pixels[~opened.ignore.ravel()[pixels]]
    return Scene(_picture(builder), (*ignored_layers(opened), layer("edges", pixels, opened.shape)))


def _picture(builder: SceneBuilder) -> np.ndarray | None:
    """The photo in 8 bits, scaled to the detector's white level."""
    exposure, white = builder.opened.exposure, builder.project.pipeline.detector.white_level
    if exposure is None or white == "auto":
        return builder.opened.picture
    return builder.memo.get("whitened", (Identity(exposure), white), lambda: displayable(exposure.values, white))


def _enlarged(builder: SceneBuilder, picture: np.ndarray) -> np.ndarray:
    photo = builder.opened.photo
    return picture if photo is None or shape_of(picture) == shape_of(photo) else at_size(picture, photo, True)


def _dimness(builder: SceneBuilder) -> str | None:
    exposure, pipeline = builder.opened.exposure, builder.project.pipeline
    if exposure is None or not is_dimmed_by(pipeline, exposure):
        return None
    return (
        f"White is {pipeline.detector.white_level:,}, and this photo reaches only {exposure.white:,}. Set it to auto."
    )


def _protocol(builder: SceneBuilder) -> Protocol:
    protocol = builder.project.protocol
    return replace(protocol, nms=nms_for(builder.project.pipeline.is_thin, protocol.nms))


def _frame(builder: SceneBuilder, detection: Detection, truth: Truth) -> Frame:
    """Matches the detector's edges as they are scored: a thick map goes through NMS before the threshold."""
    pipeline, protocol = builder.project.pipeline, _protocol(builder)
    if pipeline.canny or (protocol.nms, protocol.normalize) == ("none", "none"):
        return sweep_binary(detection.edges(pipeline), truth.maps, protocol, truth.ignore, builder.stop).frame(0)
    at = np.array([pipeline.detector.level or 0.5])
    swept = sweep(_prepared(builder), truth.maps, protocol, thresholds=at, ignore=truth.ignore, stop=builder.stop)
    return swept.frame(0)


def _prepared(builder: SceneBuilder) -> np.ndarray:
    soft, protocol = builder.detection().soft_map(builder.project.pipeline), _protocol(builder)
    return builder.memo.get("prepared", (Identity(soft), protocol), lambda: prepare(soft, protocol))


def _counts(builder: SceneBuilder, truth: Truth) -> np.ndarray:
    return sweep(_prepared(builder), truth.maps, _protocol(builder), ignore=truth.ignore, stop=builder.stop).counts()


def _histogram(builder: SceneBuilder, detection: Detection) -> Strengths:
    pipeline, ignore = builder.project.pipeline, builder.opened.ignore
    if stages := detection.stages(pipeline):
        (pixels, strengths), least_top = stages.ridge, step_response(stages.sigma) / 10
        if ignore is not None:
            strengths = strengths[at_size(ignore.view(np.uint8), stages.gradients[0], True).ravel()[pixels] == 0]
    else:
        soft, least_top = detection.response(pipeline), 0.1
        strengths = soft[soft > 0 if ignore is None else (soft > 0) & ~ignore]
    counts, edges = np.histogram(strengths, HISTOGRAM_BINS, (0, max(float(strengths.max(initial=0)), least_top)))
    return Strengths(strengths, (counts, edges.astype(float)))
