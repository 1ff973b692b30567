"""Each file of answers is what its program printed under its release. They are never made again."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edgestudio.project.storage.project_file import read_project, write_project
from tests.support.samples import write_set

HERE = Path(__file__).parent
FREE_TEXT = ("message", "version", "files")


def prepare(folder):
    write_set(folder, ("a1", "b2"))
    shutil.copy(HERE / "old.edgestudio", folder)


def assert_still_holds(old, new, place):
    """Keys, notes and last columns may be added, and messages reworded."""
    if isinstance(old, dict):
        assert set(old) <= set(new), place
        for key in set(old).difference(FREE_TEXT):
            assert_still_holds(old[key], new[key], f"{place}.{key}")
    elif place.endswith(".notes"):
        assert {note["code"] for note in old} <= {note["code"] for note in new}, place
    elif ".columns." in place:
        assert f"{new},".startswith(f"{old},"), place
    elif isinstance(old, list):
        assert len(old) == len(new), place
        for position, (one, other) in enumerate(zip(old, new, strict=True)):
            assert_still_holds(one, other, f"{place}[{position}]")
    elif place.endswith(".crispness") and old:
        # Of Sobel, the first release itself gives 0.411744 on one processor and 0.411736 on another.
        assert new == pytest.approx(old, abs=2e-5), place
    elif place.endswith((".length", ".diameter")) and old:  # OpenCV's filters round differently on other processors
        assert new == pytest.approx(old, abs=1e-3), place
    else:
        assert new == (pytest.approx(old, abs=1e-6) if isinstance(old, float) else old), place


def test_a_program_and_a_project_of_the_first_release_give_what_they_gave(tmp_path):
    prepare(tmp_path)
    output = subprocess.check_output([sys.executable, HERE / "program.py", tmp_path], timeout=300)
    assert_still_holds(json.loads((HERE / "answers.json").read_bytes()), json.loads(output), "answers")
    assert (tmp_path / "old.edgestudio").read_bytes() == (HERE / "old.edgestudio").read_bytes()


def test_a_program_and_a_bundle_of_release_0_2_give_what_they_gave(tmp_path):
    write_set(tmp_path, ("a1", "b2"))
    shutil.copy(HERE / "bundle-0.2.zip", tmp_path)
    output = subprocess.check_output([sys.executable, HERE / "program_0_2.py", tmp_path], timeout=300)
    assert_still_holds(json.loads((HERE / "answers-0.2.json").read_bytes()), json.loads(output), "answers")


def test_a_project_of_format_2_keeps_its_scores_and_takes_its_taught_model_inside(cli, tmp_path):
    """`7ea3588` wrote the project and its model, and gave these scores."""
    write_set(tmp_path, ("a1", "b2"))
    path = Path(shutil.copy(HERE / "taught.edgestudio", tmp_path))
    models = shutil.copytree(HERE / "taught taught", tmp_path / "taught taught")

    def scores():
        return {run["name"]: run["scores"]["ods"] for run in cli.json("evaluate", path)["runs"]}

    assert scores() == pytest.approx({"good": 0.891072, "Taught": 0.980592}, abs=1e-6)
    before, (project, saved) = scores(), read_project(path)
    write_project(project, path, saved)
    shutil.rmtree(models)
    assert (scores(), read_project(path)[0]) == (before, project)
    assert (tmp_path / "taught (format 2).edgestudio").read_bytes() == (HERE / "taught.edgestudio").read_bytes()
