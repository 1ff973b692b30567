"""Lets the tasks of one image share its truth, so that forty runs decode it once."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from edgestudio.files.fingerprints import signature
from edgestudio.project.sources import Truth, TruthSource

KEPT, MOST_PIXELS = 8, 120_000_000  # images, beyond those that workers are on; and pixels of all their annotators


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    truth: Truth | None = None

    @property
    def pixels(self) -> int:
        return sum(edges.size for edges in self.truth.edges.values()) if self.truth else 0


_entries: OrderedDict[object, _Entry] = OrderedDict()
_lock = threading.Lock()


def load_truth(source: TruthSource) -> Truth:
    """Its arrays are shared, and must not be changed."""
    key = source, tuple(map(signature, source.origins))
    with _lock:
        entry = _entries.setdefault(key, _Entry())
        _entries.move_to_end(key)
        while len(_entries) > KEPT + threading.active_count() or (
            len(_entries) > 1 and sum(one.pixels for one in _entries.values()) > MOST_PIXELS
        ):
            _entries.popitem(last=False)
    with entry.lock:
        entry.truth = entry.truth or source.load()
        return entry.truth
