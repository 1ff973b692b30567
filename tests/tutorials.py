"""Follows the tutorials by mouse and key, and takes the manual's pictures on the way: `python -m tests.tutorials`."""

import io
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from PySide6.QtWidgets import QApplication, QInputDialog

from edgestudio.evaluation.engine.warm_up import load_kernels
from edgestudio.gui.app import prepare
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.widgets.painting import png_of
from tests.support.driving import User, spin

DOCS = Path(__file__).parent.parent / "docs"


def photograph(widget, name):
    """A palette makes the file a third of the size."""
    spin(0.3)
    picture = Image.open(io.BytesIO(png_of(widget.grab()))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(DOCS / f"pictures/{name}.png", optimize=True)


def expect(page, figure, shown):
    """The window must show the figure that the tutorial quotes."""
    assert figure in shown, shown
    assert figure in (DOCS / f"tutorial-{page}.md").read_text("utf-8"), figure


def export(user, name, press):
    path = Path(os.environ["EDGESTUDIO_HOME"]) / name
    with patch.object(choosers, "new_file", return_value=path):
        press()
    assert path.stat().st_size


def open_demo(user, entry):
    user.choose(entry)
    user.settle()
    user.workspace.notify(None)
    user.settle()


def find_why_a_model_fails(user):
    open_demo(user, "Open the demo")
    expect("failures", "0.910", f"{user.workspace.shown.result.scores.ods:.3f}")
    photograph(user.window, "review")
    chart = user.tab("Errors").chart
    expect("failures", "0.049", f"{chart.overall['spurious'].gain:.3f}")
    user.click(chart, chart.row_of("spurious").center())
    user.push("Next error")
    user.tab("Gallery")
    photograph(user.window, "gallery")
    user.push("2 model wrong")
    expect("failures", "0.251", user.tab("Compare").intervals.text())
    user.window.menus.by_text["Report…"].trigger()
    user.settle()
    export(user, "report.pdf", lambda: user.click(user.dialog.go))


def tune_canny(user):
    open_demo(user, "Open the demo")
    user.push("Detector")
    setting = user.tab("Setting")
    expect("canny", "0.678", setting.overall.text())
    photograph(user.window, "studio")
    canny = setting.values["canny"]
    user.type("4", canny.dials["Sigma"].number)
    user.type("20", canny.dials["High"].number)
    expect("canny", "0.817", setting.overall.text())
    search = user.tab("Search")
    user.click(search.start)
    expect("canny", "0.825", search.outcome.text())
    photograph(user.window, "search")
    user.tab("Setting")
    canny.choices["channel"].setFocus()
    user.press("End")
    expect("canny", "0.903", setting.overall.text())
    user.tab("Search")
    user.click(search.start)
    expect("canny", "0.907", search.outcome.text())


def measure_parts(user):
    open_demo(user, "Open the demo of measuring")
    user.push("Measure these edges")
    user.push("Use the ruler")
    user.stroke((100, 130), (240, 130), (360, 130))
    with patch.object(QInputDialog, "getDouble", return_value=(10, True)):
        user.push("Set the scale from the diameter…")
    photograph(user.window, "ruler")
    panel = user.tab("Inspect")
    for value in ("10.1", "9.9", "1"):
        user.push("Add a limit")
        user.type(value)
    expect("measuring", "9 of 12 images passed.", panel.result.summary.text())
    table = user.window.images.table
    user.click(table.viewport(), table.visualRect(table.model().index(1, 0)).center())
    user.tap((20, 20))
    spin(7)  # until the message on the scale has faded
    photograph(user.window, "measure")
    export(user, "inspection.html", lambda: user.push("Inspection report…"))


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["EDGESTUDIO_HOME"] = home
        prepare(QApplication([]))
        load_kernels()
        for tutorial in (find_why_a_model_fails, tune_canny, measure_parts):
            user = User()
            tutorial(user)
            user.quit()


if __name__ == "__main__":
    main()
