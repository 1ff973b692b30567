"""How much memory this process may still take, and what is said when it runs out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import psutil

from edgestudio.core.messages import OUT_OF_MEMORY, InputError

_CGROUP_FILES = {  # by controller: its folder, its limit, and the line of memory.stat with what cannot be given back
    "": ("", "memory.max", "anon"),
    "memory": ("memory", "memory.limit_in_bytes", "total_rss"),
}


def available_memory(root: Path = Path("/")) -> int:
    """The free memory in bytes: the least that the machine, a container or a SLURM job leaves."""
    return min([psutil.virtual_memory().available, *_left_by_cgroups(root), *_left_by_slurm()])


@contextmanager
def refusing_what_does_not_fit(what: object = "This") -> Iterator[None]:
    try:
        yield
    except (MemoryError, cv2.error) as error:
        if isinstance(error, cv2.error) and error.code != cv2.Error.StsNoMem:
            raise
        raise InputError(f"{what} {OUT_OF_MEMORY}") from None


def _left_by_cgroups(root: Path) -> Iterator[int]:
    """A limit may stand on any group above this process's own."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller in _CGROUP_FILES:
                top, limit, used = _CGROUP_FILES[controller]
                for inner in (Path(group.lstrip("/")), *Path(group.lstrip("/")).parents):
                    folder = root / "sys/fs/cgroup" / top / inner
                    with suppress(OSError, ValueError, KeyError):  # not visible here, or "max"
                        figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                        yield int((folder / limit).read_text()) - int(figures[used])


def _left_by_slurm() -> Iterator[int]:
    """Some clusters watch a job's memory without cgroups. 0 is no limit."""
    per_node, per_core, cores = (
        os.environ.get(f"SLURM_{name}", "") for name in ("MEM_PER_NODE", "MEM_PER_CPU", "CPUS_ON_NODE")
    )
    with suppress(ValueError):
        if megabytes := int(per_node) if per_node else int(per_core) * int(cores or 1):
            yield (megabytes << 20) - psutil.Process().memory_info().rss
