from pathlib import Path

from edgestudio.files.discovery.guessing import guess_roles


def test_dropped_folders_get_their_roles_from_their_content(sample):
    folders = [(sample.root / name).rename(sample.root / str(n)) for n, name in enumerate(["good", "gt", "images"])]
    assert [role for role, _ in guess_roles(folders)] == ["run", "gt", "images"]


def test_a_dropped_demo_folder_is_taken_apart(cli, tmp_path):
    cli.text("demo", tmp_path)
    found = [(role, Path(path).name) for role, path in guess_roles([tmp_path])]
    assert found == [("images", "images"), ("runs", "*"), ("gt", "truth")]
