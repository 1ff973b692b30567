import json
import shutil
from pathlib import Path

import pytest

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.canny import Detector
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.drawing import Adoption, Drawing, pack
from edgestudio.project.model import Annotator, DataSpec, Project, RunSpec, Verdict
from edgestudio.project.project_file import ChangedElsewhere, read_project, write_project
from edgestudio.project.relocation import lost_sources, relocated

# One file for each format that was ever released. They are never rewritten.
STORED = Path(__file__).with_name("format-1.edgestudio")


def whole_project(folder):
    drawing = Drawing((120, 160), pack([5, 6, 7, 19199]), (Adoption("HED", pack([6, 7])),), True)
    return Project(
        DataSpec(str(folder / "gt"), str(folder / "照片"), str(folder / "masks/*.png"), 2, "annotators", True),
        (
            RunSpec("HED", str(folder / "runs/hed"), None, "rcf", "dark", True, True, True, "fused"),
            RunSpec("Canny", detector=Detector("canny", 2.5, 0.5, 40.0, "red", 4095), tuned_on=str(folder / "val")),
        ),
        Protocol("hed", 2.0, "pixels", "distance", "each", 33, False, 0.5, "max"),
        (ImportedCurve("RCF", (0.8, 0.4), (0.5, 0.9), (0.25, 0.75), 0.615, 0.63, 0.3),),
        {"a1": (Verdict("truth wrong", '边缘 "missing"\nhere', "HED", (1, 2, 30, 40)), Verdict(None, "later"))},
        Detector(sigma=1.5, high=33.0),
        str(folder / "val"),
        ("a1", "b2"),
        {"Second": Annotator("#ff0000", True, False, "Renamed", True)},
        {"a1": {"Second": drawing}},
        {"b2": Drawing((120, 160), pack([0, 1]))},
        False,
    )


def test_format_1_opens_whole():
    assert read_project(STORED)[0] == whole_project(STORED.parent)


def test_a_project_moves_with_its_folder(tmp_path):
    write_project(whole_project(tmp_path / "old"), tmp_path / "old/p.edgestudio")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert read_project(tmp_path / "new/p.edgestudio")[0] == whole_project(tmp_path / "new")


def test_a_project_that_an_editor_saved_again_opens(tmp_path):
    text = json.dumps(json.loads(STORED.read_bytes()), indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "p.edgestudio").write_bytes(text.encode("utf-8-sig"))
    assert read_project(tmp_path / "p.edgestudio")[0] == whole_project(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"format": 1', '"format": 2', "newer EdgeStudio"),
        ('"pinned": [', '"pinned": ', "damaged.*line"),
        ('"pinned"', '"pined"', "damaged.*pined"),
        ('"truth wrong"', '"wrong"', "verdict cannot be"),
        ("120,", "1,", "outside its image"),
        ('"EdgeStudio"', '"Other"', "not an EdgeStudio project"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, old, new, reason):
    path, text = tmp_path / "p.edgestudio", STORED.read_text("utf-8").replace(old, new)
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=reason):
        read_project(path)
    assert path.read_text("utf-8") == text


def test_another_writers_work_is_not_overwritten(tmp_path):
    path = tmp_path / "p.edgestudio"
    digest = write_project(Project(), path)
    write_project(Project(pinned=("theirs",)), path, digest)
    with pytest.raises(ChangedElsewhere):
        write_project(Project(pinned=("ours",)), path, digest)
    assert read_project(path)[0].pinned == ("theirs",)


def test_locating_one_folder_finds_those_that_moved_with_it(sample):
    def project(root):
        return Project(DataSpec(str(root / "gt"), str(root / "images")), (RunSpec("good", str(root / "good/*.png")),))

    lost = project(sample.root.with_name("before"))
    assert len(lost_sources(lost)) == 3
    assert relocated(lost, lost.data.gt, str(sample.gt)) == project(sample.root)
