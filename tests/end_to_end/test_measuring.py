"""From a folder of photos to pass or fail, by mouse."""

import csv

import pytest
from PySide6.QtWidgets import QInputDialog

from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.render.colours import FAILED_ON_PHOTO, MEASURED
from edgestudio.render.layers import CaptionLayer
from tests.support.driving import project_of
from tests.support.samples import ink, save
from tests.support.shapes import SHAPES, write_parts


@pytest.fixture
def user(launch, tmp_path):
    user = launch(Project(DataSpec(images=str(write_parts(tmp_path / "parts")))))
    user.push("Measure")
    return user


def order(user):
    rows = user.workspace.rows
    return [rows.image(row) for row in range(len(rows.order))]


def figure(user, name, image):
    rows = user.workspace.rows
    return rows.figures[name].values[rows.index_of[image]]


def show(user, image):
    table = user.window.images.table
    user.click(table.viewport(), table.visualRect(table.model().index(order(user).index(image), 0)).center())


def captions(user):
    content = user.canvas.content
    layers = (layer for layer in (*content.scene.shapes, *content.shapes) if isinstance(layer, CaptionLayer))
    return [text for layer in layers for _, text, _ in layer.captions]


def limit_width(user, text):
    user.push("Add a limit")
    user.type(text)


def test_a_typed_limit_puts_the_failures_first_and_is_saved(user, launch):
    show(user, "thin")
    limit_width(user, "6")
    assert order(user) == ["disc", "wide", "empty", "thin"] and user.view.image == "disc"
    assert user.tab("Inspect").result.summary.text() == "2 of 4 images passed."
    marks, path = user.workspace.rows.marks, user.workspace.document.path
    user.quit()
    again = launch(path)
    again.press("Ctrl+4")
    assert again.workspace.rows.marks == marks and marks["wide"] == "failed"


def test_a_limit_keeps_its_meaning_when_the_scale_comes_and_goes(user):
    limit_width(user, "6")
    panel, marks = user.tab("Inspect"), user.workspace.rows.marks
    user.type("0.05", panel.scale)
    assert (panel.limits.rows[0].value.text(), user.workspace.rows.marks) == ("6 px", marks)
    assert "limit of 6 px (0.3 mm)" in user.workspace.measurer.state.measurements.images["wide"].reasons[0]
    user.push("→ mm")
    assert (panel.limits.rows[0].value.text(), user.workspace.rows.marks) == ("0.3 mm", marks)
    user.type("0.25", panel.limits.rows[0].value)
    user.type("0", panel.scale)
    assert (panel.limits.rows[0].value.text(), user.workspace.rows.marks) == ("5 px", marks)


@pytest.mark.parametrize("ends", [((150, 50), (150, 190)), ((150, 81), (150, 159))], ids=["across", "on the outline"])
def test_a_ruler_that_misses_the_centre_of_a_disc_sets_the_scale_from_its_diameter(user, monkeypatch, ends):
    show(user, "disc")
    user.push("Use the ruler")
    user.stroke(*ends)
    panel = user.tab("Ruler")
    assert not (panel.by_edges.isVisible() or panel.by_length.isVisible())
    for millimetres in (25, 50):
        monkeypatch.setattr(QInputDialog, "getDouble", lambda *_, given=millimetres: (given, True))
        user.push("Set the scale from the diameter…")
        assert user.project.mm_per_pixel == pytest.approx(millimetres / 100, rel=0.002)
        assert captions(user)[0] == f"Ø {millimetres} mm"


def test_the_ruler_stays_for_the_next_photo_and_sets_the_scale_from_edge_to_edge(user, monkeypatch):
    show(user, "disc")
    user.push("Use the ruler")
    user.stroke((120, 50), (120, 100), (120, 190))
    assert float(captions(user)[-1].removesuffix(" px from edge to edge")) == pytest.approx(100, rel=0.002)
    show(user, "thin")
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_: (1, True))
    user.push("Set the scale from edge to edge…")
    assert user.project.mm_per_pixel == pytest.approx(0.25, rel=0.05)
    assert captions(user)[-1] == "1 mm from edge to edge"


def test_the_detector_mode_leads_on_to_measuring_its_own_edges_and_not_those_of_a_run(launch, sample):
    user = launch(project_of(sample, "good", truth=False))
    user.push("Detector")
    user.push("Measure these edges")
    assert user.tab("Inspect").source.currentText() == f"{user.project.pipeline.name}, as tuned"


def test_a_region_from_the_studio_holds_for_all_images_but_one_that_has_its_own(user):
    user.push("Detector")
    user.tab("Region")
    user.push("All images")
    user.stroke((0, 0), (50, 50), (119, 239))
    assert user.marks("edges") and max(pixel % 240 for pixel in user.marks("edges")) == 119
    user.push("Measure")
    show(user, "thin")
    assert figure(user, "Length", "thin") == pytest.approx(80, abs=2)
    user.push("This image")
    user.stroke((0, 0), (50, 50), (149, 239))
    assert [figure(user, "Length", image) for image in ("thin", "disc")] == pytest.approx([110, 157], abs=3)
    user.push("Clear")
    assert figure(user, "Length", "thin") == pytest.approx(80, abs=2)


def test_the_export_holds_what_the_table_shows_and_a_new_photo_joins_it(user, answer, tmp_path):
    (tmp_path / "parts/broken.png").write_bytes(b"no picture")
    user.press("F5")
    assert (order(user)[0], user.workspace.rows.marks) == ("broken", {"broken": "failed"})
    path = answer(tmp_path / "x.csv")
    user.push("CSV…")
    from_menu = answer(tmp_path / "table.csv")
    user.choose("Table…")
    assert from_menu.read_bytes() == path.read_bytes()
    rows = {row["image"]: row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())}
    assert (rows["broken"]["passed"], float(rows["wide"]["length"])) == ("False", figure(user, "Length", "wide"))


def test_the_accuracy_tab_comes_with_ground_truth_and_a_detector(launch, tmp_path):
    gt = save(tmp_path / "gt/thin.png", ink(SHAPES["thin"] < 0)).parent
    user = launch(Project(DataSpec(str(gt), str(write_parts(tmp_path / "parts")))))
    user.push("Measure")
    tabs, source = user.window.tabs["measure"], user.tab("Inspect").source
    assert source.currentText() == "Drawn by Annotator 1" and not tabs.isTabVisible(3)
    source.setFocus()
    user.press("Up")
    assert "On 1 image with ground truth" in user.tab("Accuracy").text.text()


def test_the_demo_says_what_a_good_part_is_and_a_crack_is_drawn_as_what_breaks_the_count(launch):
    user = launch()
    user.choose("Parts, to measure")
    user.push("Measure these edges")
    assert "between 9.9 and 10.1 mm" in user.window.banner.texts[0]
    user.push("OK")
    for value in ("999", "0", "1"):
        user.push("Add a limit")
        user.type(value)
    (colours,) = [layer.captions for layer in user.canvas.content.scene.shapes if isinstance(layer, CaptionLayer)]
    assert user.view.image == "part06"
    assert {text.startswith("Ø"): colour for _, text, colour in colours} == {True: MEASURED, False: FAILED_ON_PHOTO}
