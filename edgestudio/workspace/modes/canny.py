"""Canny: tuning a setting by eye."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgestudio.core.edges.sweep import prepare, sweep, sweep_binary
from edgestudio.core.maps import pixels_of
from edgestudio.detectors.canny import CannyStages, step_response
from edgestudio.render.canny_stages import hysteresis_layers, stage_picture
from edgestudio.render.layers import layer
from edgestudio.workspace.modes.mode import Mode
from edgestudio.workspace.modes.review import REVIEWED
from edgestudio.workspace.scene import Inspection, Scene
from edgestudio.workspace.scene_builder import SceneBuilder

HISTOGRAM_BINS = 96


def _scenes(builder: SceneBuilder) -> Iterator[Inspection]:
    canny, protocol, truth = builder.project.canny, builder.project.protocol, builder.truth
    stages, edges = builder.canny_stages(), builder.canny_edges()
    scene = replace(_stage_scene(builder, stages, edges), title=canny.name, stages=stages)
    inspection = replace(builder.bare(), own=scene)
    if truth is None or builder.is_large:
        yield inspection
    if truth:
        frame = sweep_binary(edges, truth.maps, protocol, truth.ignore, builder.stop).frame(0)
        if builder.options.shows == "errors":
            scene = replace(scene, layers=builder.error_scene(frame).layers)
        inspection = replace(inspection, own=builder.with_matching(scene, frame))
        yield inspection
        if not builder.is_large:  # there it would hold up the next move of a slider
            key = stages, builder.opened, canny.ratio, protocol
            inspection = replace(inspection, counts=builder.memo.get("canny curve", key, lambda: _counts(builder)))
    histogram = builder.memo.get("histogram", stages, lambda: _histogram(stages))
    yield replace(inspection, histogram=histogram, is_complete=True)


def _stage_scene(builder: SceneBuilder, stages: CannyStages, edges: np.ndarray) -> Scene:
    opened, shows = builder.opened, builder.options.shows
    if shows in ("errors", "edges"):
        return Scene(opened.picture, (layer("edges", pixels_of(edges), opened.shape),))
    if shows == "hysteresis":
        return Scene(opened.picture, tuple(hysteresis_layers(stages, builder.project.canny)))
    if shows == "photo":
        return Scene(opened.picture)
    return Scene(builder.memo.get("stage", (stages, shows), lambda: stage_picture(stages, shows)))


def _counts(builder: SceneBuilder) -> np.ndarray:
    truth, protocol = builder.truth, replace(builder.project.protocol, nms="none")
    assert truth is not None
    soft = prepare(builder.canny_stages().soft_map(builder.project.canny.ratio), protocol)
    return sweep(soft, truth.maps, protocol, ignore=truth.ignore, stop=builder.stop).counts()


def _histogram(stages: CannyStages) -> tuple[np.ndarray, np.ndarray]:
    magnitudes = stages.ridge[1]
    top = max(float(magnitudes.max(initial=0)), step_response(stages.sigma) / 10)
    return np.histogram(magnitudes, HISTOGRAM_BINS, (0, top))


CANNY = Mode(
    name="canny",
    title="Canny",
    views={
        "errors": "Errors",
        "edges": "Edges",
        "photo": "Photo",
        "smoothed": "Smoothed",
        "magnitude": "Gradient magnitude",
        "direction": "Gradient direction",
        "ridge": "Ridge",
        "hysteresis": "Hysteresis",
    },
    first_view=lambda has_truth, had_errors: "errors" if has_truth else "edges",
    scenes=_scenes,
    columns=lambda columns, view: [*columns.f(), *columns.precision_and_recall()],
    progress=REVIEWED,
    tunes_detector=True,
)
