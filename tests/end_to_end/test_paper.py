"""From the window to the paper, and to a coauthor and back."""

import pypdfium2
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from tests.support.documents import curve_files, texts_of, with_sections
from tests.support.driving import LEFT, PLAIN, cell, project_of
from tests.support.samples import load


def show_tab(user, form):
    tabs = user.dialog.tabs
    user.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(user.dialog.forms[form])).center())
    return user.dialog.forms[form]


def retype(user, table, row, column, text):
    user.click(table.viewport(), cell(table, row, column).center())
    QTest.mouseDClick(table.viewport(), LEFT, PLAIN, cell(table, row, column).center())
    user.type(text, table.findChildren(QLineEdit)[-1])


def test_the_reports_preview_has_the_pages_that_are_exported(launch, sample, answer, tmp_path):
    def pages(pdf):
        with pypdfium2.PdfDocument(pdf) as document:
            return [page.get_textpage().get_text_range() for page in document]

    user = launch(with_sections(project_of(sample, "good"), "Terms", "Results", "Training"))
    user.press("Ctrl+E")
    form = show_tab(user, "report")
    assert not form.sections["Training"].isEnabled() and "step" in form.sections["Training"].toolTip()
    assert "Terms" in pages(user.dialog.pages.pdf)[1]
    user.push("Terms")
    answer(tmp_path / "r.pdf")
    user.push("Export…")
    shown = user.dialog.pages
    assert pages(shown.pdf) == pages(tmp_path / "r.pdf") and "Terms" not in pages(shown.pdf)[1]
    assert shown.viewport().grab().toImage().pixelColor(shown.page_area(0).topLeft() + QPoint(5, 5)) == "white"


def test_what_is_set_up_by_mouse_comes_out_the_same_from_the_command_line(launch, cli, sample, answer, tmp_path):
    user = launch(project_of(sample, "good", "poor"))
    user.press("N", "2", "Ctrl+E")
    judged, form = user.view.image, user.dialog.form
    before = user.dialog.picture.pixels
    QTest.keyClick(form.size_row.preset, Qt.Key.Key_Home)
    retype(user, form.curves.table, 1, 0, "Ours_1")
    user.push("Ours")
    user.click(form.curves.up)
    user.push("Zoomed inset")
    user.push("Human point")
    start = user.dialog.picture.inset_area.center().toPoint()
    inward = 30 if start.x() < user.dialog.picture.area.center().x() else -30  # the axes' frame would stop it
    user.drag(user.dialog.picture, start, start + QPoint(inward, -20))
    moved = user.settle().dialog.picture.inset_area.center().toPoint() - start
    assert (moved.x(), moved.y()) == pytest.approx((inward, -20), abs=2)
    assert user.dialog.picture.pixels.shape != before.shape
    answer(tmp_path / "figure.svg")
    user.push("Export…")
    legend = [text.partition("] ")[2] for text in texts_of(tmp_path / "figure.svg") if text.startswith("[F=")]
    assert legend[0] == "Ours_1" and len(legend) == 2

    form, picture = show_tab(user, "strip"), user.dialog.picture
    user.pick(form.add_images, "The regions with a verdict")
    user.pick(form.add_column, "Ours_1", "errors")
    (row,) = form.setup.rows
    assert row.image == judged and row.inset
    (_, (left, top, width, height), _), scale = user.dialog.preview.strip.cells[0], picture.area.width() / 6.875
    corners = [
        QPointF(left + share * width, top + share * height) * scale + picture.area.topLeft() for share in (0.25, 0.75)
    ]
    user.drag(picture, *(corner.toPoint() for corner in corners))
    user.settle()
    assert form.setup.rows[0].inset == pytest.approx((40, 30, 80, 60), abs=2)
    answer(tmp_path / "strip.pdf")
    user.push("Export…")

    form = show_tab(user, "table")
    retype(user, form.rows.table, 1, 1, "a b")
    assert "citation key" in user.dialog.problem.text()
    retype(user, form.rows.table, 1, 1, "key15")
    user.pick(form.choose_columns, "NMS")
    assert "[key15]" in user.dialog.page.toPlainText() and "already thin" in user.dialog.page.toPlainText()
    answer(tmp_path / "table.tex")
    user.push("Export…")
    user.push("Close")

    user.workspace.document.save_as(tmp_path / "p.edgestudio")
    for name in ("figure.svg", "strip.pdf", "table.tex"):
        cli.text("evaluate", tmp_path / "p.edgestudio", "--report", f"{name[:-4]}:{tmp_path / 'again' / name}")
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / name).read_bytes()


def test_dropped_curves_are_plotted_with_no_data(launch, answer, tmp_path):
    user = launch()
    user.drop(curve_files(tmp_path, "a", 0.5), curve_files(tmp_path, "b", 0.9))
    answer(tmp_path / "f.svg")
    user.push("Export…")
    assert [text[-1] for text in texts_of(tmp_path / "f.svg") if text.startswith("[F=")] == ["b", "a"]
    user.push("Close")


def test_this_view_is_what_is_on_screen(launch, sample, answer, tmp_path):
    user = launch(project_of(sample, "good"))
    pictures = []
    for name in ("whole.png", "zoomed.png"):
        path = answer(tmp_path / name)
        user.export("Pictures…", "This view, as it is on screen")
        pictures.append(load(path))
        user.press("+", "+")
    assert pictures[0].shape[:2] == (user.canvas.height(), user.canvas.width())
    assert (pictures[0] != pictures[1]).mean() > 0.3


def test_a_bundle_goes_to_a_coauthor_and_the_review_comes_back(launch, sample, answer, tmp_path):
    author = launch(project_of(sample, "good"))
    author.choose("Your name…")
    author.enter("A")
    author.press("1")
    image = author.view.image
    answer(tmp_path / "out.zip")
    author.export("Save a bundle to share…", "The project and all its data")

    coauthor = launch()
    answer(tmp_path)
    coauthor.drop(tmp_path / "out.zip")
    assert coauthor.workspace.document.path == tmp_path / "out/project.edgestudio"
    coauthor.choose("Your name…")
    coauthor.enter("B")
    coauthor.press("2", "J", "4")
    assert [(one.reviewer, one.verdict) for one in coauthor.work(image).verdicts] == [
        ("A", "fine"),
        ("B", "model wrong"),
    ]
    answer(tmp_path / "back.zip")
    coauthor.export("Save a bundle to share…", "The project and only the reviewed images")

    author.return_to_window()
    author.choose("A colleague's work…")
    author.push("A file…")
    table = author.dialog.table
    rows = [[table.item(row, column).text() for column in range(5)] for row in range(table.rowCount())]
    assert [image, "Verdict by B, good", "fine (stays)", "model wrong", "Add"] in rows
    assert (len(rows), len(author.project.work)) == (2, 1)
    author.push("Merge")
    author.return_to_window()
    QTest.keyClick(author.window.images.verdict, Qt.Key.Key_End)
    assert [author.workspace.rows.names[place] for place in author.workspace.rows.order] == [image]
    assert sum(len(work.verdicts) for work in author.project.work.values()) == 3
    author.press("Ctrl+Z")
    assert sum(len(work.verdicts) for work in author.project.work.values()) == 1

    author.choose("A colleague's work…")
    author.push("A file…")
    QTest.keyClicks(author.dialog.name, "ea")
    author.push("Merge")  # before a preview under the new name
    assert sum(len(work.verdicts) for work in author.project.work.values()) == 3
    assert author.workspace.notice.text.startswith("Merged 2 changes")
