import pytest
from PySide6.QtWidgets import QPushButton

from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.options import TRUTH_FORMS
from edgestudio.project.storage.project_file import write_project


@pytest.mark.parametrize(
    ("entry", "form", "name"),
    [
        ("Ground truth…", TRUTH_FORMS["mat"], "a1.mat"),
        ("Pictures…", "The edges of the run on screen, for every image", "a1.png"),
        ("Numbers…", "Scores as the benchmark's eval_bdry files", "eval_bdry.txt"),
    ],
)
def test_the_window_asks_before_it_replaces_a_users_file(launch, answer, sample, entry, form, name):
    file, folder = sample.root / "p.edgestudio", sample.root / "exported"
    write_project(with_options(Project(), {"gt": sample.gt, "pred": [str(sample.good)], "thresholds": 3}), file)
    folder.mkdir()
    (folder / name).write_bytes(b"mine")
    user = launch(file)
    answer(folder)
    user.choose(entry)
    user.push(form)
    user.push("Export…")
    outcome = user.dialog.outcome
    assert name in outcome.text
    assert [path.read_bytes() for path in folder.iterdir()] == [b"mine"]
    (replace,) = outcome.findChildren(QPushButton)
    assert replace.text() == "Replace them"
    user.click(replace)
    assert (folder / name).read_bytes() != b"mine"
    assert outcome.text.startswith("Wrote")
