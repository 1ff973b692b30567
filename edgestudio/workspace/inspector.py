"""Keeps the picture of the image on screen in step with the project and the view."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from edgestudio.workspace.jobs import Job, JobQueue, Jobs
from edgestudio.workspace.open_image import Memo, open_image
from edgestudio.workspace.scene import Inspection, Scene
from edgestudio.workspace.staging import Request, Staging

STAGING_SECONDS, PAINTING_SECONDS = 0.1, 0.015  # how long batches give way, at most


class Inspector(QObject):
    changed = Signal()
    answered = Signal()  # the first picture after a request

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.inspection: Inspection | None = None
        self.is_current = True  # `inspection` is the complete answer to the last request
        self.is_awaited = False  # no picture has come since the last request
        self._jobs, self._queue = jobs, JobQueue(jobs)
        self._request: Request | None = None
        self._memo = Memo()
        self._turns: deque[tuple[Callable[[], None], bool]] = deque()

    def follow(self, request: Request | None) -> None:
        old, self._request = self._request, request
        if request is None:
            self._queue.cancel()
            self.inspection, self.is_current, self.is_awaited = None, True, False
            self._turns.clear()
        elif request != old or request.truth.image != old.truth.image:
            moved = old is None or request.truth.image != old.truth.image
            if moved:
                self._memo = Memo()
            self.is_current, self.is_awaited = False, True
            self._jobs.hold_batches(STAGING_SECONDS)
            stale_matching = old is None or (request.truth, request.project.protocol) != (
                old.truth,
                old.project.protocol,
            )
            self._queue.request(partial(self._stage, request, self._memo), interrupt=moved or stale_matching)

    def in_turn(self, command: Callable[[], None], needs_picture: bool = False) -> None:
        """Keeps quick key presses in order when one of them has to wait for the picture."""
        self._turns.append((command, needs_picture))
        self._take_turns()

    def _take_turns(self) -> None:
        while self._turns and (self.is_current or not self._turns[0][1]):
            self._turns.popleft()[0]()

    def _stage(self, request: Request, memo: Memo, job: Job) -> None:
        if request.truth.thinned:
            job.wait_for_kernels()
        opened = open_image(request.truth, request.photo, memo)
        needs_kernels = opened.truth or request.own or request.options.adopts
        if needs_kernels and not self._jobs.kernels_ready.is_set():
            job.post(self._show, request, Inspection(opened, Scene(opened.picture), problem=opened.problem))
            job.wait_for_kernels()
        for inspection in Staging(request, opened, memo, job.stop).steps():
            job.post(self._show, request, inspection)
            # Going on at once would take the interpreter from the thread that paints.
            if job.superseded.wait(0 if inspection.is_complete else PAINTING_SECONDS):
                return

    def _show(self, request: Request, inspection: Inspection) -> None:
        self.inspection, self.is_current = inspection, inspection.is_complete and request == self._request
        was_awaited, self.is_awaited = self.is_awaited, False
        if was_awaited or not inspection.is_complete:
            self._jobs.hold_batches(PAINTING_SECONDS)
        self.changed.emit()
        if was_awaited:
            self.answered.emit()
        self._take_turns()
