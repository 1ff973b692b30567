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
from edgestudio.render.overlay import Marks, difference_marks, error_marks, layer
from edgestudio.workspace import layers
from edgestudio.workspace.open_image import OpenImage, Shelf
from edgestudio.workspace.scene import Scene, Shown
from edgestudio.workspace.view import Look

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
    look: Look
    own: RunRequest | None
    other: RunRequest | None
    other_at_once: bool
    files_seen: int


class Staging:
    def __init__(self, request: Request, opened: OpenImage, shelf: Shelf, stop: Stop) -> None:
        self._request, self._opened, self._shelf, self._stop = request, opened, shelf, stop
        self._look, self._project = request.look, request.project
        self._truth = opened.truth if opened.truth and opened.truth.scored else None
        self._is_large = opened.shape[0] * opened.shape[1] > LARGE

    def steps(self) -> Iterator[Shown]:
        """Each is fuller than the one before, and the last is complete."""
        shown = Shown(self._opened, Scene(self._opened.picture), problem=self._opened.problem)
        try:
            yield from self._canny(shown) if self._look.mode == "canny" else self._runs(shown)
        except InputError as error:
            yield replace(shown, own=self._truth_scene(), problem=shown.problem or str(error), is_complete=True)

    def _runs(self, shown: Shown) -> Iterator[Shown]:
        own, other = self._request.own, self._request.other
        if self._look.adopts == "canny":
            shown = replace(shown, adoptable=("Canny", pixels_of(thin(self._canny_edges() != 0))))
        if own is None:
            yield replace(shown, own=self._with_adoptable(self._truth_scene(), shown), is_complete=True)
            return
        if self._is_large and not self._shelf.holds(("run", own.name), self._run_key(own)):
            yield replace(shown, own=replace(self._truth_scene(), title=f"{own.name}: matching…"))
        seen = self._inspect(own)
        if self._look.adopts == "run":
            shown = replace(shown, adoptable=(own.name, self._predicted(seen, own.index)))
        scene, errors = self._run_scene(own)
        shown = replace(shown, own=self._with_adoptable(scene, shown), counts=seen.counts)
        if other and (self._request.other_at_once or self._look.shows == "difference"):
            shown = self._with_other(shown, other)
        yield shown
        if scene.frame:
            errors = errors or seen.errors(scene.frame, own.index)
            regions = error_regions(scene.frame, errors.of_kind(self._look.kind), REGIONS)
            shown = replace(shown, errors=errors, regions=tuple(regions))
        yield (shown := replace(shown, is_complete=True))
        if other and shown.other is None and not self._is_large:
            with suppress(InputError):
                self._inspect(other)  # so that flipping to it is instant

    def _with_other(self, shown: Shown, request: RunRequest) -> Shown:
        own, (other, _) = shown.own, self._run_scene(request)
        if self._look.shows == "difference" and own.frame and other.frame:
            hits = layer("predicted", own.frame.judgements[0].predicted, own.frame.shape, 0.3)
            own = replace(own, marks=(hits, *difference_marks(own.frame, other.frame)))
        return replace(shown, own=own, other=other)

    def _run_scene(self, run: RunRequest) -> tuple[Scene, Errors | None]:
        seen, shows = self._inspect(run), self._look.shows
        frame = seen.sweep.frame(run.index) if seen.sweep else None
        errors = seen.errors(frame, run.index) if frame and self._look.kind else None
        if shows in ("raw", "prepared"):
            scene = Scene(self._shelf.get((shows, run.name), seen, lambda: as_bytes(getattr(seen, shows))))
        elif shows not in ("errors", "difference"):
            scene = self._truth_scene()
        elif frame:
            scene = self._error_scene(frame, errors and errors.of_kind(self._look.kind))
        else:
            edges = layer("edges", self._predicted(seen, run.index), seen.shape)
            scene = Scene(self._opened.picture, (edges, *self._in_hand()))
        point = point_of(frame.counts, run.protocol.beta) if frame else None
        title = f"{run.name} at {run.protocol.grid[run.index]:.3g}"
        return replace(scene, title=title, frame=frame, point=point, raw=seen.raw, prepared=seen.prepared), errors

    def _error_scene(self, frame: Frame, only: Errors | None = None) -> Scene:
        assert self._truth is not None
        marks = error_marks(frame, self._votes(), len(self._truth.scored), self._look.palette, only)
        return Scene(self._opened.picture, (*layers.ignored_marks(self._opened), *marks, *self._in_hand()))

    def _truth_scene(self) -> Scene:
        opened, look = self._opened, self._look
        if look.shows == "photo":
            return Scene(opened.picture)
        if look.shows == "revisions":
            marks = layers.revision_marks(opened, self._project, look)
        elif look.shows == "consensus" and self._truth and not look.blind:
            marks = layers.consensus_marks(self._votes(), len(self._truth.scored))
        else:
            marks = layers.annotator_marks(opened, self._project, look, alone=look.blind)
        scene = Scene(opened.picture, (*layers.ignored_marks(opened), *marks))
        return replace(scene, dimmed=DIMMED_FOR_DRAWING) if look.mode == "annotate" else scene

    def _in_hand(self) -> list[Marks]:
        return layers.annotator_marks(self._opened, self._project, self._look, alone=True)

    def _with_adoptable(self, scene: Scene, shown: Shown) -> Scene:
        if shown.adoptable is None:
            return scene
        return replace(scene, marks=(layer("to adopt", shown.adoptable[1], self._opened.shape, 0.8), *scene.marks))

    def _canny(self, shown: Shown) -> Iterator[Shown]:
        detector, protocol, truth, shows = self._project.canny, self._project.protocol, self._truth, self._look.shows
        stages, edges = self._stages(), self._canny_edges()
        if shows in ("errors", "edges"):
            scene = Scene(self._opened.picture, (layer("edges", pixels_of(edges), self._opened.shape),))
        elif shows == "hysteresis":
            scene = Scene(self._opened.picture, tuple(layers.hysteresis_marks(stages, detector)))
        elif shows == "photo":
            scene = Scene(self._opened.picture)
        else:
            scene = Scene(self._shelf.get("stage", (stages, shows), lambda: layers.stage_picture(stages, shows)))
        shown = replace(shown, own=replace(scene, title=detector.name, stages=stages))
        if truth is None or self._is_large:
            yield shown
        if truth:
            frame = sweep_binary(edges, truth.maps, protocol, truth.ignore, self._stop).frame(0)
            marks = self._error_scene(frame).marks if shows == "errors" else scene.marks
            point = point_of(frame.counts, protocol.beta)
            yield (shown := replace(shown, own=replace(shown.own, marks=marks, frame=frame, point=point)))
            if not self._is_large:  # there it would hold up the next move of a slider
                key = stages, self._opened, detector.ratio, protocol
                shown = replace(shown, counts=self._shelf.get("canny curve", key, self._canny_counts))
        yield replace(
            shown, histogram=self._shelf.get("histogram", stages, lambda: _histogram(stages)), is_complete=True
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
        return self._shelf.get("stages", key, lambda: CannyStages(photo, canny))

    def _canny_edges(self) -> np.ndarray:
        return self._stages().edges(self._project.canny.low, self._project.canny.high or 0)

    def _votes(self) -> np.ndarray:
        truth, protocol = self._truth, self._project.protocol
        assert truth is not None
        return self._shelf.get("votes", (self._opened, protocol), lambda: consensus_map(truth, protocol))

    def _run_key(self, run: RunRequest) -> object:
        return self._opened, run.source, run.protocol, signature(run.source.origin)

    def _inspect(self, run: RunRequest) -> RunInspection:
        opened = self._opened
        shape = opened.shape if opened.truth or opened.photo is not None else None
        return self._shelf.get(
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
