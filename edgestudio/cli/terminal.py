"""Progress and notes, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from edgestudio.core.messages import Note
from edgestudio.project.flags import as_flag

if TYPE_CHECKING:
    from edgestudio.evaluation.engine.batch import Batch


def tell(text: object) -> None:
    click.echo(str(text), err=True)


def tell_note(note: Note, about: str = "") -> None:
    tell(f"Note{about and f' on {about}'}: {note.worded(as_flag)}")


def compile_kernels_side_by_side() -> None:
    """Makes the first missing kernel start the compiling of all that a score needs, on two cores and not on one."""
    from edgestudio.core.edges import kernels

    def compile_all() -> None:
        from edgestudio.core.stop import Stop
        from edgestudio.evaluation.engine import warm_up

        kernels.before_compiling = None
        warm_up.compile_in_subprocesses(warm_up.uncompiled(warm_up.FOR_SCORES), Stop())

    kernels.before_compiling = compile_all


@contextmanager
def batch_with_progress(options: dict[str, Any]) -> Iterator["Batch"]:
    import cv2
    from tqdm import tqdm

    from edgestudio.evaluation.engine.batch import Batch
    from edgestudio.evaluation.engine.cache import Cache

    cv2.setNumThreads(1)  # the batch already spreads images over the cores
    bar_format = "{desc}{bar} {percentage:3.0f}% of {total} {remaining}"
    with tqdm(total=1, leave=False, disable=None, bar_format=bar_format) as bar:

        def progress(activity: str, done: float, total: int) -> None:
            if not bar.disable and bar.desc != f"{activity}: ":
                bar.reset(total)
                bar.set_description(activity)
            bar.update(done - bar.n)

        cache = None if options.get("no_cache") else Cache()
        yield Batch(options.get("workers"), cache, progress=progress, warn=tell_note)
