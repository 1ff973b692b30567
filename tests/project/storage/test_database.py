"""Format 3: what a save writes, and what survives when it goes wrong."""

import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from edgestudio.core.messages import InputError
from edgestudio.files.folders import resource
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import ChangedElsewhere, read_project, write_project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.project.work.stroke_list import pack_json
from edgestudio.project.work.strokes import Stroke
from tests.support.disks import full_disk

KILLS = int(os.environ.get("EDGESTUDIO_TEST_KILLS", 2))


def drawn(project, number, points=200):
    chance = random.Random(number)
    stroke = Stroke(tuple((chance.randrange(900), chance.randrange(900)) for _ in range(points)))
    work = ImageWork(drawings={"added/1": Drawing((900, 900), strokes=(stroke,))})
    return replace(project, work=project.work | {ImageKey((str(number),)): work})


@pytest.fixture
def path(tmp_path):
    project = Project()
    for number in range(40):
        project = drawn(project, number)
    write_project(project, tmp_path / "work/p.edgestudio")
    return tmp_path / "work/p.edgestudio"


def run_sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def test_an_edit_writes_only_its_own_row_and_leaves_one_file(path):
    project, saved = read_project(path)
    before = set(run_sql(path, "SELECT rowid, * FROM work"))
    write_project(changed := drawn(project, 7, points=9), path, saved)
    assert len(before - set(run_sql(path, "SELECT rowid, * FROM work"))) == 1
    assert (read_project(path)[0], list(path.parent.iterdir())) == (changed, [path])


def test_reading_changes_nothing(path):
    before = path.read_bytes(), path.stat().st_mtime_ns
    read_project(path)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


def test_a_comment_that_was_deleted_is_not_left_in_the_file(path):
    project, saved = read_project(path)
    commented = replace(project, work=project.work | {ImageKey(("x",)): ImageWork((Verdict(None, "off the record"),))})
    saved = write_project(commented, path, saved)
    assert b"off the record" in path.read_bytes()
    write_project(project, path, saved)
    assert b"off the record" not in path.read_bytes()


def test_a_change_by_a_script_is_not_overwritten(path):
    project, saved = read_project(path)
    run_sql(path, "UPDATE settings SET value = '0.5' WHERE key = 'mm_per_pixel'")
    with pytest.raises(ChangedElsewhere):
        write_project(drawn(project, 99), path, saved)
    assert read_project(path)[0] == replace(project, mm_per_pixel=0.5)


def test_a_row_that_a_script_added_is_read_and_edited_like_any_other(path):
    run_sql(path, "INSERT INTO work VALUES (?, ?, NULL)", '{ "names": ["99"] }', '{"tags": {"light": "dusk"}}')
    project, saved = read_project(path)
    assert project.work[ImageKey(("99",))].tags == {"light": "dusk"}
    write_project(changed := drawn(project, 99), path, saved)
    assert read_project(path)[0] == changed


def test_a_project_that_was_deleted_while_it_is_open_is_written_whole(path):
    project, saved = read_project(path)
    path.unlink()
    write_project(changed := drawn(project, 99), path, saved)
    assert read_project(path)[0] == changed


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("PRAGMA user_version = 4", "newer EdgeStudio"),
        ("PRAGMA application_id = 1", "not an EdgeStudio project"),
        ("DROP TABLE work", "damaged"),
        ("INSERT INTO settings VALUES ('pined', '1')", "damaged.*pined"),
        ("UPDATE settings SET value = '[' WHERE key = 'runs'", "damaged"),
        ("UPDATE work SET work = replace(work, '[900,900]', '[9,9]')", "outside its image"),
        ("UPDATE work SET work = json_set(work, '$.drawings.\"added/1\".strokes', 'AAAA')", "cannot be unpacked"),
        (f"UPDATE work SET work = json_set(work, '$.drawings.\"added/1\".strokes', '{pack_json([{}])}')", "points"),
        ("""UPDATE settings SET value = '[{"id":"a","name":"a","taught":"x"}]' WHERE key = 'runs'""", "is missing"),
    ],
)
def test_a_damaged_or_newer_database_is_refused_and_left_alone(path, statement, reason):
    run_sql(path, statement)
    content = path.read_bytes()
    with pytest.raises(InputError, match=reason):
        read_project(path)
    assert path.read_bytes() == content


def test_a_copy_that_was_cut_short_is_refused(path):
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(InputError, match="damaged, truncated"):
        read_project(path)


def test_a_read_only_file_opens_and_is_left_as_it_is(path):
    path.chmod(0o444)
    content, (project, saved) = path.read_bytes(), read_project(path)
    with pytest.raises(InputError, match="read-only"):
        write_project(drawn(project, 99), path, saved)
    assert path.read_bytes() == content


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_full_disk_leaves_the_last_save_and_the_next_one_catches_up(path, share):
    project, saved = read_project(path)
    changed = drawn(project, 99, points=9000)
    with pytest.raises(InputError, match="Cannot write"), full_disk(int(share * path.stat().st_size)):
        write_project(changed, path, saved)
    assert read_project(path)[0] == project
    write_project(changed, path, saved)
    assert read_project(path)[0] == changed


def save_for_ever(path):
    project, saved = read_project(Path(path))
    for number in count(len(project.work)):
        saved = write_project(project := drawn(project, number), Path(path), saved)
        print(number, flush=True)


def test_a_process_that_is_killed_at_any_moment_leaves_every_finished_save(path):
    program = f"import sys, {__name__} as test; test.save_for_ever(sys.argv[1])"
    chance, root = random.Random(0), Path(__file__).parents[3]
    for _ in range(KILLS):
        with subprocess.Popen([sys.executable, "-c", program, path], stdout=subprocess.PIPE, cwd=root) as process:
            finished = [process.stdout.readline()]
            time.sleep(chance.uniform(0, 0.03))
            process.kill()
            last = int([*finished, *process.stdout.read().split()][-1])
        work = read_project(path)[0].work
        assert len(work) in (last + 1, last + 2)
        assert work[ImageKey((str(last),))] == drawn(Project(), last).work[ImageKey((str(last),))]
        assert run_sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_the_manuals_script_reads_a_project(path, monkeypatch, capsys):
    manual = (resource("docs") / "project-file.md").read_text("utf-8")
    monkeypatch.chdir(shutil.copy(path, path.with_name("cracks.edgestudio")).parent)
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0], {})
    assert capsys.readouterr().out.splitlines() == [f"{number} added/1 1" for number in range(40)]
