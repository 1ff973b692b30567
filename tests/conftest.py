import gc
import json
import os
import re
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from edgestudio.cli.main import main
from edgestudio.evaluation.engine.warm_up import load_kernels
from tests.support.samples import DATA, write_set

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.driving", "tests.support.networks"]


@pytest.fixture(scope="session", autouse=True)
def kernels(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDGESTUDIO_HOME", str(tmp_path_factory.mktemp("home")))
        load_kernels()
        gc.freeze()  # or the collection after each window would walk through all that is imported
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EDGESTUDIO_HOME", str(folder))
    yield folder
    leaked = [thread.name for thread in threading.enumerate() if thread.name.startswith("edgestudio")]
    assert not leaked


@pytest.fixture(scope="session")
def data():
    if not (DATA / "bsds500").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no real data: set EDGESTUDIO_TEST_DATA")
    return DATA


@pytest.fixture(scope="session")
def symbolic_links(tmp_path_factory):
    """Windows lets only administrators and developers make them, and wine only pretends to."""
    link = tmp_path_factory.mktemp("links") / "link"
    with suppress(OSError):
        link.symlink_to(__file__)
    if not link.is_symlink():
        pytest.skip("this system makes no symbolic links")


@pytest.fixture
def sample(tmp_path):
    return write_set(tmp_path / "set")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class CommandLine:
    """Calls the function behind the `edgestudio` script, in this process."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def __call__(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["edgestudio", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code, *self._capsys.readouterr())

    def text(self, *arguments):
        outcome = self(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def run(self, gt: Path, pred: Path, *options):
        (run,) = self.json("evaluate", "--gt", gt, "--pred", pred, *options)["runs"]
        return run | {"codes": [note["code"] for note in run["notes"]]}

    def questions(self, gt: Path, pred: Path, *options):
        """The codes of the questions that stop the score."""
        return re.findall(r"\[([a-z-]+)\] ", self.refusal("evaluate", "--gt", gt, "--pred", pred, *options))

    def refusal(self, *arguments):
        outcome = self(*arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert "Traceback" not in outcome.err
        return outcome.err


@pytest.fixture
def cli(monkeypatch, capsys):
    return CommandLine(monkeypatch, capsys)
