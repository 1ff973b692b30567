"""Keeps the picture on screen in step with the project and the view, and says what lies under the cursor."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.maps import as_unit
from edgestudio.core.memo import Memo
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.regions import Box
from edgestudio.render.colours import layer_title
from edgestudio.workspace.jobs.priority import PAINTING_SECONDS
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.open_image import open_image
from edgestudio.workspace.scenes.scene import ImageRequest, Inspection, Scene


class Inspector(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.inspection: Inspection | None = None
        self.is_current = True  # `inspection` is the complete answer to the last request
        self.seen: Callable[[], Box | None] = lambda: None  # the part of the image that is on screen
        self._jobs, self._queue, self._drafts = jobs, JobQueue(jobs), JobQueue(jobs)
        self._asked = self._shown = 0  # answers are numbered as they are asked for, and none replaces a later one
        self._request: ImageRequest | None = None
        self._answered: ImageRequest | None = None  # the request behind `inspection`
        self._memo = Memo()
        self._turns: deque[tuple[Callable[[], None], bool]] = deque()

    @property
    def subject(self) -> object:
        """The image and the run that were last asked for."""
        return _subject_of(self._request)

    @property
    def shows_subject(self) -> bool:
        """Whether `inspection` is of that image and run. It may still be of an earlier threshold."""
        return _subject_of(self._answered) == self.subject

    def follow(self, request: ImageRequest | None) -> None:
        old, self._request = self._request, request
        if request is None:
            self._queue.cancel()
            self._drafts.cancel()
            self._jobs.priority.forget_picture()
            self.inspection, self.is_current = None, True
            self._turns.clear()
            return
        is_same_image = old is not None and request.truth.image == old.truth.image
        if is_same_image and request == old:
            return
        if not is_same_image:
            self._memo = Memo()
            self._drafts.cancel()
        elif old and request.project.pipeline != old.project.pipeline:
            self._ask_for_draft(request)
        self.is_current = False
        self._jobs.priority.await_picture()
        is_same_truth = old and (request.truth, request.project.protocol) == (old.truth, old.project.protocol)
        self._asked += 1
        build = partial(self._build, request, self._asked, self._memo)
        self._queue.request(build, interrupt=not (is_same_image and is_same_truth))

    def in_turn(self, command: Callable[[], None], needs_picture: bool = False) -> None:
        """Keeps quick key presses in order when one of them has to wait for the picture."""
        self._turns.append((command, needs_picture))
        self._take_turns()

    def _take_turns(self) -> None:
        while self._turns and (self.is_current or not self._turns[0][1]):
            self._turns.popleft()[0]()

    def _ask_for_draft(self, request: ImageRequest) -> None:
        """Drafts have a queue to themselves, since the work on a whole photo cannot be cut short."""
        shown, seen = self.inspection, self.seen()
        if shown is None or seen is None or shown.opened.name != request.truth.image:
            return
        self._asked = number = self._asked + 1

        def draft(job: Job) -> None:
            if scene := request.draft(request, shown, seen):
                job.post(self._show, request, number, Inspection(shown.opened, scene))

        self._drafts.request(draft, interrupt=False)

    def _build(self, request: ImageRequest, number: int, memo: Memo, job: Job) -> None:
        if request.truth.thinned or request.truth.reading.regions or request.truth.reading.classes:
            job.wait_for_kernels()
        builder = SceneBuilder(request, open_image(request.truth, request.photo, request.files, memo), memo, job)
        if (builder.opened.truth or request.run) and not self._jobs.kernels_ready.is_set():
            job.post(self._show, request, number, builder.before_matching())
            job.wait_for_kernels()
        for inspection in _inspections(builder):
            job.post(self._show, request, number, inspection)
            # Going on at once would take the interpreter from the thread that paints.
            if job.superseded.wait(0 if inspection.is_complete else PAINTING_SECONDS):
                return

    def _show(self, request: ImageRequest, number: int, inspection: Inspection) -> None:
        if number < self._shown:
            return
        self._shown, self._answered = number, request
        self.inspection, self.is_current = inspection, inspection.is_complete and request == self._request
        self.changed.emit()
        self._jobs.priority.deliver_picture(inspection.is_complete)
        self._take_turns()


def _subject_of(request: ImageRequest | None) -> object:
    return request and (request.truth.image, request.truth.edge_class, request.run and request.run.key)


def _inspections(builder: SceneBuilder) -> Iterator[Inspection]:
    try:
        yield from builder.request.scenes(builder)
    except InputError as error:
        bare = builder.bare()
        yield replace(bare, scene=builder.truth_scene(), problem=bare.problem or str(error), is_complete=True)


def describe(inspection: Inspection, scene: Scene, x: int, y: int) -> str:
    height, width = inspection.opened.shape
    if not (0 <= x < width and 0 <= y < height):
        return ""
    parts, pixel = [f"x {x} y {y}"], y * width + x
    if scene.stages is not None:
        dx, dy = (float(gradient[y, x]) / scene.stages.gain for gradient in scene.stages.gradients)
        parts.append(f"magnitude {np.hypot(dx, dy):.1f}, {np.degrees(np.arctan2(dy, dx)):.0f}°")
    elif scene.raw is not None and scene.prepared is not None:
        raw, prepared = (float(as_unit(values[y, x : x + 1])[0]) for values in (scene.raw, scene.prepared))
        parts.append(f"{raw:.2f}" if scene.raw is scene.prepared else f"{prepared:.2f} (raw {raw:.2f})")
    names = {layer.name: None for layer in scene.layers if (layer.pixels == pixel).any()}
    errors = inspection.errors if scene is inspection.scene else None
    for name in names:
        if errors and name in ("false", "missed"):
            kinds = getattr(errors, f"{name}_kinds")[getattr(errors, name) == pixel]
            name = ", ".join([layer_title(name), *(KINDS[kind] for kind in kinds[:1])])
        parts.append(layer_title(name))
    return " · ".join(parts)
