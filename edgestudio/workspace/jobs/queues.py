"""Background work. Workers touch no widget: they post callbacks, which run on the main thread."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from edgestudio.core.messages import InputError
from edgestudio.core.stop import Cancelled, Stop
from edgestudio.evaluation.engine import warm_up
from edgestudio.evaluation.engine.batch import Batch, RecentResults
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.evaluation.engine.memory import refusing_what_does_not_fit
from edgestudio.workspace.jobs.priority import GivingWay, Priority, lower_this_thread

MOST_THREADS = 64  # more than there are ever queues, so that none waits for another

JobFunction = Callable[["Job"], object]


class Job:
    def __init__(self, jobs: "Jobs", function: JobFunction, failed: Callable[[InputError], None]) -> None:
        self.function, self.failed = function, failed
        self.stop = Stop()
        self.is_dropped = False  # nothing more that it posts is delivered
        self.superseded = threading.Event()  # a newer request waits
        self.status: tuple[str, float, int] | None = None
        self._jobs = jobs

    def post(self, callback: Callable[..., object], *arguments: Any) -> None:
        self._jobs.posted.emit(lambda: self.is_dropped or callback(*arguments))

    def progress(self, activity: str, done: float = 0, total: int = 0) -> None:
        self.status = activity, done, total

    def batch(self, memory: RecentResults | None = None, needs_kernels: bool = True) -> Batch:
        if needs_kernels:
            self.wait_for_kernels()
        jobs = self._jobs
        return Batch(
            jobs.workers,
            jobs.cache,
            memory=memory,
            stop=GivingWay(self.stop, jobs.priority),
            progress=self.progress,
            warn=partial(self.post, jobs.warned.emit),
            start_thread=lower_this_thread,
            spares_a_core=jobs.priority.batches_spare_a_core,
        )

    def wait_for_kernels(self, part: str | None = None) -> None:
        """Waits for all that a score needs, or only for one of `warm_up.PARTS`."""
        while part not in self._jobs.compiled_parts and not self._jobs.kernels_ready.wait(0.02):
            self.stop.check()

    def drop(self) -> None:
        self.is_dropped = True
        self.stop.set()


class JobQueue:
    """Runs one job at a time and keeps only the newest request waiting, so that stale work never queues."""

    def __init__(self, jobs: "Jobs", ends_with_project: bool = False) -> None:
        """A job that would edit the project ends with it, so that the edit cannot land in the next project."""
        self._jobs, self.ends_with_project = jobs, ends_with_project
        self.running: Job | None = None
        self._waiting: Job | None = None

    def request(
        self, function: JobFunction, failed: Callable[[InputError], None] | None = None, interrupt: bool = True
    ) -> None:
        """Without `interrupt` the running job ends and is shown first, so a dragged slider's picture moves."""
        self._waiting = Job(self._jobs, function, failed or self._jobs.refused.emit)
        if self.running is None:
            self._start_next()
        else:
            self.running.superseded.set()
            if interrupt:
                self.running.drop()

    def cancel(self) -> None:
        self._waiting = None
        if self.running:
            self.running.drop()

    def _start_next(self) -> None:
        self.running, self._waiting = None if self._jobs.is_closed else self._waiting, None
        if self.running:
            self._jobs.start(self, partial(self._run, self.running))
        else:
            self._jobs.release(self)

    def _run(self, job: Job) -> None:
        try:
            with refusing_what_does_not_fit():
                job.function(job)
        except Cancelled:
            pass
        except InputError as error:
            job.post(job.failed, error)
        except Exception as error:
            job.post(_raise, error)
        finally:
            self._jobs.posted.emit(self._start_next)


class Jobs(QObject):
    """All queues of one workspace."""

    posted = Signal(object)
    refused = Signal(object)  # an `InputError` that its job has no better place for
    warned = Signal(object)  # a `Note`
    activity = Signal()

    def __init__(self, workers: int | None, cache: Cache | None) -> None:
        super().__init__()
        self.workers, self.cache = workers, cache
        self.kernels_ready = threading.Event()
        self.compiled_parts: set[str] = set()
        self.is_closed = False
        self.priority = Priority()
        self.busy: list[JobQueue] = []
        self._threads = ThreadPoolExecutor(MOST_THREADS, "edgestudio-queue")
        self._running: list[Future[None]] = []
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._warming = JobQueue(self)

    def warm_up(self) -> None:
        self._warming.request(self._load_kernels)

    def run(self, function: JobFunction, ends_with_project: bool = False) -> None:
        """Runs a job that nothing supersedes, such as an export."""
        JobQueue(self, ends_with_project).request(function)

    def leave_project(self) -> None:
        for queue in self.busy:
            if queue.ends_with_project:
                queue.cancel()

    def reporting(self) -> JobQueue | None:
        """The queue whose progress is shown: the one that starts the engine, or else the latest that has any."""
        queues = [queue for queue in self.busy if (job := queue.running) and job.status and not job.is_dropped]
        return self._warming if self._warming in queues else next(reversed(queues), None)

    def can_cancel(self, queue: JobQueue) -> bool:
        return queue is not self._warming

    def start(self, queue: JobQueue, run: Callable[[], None]) -> None:
        self._running = [*(future for future in self._running if not future.done()), self._threads.submit(run)]
        if queue not in self.busy:
            self.busy.append(queue)
            self.activity.emit()

    def release(self, queue: JobQueue) -> None:
        if queue in self.busy:
            self.busy.remove(queue)
            self.activity.emit()

    def close(self, patience: float) -> bool:
        """Cancels everything. Returns whether every thread ended in time."""
        self.is_closed = True
        for queue in self.busy:
            queue.cancel()
        ended = not wait(self._running, patience).not_done
        self._threads.shutdown(wait=ended)
        return ended

    def _deliver(self, callback: Callable[[], object]) -> None:
        if not self.is_closed:
            callback()

    def _load_kernels(self, job: Job) -> None:
        try:
            job.progress("Starting the engine")
            if parts := warm_up.uncompiled(warm_up.FOR_SCORES):
                job.progress("Compiling the engine; this happens once")
                warm_up.compile_in_subprocesses(parts, job.stop, self.compiled_parts.add)
            warm_up.load_kernels(warm_up.FOR_SCORES)
            gc.freeze()  # numba's many objects would make each full collection a visible stall
            job.post(self.run, _load_other_kernels)
        finally:
            self.kernels_ready.set()


def _load_other_kernels(job: Job) -> None:
    """The first scores do not wait for these. One that is needed sooner is compiled where it is called."""
    warm_up.compile_in_subprocesses(warm_up.uncompiled(["rest"]), job.stop)
    warm_up.load_kernels()


def _raise(error: Exception) -> None:
    raise error
