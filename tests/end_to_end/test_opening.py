"""From dropped folders to scores, where the first guess is wrong."""

import numpy as np
import tifffile
from PIL import Image
from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

import edgestudio
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from tests.support.driving import wait_until
from tests.support.samples import ink, save


def offered(dialog):
    return {
        label.text()
        for label in dialog.choices.findChildren(QWidget)
        if isinstance(label, QLabel | QCheckBox) and label.isVisible()
    } - {""}


def previewed(user):
    wait_until(user.dialog.go.isEnabled)
    return dict(user.settle().dialog.pictures.pictures)


def test_plain_files_are_shown_and_ask_no_question(launch, sample):
    user = launch()
    user.drop(sample.images, sample.gt, sample.good)
    pictures = previewed(user)
    assert (list(pictures), offered(user.dialog)) == (["Photo", "Ground truth", "good"], set())
    assert np.array_equal(pictures["Photo"], sample.scenes["a1"].photo)
    table = user.dialog.table
    user.click(table.viewport(), table.visualItemRect(table.item(2, 0)).center())
    assert np.array_equal(previewed(user)["Photo"], sample.scenes["c3"].photo)
    user.push("All choices")
    assert len(offered(user.dialog)) == 10
    user.push("Cancel")


def test_each_wrong_guess_is_mended_with_one_click_before_anything_is_scored(launch, sample):
    view = np.full((120, 160), 255, np.uint8)
    view[100:] = 0
    for image, scene in sample.scenes.items():
        save(sample.ignore / f"{image}.png", view)
        save(sample.truth / f"{image}.png", np.maximum(ink(scene.annotators[0]), scene.annotators[1] * np.uint8(5)))
        bands = np.dstack([scene.photo] * 2)
        tifffile.imwrite(
            save(sample.photos / f"{image}.tif", view), bands, photometric="minisblack", planarconfig="contig"
        )
    user = launch()
    user.drop(sample.photos, sample.truth, sample.ignore, sample.good)
    assert previewed(user)["Photo"] is None
    assert offered(user.dialog) >= {"Least value of an edge", "Bands of the photos"}
    assert not any("--" in label.text() for label in user.dialog.findChildren(QLabel))
    for remedy in ("Show bands 1, 2, 3", "Take what is at least half the strongest", "Score what is white in the mask"):
        user.push(remedy)
        pictures = previewed(user)
    assert list(pictures) == ["Photo", "Ground truth; purple is ignored", "good"]
    user.push("Open")
    expected = edgestudio.evaluate(sample.truth, sample.good, keep=sample.ignore, gt_level=128)
    assert (user.workspace.shown.result.scores, user.workspace.shown.result.notes) == (expected.scores, ())


def test_a_turned_photo_stands_upright_and_is_drawn_on_where_the_pointer_is(launch, sample):
    exif, stored = Image.Exif(), np.zeros((120, 160, 3), np.uint8)
    exif[0x0112], stored[:30, :30] = 6, (255, 0, 0)
    Image.fromarray(stored).save(sample.root / "turned.png", exif=exif)
    user = launch(Project(DataSpec(images=str(sample.root / "turned.png"))))
    user.press("P")
    corner, middle = user.place_of((10, 10)), user.canvas.rect().center()
    assert corner.x() > middle.x() and corner.y() < middle.y()
    assert user.canvas.grab().toImage().pixelColor(corner).red() > 150
    user.wheel((40, 60), 2)
    user.stroke((30, 60), (50, 60))
    assert user.marks("Annotator 1") == {60 * 160 + x for x in range(30, 51)}
    assert user.canvas.grab().toImage().pixelColor(user.place_of((40, 60))).name() == "#ffd23f"
