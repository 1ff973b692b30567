"""Opens what was exported, with the programs that its readers use."""

import shutil
import subprocess

import numpy as np
import pytest
from defusedxml import ElementTree

from edgestudio.project.model import Project
from edgestudio.project.setups import REPORT_SECTIONS, ReportSetup, with_setup
from edgestudio.project.storage.project_file import write_project

NAME = r"=<b>$a_b$ & 100% \x"


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def with_sections(project, *kept):
    """Leaves the other sections out of the report, since drawing them is slow."""
    return with_setup(project, "report", ReportSetup(left_out=tuple(set(REPORT_SECTIONS) - set(kept))))


def only(folder, *sections, project=None):
    """A project file whose report has only these sections."""
    write_project(with_sections(project or Project(), *sections), folder / "p.edgestudio")
    return folder / "p.edgestudio"


def curve_files(folder, name, height):
    recall = np.linspace(0.05, 1, 20)
    precision = height * (1 - 0.3 * recall**4)
    path = folder / f"{name}_bdry_thr.txt"
    np.savetxt(path, np.column_stack((1 - recall, recall, precision, 2 * recall * precision / (recall + precision))))
    return path


def texts_of(svg):
    return [one.text for one in ElementTree.parse(svg).iter() if one.tag.endswith("text")]


def compiled(folder, body):
    """The text of a two-column page."""
    page = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\setlength{\textwidth}{6.875in}"
    page += rf"\setlength{{\columnsep}}{{.375in}}\begin{{document}}x{body}\end{{document}}"
    (folder / "page.tex").write_text(page)
    log = subprocess.check_output([require("pdflatex"), "-halt-on-error", "page"], cwd=folder, text=True)
    assert "Overfull \\hbox" not in log
    return subprocess.check_output([require("pdftotext"), "-layout", folder / "page.pdf", "-"], text=True)
