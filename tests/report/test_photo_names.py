import base64
import json
import re

import numpy as np
import pytest

from tests.support.samples import save

BLANK = np.full((20, 30), 9, np.uint8)


def labelme(folder, name, photo, **more):
    folder.mkdir(exist_ok=True)
    shapes = [{"label": "crack", "shape_type": "line", "points": [[2, 2], [20, 9]]}]
    document = {"shapes": shapes, "imagePath": photo, "imageHeight": 20, "imageWidth": 30}
    (folder / f"{name}.json").write_text(json.dumps(document | more))
    return folder


def converted(cli, gt, form, out, *options):
    """The file that was written, the photos that it names, and whether there was a warning about them."""
    outcome = cli("convert", "--gt", gt, "--to", form, out, *options)
    (file,) = [*out.rglob("*.json"), *out.rglob("*.xml")]
    names = re.findall(r'(?:"file_name": |"imagePath": |<image id="\d+" name=)"(.*?)"', file.read_text())
    return file, names, "[unknown-photos]" in outcome.err


@pytest.mark.parametrize("form", ["coco", "cvat"])
def test_a_listed_name_is_kept_whole(cli, tmp_path, form):
    image = {"id": 1, "file_name": "day 1/a.JPG", "height": 20, "width": 30}
    annotation = {"image_id": 1, "segmentation": [[2, 2, 20, 2, 9, 9]]}
    (tmp_path / "gt.json").write_text(json.dumps({"images": [image], "annotations": [annotation]}))
    assert converted(cli, tmp_path / "gt.json", form, tmp_path / "out")[1:] == (["day 1/a.JPG"], False)


def test_coco_lies_where_other_tools_look_and_takes_labelmes_name(cli, tmp_path):
    file, names, warned = converted(cli, labelme(tmp_path / "gt", "a", "..\\x\\a.jpeg"), "coco", tmp_path / "out")
    assert (file, names, warned) == (tmp_path / "out/Annotator 1/annotations/instances_default.json", ["a.jpeg"], False)
    assert (tmp_path / "out/Annotator 1/images").is_dir()


def test_files_that_name_one_photo_stay_two_images(cli, tmp_path):
    gt = labelme(labelme(tmp_path / "gt", "a", "a.jpg"), "b", "a.jpg")
    assert converted(cli, gt, "coco", tmp_path / "out")[1:] == (["a.jpg", "b.jpg"], True)


def test_labelme_still_finds_a_photo_that_was_not_given(cli, tmp_path):
    photo = save(tmp_path / "photos/a.jpg", BLANK)
    file, (name,), warned = converted(
        cli, labelme(tmp_path / "gt", "a", "../photos/a.jpg"), "labelme", tmp_path / "out"
    )
    assert (file.parent / name).samefile(photo) and not warned


def test_labelme_keeps_an_embedded_photo(cli, tmp_path):
    data = base64.b64encode(save(tmp_path / "photo.png", BLANK).read_bytes()).decode()
    file, _, warned = converted(
        cli, labelme(tmp_path / "gt", "a", "a.png", imageData=data), "labelme", tmp_path / "out"
    )
    assert json.loads(file.read_text())["imageData"] == data and not warned


@pytest.mark.parametrize("form", ["coco", "cvat", "labelme"])
def test_a_guessed_name_gives_a_warning(cli, tmp_path, form):
    gt = save(tmp_path / "gt/a.png", np.eye(20, 30, dtype=np.uint8)).parent
    assert converted(cli, gt, form, tmp_path / "out")[1:] == (["a.png"], True)


def test_a_photo_keeps_a_name_that_is_not_its_id(cli, tmp_path):
    gt = save(tmp_path / "gt/a.png", np.eye(20, 30, dtype=np.uint8)).parent
    photos = save(tmp_path / "photos/a_photo.jpg", BLANK).parent
    assert converted(cli, gt, "coco", tmp_path / "out", "--images", photos)[1:] == (["a_photo.jpg"], False)
