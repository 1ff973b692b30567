"""Several protocols and other people's figures, by mouse."""

from dataclasses import replace

from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from edgestudio.core.protocol import Protocol
from edgestudio.gui.dialogs.dialog import TextDialog
from edgestudio.gui.review.protocols import Protocols
from tests.support.documents import texts_of
from tests.support.driving import cell, project_of


def rows_of(table):
    return [[table.item(row, n).text() for n in range(table.columnCount())] for row in range(table.rowCount())]


def test_pasted_figures_stand_beside_two_protocols_as_on_the_command_line(launch, cli, sample, answer, tmp_path):
    user = launch(project_of(sample, "good", "poor"))
    user.press("Ctrl+P")
    user.pick(user.dialog.add, "ceval")
    user.push("Close")
    user.choose("Published figures…")
    QGuiApplication.clipboard().setText("HED\t78.8\t80.8\nRCF\tgood\n")
    user.push("Paste")
    user.push("Apply")
    grid = user.dialog.table
    assert "ODS of RCF" in user.dialog.problem.text()
    user.click(grid.viewport(), cell(grid, 1, 1).center())
    QTest.keyClick(grid, "0")
    QTest.keyClicks(grid.findChild(QLineEdit), ".806")
    user.push("Apply")

    user.tab("Protocols")
    plain = [cli.run(sample.gt, sample.poor, "--protocol", name)["scores"]["ods"] for name in ("bsds", "ceval")]
    rows = {name: cells for name, *cells in rows_of(user.window.findChild(Protocols).table)}
    assert rows["poor"] == [f"{ods:.3f}" for ods in plain] and rows["good"][1] == "–"
    assert (rows["HED (imported)"], rows["RCF (imported)"]) == (["0.788", "–"], ["0.806", "–"])

    user.choose("Table…")
    answer(tmp_path / "window.tex")
    user.push("Export…")
    user.push("Close")
    user.workspace.document.save_as(tmp_path / "p.edgestudio")
    cli.text("evaluate", tmp_path / "p.edgestudio", "--report", tmp_path / "command.tex")
    text = (tmp_path / "window.tex").read_text()
    assert text == (tmp_path / "command.tex").read_text() and "good are already thinned" in text


def test_other_tolerances_give_a_plot(launch, sample, answer, tmp_path):
    user = launch(replace(project_of(sample, "poor"), protocol=Protocol(thresholds=9)))
    user.press("Ctrl+P")
    protocol_dialog = user.dialog
    user.pick(protocol_dialog.add, "Other tolerances…")
    (field,) = [dialog.field for dialog in user.window.findChildren(TextDialog)]
    user.type("0.02, 0.004", field)
    user.push("Close")
    user.tab("Protocols")
    panel = user.window.findChild(Protocols)
    line = panel.plot.getPlotItem().items[0]
    assert not panel.plot.geometry().intersects(panel.table.geometry())
    assert panel.plot.isVisible() and line.xData.tolist() == [0.004, 0.0075, 0.02]
    assert [f"{ods:.3f}" for ods in line.yData] == rows_of(panel.table)[0][1:]

    user.return_to_window()
    user.press("Ctrl+E")
    tabs = user.dialog.tabs
    user.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(user.dialog.forms["tolerance"])).center())
    answer(tmp_path / "t.svg")
    user.push("Export…")
    assert {"ODS", "Tolerance, as a share of the diagonal"} <= set(texts_of(tmp_path / "t.svg"))
    user.push("Close")
