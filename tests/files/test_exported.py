import os

import pytest

from edgestudio.core.messages import InputError
from edgestudio.files.exported import ExportFile, FolderExport, WouldOverwrite
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS, Inputs


def export(folder, contents, source="first", inputs=NO_INPUTS):
    """Each letter of a file's stem is an image that it describes."""
    files = {folder / name: ExportFile(content, tuple((folder / name).stem)) for name, content in contents.items()}
    FolderExport(folder, files, source, inputs).write()


def test_an_edit_is_seen_anywhere_in_a_file_that_keeps_its_size_and_time(tmp_path):
    export(tmp_path, {"a": bytes(1 << 20)})
    before = (tmp_path / "a").stat()
    (tmp_path / "a").write_bytes(b"!" + bytes((1 << 20) - 1))
    os.utime(tmp_path / "a", ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(WouldOverwrite):
        export(tmp_path, {"a": b"new"})


def test_a_users_file_with_the_same_content_is_no_obstacle_and_stays_the_users(tmp_path):
    (tmp_path / "a").write_bytes(b"same")
    export(tmp_path, {"a": b"same", "b": b"new"})
    assert (tmp_path / "b").exists()
    with pytest.raises(WouldOverwrite):
        export(tmp_path, {"a": b"other"})


def test_only_files_for_the_images_of_the_same_source_are_removed(tmp_path):
    export(tmp_path, {"old/a": b"1", "old/b": b"1", "gone/deep/a": b"1"})
    export(tmp_path, {"second/a": b"2"}, "second")
    export(tmp_path, {"new/a": b"1"})
    assert sorted(tmp_path.glob("*/*")) == [tmp_path / name for name in ("new/a", "old/b", "second/a")]


def test_another_source_that_replaces_one_file_does_not_remove_the_rest(tmp_path):
    export(tmp_path, {"ada/a": b"1", "bob/a": b"1"})
    export(tmp_path, {"ada/a": b"2"}, "second")
    assert (tmp_path / "bob/a").exists()


def test_a_file_that_holds_the_images_of_another_data_set_is_not_replaced(tmp_path):
    FolderExport(tmp_path, {tmp_path / "all": ExportFile(b"1", ("a",))}, "first", NO_INPUTS).write()
    with pytest.raises(WouldOverwrite):
        FolderExport(tmp_path, {tmp_path / "all": ExportFile(b"2", ("b",))}, "second", NO_INPUTS)


def test_an_interrupted_export_can_be_repeated(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(tmp_path, {"a": b"1", "b": interrupt})
    export(tmp_path, {"a": b"2", "b": b"2"})
    assert (tmp_path / "a").read_bytes() == b"2"


def test_a_file_that_is_saved_during_the_export_is_kept(tmp_path):
    with pytest.raises(WouldOverwrite):
        export(tmp_path, {"a": lambda: (tmp_path / "b").write_bytes(b"mine") and b"1", "b": b"1"})
    assert (tmp_path / "b").read_bytes() == b"mine"


@pytest.mark.parametrize("record", [b"", b"[]", b'{"format": 1, "files": {"a": "1-0"}}', b'{"format": 2, "files": 3}'])
def test_without_a_usable_record_every_file_is_the_users(tmp_path, record):
    export(tmp_path, {"a": b"1"})
    next((user_folder("data") / "exports").iterdir()).write_bytes(record)
    with pytest.raises(WouldOverwrite):
        export(tmp_path, {"a": b"2"})


def test_an_input_is_neither_replaced_nor_removed_even_when_overwriting(tmp_path):
    export(tmp_path, {"a": b"1"})
    inputs = Inputs(frozenset({tmp_path / "a"})).overwriting()
    with pytest.raises(InputError, match="one of the inputs"):
        export(tmp_path, {"a": b"2"}, inputs=inputs)
    export(tmp_path, {"new/a": b"2"}, inputs=inputs)
    assert (tmp_path / "a").read_bytes() == b"1"
