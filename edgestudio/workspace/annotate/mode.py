"""Annotate: drawing and correcting ground truth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.memo import Identity
from edgestudio.core.metrics.consensus import Dispute, disputes
from edgestudio.project.ids import DEFAULT_ANNOTATOR, is_added
from edgestudio.project.model import Project
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.stroke_index import index_of
from edgestudio.project.work.strokes import stroke_lengths, totals_by_label
from edgestudio.render.layers import dashed_layer
from edgestudio.workspace.annotate.candidates import Candidates, Proposer
from edgestudio.workspace.annotate.view import NEEDED, Aids, AnnotateView, Offer, offer_of, proposer_of
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.runs import inspected_run, run_scenes
from edgestudio.workspace.scenes.scene import Editing, Inspection, Scene
from edgestudio.workspace.scenes.truth_layers import active_drawing
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import ViewState


@dataclass(frozen=True)
class _Request:
    offer: Offer | None  # while the tool for adopting is in hand
    proposer: Proposer | None
    follows: str | None  # while the scissors are in hand
    lists_disputes: bool


class Annotate(Mode):
    name, title, view_type, first_tool, edits_truth = "annotate", "Annotate", AnnotateView, "pen", True

    def opens(self, project: Project) -> bool:
        return project.has_only_photos and any(work.drawings for work in project.work.values())

    def views(self, project: Project) -> dict[str, str]:
        return {
            "truth": "Ground truth by annotator",
            "errors": "Errors",
            "revisions": "Against the original",
            "consensus": "Consensus",
            "photo": "Photo",
        }

    def first_view(self, project: Project, has_truth: bool, had_errors: bool) -> str:
        return "errors" if had_errors else "truth"

    def entered(self, screen: Screen) -> ViewState:
        """New strokes take the label of the picked class, since without it they would belong to no class."""
        edge_class = screen.evaluation.edge_class
        return screen.view.with_choices(AnnotateView, label=edge_class.name) if edge_class else screen.view

    def settled(self, screen: Screen) -> ViewState:
        """The best threshold for ground truth that is half drawn means nothing, so proposals do not follow it."""
        view, result = screen.view, screen.result
        if result and view.threshold is None and (view.tool == "adopt" or not screen.project.data.gt):
            return replace(view, threshold=result.taught_threshold or screen.threshold)
        return view

    def editing(self, view: ViewState) -> Editing:
        return Editing(view.of(AnnotateView).annotator, view.of(AnnotateView).blind)

    def request(self, screen: Screen, image: str) -> _Request:
        tool, choices = screen.view.tool, screen.view.of(AnnotateView)
        offer = offer_of(screen) if tool == "adopt" else None
        return _Request(
            offer,
            proposer_of(screen) if offer else None,
            choices.follows if tool == "scissors" else None,
            choices.settling,
        )

    def scenes(self, builder: SceneBuilder) -> Iterator[Inspection]:
        """The picture comes first, and then what the tools and the panels need."""
        opened, asked = builder.opened, builder.request.of_mode
        if asked.offer:
            builder.job.wait_for_kernels()
        drawing, candidates = active_drawing(opened, builder.request), _candidates(builder)
        candidates = candidates and candidates.beside(drawing)
        offered = np.setdiff1d(candidates.drawing.pixel_array, drawing.pixel_array) if candidates else None
        for plain in run_scenes(builder):
            scene = plain.scene if offered is None else _with_offered(plain.scene, offered, builder)
            inspection = replace(plain, scene=scene, of_mode=Aids(candidates), is_complete=False)
            yield inspection
        strokes = index_of(drawing).strokes
        totals = totals_by_label(strokes, stroke_lengths(strokes, opened.shape))
        aids = Aids(candidates, None, totals, _disputes(builder))
        yield replace(inspection, of_mode=aids, is_complete=True)
        if candidates:
            index_of(candidates.drawing)
        if asked.follows and (photo := opened.photo) is not None:
            builder.job.wait_for_kernels()
            key = Identity(photo), asked.follows
            scissors = builder.memo.get("scissors", key, lambda: Scissors(photo, asked.follows))
            yield replace(inspection, of_mode=replace(aids, scissors=scissors), is_complete=True)

    def columns(self, screen: Screen, columns: Columns) -> list[Column]:
        if screen.is_blind:
            return []
        ranks = {image: float(rank) for rank, image in enumerate(screen.view.of(AnnotateView).needed, 1)}
        needed = [Column(NEEDED, columns.as_column(ranks), ".0f")] if ranks else []
        return [*columns.f(), *columns.annotators_agreement(), *needed]

    def mark(self, screen: Screen, work: ImageWork) -> str | None:
        """Each annotator has their own progress."""
        annotator = _marked_annotator(screen)
        done = [
            drawing.done
            for name, drawing in work.drawings.items()
            if (name == annotator if annotator else name == DEFAULT_ANNOTATOR or not is_added(name))
        ]
        return None if not done else "done" if all(done) else "drawn"

    def progress(self, screen: Screen, marks: dict[str, str]) -> str:
        """Imported ground truth is always done, so there the marks count revisions."""
        has_files = screen.project.data.gt and all(source.files for source in screen.dataset.truth.values())
        is_imported = has_files and not is_added(_marked_annotator(screen) or "")
        return f"{list(marks.values()).count('done'):,} {'revised' if is_imported else 'done'}"


def _marked_annotator(screen: Screen) -> str | None:
    """The annotator whose progress the image table shows. None stands for those of the ground truth files."""
    first = None if screen.project.data.gt else next(filter(is_added, screen.project.annotators), None)
    return screen.view.of(AnnotateView).annotator or first


def _with_offered(scene: Scene, pixels: np.ndarray, builder: SceneBuilder) -> Scene:
    offered = dashed_layer("to adopt", pixels, builder.opened.shape)
    return replace(scene, layers=(offered, *(layer for layer in scene.layers if layer.name != offered.name)))


def _candidates(builder: SceneBuilder) -> Candidates | None:
    offer, run = builder.request.of_mode.offer, builder.request.run
    if offer is None:
        return None
    if offer.annotator:
        return Candidates(builder.request.drawings.get(offer.annotator) or builder.opened.unedited(offer.annotator))
    if offer.kind == "studio":
        raw = builder.detection().edges(builder.project.pipeline)
    elif run:
        raw = inspected_run(builder, run).raw
    else:
        return None
    opened, proposer = builder.opened, builder.request.of_mode.proposer
    key = Identity(raw), Identity(opened.ignore), proposer
    return builder.memo.get("candidates", key, lambda: proposer.candidates(raw, opened.photo, opened.ignore))


def _disputes(builder: SceneBuilder) -> tuple[Dispute, ...]:
    truth = builder.truth
    if truth is None or len(truth.scored) < 2 or builder.options.is_blind or not builder.request.of_mode.lists_disputes:
        return ()
    return tuple(disputes(truth.maps, builder.project.protocol.radius(truth.shape)))
