"""No command that writes a folder harms a file that is the user's."""

import random
import shutil

import pytest

from edgestudio.demo import files as demo_files
from edgestudio.project.options import TRUTH_FORMS

EXPORTS = [*TRUTH_FORMS, "detect", "nms", "benchmark", "demo"]


@pytest.fixture
def commands(sample, monkeypatch):
    """The arguments of each export, but for its folder."""
    monkeypatch.setattr(demo_files, "SCENES", 1)
    convert = ["convert", "--gt", sample.gt, "--mask", sample.poor, "--to"]
    return {form: [*convert, form] for form in TRUTH_FORMS} | {
        "detect": ["detect", "--images", sample.images, "--detector", "sobel"],
        "nms": ["nms", sample.good],
        "benchmark": ["evaluate", "--gt", sample.gt, "--pred", sample.good, "--thresholds", 3, "--report"],
        "demo": ["demo"],
    }


def contents(root):
    return {path: path.read_bytes() for path in sorted(root.rglob("*")) if path.is_file()}


@pytest.mark.parametrize("first", EXPORTS)
def test_no_export_changes_a_foreign_or_an_edited_file(cli, commands, tmp_path, first):
    chance, root = random.Random(first), tmp_path / "exports"
    cli.text(*commands[first], root / "out")
    written = list(contents(root))
    edited = chance.sample(written, chance.randint(1, min(3, len(written))))
    cli.text(*commands[chance.choice(EXPORTS)], tmp_path / "other/out")
    names = [root / path.relative_to(tmp_path / "other") for path in contents(tmp_path / "other")]
    users = {}
    for path in (*edited, chance.choice(names), root / "out-ignore/z9.png", root / "out/notes.txt"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(users.setdefault(path, chance.randbytes(20)))
    for name in chance.sample(EXPORTS, len(EXPORTS)):
        before, outcome = contents(root), cli(*commands[name], root / "out")
        assert users.items() <= contents(root).items()
        assert outcome.status == 2 or name != first
        if outcome.status:
            assert "--overwrite" in outcome.err and contents(root) == before


@pytest.mark.parametrize("name", EXPORTS)
def test_an_edited_file_is_named_and_overwrite_replaces_it(cli, commands, tmp_path, name):
    out = tmp_path / "out"
    cli.text(*commands[name], out)
    expected = contents(out)
    edited = list(expected)[-1]
    edited.write_text("corrected by hand")
    assert str(edited.relative_to(out)) in cli(*commands[name], out).err
    cli.text(*commands[name], out, "--overwrite")
    assert contents(out) == expected


def test_an_export_replaces_its_unchanged_files_without_asking(cli, sample, tmp_path):
    cli.text("nms", sample.good, tmp_path / "out")
    before = contents(tmp_path / "out")
    cli.text("nms", sample.poor, tmp_path / "out")
    assert contents(tmp_path / "out") != before


def test_a_second_data_set_joins_the_first_with_a_warning(cli, sample, tmp_path):
    (tmp_path / "second").mkdir()
    shutil.copy(sample.gt / "a1.mat", tmp_path / "second/z9.mat")
    cli.text("convert", "--gt", sample.gt, "--to", "png", tmp_path / "out")
    first = contents(tmp_path / "out")
    outcome = cli("convert", "--gt", tmp_path / "second", "--to", "png", tmp_path / "out")
    assert first.items() < contents(tmp_path / "out").items() and "[other-files]" in outcome.err


def test_a_mask_from_elsewhere_for_an_exported_image_gives_a_warning(cli, sample, tmp_path):
    shutil.copytree(sample.poor, tmp_path / "out-ignore")
    outcome = cli("convert", "--gt", sample.gt, "--to", "png", tmp_path / "out")
    assert outcome.status == 0 and "holds 4 other files" in outcome.err


def test_a_refused_folder_stops_the_other_reports_too(cli, commands, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/eval_bdry.txt").write_text("from the paper")
    assert cli(*commands["benchmark"], tmp_path / "scores.json", "--report", tmp_path / "out").status == 2
    assert not (tmp_path / "scores.json").exists()
