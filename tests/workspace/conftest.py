import gc

import pytest

from tests.support.session import Session


@pytest.fixture
def session(qtbot, watchful):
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
