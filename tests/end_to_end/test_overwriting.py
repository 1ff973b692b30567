import pytest

from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.options import TRUTH_FORMS
from edgestudio.project.storage.project_file import write_project


@pytest.mark.parametrize(
    ("action", "name"),
    [
        (f"Truth, as {TRUTH_FORMS['mat']}…", "a1.mat"),
        ("The edges of the run on screen…", "a1.png"),
        ("The benchmark's eval_bdry files…", "eval_bdry.txt"),
    ],
)
def test_the_window_asks_before_it_replaces_a_users_file(launch, answer, sample, action, name):
    file, folder = sample.root / "p.edgestudio", sample.root / "exported"
    write_project(with_options(Project(), {"gt": sample.gt, "pred": [str(sample.good)], "thresholds": 3}), file)
    folder.mkdir()
    (folder / name).write_bytes(b"mine")
    user = launch(file)
    answer(folder)
    user.choose(action)
    assert name in user.workspace.notice.text
    assert [path.read_bytes() for path in folder.iterdir()] == [b"mine"]
    user.push("Replace them")
    assert (folder / name).read_bytes() != b"mine"
