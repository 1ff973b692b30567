"""Figures and tables, as they are set up."""

import csv
import json
import random
import re
import shlex
import subprocess
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from defusedxml import ElementTree
from hypothesis import given, strategies
from matplotlib.figure import Figure

from edgestudio.cli import scoring
from edgestudio.core.maps import solid_counts
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.scores import point_of
from edgestudio.core.orientation import opposite, upright, upright_box
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measures import SCORE_NAMES
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.ids import ImageKey
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.setups import Look, PlotSetup, StripRow, StripSetup, TableSetup, with_setup
from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import pack
from edgestudio.report.documents.provenance import command_line
from edgestudio.report.figures.chart_figure import chart_figure
from edgestudio.report.figures.charts import Chart, Curve
from edgestudio.report.paper import EdgePaper
from tests.support.documents import NAME, compiled, curve_files, require, texts_of
from tests.support.driving import project_of
from tests.support.samples import load, write_set


def saved(sample, curves=(), **setups):
    project = replace(project_of(sample, "good", "poor"), curves=tuple(map(read_curve, curves)))
    for form, setup in setups.items():
        project = with_setup(project, form, setup)
    write_project(project, sample.root / "p.edgestudio")
    return sample.root / "p.edgestudio"


@pytest.mark.parametrize("form", ["figure", "strip"])
def test_a_figure_has_its_stated_size_and_its_fonts_in_it(cli, sample, tmp_path, form):
    project = saved(sample, figure=PlotSetup(3.25, 3, "serif"), strip=StripSetup(3.25, "serif"))
    cli.text("evaluate", project, *(f"--report={form}:{tmp_path}/f.{suffix}" for suffix in ("pdf", "png", "svg")))
    size = re.search(
        r"size: +(\S+) x (\S+)", subprocess.check_output([require("pdfinfo"), tmp_path / "f.pdf"], text=True)
    )
    svg = ElementTree.parse(tmp_path / "f.svg").getroot()
    assert (float(size[1]), load(tmp_path / "f.png").shape[1], svg.get("width")) == (234, 975, "234pt")
    assert form == "strip" or float(size[2]) == 216
    fonts = subprocess.check_output([require("pdffonts"), tmp_path / "f.pdf"], text=True).splitlines()[2:]
    assert fonts and all("STIX" in line and "TrueType" in line and line.split()[-5] == "yes" for line in fonts)
    assert "@font-face{font-family:'STIXGeneral'" in (tmp_path / "f.svg").read_text()


def test_the_pr_figure_follows_its_set_up(cli, sample, tmp_path):
    looks = {"run:good": Look(NAME, colour="#123456", bold=True), "run:poor": Look(shown=False), "curve:b": Look("B")}
    setup = PlotSetup(order=("curve:a", "run:good"), looks=looks, x_range=(0.5, 0.9), footer=False)
    setup = replace(setup, human=False, legend_scores=False, inset=((0.61, 0.64), (0.7, 0.8)))
    curves = curve_files(tmp_path, "a", 0.5), curve_files(tmp_path, "b", 0.9)
    cli.text("evaluate", saved(sample, curves, figure=setup), "--report", tmp_path / "f.svg")
    texts = texts_of(tmp_path / "f.svg")
    assert [text for text in texts if not text[0].isdigit()] == ["Recall", "Precision", "a (imported)", NAME, "B"]
    assert texts[0] == "0.50" and "0.62" in texts
    assert "stroke: #123456; stroke-width: 3" in (tmp_path / "f.svg").read_text()


@pytest.mark.parametrize("size", [(5.2, 5.4), (3.25, 3.1), (6.875, 2), (1.5, 1.5)])
@pytest.mark.parametrize("count", [7, 30, 80])
def test_the_legend_of_many_classes_hides_no_curve_and_counts_those_it_leaves_out(size, count):
    line = np.linspace(0, 1, 5)
    curves = [Curve(f"class:{n}", f"kind {n}", "#123456", line, line / (n + 1), 1 / (n + 1)) for n in range(count)]
    figure = Figure(size)
    chart_figure(Chart(curves, "Recall", "Precision", "A footer.", "AP", 1), PlotSetup(*size)).draw(figure)
    figure.draw_without_rendering()
    (axes,) = figure.axes
    box, labels = axes.get_legend().get_window_extent(), [one.get_text() for one in axes.get_legend().get_texts()]
    assert round(box.y0) >= round(axes.bbox.y1) and box.y1 <= figure.bbox.y1 and box.x0 >= 0
    assert axes.bbox.height > 0.2 * figure.bbox.height
    named = sum("kind" in label for label in labels)
    assert labels[named:] == ([f"and {count - named} more"] if named < count else [])


def test_a_long_slice_keeps_its_numbers():
    numbers = ": 0.01753 to 0.01805 (3)"
    titles = f"density of edges{numbers}", f"distance from the camera in metres{numbers}"
    chart_figure(Chart([], "ODS", "", "", categories=titles), PlotSetup()).draw(figure := Figure())
    whole, shortened = (label.get_text() for label in figure.axes[0].get_yticklabels())
    assert whole == titles[0] and "…" in shortened and shortened.endswith(numbers)


def test_curves_are_plotted_and_tabled_with_no_run(cli, tmp_path):
    curves = [f"--curve={curve_files(tmp_path, name, height)}" for name, height in (("a", 0.5), ("b", 0.9))]
    cli.text("evaluate", *curves, "--report", tmp_path / "f.svg", "--report", tmp_path / "t.md")
    assert [text[-1] for text in texts_of(tmp_path / "f.svg") if text.startswith("[F=")] == ["b", "a"]
    assert re.search(r"\| b \| \*\*0\.\d+\*\* \| – \| \*\*", (tmp_path / "t.md").read_text("utf-8"))


def test_series_and_slices_are_plots(cli, sample, tmp_path):
    for name, step in (("good", 20), ("poor", 10)):
        (sample.root / name).rename(sample.root / f"epoch_{step}")
    (tmp_path / "tags.csv").write_text("image,light\na1,day\nb2,day\nc3,night\n")
    command = ["evaluate", "--gt", sample.gt, "--runs", sample.root / "epoch_{step}", "--tags", tmp_path / "tags.csv"]
    cli.text(*command, "--report", f"series:{tmp_path}/a.svg", "--report", f"slices:{tmp_path}/b.svg")
    assert {"Step", "ODS", "10", "20"} <= set(texts_of(tmp_path / "a.svg"))
    assert {"light: day (2)", "light: night (1)"} <= set(texts_of(tmp_path / "b.svg"))


def test_the_strip_thins_every_run_by_default_and_shows_each_images_f(cli, sample, tmp_path):
    project = saved(sample, strip=StripSetup(rows=(StripRow("b2", (10, 20, 40, 30)),)))
    runs = cli.json("evaluate", project, "--report", f"strip:{tmp_path}/s.svg")["runs"]
    at_ods = [run["images"]["b2"][round(run["scores"]["ods_on_grid_threshold"] * 100) - 1] for run in runs]
    assert {f"F = {point_of(counts, 1).f:.3f}" for counts in at_ods} < set(texts_of(tmp_path / "s.svg"))
    paper = EdgePaper(evaluate_edges(read_project(project)[0], Batch()), Batch())
    photo, _, *maps = (picture for _, _, picture in paper.strip().cells)
    assert np.array_equal(photo.inset, sample.scenes["b2"].photo[20:50, 10:50])
    assert all(solid < 0.4 * on for solid, on in (solid_counts(one.pixels[..., 0] < 200) for one in maps))


@given(strategies.integers(1, 8), strategies.integers(0, 4), strategies.integers(0, 2))
def test_a_box_turns_with_its_picture(orientation, left, top):
    pixels, box = np.arange(48).reshape(6, 8), (left, top, 3, 2)
    turned = upright(pixels, orientation)
    x, y, width, height = there = upright_box(box, (6, 8), orientation)
    assert np.array_equal(
        turned[y : y + height, x : x + width], upright(pixels[top : top + 2, left : left + 3], orientation)
    )
    assert upright_box(there, turned.shape, opposite(orientation)) == box


def test_bold_is_the_best_of_all_rows_but_people(cli, sample, tmp_path):
    theirs = read_curve(curve_files(tmp_path, "a", 1))
    project = replace(project_of(sample, "poor"), curves=(replace(theirs, ods=0.9995, ap=0.001),))
    write_project(
        with_setup(project, "table", TableSetup(looks={"human": Look(shown=True)})), tmp_path / "p.edgestudio"
    )
    cli.text("evaluate", tmp_path / "p.edgestudio", "--report", tmp_path / "t.tex")
    rows = [line.split(" & ") for line in (tmp_path / "t.tex").read_text().splitlines() if " & " in line][1:]
    assert {row[0]: ["textbf" in cell for cell in row[1:]] for row in rows} == {
        "Human": [False, False, False],
        "poor": [False, True, True],
        "a": [True, False, False],
    }


def test_a_table_over_two_data_sets_in_every_form(cli, sample, tmp_path):
    other = write_set(tmp_path / "other", ("x", "y"))
    result = cli.json("evaluate", "--gt", other.gt, "--pred", other.good, "--pred", f"new={other.poor}")
    (tmp_path / "other.json").write_text(json.dumps(result))
    looks = {"run:good": Look(NAME, citation="xie_2015,b", cells={"FPS & ms": "=1|2"})}
    setup = TableSetup(
        "", ("run:poor", "run:good"), looks, ("ods", "ap"), ("FPS & ms",), caption="5% <b>_", label="tab:x"
    )
    reports = [f"--report={tmp_path}/t.{suffix}" for suffix in ("tex", "csv", "md", "html")]
    cli.text("table", f"A#1={saved(sample, table=setup)}", f"B={tmp_path / 'other.json'}", *reports)
    header, *rows = csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert header == ["Method", "A#1 ODS", "A#1 AP", "B ODS", "B AP", "FPS & ms", "Citation"]
    assert [(row[0], row[3], row[5]) for row in rows] == [
        ("poor", "–", "–"),
        (f"'{NAME}", f"{result['runs'][0]['scores']['ods']:.3f}", "'=1|2"),
        ("new", f"{result['runs'][1]['scores']['ods']:.3f}", "–"),
    ]
    text = compiled(tmp_path, r"\input{t}")
    assert all(part in text for part in ("5% <b>", "A#1", "FPS & ms", "& 100%", "=1|2", "[?"))
    page, markdown = ((tmp_path / f"t.{suffix}").read_text("utf-8") for suffix in ("html", "md"))
    assert NAME not in page and NAME in unescape(page)
    assert "<b>" not in markdown and {len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()[:5]} == {7}
    assert "inputs" in cli.refusal("table", tmp_path / "t.csv", "--report", tmp_path / "t.csv")
    assert "not a project or the JSON" in cli.refusal("table", tmp_path / "t.md")


def test_seeds_are_one_row_and_a_wide_table_still_fits(cli, sample, tmp_path):
    for seed, name in enumerate(("good", "poor")):
        (sample.root / name).rename(sample.root / f"net-s{seed}")
    project = with_pattern(project_of(sample), str(sample.root / "{name}-s{seed}"))
    write_project(with_setup(project, "table", TableSetup(columns=tuple(SCORE_NAMES))), tmp_path / "p.edgestudio")
    (group,) = cli.json("evaluate", tmp_path / "p.edgestudio", "--report", tmp_path / "t.tex")["groups"]
    text = compiled(tmp_path, r"\input{t}").replace(" ", "")
    assert f"net{group['mean']['ods']:.3f}±{group['std']['ods']:.3f}" in text and "Crispness" in text


@pytest.mark.parametrize("key", ["a}\\input{x", "a b", "%"])
def test_a_key_that_would_be_latex_is_refused(key):
    with pytest.raises(InputError, match="citation key"):
        Look(citation=key)
    with pytest.raises(InputError, match="label"):
        TableSetup(label=key)


def test_a_damaged_set_up_is_named(cli, sample, tmp_path):
    write_project(replace(project_of(sample, "good"), figures={"figure": {"width": 900}}), tmp_path / "p.edgestudio")
    assert "inches" in cli.refusal("evaluate", tmp_path / "p.edgestudio")


@pytest.mark.parametrize("seed", range(14))
def test_the_command_to_repeat_gives_the_same_json_for_random_settings(cli, sample, tmp_path, seed, monkeypatch):
    choose = random.Random(seed)
    (tmp_path / "tags.csv").write_text("image,light\na1,day\nb2,night\n")
    curve = curve_files(tmp_path, "it's", 0.9)
    options = [
        ["--detector", "S=sobel:channel=lab"],
        ["--canny", "sigma=1.25,low=9,high=30"],
        ["--detector", "median | ridge:sigma=2"],
        ["--runs", sample.root / "po{name}"],
        ["--curve", choose.choice([curve, f"Theirs 2={curve}"])],
        ["--tolerance", choose.choice(["2.5px", "0.01234567891234"])],
        ["--protocol", choose.choice(["nyud", "crack"])],
        [choose.choice(["--no-thin", "--thin"])],
        ["--annotators", "union"],
        ["--beta", "0.3"],
        ["--nms", "rcf"],
        ["--at", "0.123"],
        ["--baseline", "good"],
        ["--tags", tmp_path / "tags.csv"],
        ["--gt-width", "3", "--thin-gt", "--gt-void", "none", "--bands", "3,2,1"],
        ["--polarity", "bright", "--allow-missing"],
    ]
    start = ["--gt", sample.gt, "--images", sample.images, "--pred", sample.good]
    if seed % 2:  # with what no option can say
        work = {ImageKey(("a1",)): ImageWork(ignored=Drawing((120, 160), pack(np.arange(5000))), tags={"by": "hand"})}
        project = project_of(sample, "good")
        write_project(
            replace(project, runs=(replace(project.runs[0], nms="hed"),), work=work), tmp_path / "p.edgestudio"
        )
        start = [tmp_path / "p.edgestudio", *["--original-truth"] * (seed % 4 == 1)]
    commands = []
    monkeypatch.setattr(
        scoring, "export", lambda evaluation, *rest: commands.append(command_line(evaluation, rest[-1]))
    )
    chosen = [word for option in options if choose.random() < 0.4 for word in option]
    first = cli.json("evaluate", *start, *chosen, "--thresholds", 9, "--report", tmp_path / "r.html")
    assert cli.json(*shlex.split(commands[0])[1:]) == first
