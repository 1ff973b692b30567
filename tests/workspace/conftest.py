import pytest

from tests.support.session import Session


@pytest.fixture
def session(collected_at_the_end, watchful):
    sessions = []

    def start(project):
        sessions.append(Session(project))
        return sessions[-1]

    yield start
    for one in sessions:
        one.close()
    sessions.clear()
