"""Annotate: drawing and correcting truth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import pixels_of
from edgestudio.project.ids import LIVE_RUN, RunKey
from edgestudio.project.runs import Run
from edgestudio.project.work import ImageWork
from edgestudio.render.layers import layer
from edgestudio.workspace.columns import Column, Columns
from edgestudio.workspace.modes.mode import Mode, Progress
from edgestudio.workspace.run_scenes import predicted_pixels, run_scenes
from edgestudio.workspace.scene import Inspection
from edgestudio.workspace.scene_builder import SceneBuilder
from edgestudio.workspace.view import ViewState


def _scenes(builder: SceneBuilder) -> Iterator[Inspection]:
    adoptable = _adoptable(builder)
    for inspection in run_scenes(builder):
        if adoptable:
            candidates = layer("to adopt", adoptable[1], builder.opened.shape, 0.8)
            scene = replace(inspection.own, layers=(candidates, *inspection.own.layers))
            inspection = replace(inspection, own=scene, adoptable=adoptable)
        yield inspection


def _adoptable(builder: SceneBuilder) -> tuple[RunKey, np.ndarray] | None:
    run = builder.request.own
    if builder.options.adopts == "canny":
        return RunKey(LIVE_RUN), pixels_of(thin(builder.canny_edges() != 0))
    if builder.options.adopts == "run" and run:
        return run.key, predicted_pixels(builder, run)
    return None


def _columns(columns: Columns, view: ViewState) -> list[Column]:
    return [] if view.blind else [*columns.f(), *columns.annotators_agreement()]


def _mark(work: ImageWork, run: Run | None) -> str | None:
    if not work.drawings:
        return None
    return "done" if all(drawing.done for drawing in work.drawings.values()) else "drawn"


def _summary(marks: dict[str, str], total: int) -> str:
    return f"{sum(mark == 'done' for mark in marks.values()):,} done"


ANNOTATE = Mode(
    name="annotate",
    title="Annotate",
    views={
        "truth": "Truth by annotator",
        "errors": "Errors",
        "revisions": "Against the original",
        "consensus": "Consensus",
        "photo": "Photo",
    },
    first_view=lambda has_truth, had_errors: "errors" if had_errors else "truth",
    scenes=_scenes,
    columns=_columns,
    progress=Progress(_mark, _summary),
    first_tool="pen",
    edits_truth=True,
)
