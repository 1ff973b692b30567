"""Two copies of a project are edited apart, and one is merged into the other."""

import os
import random
import shutil
from dataclasses import replace
from itertools import count

import pytest

from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import DEFAULT_ANNOTATOR, RunKey
from edgestudio.project.inputs import relocated
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import Run, RunSpec
from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.project.work.combining import Choice
from edgestudio.project.work.drawing import Annotator, Drawing, Label
from edgestudio.project.work.merging import keys_of, merged
from edgestudio.project.work.past import with_edit_recorded
from edgestudio.project.work.strokes import Stroke
from edgestudio.project.work.verdicts import Subject, with_verdict
from edgestudio.workspace.annotate import annotation, annotators
from edgestudio.workspace.history import History
from tests.support.driving import project_of
from tests.support.session import row_pixels

SHAPE = (120, 160)


def line(row, end=7):
    return Stroke(((0, row), (end, row)))


class Copy:
    """A project with the edits and the undo of a window, without the window."""

    def __init__(self, project, reviewer=None):
        self.project, self.reviewer, self.history = project, reviewer, History()

    def __getitem__(self, image):
        return self.attachment.attach(self.project.work).on(image)

    @property
    def attachment(self):
        if not hasattr(self, "_attachment"):
            self._attachment = open_dataset(self.project).attachment
        return self._attachment

    def _set(self, project, reverts=False):
        self.project = with_edit_recorded(self.project, project, self.attachment.image_of, lambda *_: None, reverts)

    def edit(self, **changes):
        self.history.record(self.project, changed := replace(self.project, **changes), "Edit", None, False)
        self._set(changed)

    def undo(self):
        self._set(self.history.undo(self.project)[0], reverts=True)

    def set_work(self, image, work):
        self.edit(work=self.project.work | {self.attachment.images[image].key(): work})

    def rows(self, image, annotator=DEFAULT_ANNOTATOR):
        drawing = self[image].drawings.get(annotator)
        return {stroke.points[0][1] for stroke in drawing.strokes} if drawing else set()

    def draw(self, image, add=(), remove=(), annotator=DEFAULT_ANNOTATOR, **changes):
        old = self[image].drawings.get(annotator, Drawing(SHAPE))
        strokes = [*(stroke for stroke in old.strokes if stroke.points[0][1] not in remove), *add]
        drawings = self[image].drawings | {annotator: replace(old, strokes=strokes, **changes)}
        self.set_work(image, replace(self[image], drawings=drawings))

    def judge(self, image, verdict):
        run = Run("run", self.project.runs[0])
        self.set_work(image, with_verdict(self[image], Subject(run, None, self.reviewer), verdict))

    def tag(self, image, **tags):
        self.set_work(image, replace(self[image], tags=tags))

    def copied(self, path, reviewer=None):
        write_project(self.project, path)
        return Copy(read_project(path)[0], reviewer)

    def merge(self, other, who="Bob", choice=None):
        attachment = self.attachment.searched(keys_of(self.project, other.project))
        changes = merged(self.project, attachment, other.project, who, {}).changes
        choices = {change.key: choice for change in changes if choice}
        self.project, self.history = merged(self.project, attachment, other.project, who, choices).project, History()
        return changes


@pytest.fixture
def copies(sample, tmp_path):
    project = project_of(sample, "good", truth=False)
    mine = Copy(replace(project, labels=(Label("crack", "crack", "#ff0000"),), mm_per_pixel=0.1))
    mine.edit(annotators={DEFAULT_ANNOTATOR: Annotator("Ann")})
    mine.draw("a1", [line(1), line(2), line(3)])
    mine.judge("a1", "fine")
    mine.tag("a1", light="day")
    return mine, mine.copied(tmp_path / "copy.edgestudio")


def test_an_unchanged_copy_brings_nothing_back(copies):
    mine, theirs = copies
    mine.draw("a1", remove=[2])
    mine.set_work("a1", replace(mine["a1"], verdicts=(), tags={}))
    mine.edit(labels=(), mm_per_pixel=None)
    assert mine.merge(theirs) == []


def test_what_they_removed_renamed_and_rescaled_comes_in(copies):
    mine, theirs = copies
    theirs.draw("a1", remove=[2])
    theirs.set_work("a1", replace(theirs["a1"], verdicts=(), tags={}))
    theirs.edit(labels=(Label("crack", "fissure", "#ff0000"),), mm_per_pixel=0.2)
    assert not any(change.offer.is_conflict for change in mine.merge(theirs))
    assert mine.project == theirs.project


def test_edits_to_different_strokes_of_one_drawing_are_combined(copies):
    mine, theirs = copies
    mine.draw("a1", [line(4)], remove=[1], done=True)
    theirs.draw("a1", [line(5)], remove=[2])
    mine.merge(theirs)
    assert (mine.rows("a1"), [drawing.done for drawing in mine["a1"].drawings.values()]) == ({3, 4, 5}, [True])


def test_a_stroke_that_both_changed_is_a_conflict_and_theirs_is_kept_unscored(copies):
    mine, theirs = copies
    mine.draw("a1", remove=[1])
    theirs.draw("a1", [line(1, end=4)], remove=[1])
    assert [change.offer.is_conflict for change in mine.merge(theirs)] == [True]
    (beside,) = mine["a1"].drawings.keys() - {DEFAULT_ANNOTATOR}
    assert (mine.rows("a1"), mine.rows("a1", beside)) == ({2, 3}, {1, 2, 3})
    assert mine.project.annotator(beside) == Annotator("Ann (Bob)", scored=False)
    assert mine.merge(theirs) == []


def test_two_drawings_that_were_begun_apart_are_never_laid_over_each_other(copies):
    mine, theirs = copies
    mine.draw("b2", [line(1)])
    theirs.draw("b2", [line(2)])
    mine.merge(theirs)
    assert mine.rows("b2") == {1}


@pytest.mark.parametrize(("choice", "scale"), [(None, 0.3), (Choice.THEIRS, 0.2)])
def test_a_conflict_is_decided_once(copies, choice, scale):
    mine, theirs = copies
    mine.edit(mm_per_pixel=0.3)
    theirs.edit(mm_per_pixel=0.2)
    assert [change.offer.is_conflict for change in mine.merge(theirs, choice=choice)] == [True]
    assert (mine.project.mm_per_pixel, mine.merge(theirs)) == (scale, [])


def test_a_change_that_was_left_out_is_offered_again_and_stays_in_their_copy(copies):
    mine, theirs = copies
    theirs.draw("a1", [line(9)])
    mine.merge(theirs, choice=Choice.MINE)
    assert (mine.rows("a1"), theirs.merge(mine), len(mine.merge(theirs))) == ({1, 2, 3}, [], 1)


@pytest.mark.parametrize("reviewer", [None, "Bob"])
def test_the_users_verdict_stays_theirs_beside_the_colleagues(copies, reviewer):
    mine, theirs = copies
    theirs.reviewer = reviewer
    theirs.judge("a1", "model wrong")
    mine.merge(theirs)
    assert {(given.reviewer, given.verdict) for given in mine["a1"].verdicts} == {
        (None, "fine"),
        ("Bob", "model wrong"),
    }
    assert mine.merge(theirs) == []


def test_a_verdict_from_the_users_other_computer_replaces_the_old_one(copies):
    mine, theirs = copies
    theirs.judge("a1", "model wrong")
    mine.merge(theirs, who=None)
    assert [(given.reviewer, given.verdict) for given in mine["a1"].verdicts] == [(None, "model wrong")]


@pytest.mark.parametrize("has_past", [True, False], ids=["format 3", "format 2"])
def test_a_renamed_annotator_stays_one_annotator(copies, has_past):
    mine, theirs = copies
    mine.edit(annotators={DEFAULT_ANNOTATOR: Annotator("Anna")})
    theirs.draw("b2", [line(1)])
    if not has_past:
        mine.project, theirs.project = replace(mine.project, past={}), replace(theirs.project, past={})
    mine.merge(theirs)
    assert (mine.project.annotators, mine.rows("b2")) == ({DEFAULT_ANNOTATOR: Annotator("Anna")}, {1})


def test_the_first_annotators_of_two_unrelated_projects_are_two_people(sample):
    mine, theirs = Copy(project_of(sample, truth=False)), Copy(project_of(sample, truth=False))
    mine.draw("a1", [line(1)])
    theirs.draw("b2", [line(2)])
    mine.merge(theirs)
    (bob,) = mine["b2"].drawings
    theirs.edit(annotators={DEFAULT_ANNOTATOR: Annotator("Robert")})
    theirs.draw("b2", [line(3)])
    mine.merge(theirs)
    assert (bob != DEFAULT_ANNOTATOR, list(mine["b2"].drawings), mine.rows("b2", bob)) == (True, [bob], {2, 3})


def test_a_verdict_never_goes_to_another_run_of_the_same_name(copies, sample):
    mine, theirs = copies
    theirs.edit(runs=(RunSpec("good", MapFiles(str(shutil.copytree(sample.poor, sample.root / "other/good")))),))
    theirs.judge("b2", "model wrong")
    mine.merge(theirs)
    (former,) = mine.project.former_runs
    assert (mine["b2"].verdicts[0].run, former.source.text) == (RunKey(former.id), str(sample.root / "other/good"))


def test_a_verdict_follows_a_run_that_the_colleague_keeps_elsewhere(copies, sample):
    mine, theirs = copies
    elsewhere = shutil.move(sample.good, sample.root / "elsewhere")
    theirs.edit(runs=relocated(theirs.project, str(sample.good), str(elsewhere)).runs)
    theirs.judge("b2", "model wrong")
    mine.merge(theirs)
    assert (mine["b2"].verdicts[0].run, mine.project.former_runs) == (RunKey("good"), ())


def test_an_edit_that_was_undone_does_not_outvote_the_other_copy(copies):
    mine, theirs = copies
    mine.draw("a1", remove=[1])
    mine.undo()
    theirs.draw("a1", remove=[1])
    mine.merge(theirs)
    assert mine.rows("a1") == {2, 3}


def test_two_corrections_of_imported_ground_truth_are_combined_and_the_merge_is_one_step_of_undo(session, sample):
    mine, theirs = session(project_of(sample)), session(project_of(sample))
    opened = mine.open("a1", "annotate")
    erased = opened.unedited("Annotator 1").traced().strokes[0].pixels(SHAPE)
    annotation.revise(mine.workspace, opened, "Erase", lambda old: annotation.erased(old, erased))
    mine.settle()
    expected = {*mine.workspace.work.on("a1").drawings["Annotator 1"].pixel_array, *row_pixels(3)}
    theirs.draw("a1", 3)
    annotators.rename_annotator(theirs.workspace, "Annotator 2", "Ada")
    theirs.workspace.document.flush()
    before = mine.project
    changes = mine.merge(theirs.workspace.document.path)
    assert [set(drawing.pixel_array) for drawing in mine.workspace.work.on("a1").drawings.values()] == [expected]
    assert mine.project.annotator("Annotator 2").name == "Ada"
    mine.workspace.document.undo()
    assert (mine.project, mine.changes_in(theirs.workspace.document.path)) == (before, changes)


def items_of(copy, images):
    """Each stroke that is scored, each verdict and each tag, with its owner."""
    items = {}
    for image in images:
        work = copy[image]
        scored = [annotator for annotator in work.drawings if copy.project.annotator(annotator).scored]
        items |= {("stroke", row): annotator for annotator in scored for row in copy.rows(image, annotator)}
        items |= {("verdict", verdict.id): verdict.reviewer for verdict in work.verdicts}
        items |= {("tag", value): image for value in work.tags.values()}
    return items


def edit_at_random(copy, chance, images, numbers):
    image, annotator = chance.choice(images), chance.choice([DEFAULT_ANNOTATOR, "added/0123456789ab"])
    rows = sorted(copy.rows(image, annotator))
    match chance.choice(["draw", "draw", "erase", "move", "judge", "unjudge", "tag", "untag", "rename", "undo"]):
        case "draw":
            copy.draw(image, [line(next(numbers))], annotator=annotator)
        case "erase" if rows:
            copy.draw(image, remove=[chance.choice(rows)], annotator=annotator)
        case "move" if rows:
            copy.draw(image, [line(next(numbers))], [chance.choice(rows)], annotator)
        case "judge":
            copy.judge(image, chance.choice(["fine", "model wrong", "ambiguous"]))
        case "unjudge":
            kept = [verdict for verdict in copy[image].verdicts if verdict.reviewer != copy.reviewer]
            copy.set_work(image, replace(copy[image], verdicts=tuple(kept)))
        case "tag":
            copy.tag(image, light=f"value {next(numbers)}")
        case "untag":
            copy.tag(image)
        case "rename":
            copy.edit(annotators=copy.project.annotators | {annotator: Annotator(f"Name {next(numbers)}")})
        case "undo" if copy.history.done:
            copy.undo()


@pytest.mark.parametrize("names", [(None, None), ("Ann", "Bob"), (None, "Bob")])
def test_random_edits_merge_with_nothing_brought_back_or_handed_over(sample, tmp_path, names):
    images, first = ["a1", "b2"], Copy(project_of(sample, "good", truth=False))
    first.draw("c3", [line(0)])
    for seed in range(10 * int(os.environ.get("EDGESTUDIO_TEST_SEEDS", 1))):
        chance, numbers, mine = random.Random(seed), count(1), Copy(first.project, names[0])
        for _ in range(12):
            edit_at_random(mine, chance, images, numbers)
        theirs, mine.history = mine.copied(tmp_path / "copy.edgestudio", names[1]), History()
        for _ in range(3):
            known, theirs_before = items_of(mine, images), items_of(theirs, images)
            for copy in [mine, theirs] * 6:
                edit_at_random(copy, chance, images, numbers)
            before, offered = items_of(mine, images), items_of(theirs, images)
            changes = mine.merge(theirs)
            after, project = items_of(mine, images), mine.project
            assert not (known.keys() - before.keys()) & after.keys(), f"something removed came back: {seed}"
            assert all(after[item] == before[item] for item in before.keys() & after.keys()), seed
            assert before.keys() - offered.keys() - theirs_before.keys() - known.keys() <= after.keys(), seed
            for item in after.keys() - before.keys():
                assert after[item] == (offered[item] or "Bob"), seed
            if not any(change.offer.is_conflict for change in changes):
                assert offered.keys() - theirs_before.keys() <= after.keys(), f"their work is missing: {seed}"
                removed = theirs_before.keys() - offered.keys()
                assert not {item for item in removed & after.keys() if after[item] is not None}, seed
            assert (mine.merge(theirs), mine.project, mine.project.past) == ([], project, project.past), seed
            if chance.random() < 0.5:
                theirs.merge(mine, who="Ann")
            theirs.history = History()


def test_the_users_own_verdicts_that_come_back_signed_do_not_name_the_colleague(session, copies, tmp_path):
    ann, bob = copies
    bob.judge("b2", "fine")
    ann.merge(bob)
    ann.judge("b2", "model wrong")
    ann.copied(tmp_path / "ann.edgestudio")
    assert session(bob.project).read_work(tmp_path / "ann.edgestudio").who == "Colleague"


def test_the_users_verdict_stays_the_latest(copies):
    mine, theirs = copies
    theirs.judge("a1", "model wrong")
    mine.merge(theirs)
    assert mine["a1"].verdicts[-1].reviewer is None
