"""The export dialog's preview, with two runs and five published curves on BSDS500."""

from edgestudio.files.formats.benchmark_text import benchmark_paths, read_curve
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from tests.benchmarks.measuring import HED, PHOTOS, PIDINET, TRUTH, Figure
from tests.benchmarks.window import in_a_window, latency
from tests.support.driving import User
from tests.support.samples import DATA


def measure(scratch):
    yield from in_a_window(previews())


def previews():
    runs = RunSpec("HED", MapFiles(str(HED))), RunSpec("PiDiNet", MapFiles(str(PIDINET)))
    curves = tuple(map(read_curve, benchmark_paths(str(DATA / "reference/curves/*_thr.txt"))))
    user = User(Project(DataSpec(str(TRUTH), str(PHOTOS)), runs, curves=curves)).settle()
    user.press("Ctrl+E")
    dialog = user.dialog
    dialog.forms["figure"].inset.click()
    for form, switch in (("figure", "human"), ("strip", "scores"), ("table", "intervals"), ("slices", "footer")):
        dialog.tabs.setCurrentWidget(dialog.forms[form])
        user.settle()
        delay = latency(dialog.form.switches[switch].click, lambda: dialog.preview, pause=0.1)
        yield Figure(f"From a change to the preview: {form}", delay, "ms", 300)
    dialog.accept()
    user.quit()
