import gc

import pytest

from edgestudio.workspace.jobs import watching
from tests.support.session import Session


@pytest.fixture
def session(qtbot, monkeypatch):
    monkeypatch.setattr(watching, "PAUSE_MS", 30)
    sessions = []

    def start(project):
        sessions.append(Session(project))
        return sessions[-1]

    gc.disable()  # as in the application, where a worker must never collect Qt objects
    yield start
    for one in sessions:
        one.close()
    sessions.clear()
    gc.collect()
    gc.enable()
