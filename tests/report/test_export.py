import csv
import json
import os
import re
import shlex
import subprocess
from datetime import date
from html import unescape
from xml.etree import ElementTree

import pytest

from edgestudio.cli.main import commands
from edgestudio.core.metrics.error_kinds import ADVICE
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.report.figures.fonts import fallback_fonts
from tests.support.documents import NAME, only, require
from tests.support.samples import load, write_set

COMMENT = "@SUM(1) <script>alert(1)</script> 边缘 {nb}"
OFFLINE = (
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


def write_reviewed_project(sample):
    runs = RunSpec(NAME, MapFiles(str(sample.good))), RunSpec("_poor", MapFiles(str(sample.poor)))
    work = {ImageKey(("b2",)): ImageWork((Verdict("fine", COMMENT), Verdict("model wrong", region=(20, 20, 30, 30))))}
    write_project(Project(DataSpec(str(sample.gt), str(sample.images)), runs, work=work), sample.root / "p.edgestudio")
    return sample.root / "p.edgestudio"


@pytest.fixture
def export(cli, sample):
    project = write_reviewed_project(sample)

    def write(name, form=""):
        cli.text("evaluate", project, "--report", f"{form}{sample.root / 'out' / name}")
        return sample.root / "out" / name

    return write


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """A folder with the whole report as r.html and r.pdf, and its figures as r.json."""
    folder = tmp_path_factory.mktemp("reports")
    targets = [f"--report={folder / name}" for name in ("r.html", "r.pdf", "r.json")]
    commands(["evaluate", str(write_reviewed_project(write_set(folder / "set"))), *targets], standalone_mode=False)
    return folder


def test_the_html_report_is_whole_loads_nothing_and_keeps_text_as_text(reports):
    page = (reports / "r.html").read_text("utf-8")
    assert re.findall(r"<h2[^>]*>(.*?)</h2>", page) == [
        *("Diagnosis", "Kinds of error", "Comparison", "Slices", "Worst images"),
        *("Appendix", "All results", "Calibration", "Review", "Terms", "To repeat this", "All images"),
    ]
    assert {address[:5] for address in re.findall(r'(?:src|href)="([^"#][^"]*)"', page)} == {"data:"}
    assert NAME not in page and "<script>alert" not in page
    assert NAME in unescape(page) and COMMENT in unescape(page)


def test_the_command_in_the_report_repeats_the_scores(cli, sample, tmp_path):
    settings = ["--tolerance", "3px", "--no-thin", "--annotators", "each", "--canny", "sigma=1,low=9,high=30"]
    project = only(tmp_path, "To repeat this")
    first = cli.json("evaluate", project, *sample.options, *settings, "--report", tmp_path / "r.html")
    command = unescape(re.search(r"edgestudio evaluate [^<]*", (tmp_path / "r.html").read_text("utf-8"))[0])
    assert cli.json(*shlex.split(command)[1:]) == first


def test_the_pdf_report_holds_the_users_text(reports):
    text = subprocess.check_output([require("pdftotext"), reports / "r.pdf", "-"], text=True)
    assert all(part in text for part in (NAME, "<script>alert(1)</script>", "{nb}", "To repeat this"))


def test_the_figures_legend_is_sorted_by_ods_and_is_plain_text(export):
    texts = [element.text or "" for element in ElementTree.parse(export("f.svg")).iter()]
    legend = [re.fullmatch(r"\[F=(.*?)\] (.*)", text).groups() for text in texts if text.startswith("[F=")]
    assert {name for _, name in legend} == {"Human", NAME, "_poor"}
    assert legend == sorted(legend, reverse=True)


def test_chinese_names_have_glyphs_where_a_font_exists(cli, sample, tmp_path):
    if not fallback_fonts("边"):
        pytest.skip("no font here has Chinese")
    for name in ("边缘", "模型"):
        cli.text("evaluate", "--gt", sample.gt, "--pred", f"{name}={sample.good}", "--report", tmp_path / f"{name}.png")
    assert (load(tmp_path / "边缘.png") != load(tmp_path / "模型.png")).any()  # empty boxes would look alike


def test_pictures_and_the_pdf_figure(export):
    figure, strip = load(export("f.png")), load(export("s.png", "strip:"))
    assert min(figure.shape[:2]) > 1500 and strip.std() > 20
    assert export("f.pdf", "figure:").read_bytes().startswith(b"%PDF")


def test_the_latex_table_has_the_best_in_bold_and_compiles(export):
    path = export("t.tex")
    assert path.read_text().count(r"\textbf") == 3
    assert re.search(r"\\caption\{.*1\.5 px", path.read_text())
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document}"
    subprocess.run([require("pdflatex"), "-halt-on-error", "-jobname=t", document], cwd=path.parent, check=True)
    assert "& 100%" in subprocess.check_output([require("pdftotext"), path.with_suffix(".pdf"), "-"], text=True)


def test_csv_files_hold_the_jsons_figures_and_no_formula(export):
    (run, _) = json.loads(export("r.json").read_text())["runs"]
    summary, images, thresholds = (
        list(csv.DictReader(export("x.csv", form).read_text("utf-8-sig").splitlines()))
        for form in ("", "images:", "thresholds:")
    )
    assert (summary[0]["run"], float(summary[0]["ods"])) == (f"'{NAME}", run["scores"]["ods"])
    assert (len(images), images[1]["comment"]) == (8, f"'{COMMENT}")
    assert [(row["verdict"], row["region_verdicts"]) for row in images[:2]] == [("", ""), ("fine", "model wrong")]
    assert max(float(row["f"]) for row in thresholds[:99]) == run["scores"]["ods_on_grid"]


def test_an_exported_curve_comes_back_marked_as_imported(cli, sample, tmp_path):
    scores = cli.run(sample.gt, sample.poor, "--report", tmp_path / "bench")["scores"]
    command = ["evaluate", "--gt", sample.gt, "--pred", sample.good, "--curve", f"Theirs={tmp_path / 'bench'}"]
    (curve,) = cli.json(*command)["imported"]
    assert [curve[key] for key in ("ods", "ois", "ap")] == [scores[key] for key in ("ods", "ois", "ap")]
    assert "Theirs (imported)" in cli.text(*command)


@pytest.mark.parametrize(
    ("target", "cause"), [("gt/a1.mat/r.html", "Cannot write"), ("r.docx", ".docx"), ("good/a1.png", "inputs")]
)
def test_a_bad_target_is_refused_before_any_file_is_read(cli, sample, target, cause):
    (sample.good / "b2.png").write_text("damaged")
    assert cause in cli.refusal("evaluate", *sample.options, "--report", sample.root / target)


def test_a_mistyped_form_is_not_taken_for_a_part_of_the_name(cli, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "images" in cli.refusal("evaluate", *sample.options, "--report", "image:x.csv")


def test_two_forms_cannot_share_one_file(cli, sample, tmp_path):
    file = tmp_path / "x.csv"
    assert "both" in cli.refusal("evaluate", *sample.options, "--report", file, "--report", f"images:{file}")


def test_the_table_command_writes_only_tables(cli, sample, tmp_path):
    cli.text("evaluate", *sample.options, "--report", tmp_path / "r.json")
    assert "only a table" in cli.refusal("table", tmp_path / "r.json", "--report", f"figure:{tmp_path / 'x.svg'}")


def test_the_slices_of_thinned_maps_under_ceval_are_refused_for_that_reason(cli, sample, tmp_path):
    options = "--gt", sample.gt, "--pred", sample.good, "--images", sample.images, "--protocol", "ceval"
    outcome = cli("evaluate", *options, "--thresholds", 3, "--report", f"slices:{tmp_path / 'x.svg'}")
    assert outcome.status == 2 and "Error: The edge maps are already thinned" in outcome.err


def test_the_report_opens_with_its_findings_and_gives_each_advice_once(reports):
    (good, poor) = json.loads((reports / "r.json").read_text())["runs"]
    page = unescape((reports / "r.html").read_text("utf-8"))
    findings = page[: page.index("<nav")]
    best = max((good, poor), key=lambda run: run["scores"]["ods"])
    assert f"{best['name']} has the best ODS, {best['scores']['ods']:.3f}" in findings
    assert "too few images" in findings and str(date.today().year) in findings
    assert [page.count(advice) for advice in ADVICE.values()] == [1] * 6
    assert "already thin" in page
    assert re.search(r'<section class="card">\s*(<figure><img.*\s*){2}<div><h3>b2: fine', page)


def test_in_a_browser_every_picture_shows_the_controls_work_and_no_comment_runs(reports, tmp_path):
    probe = """<script>addEventListener("load", () => {
        const table = [...document.querySelectorAll("table")].pop(), head = table.tHead.rows[0].cells[1], orders = [];
        const figures = () => [...table.tBodies[0].rows].map(row => +row.cells[1].textContent);
        for (const _ of [1, 2]) { head.click(); orders.push(figures()); }
        const links = [...document.links].map(a => document.querySelector(a.hash).textContent == a.textContent);
        const plot = document.querySelector(".plot"), box = plot.getBoundingClientRect();
        const readouts = JSON.parse(plot.dataset.traces).map(({points: [[x, y]]}) => {
            const at = {clientX: box.left + x * box.width, clientY: box.top + y * box.height};
            plot.dispatchEvent(new PointerEvent("pointermove", at));
            return plot.querySelector(".readout").innerText;
        });
        const form = document.forms[0], captions = [];
        for (const control of [form.view[0], form.querySelector(".views"), form.overlay, form.view[2]]) {
            control.click();
            captions.push(form.querySelector(".views").innerText.trim().split(": F")[0]);
        }
        const widths = [...document.images].map(image => image.naturalWidth);
        const scripts = document.scripts.length;
        document.body.textContent = JSON.stringify({orders, links, widths, readouts, captions, scripts});
    })</script>"""
    page = tmp_path / "probed.html"
    page.write_text((reports / "r.html").read_text("utf-8") + probe, "utf-8")
    options = ["--headless", "--disable-gpu", "--dump-dom", *OFFLINE]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium refuses to start as root otherwise
    command = [require("chromium"), *options, f"--user-data-dir={tmp_path / 'browser'}", page.as_uri()]
    dumped = subprocess.check_output(command, text=True, timeout=90)
    seen = json.loads(unescape(re.search(r"<body>(.*)</body>", dumped)[1]))
    rising, falling = seen["orders"]
    assert rising == sorted(rising) == falling[::-1] and len(set(rising)) > 1
    assert len(seen["links"]) == 12 and all(seen["links"])
    assert len(seen["widths"]) > 15 and min(seen["widths"]) > 100
    assert seen["scripts"] == 2
    assert {readout.partition("\nP ")[0] for readout in seen["readouts"]} == {NAME, "_poor", "Human"}
    assert seen["captions"] == [NAME, "_poor", "Photo", "Ground truth"]
