"""Keeps the picture of the image on screen in step with the project and the view."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from edgestudio.workspace.jobs import Job, Jobs, Lane
from edgestudio.workspace.open_image import Shelf, open_image
from edgestudio.workspace.scene import Scene, Shown
from edgestudio.workspace.staging import Request, Staging

STAGING_SECONDS, PAINTING_SECONDS = 0.1, 0.015  # how long batches give way, at most


class Inspector(QObject):
    changed = Signal()
    answered = Signal()  # the first picture after a request

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.shown: Shown | None = None
        self.is_current = True  # `shown` is the complete answer to the last request
        self.is_awaited = False  # no picture has come since the last request
        self._jobs, self._lane = jobs, Lane(jobs)
        self._request: Request | None = None
        self._shelf = Shelf()
        self._turns: deque[tuple[Callable[[], None], bool]] = deque()

    def follow(self, request: Request | None) -> None:
        old, self._request = self._request, request
        if request is None:
            self._lane.cancel()
            self.shown, self.is_current, self.is_awaited = None, True, False
            self._turns.clear()
        elif request != old or request.truth.image != old.truth.image:
            moved = old is None or request.truth.image != old.truth.image
            if moved:
                self._shelf = Shelf()
            self.is_current, self.is_awaited = False, True
            self._jobs.hold_batches(STAGING_SECONDS)
            stale_matching = old is None or (request.truth, request.project.protocol) != (
                old.truth,
                old.project.protocol,
            )
            self._lane.request(partial(self._stage, request, self._shelf), interrupt=moved or stale_matching)

    def in_turn(self, command: Callable[[], None], needs_picture: bool = False) -> None:
        """Keeps quick key presses in order when one of them has to wait for the picture."""
        self._turns.append((command, needs_picture))
        self._take_turns()

    def _take_turns(self) -> None:
        while self._turns and (self.is_current or not self._turns[0][1]):
            self._turns.popleft()[0]()

    def _stage(self, request: Request, shelf: Shelf, job: Job) -> None:
        if request.truth.thinned:
            job.wait_for_kernels()
        opened = open_image(request.truth, request.photo, shelf)
        needs_kernels = opened.truth or request.own or request.look.adopts
        if needs_kernels and not self._jobs.kernels_ready.is_set():
            job.post(self._show, request, Shown(opened, Scene(opened.picture), problem=opened.problem))
            job.wait_for_kernels()
        for shown in Staging(request, opened, shelf, job.stop).steps():
            job.post(self._show, request, shown)
            # Going on at once would take the interpreter from the thread that paints.
            if job.superseded.wait(0 if shown.is_complete else PAINTING_SECONDS):
                return

    def _show(self, request: Request, shown: Shown) -> None:
        self.shown, self.is_current = shown, shown.is_complete and request == self._request
        was_awaited, self.is_awaited = self.is_awaited, False
        if was_awaited or not shown.is_complete:
            self._jobs.hold_batches(PAINTING_SECONDS)
        self.changed.emit()
        if was_awaited:
            self.answered.emit()
        self._take_turns()
