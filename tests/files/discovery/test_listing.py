from edgestudio.files.discovery.listing import source_exists


def test_a_pattern_is_found_in_a_folder_with_brackets_in_its_name(tmp_path):
    folder = tmp_path / "set [v2]"
    folder.mkdir()
    (folder / "a_gt.png").touch()
    assert source_exists(str(folder / "*_gt.png"))
    assert not source_exists(str(folder / "*_label.png"))
