import threading
import time

import psutil
import pytest

from edgestudio.evaluation import batch


class Crowd:
    """A task that counts how many of it run at once."""

    origins = ()

    def __init__(self):
        self.present = set()

    def run(self, stop):
        self.present.add(threading.current_thread())
        time.sleep(0.05)
        count = len(self.present)
        self.present.remove(threading.current_thread())
        return count


@pytest.mark.parametrize(("cores", "spares", "at_once"), [(3, False, 3), (3, True, 2), (1, True, 1)])
def test_a_batch_can_leave_a_core_to_the_window(monkeypatch, cores, spares, at_once):
    monkeypatch.setattr(batch, "available_cores", lambda: cores)
    counts = batch.Batch(spares_a_core=lambda: spares).all("", dict.fromkeys(range(9), Crowd()))
    assert max(counts.values()) == at_once


def test_workers_are_fitted_to_the_free_memory(monkeypatch):
    memory = psutil.virtual_memory()._replace(available=2 << 30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert [batch.Batch(8, largest_image=pixels).thread_count() for pixels in (10**5, 10**7, 2 * 10**8)] == [8, 2, 1]
