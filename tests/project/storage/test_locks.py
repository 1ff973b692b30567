"""Other programs hold a project's file open, and Windows moves no file that is open."""

import sqlite3
import sys
import threading
from contextlib import closing
from dataclasses import replace
from functools import partial

import psutil
import pytest

from edgestudio.core.messages import InputError
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import read_project, write_project

FIRST = Project()
SECOND = replace(FIRST, overlap=True)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has such locks")
@pytest.mark.parametrize("is_in_place", [True, False])
def test_a_save_outlasts_a_scanner_that_shares_nothing(tmp_path, is_in_place):
    import _winapi

    saved = write_project(FIRST, path := tmp_path / "p.edgestudio")
    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    threading.Timer(0.4, partial(_winapi.CloseHandle, handle)).start()
    write_project(SECOND, path, saved if is_in_place else None)
    assert read_project(path)[0].overlap


def test_a_script_that_stays_connected_does_not_stop_a_save(tmp_path):
    saved = write_project(FIRST, path := tmp_path / "p.edgestudio")
    with closing(sqlite3.connect(path)) as script:
        script.execute("SELECT * FROM settings").fetchall()
        write_project(SECOND, path, saved)
    assert read_project(path)[0].overlap


def test_nothing_stays_open_after_a_save_or_a_refusal(tmp_path):
    saved = write_project(FIRST, path := tmp_path / "p.edgestudio")
    write_project(SECOND, path, saved)
    read_project(path)
    with pytest.raises(InputError, match="changed by another") as refusal:  # its traceback keeps every frame alive
        write_project(SECOND, path, saved)
    if sys.platform != "win32":  # there, the renaming shows it
        assert str(path) not in [file.path for file in psutil.Process().open_files()], refusal
    path.rename(tmp_path / "moved.edgestudio")
    assert [file.name for file in tmp_path.iterdir()] == ["moved.edgestudio"]
