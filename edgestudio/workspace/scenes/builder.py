"""What the modes share when they turn a request for one image into scenes. It runs in the background."""

from dataclasses import replace

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.core.metrics.scores import point_of
from edgestudio.detectors.detection import Detection
from edgestudio.evaluation.edges.inspection import consensus_map
from edgestudio.render.errors import error_layers, match_lines
from edgestudio.render.layers import PixelLayer
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.scenes import truth_layers
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.scenes.scene import ImageRequest, Inspection, Scene

LARGE = 1_000_000  # pixels; above it, what needs no matching is shown before the matching is done
DIMMED_FOR_DRAWING = 0.8  # faint edges of the photo must stay visible


class SceneBuilder:
    def __init__(self, request: ImageRequest, opened: OpenImage, memo: Memo, job: Job) -> None:
        self.request, self.opened, self.memo, self.job, self.stop = request, opened, memo, job, job.stop
        self.options, self.project = request.options, request.project
        self.truth = opened.truth if opened.truth and opened.truth.scored else None
        self.is_large = opened.shape[0] * opened.shape[1] > LARGE

    def bare(self) -> Inspection:
        return Inspection(self.opened, Scene(self.opened.picture), problem=self.opened.problem)

    def before_matching(self) -> Inspection:
        """What can be shown while the kernels compile. Whoever draws must see their strokes."""
        if self.options.editing is None or self.options.shows == "photo":
            return self.bare()
        return replace(self.bare(), scene=self.truth_scene("truth"))

    def error_scene(self, frame: Frame, only: Errors | None = None) -> Scene:
        assert self.truth is not None
        errors = error_layers(frame, self._votes(), len(self.truth.scored), self.options.palette, only)
        return Scene(self.opened.picture, (*truth_layers.ignored_layers(self.opened), *errors, *self.active_layers()))

    def truth_scene(self, shows: str | None = None) -> Scene:
        opened, options = self.opened, replace(self.options, shows=shows or self.options.shows)
        if options.shows == "photo":
            return Scene(opened.picture)
        if options.shows == "revisions":
            layers = truth_layers.revision_layers(opened, self.request)
        elif options.shows == "consensus" and self.truth and not options.is_blind:
            layers = truth_layers.consensus_layers(self._votes(), len(self.truth.scored))
        else:
            layers = truth_layers.annotator_layers(opened, self.request, alone=options.is_blind)
        scene = Scene(opened.picture, (*truth_layers.ignored_layers(opened), *layers))
        return replace(scene, dimmed=DIMMED_FOR_DRAWING) if options.editing else scene

    def with_matching(self, scene: Scene, frame: Frame | None) -> Scene:
        if frame is None:
            return scene
        shapes = (match_lines(frame),) if self.options.match_lines else ()
        return replace(scene, frame=frame, point=point_of(frame.counts, self.project.protocol.beta), shapes=shapes)

    def active_layers(self) -> list[PixelLayer]:
        """What the active annotator drew, while truth is being edited."""
        return truth_layers.annotator_layers(self.opened, self.request, alone=True)

    def detection(self) -> Detection:
        if (exposure := self.opened.exposure) is None:
            name = self.opened.name
            raise InputError(
                f"A detector runs on the photo, and {name} has none. Add photos with File ▸ Edit data and runs."
            )
        return self.memo.get("detection", Identity(exposure), lambda: Detection(exposure))

    def _votes(self) -> np.ndarray:
        truth, protocol = self.truth, self.project.protocol
        assert truth is not None
        return self.memo.get("votes", (self.opened, protocol), lambda: consensus_map(truth, protocol))
