"""What differs between Linux, Windows and macOS on the command line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edgestudio.project.flags import command_text
from tests.support.samples import COMMAND


def test_a_named_run_may_lie_in_a_parent_folder(cli, sample, monkeypatch):
    here = sample.root / "one/two"
    shutil.copytree(sample.poor, here / sample.good.name)
    monkeypatch.chdir(here)
    run = cli.run(sample.gt, f"HED={Path('../..', sample.good.name)}")
    assert (run["name"], run["scores"]) == ("HED", cli.run(sample.gt, sample.good)["scores"])


@pytest.mark.parametrize("path", ["lr=0.1", "lr=0.1/*.png", "../set/lr=0.1"])
def test_an_equals_sign_in_a_folder_is_no_name(cli, sample, monkeypatch, path):
    shutil.copytree(sample.good, sample.root / "lr=0.1")
    monkeypatch.chdir(sample.root)
    assert cli.run(sample.gt, path)["name"] == "lr=0.1"


def test_piped_output_is_utf_8_whatever_the_code_page(sample):
    runs = "--pred", f"边缘={sample.good}", "--pred", sample.poor
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text = subprocess.check_output([*COMMAND, "evaluate", "--gt", sample.gt, *runs], env=western).decode("utf-8")
    assert "边缘" in text and "Δ" in text


def test_runs_named_like_devices_are_exported(cli, sample, tmp_path):
    runs = "--pred", f"aux={sample.good}", "--pred", f"NUL={sample.poor}"
    cli.text("evaluate", "--gt", sample.gt, *runs, "--report", tmp_path / "out")
    assert {file.parent.name for file in (tmp_path / "out").glob("*/eval_bdry.txt")} == {"aux_", "NUL_"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps an open file in place")
def test_a_report_that_is_open_elsewhere_is_refused_before_the_scoring(cli, sample, tmp_path, home):
    with (tmp_path / "report.pdf").open("wb"):
        refusal = cli.refusal("evaluate", *sample.options, "--report", tmp_path / "report.pdf")
    assert "open in another program. Close it" in refusal
    assert not (home / "cache/results").exists()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has such names")
def test_a_report_named_like_a_device_is_refused(cli, sample, monkeypatch):
    monkeypatch.chdir(sample.root)
    assert "Windows does not allow the name aux" in cli.refusal("evaluate", *sample.options, "--report", "aux.csv")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows rounds a wait down to whole milliseconds")
def test_the_threads_of_the_window_wait_for_each_other_and_do_not_spin():
    program = (
        "import sys; from edgestudio.gui import app; app.prepare(app.QApplication([])); print(sys.getswitchinterval())"
    )
    assert float(subprocess.check_output([sys.executable, "-c", program])) >= 0.001


def test_a_printed_command_reaches_the_program_whole_in_the_terminal_of_this_system():
    words = ["my maps", "R&D", "sigma=1,low=9", "flatten|ridge", "it's", "out/{step}", str(Path("边缘/(1)/a.png"))]
    command = command_text([sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))", *words])
    assert subprocess.check_output(command, shell=True, text=True).strip() == ascii(words)


def test_a_double_clicked_project_that_is_damaged_is_explained_in_the_window(tmp_path):
    (project := tmp_path / "My work.EdgeStudio").write_text("cut short")
    program = """
from edgestudio.cli.main import main
from edgestudio.gui import app

def show_banner(application):
    (window,) = [widget for widget in application.topLevelWidgets() if isinstance(widget, app.Window)]
    application.processEvents()
    print(window.banner.texts)
    return 0

app._Application.exec = show_banner
main()
"""
    assert b"My work.EdgeStudio is damaged" in subprocess.check_output([sys.executable, "-c", program, project])
