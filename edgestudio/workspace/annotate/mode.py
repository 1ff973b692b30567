"""Annotate: drawing and correcting truth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.memo import Identity
from edgestudio.core.metrics.consensus import Dispute, disputes
from edgestudio.project.ids import is_added
from edgestudio.project.runs.run import Run
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.lengths import stroke_lengths, totals_by_label
from edgestudio.project.work.stroke_index import index_of
from edgestudio.render.layers import dashed_layer
from edgestudio.workspace.annotate.candidates import Candidates
from edgestudio.workspace.mode import Mode, Progress
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.runs import inspected_run, run_scenes
from edgestudio.workspace.scenes.scene import Inspection, Scene
from edgestudio.workspace.scenes.truth_layers import active_drawing
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import ViewState


def _scenes(builder: SceneBuilder) -> Iterator[Inspection]:
    """The picture comes first, and then what the tools and the panels need."""
    opened, follows = builder.opened, builder.options.follows
    drawing, candidates = active_drawing(opened, builder.request), _candidates(builder)
    offered = np.setdiff1d(candidates.drawing.pixel_array, drawing.pixel_array) if candidates else None
    for plain in run_scenes(builder):
        scene = plain.own if offered is None else _with_offered(plain.own, offered, builder)
        inspection = replace(plain, own=scene, candidates=candidates, is_complete=False)
        yield inspection
    strokes = index_of(drawing).strokes
    totals = totals_by_label(strokes, stroke_lengths(strokes, opened.shape))
    inspection = replace(inspection, totals=totals, disputes=_disputes(builder), is_complete=True)
    yield inspection
    if candidates:
        index_of(candidates.drawing)
    if follows and (photo := opened.photo) is not None:
        scissors = builder.memo.get("scissors", (Identity(photo), follows), lambda: Scissors(photo, follows))
        yield replace(inspection, scissors=scissors)


def _with_offered(scene: Scene, pixels: np.ndarray, builder: SceneBuilder) -> Scene:
    offered = dashed_layer("to adopt", pixels, builder.opened.shape)
    return replace(scene, layers=(offered, *(one for one in scene.layers if one.name != offered.name)))


def _candidates(builder: SceneBuilder) -> Candidates | None:
    offer, run = builder.options.offer, builder.request.own
    if offer is None:
        return None
    if offer.annotator:
        return Candidates(builder.request.drawings.get(offer.annotator) or builder.opened.unedited(offer.annotator))
    if offer.kind == "studio":
        return Candidates.of_studio(builder.detection().edges(builder.project.pipeline), builder.project.protocol)
    return Candidates.of_run(run.key, inspected_run(builder, run).prepared, run.protocol, run.index) if run else None


def _disputes(builder: SceneBuilder) -> tuple[Dispute, ...]:
    truth = builder.truth
    if truth is None or len(truth.scored) < 2 or builder.options.blind or not builder.options.lists_disputes:
        return ()
    return tuple(disputes(truth.maps, builder.project.protocol.radius(truth.shape)))


def _columns(columns: Columns, view: ViewState) -> list[Column]:
    return [] if view.blind else [*columns.f(), *columns.annotators_agreement()]


def _mark(work: ImageWork, run: Run | None, annotator: str | None) -> str | None:
    """Each person has their own."""
    own = [
        drawing for name, drawing in work.drawings.items() if (name == annotator if annotator else not is_added(name))
    ]
    if not own:
        return None
    return "done" if all(drawing.done for drawing in own) else "drawn"


def _summary(marks: dict[str, str], total: int, is_imported: bool) -> str:
    """Imported truth is always done, so there the marks count revisions."""
    return f"{sum(mark == 'done' for mark in marks.values()):,} {'revised' if is_imported else 'done'}"


ANNOTATE = Mode(
    name="annotate",
    title="Annotate",
    views=lambda project: {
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
