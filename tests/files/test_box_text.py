import numpy as np

from edgestudio.files.boxes.forms import box_role, read_boxes


def test_classes_that_numpy_saved_with_an_exponent_are_numbers(tmp_path):
    np.savetxt(tmp_path / "a.txt", [[number, 0.5, 0.5, 0.1, 0.1, 0.9] for number in (0, 3, 12, 100)])
    assert read_boxes(str(tmp_path), is_truth=False).class_keys == [0, 3, 12, 100]


def test_corners_that_numpy_saved_with_an_exponent_are_taken_for_a_run(tmp_path):
    np.savetxt(tmp_path / "a.txt", [[3, 10, 10, 50, 50, 0.9]])
    assert box_role(tmp_path) == "run"
