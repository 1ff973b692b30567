"""Maps tasks over an executor, with the cache, progress and cancel."""

import os
import time
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from edgestudio.core.messages import InputError, Note, count_text
from edgestudio.core.stop import OWN_CORES, Stop
from edgestudio.evaluation.engine.cache import Cache, key_of
from edgestudio.evaluation.engine.memory import available_memory, refusing_what_does_not_fit
from edgestudio.files.fingerprints import signature
from edgestudio.files.origins import Origin

BYTES_A_PIXEL = 80  # a worker's peak, with room to spare
FOREIGN_WINDOW = 512  # tasks in flight on an executor whose size is not known
Key = TypeVar("Key")
Progress = Callable[[str, float, int], None]
SLOW_SECONDS = 1.0  # after so long without a result, the progress inside an image is shown


class Task(typing.Protocol):
    """The unit of work. It is a frozen dataclass, pure and picklable, and concerns one image."""

    result: ClassVar[Any]  # its type, for the cache

    @property
    def origins(self) -> tuple[Origin, ...]: ...

    def run(self, stop: Stop) -> Any: ...


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class RecentResults:
    """The results of recent batches, so that evaluating again after a change costs only what it made stale."""

    def __init__(self) -> None:
        self._new: dict[object, object] = {}
        self._old: dict[object, object] = {}

    def get(self, key: object) -> object:
        result = self._new.get(key)
        if result is None and (result := self._old.pop(key, None)) is not None:
            self._new[key] = result
        return result

    def put(self, key: object, result: object) -> None:
        self._new[key] = result

    def copy(self) -> "RecentResults":
        copied = RecentResults()
        copied._new = self._old | self._new
        return copied

    def forget_unused(self) -> None:
        """Drops what no batch has asked for since the last call."""
        self._new, self._old = {}, self._new


@dataclass
class Batch:
    """Without an executor it uses threads of its own, which suffice because the kernels release the interpreter."""

    workers: int | None = None
    cache: Cache | None = None
    executor: Executor | None = None
    memory: RecentResults | None = None
    stop: Stop = field(default_factory=Stop)
    progress: Progress = lambda activity, done, total: None
    warn: Callable[[Note], None] = lambda note: None  # is told of a job that will take long
    largest_image: int = 0  # in pixels
    start_thread: Callable[[], None] | None = None  # runs first in each of its own threads
    spares_a_core: Callable[[], bool] = lambda: False  # asked before each task

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise InputError(f"{self.workers} workers cannot do the work. Give 1 or more.")

    def thread_count(self) -> int:
        fitting = available_memory() // max(self.largest_image * BYTES_A_PIXEL, 1)
        return max(1, min(self.workers or available_cores(), fitting))

    def each(self, activity: str, tasks: Mapping[Key, Task]) -> Iterator[tuple[Key, Any]]:
        """Yields results as they arrive. A bad file yields its `InputError`, and the rest goes on."""
        done, waiting = 0, []
        for key, task in tasks.items():
            self.stop.check()
            remembered = self.memory and (task, *map(signature, task.origins))
            result = self.memory and self.memory.get(remembered)
            if result is None:
                waiting.append((key, task, remembered))
            else:
                done += 1
                yield key, result
        if not waiting:
            return
        self.progress(activity, done, len(tasks))

        def report(share: float) -> None:
            self.progress(activity, done + share, len(tasks))

        for index, result in self._compute([task for _, task, _ in waiting], report):
            key, _, remembered = waiting[index]
            if self.memory:
                self.memory.put(remembered, result)
            done += 1
            self.progress(activity, done, len(tasks))
            yield key, result

    def outcomes(self, activity: str, tasks: Mapping[Key, Task]) -> dict[Key, Any]:
        """The results in the order of the tasks, so that no note or message depends on which worker was quicker."""
        arrived = dict(self.each(activity, tasks))
        return {key: arrived[key] for key in tasks}

    def all(self, activity: str, tasks: Mapping[Key, Task]) -> dict[Key, Any]:
        """The results in the order of the tasks. It raises if any file is bad."""
        outcomes = self.outcomes(activity, tasks)
        raise_first(list(outcomes.values()))
        return outcomes

    def in_order(self, activity: str, items: Sequence[Key]) -> Iterator[Key]:
        """Yields the items to a loop on the calling thread, with progress and cancel."""
        for done, item in enumerate(items, 1):
            self.stop.check()
            yield item
            self.progress(activity, done, len(items))

    def _compute(self, tasks: list[Task], report: Callable[[float], None]) -> Iterator[tuple[int, Any]]:
        threads = self.thread_count()
        executor = self.executor or ThreadPoolExecutor(threads, "edgestudio", self.start_thread)
        wide = FOREIGN_WINDOW if self.executor else 3 * threads
        narrow = max(available_cores() - 1, 1)
        flying: dict[Future[Any], int] = {}
        submitted, last_result = 0, time.monotonic()
        cores = 1 if self.executor else max(threads // len(tasks), 1)
        try:
            while flying or submitted < len(tasks):
                window = narrow if threads > narrow and self.spares_a_core() else wide
                while len(flying) < window and submitted < len(tasks):
                    flying[executor.submit(run_task, tasks[submitted], self.cache, self.stop, cores)] = submitted
                    submitted += 1
                finished = wait(flying, 0.1, FIRST_COMPLETED).done
                self.stop.check()
                if finished:
                    last_result, self.stop.flag[1] = time.monotonic(), 0
                elif time.monotonic() - last_result > SLOW_SECONDS:
                    report(self.stop.share_done)
                for future in sorted(finished, key=flying.__getitem__):
                    yield flying.pop(future), future.result()
        except GeneratorExit:
            raise
        except BaseException:  # Ctrl-C too: the workers must leave their images before they are waited for
            self.stop.set()
            raise
        finally:
            for future in flying:
                future.cancel()
            if not self.executor:
                executor.shutdown()


def run_task(task: Task, cache: Cache | None, stop: Stop, cores: int = 1) -> Any:
    stop.check()
    OWN_CORES.set(cores)
    before = [signature(origin) for origin in task.origins]
    key = cache and key_of(task)
    if cache and key and (result := cache.read(key, task.result)) is not None:
        return result
    try:
        with refusing_what_does_not_fit(next(iter(task.origins), "An image")):
            result = task.run(stop)
    except InputError as error:
        return InputError(str(error), *error.remedies)  # without the traceback, which holds the arrays
    # A file that changed meanwhile may have given a result that does not belong to the key.
    if cache and key and before == [signature(origin) for origin in task.origins]:
        cache.write(key, result)
    return result


def raise_first(results: Sequence[object]) -> None:
    """Of several bad files, names the first and counts the rest."""
    errors = list({str(result): result for result in results if isinstance(result, InputError)}.values())
    if errors:
        rest = f" {count_text(len(errors) - 1, 'more file')} cannot be used either." if len(errors) > 1 else ""
        raise InputError(f"{errors[0]}{rest}", *errors[0].remedies)
