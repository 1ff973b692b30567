import ctypes
import os
import sys
import threading
from pathlib import Path

import pytest

from edgestudio.core.messages import InputError
from edgestudio.files.inputs import NO_INPUTS, Inputs
from edgestudio.files.writing import file_name, require_writable, write_file

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this rule")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("aux", "aux_"),
        ("NUL.v2", "NUL_.v2"),
        ("com1 .x", "com1_ .x"),
        ("con. ", "con_"),
        ("conv", "conv"),
        ("my aux", "my aux"),
        ("a/b:c", "a_b_c"),
        ("x" * 79 + " y", "x" * 79),
        ("..", "_"),
    ],
)
def test_a_name_is_made_fit_for_every_system(text, name):
    assert file_name(text) == name


@on_windows
@pytest.mark.parametrize("name", ["aux.png", "con/a.png", "a:b.png", "what?/a.png"])
def test_a_name_that_windows_cannot_hold_is_refused_beforehand(tmp_path, name):
    with pytest.raises(InputError, match="Windows does not allow the name"):
        require_writable([Path(f"{tmp_path}/{name}")], NO_INPUTS)


@on_windows
def test_a_write_outlasts_a_brief_lock(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"old")
    threading.Timer(0.3, path.open("rb").close).start()
    write_file(path, b"new", NO_INPUTS)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new", [path])


@on_windows
@pytest.mark.parametrize("shared", [0, 1, 7], ids=["with nobody", "with readers", "with all"])
def test_a_file_that_stays_open_is_named_and_left_whole(tmp_path, shared):
    (path := tmp_path / "边缘.txt").write_bytes(b"old")
    kernel, read_data, open_existing = ctypes.windll.kernel32, 1, 3
    handle = kernel.CreateFileW(str(path), read_data, shared, None, open_existing, 0, None)
    with pytest.raises(InputError, match="open in another program"):
        write_file(path, b"new", NO_INPUTS)
    kernel.CloseHandle(handle)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_a_drive_without_file_numbers_still_tells_inputs_from_other_files(tmp_path, monkeypatch):
    photo, report = tmp_path / "photo.png", tmp_path / "report.html"
    photo.touch(), report.touch(), (tmp_path / "inner").mkdir()
    stat = Path.stat
    monkeypatch.setattr(Path, "stat", lambda path, **how: os.stat_result((stat(path, **how)[0], 0, *stat(path)[2:])))
    inputs = Inputs(frozenset([photo]))
    inputs.require_not_input(report)
    with pytest.raises(InputError, match="is one of the inputs"):
        inputs.require_not_input(tmp_path / "inner/../photo.png")
