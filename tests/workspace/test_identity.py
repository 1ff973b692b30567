"""Work stays with its image, its annotator and its run, whatever they are called."""

import hashlib
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from edgestudio.core.messages import InputError
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.work.confirming import CONFIRM_WORK
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import pack
from edgestudio.workspace.annotate import annotation, annotators
from edgestudio.workspace.commands import exports, imports, review, settings, unmatched, verdicts
from edgestudio.workspace.studio import tuning
from tests.support.driving import project_of, wait_until
from tests.support.samples import ink, load, save
from tests.support.session import row_pixels


@pytest.fixture
def suffixed(sample):
    for image, scene in sample.scenes.items():
        save(sample.suffixed / f"{image}_gt.png", ink(scene.annotators[0]))
    return sample.suffixed


def said(session, image):
    return [(one.verdict, one.comment) for one in session.workspace.work.on(image).verdicts]


@pytest.mark.parametrize("truth", ["a1_gt.png", ""], ids=["one file", "a folder"])
def test_a_run_that_changes_the_ids_moves_no_work(session, sample, suffixed, truth):
    user = session(Project(DataSpec(str(suffixed / truth))))
    user.draw("a1_gt", 3)
    verdicts.give_verdict(user.workspace, "ambiguous")
    stored = user.project.work
    user.edit(user.project.with_runs(RunSpec("good", MapFiles(str(sample.good)))))
    assert (user.workspace.view.image, user.drawn_rows("a1"), said(user, "a1")) == ("a1", {3}, [("ambiguous", "")])
    exports.export_truth(user.workspace, sample.out, "png")
    user.settle()
    assert load(sample.out / "Annotator 1/a1.png")[3, :8].all()
    user.edit(user.project.without_run("good"))
    assert (user.drawn_rows("a1_gt"), user.project.work) == ({3}, stored)


def format_1(sample, suffixed, with_run, drawings, verdicts=()):
    def drawing(row):
        return {"Annotator 1": {"shape": [120, 160], "pixels": pack(row_pixels(row)), "done": True}}

    document = {
        "application": "EdgeStudio",
        "format": 1,
        "data": {"gt": suffixed.name},
        "runs": [{"name": "good", "path": "good"}] if with_run else [],
        "drawings": {image: drawing(row) for image, row in drawings.items()},
        "verdicts": {image: [{"verdict": "ambiguous"}] for image in verdicts},
    }
    (sample.root / "old.edgestudio").write_text(json.dumps(document))
    return sample.root / "old.edgestudio"


@pytest.mark.parametrize(("with_run", "image"), [(True, "a1"), (False, "a1_gt")])
@pytest.mark.parametrize(("drawn_as", "judged_as"), [("a1", "a1_gt"), ("a1_gt", "a1")])
def test_format_1_gets_its_work_back_under_either_name(session, sample, suffixed, with_run, image, drawn_as, judged_as):
    user = session(Project())
    user.workspace.document.open(format_1(sample, suffixed, with_run, {drawn_as: 3}, [judged_as]))
    user.settle()
    assert (user.drawn_rows(image), said(user, image)) == ({3}, [("ambiguous", "")])
    user.draw(image, 5)
    assert (user.drawn_rows(image), said(user, image), len(user.project.work)) == ({3, 5}, [("ambiguous", "")], 1)


def test_two_drawings_of_one_image_under_both_names_are_both_kept(session, sample, suffixed):
    user = session(Project())
    user.workspace.document.open(format_1(sample, suffixed, True, {"a1_gt": 3, "a1": 5}))
    user.settle()
    assert (user.drawn_rows("a1"), "unmatched-work" in user.codes) == ({5}, True)
    unmatched.attach_work(user.workspace, user.workspace.work.unmatched[0], "a1")
    user.settle()
    drawings = user.workspace.work.on("a1").drawings
    assert {pack(one.pixel_array) for one in drawings.values()} == {pack(row_pixels(3)), pack(row_pixels(5))}
    assert "unmatched-work" not in user.codes


def test_work_and_pins_follow_photos_that_swap_their_names(session, sample):
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    user.draw("b2", 5)
    tuning.toggle_pin(user.workspace, "a1")

    def swap():
        for old, new in (("a1", "x"), ("b2", "a1"), ("x", "b2")):
            (sample.images / f"{old}.png").rename(sample.images / f"{new}.png")

    user.files_changed(swap)
    assert (user.drawn_rows("a1"), user.drawn_rows("b2")) == ({5}, {3})
    assert list(tuning.pinned_photos(user.workspace)) == ["b2"]


def test_the_work_of_a_removed_photo_does_not_fall_to_the_one_that_takes_its_name(session, sample):
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    user.draw("b2", 5)
    user.files_changed(lambda: (sample.images / "b2.png").replace(sample.images / "a1.png"))
    assert (user.drawn_rows("a1"), user.codes) == ({5}, ["unmatched-work"])


def replace_photo(user, sample, rows=120):
    user.files_changed(lambda: save(sample.images / "a1.png", sample.scenes["a1"].photo[:rows] // 2))


def test_the_work_on_a_replaced_photo_is_held_back_until_it_is_confirmed(session, sample):
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    replace_photo(user, sample)
    assert (user.drawn_rows("a1"), user.codes) == (set(), ["replaced-image"])
    verdicts.tag_images(user.workspace, ["a1"], "light", "dusk")
    user.settle()
    assert (user.drawn_rows("a1"), user.codes) == (set(), ["replaced-image"])
    settings.apply_remedy(user.workspace, None, CONFIRM_WORK)
    user.settle()
    assert (user.drawn_rows("a1"), user.codes, user.workspace.work.on("a1").tags) == ({3}, [], {"light": "dusk"})


def test_the_work_on_a_resized_photo_cannot_be_confirmed(session, sample):
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    replace_photo(user, sample, rows=60)
    with pytest.raises(InputError, match="160×120, and a1 is 160×60"):
        settings.apply_remedy(user.workspace, None, CONFIRM_WORK)
    assert (user.drawn_rows("a1"), user.codes) == (set(), ["replaced-image"])


def test_a_resized_photo_does_not_keep_other_work_from_being_confirmed(session, sample):
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    user.draw("b2", 5)
    save(sample.images / "b2.png", sample.scenes["b2"].photo // 2)
    replace_photo(user, sample, rows=60)
    settings.apply_remedy(user.workspace, None, CONFIRM_WORK)
    user.settle()
    assert (user.drawn_rows("a1"), user.drawn_rows("b2"), user.codes) == (set(), {5}, ["replaced-image"])


def test_the_command_line_asks_about_work_on_a_replaced_photo(session, sample, cli):
    user = session(project_of(sample, "good"))
    plain = cli.json("evaluate", "--gt", sample.gt, "--pred", sample.good)["runs"][0]["scores"]
    user.draw("a1", 3)
    user.workspace.document.flush()
    path = user.workspace.document.path
    revised = cli.json("evaluate", path)["runs"][0]["scores"]
    replace_photo(user, sample)
    assert "--confirm-work" in cli.refusal("evaluate", path)
    assert cli.json("evaluate", path, "--confirm-work")["runs"][0]["scores"] == revised != plain
    assert cli.json("evaluate", path, "--as-is", "replaced-image")["runs"][0]["scores"] == plain


def test_a_verdict_stays_when_the_ground_truth_is_corrected(session, sample):
    user = session(replace(project_of(sample), data=DataSpec(str(sample.gt))))
    user.open("a1", "review")
    verdicts.give_verdict(user.workspace, "truth wrong")
    content = (sample.gt / "a1.mat").read_bytes()
    user.files_changed(lambda: (sample.gt / "a1.mat").write_bytes(content[:20].upper() + content[20:]))
    assert (len(user.workspace.work.on("a1").verdicts), user.workspace.work.apart) == (1, ())


def write_uncompressed(folder):
    """Photos of one size, whose files differ only near one end."""
    for number, name in enumerate(("first", "second")):
        photo = np.full((600, 600, 3), 90, np.uint8)
        photo[:9, : 9 * (number + 1)] = 255
        save(folder / f"{name}.bmp", photo)
    return Project(DataSpec(images=str(folder)))


def test_the_drawing_of_a_deleted_photo_does_not_move_to_one_that_is_alike_in_its_middle(session, tmp_path):
    user = session(write_uncompressed(tmp_path / "photos"))
    user.draw("first", 3)
    user.files_changed((tmp_path / "photos/first.bmp").unlink)
    assert (user.drawn_rows("second"), user.codes) == (set(), ["unmatched-work"])


def test_a_fingerprint_of_format_2_finds_its_photo_and_moves_no_work_among_uncompressed_ones(tmp_path):
    project, first = write_uncompressed(tmp_path / "photos"), tmp_path / "photos/first.bmp"
    content = first.read_bytes()
    middle = content[(len(content) - 2**18) // 2 :][: 2**18]
    key = ImageKey(("first",), f"{len(content)}-{hashlib.sha256(middle).hexdigest()[:20]}")
    project = replace(project, work={key: ImageWork(tags={"light": "dusk"})})
    assert list(open_dataset(project).attachment.attach(project.work).by_image) == ["first"]
    first.unlink()
    assert open_dataset(project).attachment.attach(project.work).unmatched == (key,)


def test_work_whose_image_is_gone_is_noted_everywhere_and_fits_only_its_size(session, sample, cli):
    save(sample.images / "small.png", sample.scenes["a1"].photo[:50])
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    user.draw("c3", 5)
    annotation.finish_and_go_on(user.workspace)
    user.files_changed((sample.images / "a1.png").unlink)
    user.workspace.document.flush()
    (run,) = cli.json("evaluate", user.workspace.document.path, "--pred", sample.good)["runs"]
    assert {note["code"]: note["files"] for note in run["notes"]}["unmatched-work"] == ["a1"]
    with pytest.raises(InputError, match="160×120, and small is 160×50"):
        unmatched.attach_work(user.workspace, user.workspace.work.unmatched[0], "small")


def test_truth_that_is_added_after_drawing_is_another_annotator(session, sample, cli):
    user = session(project_of(sample, truth=False))
    user.draw("a1", 3)
    user.edit(replace(user.project, data=replace(user.project.data, gt=str(sample.gt))))
    first, second, drawn = user.workspace.dataset.truth["a1"].load().maps
    assert [(first == sample.scenes["a1"].annotators[0]).all(), second.any(), drawn.sum()] == [True, True, 8]
    user.workspace.document.flush()
    names = list(cli.json("agreement", user.workspace.document.path)["annotators"])
    assert names == ["Annotator 1", "Annotator 2", "Annotator 1 (added)"]


def test_a_photo_without_truth_is_never_drawn_on_in_the_name_of_the_truth_files(session, sample):
    aside = shutil.move(sample.gt / "a1.mat", sample.root)
    user = session(project_of(sample))
    user.draw("a1", 3)
    user.files_changed(lambda: shutil.move(aside, sample.gt))
    assert len(user.workspace.dataset.truth["a1"].load().maps) == 3


@pytest.mark.parametrize(("truth", "before"), [(True, 2), (False, 1)])
def test_exported_truth_becomes_a_new_annotator_once_whatever_it_is_called(session, sample, truth, before):
    folder = save(sample.colleague / "Annotator 1/a1.png", ink(sample.scenes["b2"].annotators[0])).parent
    user = session(project_of(sample, truth=truth))
    user.draw("a1", 3)
    user.merge(folder, who="Annotator 1")
    assert user.changes_in(folder) == []
    loaded = user.workspace.dataset.truth["a1"].load()
    assert (len(loaded.maps), user.drawn_rows("a1")) == (before + 1, {3})
    assert len(set(user.project.annotator_names(loaded.scored).values())) == before + 1


def test_an_import_under_way_never_lands_in_the_next_project(session, sample):
    user = session(project_of(sample))
    read = []
    imports.read_work(user.workspace, sample.gt, read.append)
    user.workspace.document.start(project_of(sample))
    user.settle()
    assert read == []


def test_renaming_an_annotator_touches_no_drawing(session, sample):
    user = session(project_of(sample))
    user.draw("a1", 3)
    stored = user.project.work
    annotators.rename_annotator(user.workspace, "Annotator 1", "Ada")
    with pytest.raises(InputError, match="already"):
        annotators.rename_annotator(user.workspace, "Annotator 2", "Ada")
    assert user.project.work == stored


def test_a_verdict_on_a_run_stays_with_that_run(session, sample):
    user = session(project_of(sample, "good", "poor"))
    workspace = user.workspace

    def current():
        return [(one.verdict, one.comment) for one in verdicts.current_verdicts(workspace)]

    user.open("a1", "review")
    verdicts.give_verdict(workspace, "model wrong")
    verdicts.comment(workspace, "gap")
    verdicts.give_verdict(workspace, "truth wrong")
    review.choose_run(workspace, RunKey("poor"))
    assert current() == [("truth wrong", "")]
    verdicts.give_verdict(workspace, "fine")
    assert current() == [("truth wrong", ""), ("fine", "")]

    user.edit(user.project.with_run_changed(replace(user.project.runs[0], name="renamed")))
    user.edit(user.project.without_run("good").with_runs(RunSpec("good", MapFiles(str(sample.poor)))))
    review.choose_run(workspace, workspace.shown.results[1].run.key)
    assert current() == [("truth wrong", "")]  # another run under the old name
    user.edit(user.project.with_runs(RunSpec("back", MapFiles(str(sample.good)))))
    review.choose_run(workspace, workspace.shown.results[2].run.key)
    assert current() == [("model wrong", "gap"), ("truth wrong", "")]


def test_each_variant_in_one_folder_has_its_own_verdicts(session, sample):
    for image, scene in sample.scenes.items():
        save(sample.both / f"{image}_ss.png", scene.good)
    user = session(project_of(sample, "both"))
    user.open("a1", "review")
    verdicts.give_verdict(user.workspace, "fine")
    user.files_changed(lambda: [save(sample.both / f"{i}_ms.png", scene.good) for i, scene in sample.scenes.items()])
    wait_until(lambda: len(user.workspace.shown.results) == 2)
    given = {}
    for result in user.workspace.shown.results:
        review.choose_run(user.workspace, result.run.key)
        given[result.name] = [one.verdict for one in verdicts.current_verdicts(user.workspace)]
    assert given == {"both ms": [], "both ss": ["fine"]}


def test_format_1_work_follows_its_file_where_the_pairing_was_corrected(session, sample):
    def drawing(row):
        return {"shape": [120, 160], "pixels": pack(row_pixels(row)), "done": True}

    for sequence, scene in zip(("seq1", "seq2"), sample.scenes.values(), strict=False):
        save(sample.nested / sequence / "f.png", ink(scene.annotators[0]))
        save(sample.maps / sequence / "f.png", scene.good)
    document = {
        "application": "EdgeStudio",
        "format": 1,
        "data": {"gt": "nested"},
        "runs": [{"name": "r", "path": "maps/*/*.png"}],
    }
    (sample.root / "p.edgestudio").write_text(
        json.dumps(document | {"drawings": {"f": {"seq1": drawing(3), "seq2": drawing(5)}}})
    )
    user = session(Project())
    user.workspace.document.open(sample.root / "p.edgestudio")
    user.settle()
    user.draw("seq2/f", 7)
    assert [user.drawn_rows(image) for image in user.images] == [{3}, {5, 7}]
    assert [len(source.load().maps) for source in user.workspace.dataset.truth.values()] == [1, 1]


def test_a_drawing_on_an_observers_file_stays_that_observers(session, sample):
    for image, scene in sample.scenes.items():
        for observer, edges in zip(("ada", "bo"), scene.annotators, strict=True):
            save(sample.observed / f"{image}_{observer}.png", ink(edges))
    user = session(Project(DataSpec(str(sample.observed))))
    user.draw("a1_bo", 3)
    user.draw("a1_ada", 5)
    user.edit(user.project.with_runs(RunSpec("good", MapFiles(str(sample.good)))))
    edges = user.workspace.dataset.truth["a1"].load().edges
    assert {observer: (one[3, 0], one[5, 0]) for observer, one in edges.items()} == {"ada": (0, 1), "bo": (1, 0)}
