"""Turns a request for one image into scenes. It runs in the background."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edgestudio.core.edges.sweep import Frame, prepare, sweep, sweep_binary
from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import as_bytes, as_unit, pixels_of
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.core.metrics.regions import error_regions
from edgestudio.core.metrics.scores import point_of
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.detectors.canny import CannyStages, step_response
from edgestudio.evaluation.inspection import RunInspection, consensus_map, inspect_run
from edgestudio.files.fingerprints import signature
from edgestudio.project.model import Project
from edgestudio.project.sources import MapSource, TruthSource
from edgestudio.render.overlay import PixelLayer, difference_layers, error_layers, layer
from edgestudio.workspace import truth_layers
from edgestudio.workspace.open_image import Memo, OpenImage
from edgestudio.workspace.scene import Inspection, Scene
from edgestudio.workspace.view import SceneOptions

LARGE = 1_000_000  # pixels; above it, what needs no matching is shown before the matching is done
REGIONS = 60
DIMMED_FOR_DRAWING = 0.8  # faint edges of the photo must stay visible
HISTOGRAM_BINS = 96


@dataclass(frozen=True)
class RunRequest:
    name: str
    source: MapSource
    protocol: Protocol
    index: int  # of the threshold


@dataclass(frozen=True)
class Request:
    truth: TruthSource
    photo: Path | None
    project: Project
    options: SceneOptions
    own: RunRequest | None
    other: RunRequest | None
    other_at_once: bool
    files_seen: int


class Staging:
    def __init__(self, request: Request, opened: OpenImage, memo: Memo, stop: Stop) -> None:
        self._request, self._opened, self._memo, self._stop = request, opened, memo, stop
        self._options, self._project = request.options, request.project
        self._truth = opened.truth if opened.truth and opened.truth.scored else None
        self._is_large = opened.shape[0] * opened.shape[1] > LARGE

    def steps(self) -> Iterator[Inspection]:
        """Each is fuller than the one before, and the last is complete."""
        inspection = Inspection(self._opened, Scene(self._opened.picture), problem=self._opened.problem)
        try:
            yield from self._canny(inspection) if self._options.mode == "canny" else self._runs(inspection)
        except InputError as error:
            yield replace(
                inspection, own=self._truth_scene(), problem=inspection.problem or str(error), is_complete=True
            )

    def _runs(self, inspection: Inspection) -> Iterator[Inspection]:
        own, other = self._request.own, self._request.other
        if self._options.adopts == "canny":
            inspection = replace(inspection, adoptable=("Canny", pixels_of(thin(self._canny_edges() != 0))))
        if own is None:
            yield replace(inspection, own=self._with_adoptable(self._truth_scene(), inspection), is_complete=True)
            return
        if self._is_large and not self._memo.holds(("run", own.name), self._run_key(own)):
            yield replace(inspection, own=replace(self._truth_scene(), title=f"{own.name}: matching…"))
        seen = self._inspect(own)
        if self._options.adopts == "run":
            inspection = replace(inspection, adoptable=(own.name, self._predicted(seen, own.index)))
        scene, errors = self._run_scene(own)
        inspection = replace(inspection, own=self._with_adoptable(scene, inspection), counts=seen.counts)
        if other and (self._request.other_at_once or self._options.shows == "difference"):
            inspection = self._with_other(inspection, other)
        yield inspection
        if scene.frame:
            errors = errors or seen.errors(scene.frame, own.index)
            regions = error_regions(scene.frame, errors.of_kind(self._options.kind), REGIONS)
            inspection = replace(inspection, errors=errors, regions=tuple(regions))
        yield (inspection := replace(inspection, is_complete=True))
        if other and inspection.other is None and not self._is_large:
            with suppress(InputError):
                self._inspect(other)  # so that flipping to it is instant

    def _with_other(self, inspection: Inspection, request: RunRequest) -> Inspection:
        own, (other, _) = inspection.own, self._run_scene(request)
        if self._options.shows == "difference" and own.frame and other.frame:
            hits = layer("predicted", own.frame.judgements[0].predicted, own.frame.shape, 0.3)
            own = replace(own, layers=(hits, *difference_layers(own.frame, other.frame)))
        return replace(inspection, own=own, other=other)

    def _run_scene(self, run: RunRequest) -> tuple[Scene, Errors | None]:
        seen, shows = self._inspect(run), self._options.shows
        frame = seen.sweep.frame(run.index) if seen.sweep else None
        errors = seen.errors(frame, run.index) if frame and self._options.kind else None
        if shows in ("raw", "prepared"):
            scene = Scene(self._memo.get((shows, run.name), seen, lambda: as_bytes(getattr(seen, shows))))
        elif shows not in ("errors", "difference"):
            scene = self._truth_scene()
        elif frame:
            scene = self._error_scene(frame, errors and errors.of_kind(self._options.kind))
        else:
            edges = layer("edges", self._predicted(seen, run.index), seen.shape)
            scene = Scene(self._opened.picture, (edges, *self._active_layers()))
        point = point_of(frame.counts, run.protocol.beta) if frame else None
        title = f"{run.name} at {run.protocol.grid[run.index]:.3g}"
        return replace(scene, title=title, frame=frame, point=point, raw=seen.raw, prepared=seen.prepared), errors

    def _error_scene(self, frame: Frame, only: Errors | None = None) -> Scene:
        assert self._truth is not None
        layers = error_layers(frame, self._votes(), len(self._truth.scored), self._options.palette, only)
        return Scene(
            self._opened.picture, (*truth_layers.ignored_layers(self._opened), *layers, *self._active_layers())
        )

    def _truth_scene(self) -> Scene:
        opened, options = self._opened, self._options
        if options.shows == "photo":
            return Scene(opened.picture)
        if options.shows == "revisions":
            layers = truth_layers.revision_layers(opened, self._project, options)
        elif options.shows == "consensus" and self._truth and not options.blind:
            layers = truth_layers.consensus_layers(self._votes(), len(self._truth.scored))
        else:
            layers = truth_layers.annotator_layers(opened, self._project, options, alone=options.blind)
        scene = Scene(opened.picture, (*truth_layers.ignored_layers(opened), *layers))
        return replace(scene, dimmed=DIMMED_FOR_DRAWING) if options.mode == "annotate" else scene

    def _active_layers(self) -> list[PixelLayer]:
        return truth_layers.annotator_layers(self._opened, self._project, self._options, alone=True)

    def _with_adoptable(self, scene: Scene, inspection: Inspection) -> Scene:
        if inspection.adoptable is None:
            return scene
        return replace(
            scene, layers=(layer("to adopt", inspection.adoptable[1], self._opened.shape, 0.8), *scene.layers)
        )

    def _canny(self, inspection: Inspection) -> Iterator[Inspection]:
        detector, protocol, truth, shows = self._project.canny, self._project.protocol, self._truth, self._options.shows
        stages, edges = self._stages(), self._canny_edges()
        if shows in ("errors", "edges"):
            scene = Scene(self._opened.picture, (layer("edges", pixels_of(edges), self._opened.shape),))
        elif shows == "hysteresis":
            scene = Scene(self._opened.picture, tuple(truth_layers.hysteresis_layers(stages, detector)))
        elif shows == "photo":
            scene = Scene(self._opened.picture)
        else:
            scene = Scene(self._memo.get("stage", (stages, shows), lambda: truth_layers.stage_picture(stages, shows)))
        inspection = replace(inspection, own=replace(scene, title=detector.name, stages=stages))
        if truth is None or self._is_large:
            yield inspection
        if truth:
            frame = sweep_binary(edges, truth.maps, protocol, truth.ignore, self._stop).frame(0)
            layers = self._error_scene(frame).layers if shows == "errors" else scene.layers
            point = point_of(frame.counts, protocol.beta)
            yield (
                inspection := replace(inspection, own=replace(inspection.own, layers=layers, frame=frame, point=point))
            )
            if not self._is_large:  # there it would hold up the next move of a slider
                key = stages, self._opened, detector.ratio, protocol
                inspection = replace(inspection, counts=self._memo.get("canny curve", key, self._canny_counts))
        yield replace(
            inspection, histogram=self._memo.get("histogram", stages, lambda: _histogram(stages)), is_complete=True
        )

    def _canny_counts(self) -> np.ndarray:
        truth, protocol = self._truth, replace(self._project.protocol, nms="none")
        assert truth is not None
        soft = prepare(self._stages().soft_map(self._project.canny.ratio), protocol)
        return sweep(soft, truth.maps, protocol, ignore=truth.ignore, stop=self._stop).counts()

    def _stages(self) -> CannyStages:
        photo, canny = self._opened.photo, self._project.canny
        if photo is None:
            raise InputError(f"Canny runs on the photo, and {self._opened.name} has none. Add photos with Edit Data.")
        key = self._request.photo, signature(self._request.photo), canny.sigma, canny.channel, canny.white
        return self._memo.get("stages", key, lambda: CannyStages(photo, canny))

    def _canny_edges(self) -> np.ndarray:
        return self._stages().edges(self._project.canny.low, self._project.canny.high or 0)

    def _votes(self) -> np.ndarray:
        truth, protocol = self._truth, self._project.protocol
        assert truth is not None
        return self._memo.get("votes", (self._opened, protocol), lambda: consensus_map(truth, protocol))

    def _run_key(self, run: RunRequest) -> object:
        return self._opened, run.source, run.protocol, signature(run.source.origin)

    def _inspect(self, run: RunRequest) -> RunInspection:
        opened = self._opened
        shape = opened.shape if opened.truth or opened.photo is not None else None
        return self._memo.get(
            ("run", run.name),
            self._run_key(run),
            lambda: inspect_run(run.source, opened.truth, run.protocol, self._stop, shape),
        )

    def _predicted(self, seen: RunInspection, index: int) -> np.ndarray:
        return pixels_of(thin(as_unit(seen.prepared) >= seen.protocol.grid[index]))


def _histogram(stages: CannyStages) -> tuple[np.ndarray, np.ndarray]:
    magnitudes = stages.ridge[1]
    top = max(float(magnitudes.max(initial=0)), step_response(stages.sigma) / 10)
    return np.histogram(magnitudes, HISTOGRAM_BINS, (0, top))
