import json
import shutil
import stat
import subprocess
import sys
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path

import pytest

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.filters import Median, MinArea
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.inputs import lost_sources, relocated
from edgestudio.project.measuring import Limit, MeasureSpec
from edgestudio.project.methods import MethodSpec
from edgestudio.project.model import Project
from edgestudio.project.options import BoxSpec, DataSpec, MapOptions, ModelOptions
from edgestudio.project.published import PublishedRow
from edgestudio.project.runs.average import Average
from edgestudio.project.runs.detector import detector_run
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.model_file import ModelFile
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.project.storage.project_file import ChangedElsewhere, read_project, write_project
from edgestudio.project.work.drawing import Adoption, Annotator, Drawing, Label
from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.project.work.stroke_list import StrokeList
from edgestudio.project.work.strokes import Stroke, pack

# One file for each format. Once it is released, it is never rewritten.
FORMAT_1, FORMAT_2, FORMAT_3 = (Path(__file__).with_name(f"format-{number}.edgestudio") for number in (1, 2, 3))
A1, B2, HED = ImageKey(("a1",)), ImageKey(("b2",)), RunKey("HED")


def format_1_project(folder):
    drawing = Drawing((120, 160), pack([5, 6, 7, 19199]), (Adoption(HED, pack([6, 7])),), True)
    verdicts = Verdict("truth wrong", '边缘 "missing"\nhere', HED, (1, 2, 30, 40)), Verdict(None, "later")
    return Project(
        data=DataSpec(
            str(folder / "gt"),
            str(folder / "照片"),
            str(folder / "masks/*.png"),
            gt_label=2,
            gt_layout="annotators",
            thin_gt=True,
        ),
        runs=(
            RunSpec(
                "HED",
                MapFiles(
                    str(folder / "runs/hed"), options=MapOptions("dark", pred_key="fused", resize=True, transpose=True)
                ),
                "rcf",
                allow_missing=True,
            ),
            detector_run(Pipeline((Canny(2.5, 0.5, 40.0, "red", 4095),)), "Canny", str(folder / "val")),
        ),
        protocol=Protocol("hed", 2.0, "pixels", "distance", "each", 33, False, 0.5, "max"),
        curves=(ImportedCurve("RCF", (0.8, 0.4), (0.5, 0.9), (0.25, 0.75), 0.615, 0.63, 0.3),),
        work={
            A1: ImageWork(verdicts, {"added/Second": drawing}),
            B2: ImageWork(ignored=Drawing((120, 160), pack([0, 1]))),
        },
        annotators={"added/Second": Annotator("Renamed", "#ff0000", hidden=True, scored=False)},
        use_revisions=False,
        pipeline=Pipeline((Canny(sigma=1.5, high=33.0, white=65535),)),
        pipeline_tuned_on=str(folder / "val"),
        pinned=(A1, B2),
    )


def format_2_project(folder):
    old = format_1_project(folder)
    work = ImageWork(
        verdicts=(Verdict("fine", run=RunKey("gone", "ms"), reviewer="Second"),),
        drawings={
            "Annotator 1": Drawing(
                (120, 160),
                strokes=(Stroke(((1, 2), (30, 40), (9, 50), (1, 2)), "1", 3, (0, 2, 3), True, pack([5])),),
            )
        },
        tags={"light": "dusk"},
    )
    return replace(
        old,
        data=replace(
            old.data,
            keep=str(folder / "fov"),
            gt_void=7,
            gt_level=0.5,
            gt_shapes="fill",
            gt_width=3,
            bands=(4, 3, 2),
            tags=str(folder / "tags.csv"),
            gt_regions=True,
            classes="1,person",
        ),
        protocol=replace(old.protocol, benchmark="sbd"),
        runs=(
            old.runs[0].with_options(
                {"pred_channel": 1, "pred_label": 2, "score_no_data": True, "pred_regions": True, "class_offset": 1}
            ),
            old.runs[1],
            RunSpec("Net", ModelFile(str(folder / "net.onnx"), options=ModelOptions("caffe", "2"))),
        ),
        work=old.work | {ImageKey(("c3", "c3_gt"), "9-ab", "7-cd"): work},
        curves=(replace(old.curves[0], files=(str(folder / "RCF_thr.txt"),)),),
        mm_per_pixel=0.25,
        pipeline=Pipeline((Median(3), Canny(1.5, 0.5, 9.0, "lab", "auto", "float", "otsu", 2.0), MinArea(9)), (0,)),
        labels=(Label("1", "crack", "#00ff00"),),
        former_runs=(
            RunSpec(
                "Renamed", MapFiles(str(folder / "runs/gone")), family="net", seed="7", training_step=1000.0, id="gone"
            ),
        ),
        run_patterns=(str(folder / "epoch_{step}"),),
        baseline="Net",
        hidden_runs=("Net",),
        methods={"run:hed": MethodSpec(ours=True)},
        figures={"figure": {"width": 3.25}, "table": {"label": "tab:results"}},
        overlap=True,
        other_results=(("NYUD", str(folder / "nyud.json")),),
        boxes=BoxSpec(0.75, str(folder / "classes.txt"), True),
    )


def answered(project):
    """The settings of an earlier release count as answers."""
    runs, former = (
        tuple(replace(run, answered=("all",)) for run in runs) for runs in (project.runs, project.former_runs)
    )
    data = replace(project.data, gt_shapes=project.data.gt_shapes.replace("auto", "outline"))
    curves = tuple(replace(curve, protocol=project.protocol) for curve in project.curves)
    return replace(project, data=data, runs=runs, former_runs=former, answered=("all",), curves=curves)


def format_3_project(folder):
    old, key = answered(format_2_project(folder)), ImageKey(("d4",))
    reading = {
        "pred_range": "logits",
        "crop": "centre",
        "box_layout": "score-xyxy",
    }
    proposed = Drawing((120, 160), pack([9]), proposals="untouched")
    return replace(
        old,
        data=replace(old.data, roi=(1, 2, 30, 40)),
        protocol=replace(old.protocol, ap_form="area"),
        runs=(
            replace(old.runs[0].with_options(reading), checkpoint="best", split="2", granularity="0.5"),
            *old.runs[1:],
            RunSpec("Taught", StoredModel(b"a model's bytes", ".onnx")),
            RunSpec("Both", Average(("HED", "Net"))),
        ),
        work=old.work
        | {key: ImageWork((Verdict("fine", id="0123456789ab"),), {"added/1": proposed}, roi=(5, 6, 7, 8))},
        past={None: {"scale||0123456789ab": 1}, key: {"tag|light|ba9876543210": 2}},
        annotators=old.annotators | {"added/1": Annotator("Consensus", stands_for=("added/Second",))},
        measuring=MeasureSpec(HED, "added/1", 0.4, 5.0, 10.0, (Limit("length", True, 3.5, "mm"),)),
        methods={"HED": MethodSpec("HED†", "#123456", "xie2015", True, ("HED",), True)},
        other_protocols=(Protocol(tolerance=0.011),),
        protocol_position=1,
        published=(PublishedRow("RCF", (("ODS", ".806"),), old.protocol, "NYUD", str(folder / "published.csv")),),
    )


def test_each_format_opens_whole():
    project, expected = read_project(FORMAT_3)[0], format_3_project(FORMAT_3.parent)
    assert (project, project.past) == (expected, expected.past)
    assert project.work[ImageKey(("d4",))].verdicts[0].id == "0123456789ab"
    assert read_project(FORMAT_1)[0] == answered(format_1_project(FORMAT_1.parent))
    assert read_project(FORMAT_2)[0] == answered(format_2_project(FORMAT_2.parent))


def test_the_newest_fixture_sets_every_field_of_the_model():
    """So a field that the file forgets cannot pass the test above."""
    unset, seen = set(), set()

    def visit(value):
        if is_dataclass(value):
            for field in fields(value):
                default = field.default if field.default_factory is MISSING else field.default_factory()
                (unset if getattr(value, field.name) == default else seen).add((type(value).__name__, field.name))
                visit(getattr(value, field.name))
        elif isinstance(value, tuple | dict | StrokeList):
            for item in (*value, *(value.values() if isinstance(value, dict) else ())):
                visit(item)

    visit(format_3_project(Path("/")))
    without_options = {(source, "options") for source in ("DetectorSource", "StoredModel", "Average")}
    assert unset - seen == without_options | {("Limit", "pixels")}  # that one is derived, and never stored


def test_a_project_moves_with_its_folder(tmp_path):
    write_project(format_3_project(tmp_path / "old"), tmp_path / "old/p.edgestudio")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert read_project(tmp_path / "new/p.edgestudio")[0] == format_3_project(tmp_path / "new")


def test_format_1_is_kept_beside_its_first_save_and_only_then(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path / "p.edgestudio"))
    project, digest = read_project(path)
    assert ([one.name for one in tmp_path.iterdir()], path.read_bytes()) == (["p.edgestudio"], FORMAT_1.read_bytes())
    write_project(project, path, write_project(project, path, digest))
    assert {one.name for one in tmp_path.iterdir()} == {"p.edgestudio", "p (format 1).edgestudio"}
    assert (tmp_path / "p (format 1).edgestudio").read_bytes() == FORMAT_1.read_bytes()
    assert (path.read_bytes()[:6], read_project(path)[0]) == (b"SQLite", project)


def test_a_project_that_an_editor_saved_again_opens(tmp_path):
    text = json.dumps(json.loads(FORMAT_1.read_bytes()), indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "p.edgestudio").write_bytes(text.replace("runs/hed", "runs\\\\hed").encode("utf-8-sig"))
    assert read_project(tmp_path / "p.edgestudio")[0] == answered(format_1_project(tmp_path))


@pytest.mark.parametrize("stored", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"format": ', '"format": 9', "newer EdgeStudio"),
        ('"format": ', '"format": -', "no format -"),
        ('"pinned": [', '"pinned": ', "damaged.*line"),
        ('"pinned"', '"pined"', "damaged.*pined"),
        ('"truth wrong"', '"wrong"', "verdict cannot be"),
        ("120,", "1,", "outside its image"),
        ("120,", "-120,", "greater than 0.*shape"),
        ("120,", "12000000000,", "over the limit"),
        ('"eJxj', '"eJxjAA', "cannot be unpacked"),
        ("0.8,", "", "differ in length"),
        ("0.8,", "NaN,", "finite"),
        ('"done": true', '"done": true, "done": false', "'done' is given twice"),
        ("#ff0000", "red", "colour"),
        ('"path": "runs/hed"', '"path": null', "a detector or a model"),
        ('"sigma": 2.5', '"sigma": 250', "sigma cannot be 250"),
        ('"EdgeStudio"', '"Other"', "not an EdgeStudio project"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, stored, old, new, reason):
    path, text = tmp_path / "p.edgestudio", stored.read_text("utf-8").replace(old, new)
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=reason):
        read_project(path)
    assert path.read_text("utf-8") == text


def test_work_that_is_listed_twice_is_refused(tmp_path):
    document = json.loads(FORMAT_2.read_bytes())
    (tmp_path / "p.edgestudio").write_text(json.dumps(document | {"work": document["work"] * 2}))
    with pytest.raises(InputError, match=r"a1.*given twice"):
        read_project(tmp_path / "p.edgestudio")


@pytest.mark.parametrize("source", ["Q:/data/gt", "Q:\\data\\gt"])
def test_data_on_a_drive_that_is_not_there_is_named_and_its_path_is_kept(cli, sample, tmp_path, source):
    path = tmp_path / "p.edgestudio"
    write_project(Project(DataSpec(source), (RunSpec("good", MapFiles(str(sample.good))),)), path)
    assert Path(read_project(path)[0].data.gt) == Path(source)
    assert f"{Path(source)} does not exist" in cli.refusal("evaluate", path)


def test_another_writers_work_is_not_overwritten(tmp_path):
    path = tmp_path / "p.edgestudio"
    digest = write_project(Project(), path)
    write_project(Project(pinned=(A1,)), path, digest)
    with pytest.raises(ChangedElsewhere):
        write_project(Project(pinned=(B2,)), path, digest)
    assert read_project(path)[0].pinned == (A1,)


def test_a_save_does_not_bring_back_a_folder_that_was_renamed(tmp_path):
    digest = write_project(Project(), tmp_path / "old/p.edgestudio")
    (tmp_path / "old").rename(tmp_path / "new")
    with pytest.raises(InputError, match="moved, renamed or removed"):
        write_project(Project(), tmp_path / "old/p.edgestudio", digest)
    assert not (tmp_path / "old").exists()


def test_a_read_only_project_is_left_as_it_is(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path / "p.edgestudio"))
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_project(Project(), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], FORMAT_1.read_bytes())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_private_project_and_its_old_format_stay_private(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path / "p.edgestudio"))
    path.chmod(0o600)
    write_project(Project(), path)
    assert [stat.S_IMODE(one.stat().st_mode) for one in tmp_path.iterdir()] == [0o600, 0o600]


def test_an_unwritable_user_folder_does_not_block_a_save(tmp_path, home):
    (home / "data").write_text("a file where the folder should be")
    write_project(Project(pinned=(A1,)), tmp_path / "p.edgestudio")
    assert read_project(tmp_path / "p.edgestudio")[0].pinned == (A1,)


def test_the_drafts_of_dead_writers_are_cleared_away(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as writer:
        living = tmp_path / f".0123456789ab-{writer.pid}.part"
        for path in (living, tmp_path / ".0123456789ab.part", tmp_path / ".download.part"):
            path.touch()
        write_project(Project(), tmp_path / "p.edgestudio")
        assert {one.name for one in tmp_path.glob(".*")} == {living.name, ".download.part"}
        writer.communicate(b"\n")
    write_project(Project(), tmp_path / "p.edgestudio")
    assert not living.exists()


@pytest.mark.parametrize("saved_as", ["deep/down/projects/p.edgestudio", "link/p.edgestudio"])
@pytest.mark.parametrize("opened_as", ["deep/down/projects/p.edgestudio", "link/p.edgestudio", "shortcut.edgestudio"])
@pytest.mark.usefixtures("symbolic_links")
def test_a_project_finds_its_data_through_any_link(sample, tmp_path, saved_as, opened_as):
    (tmp_path / "deep/down/projects").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "deep/down/projects")
    (tmp_path / "shortcut.edgestudio").symlink_to(tmp_path / saved_as)
    write_project(Project(DataSpec(str(sample.gt))), tmp_path / saved_as)
    assert read_project(tmp_path / opened_as)[0].data.gt == str(sample.gt)


def test_locating_one_folder_finds_those_that_moved_with_it(sample):
    def project(root):
        return Project(
            DataSpec(str(root / "gt"), str(root / "images")), (RunSpec("good", MapFiles(str(root / "good/*.png"))),)
        )

    lost = project(sample.root.with_name("before"))
    assert len(lost_sources(lost)) == 3
    assert relocated(lost, lost.data.gt, str(sample.gt)) == project(sample.root)
