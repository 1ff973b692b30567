"""What the report's first page says."""

import re
import shutil
import subprocess
from html import unescape

import numpy as np
import pytest

from edgestudio.core.metrics.bootstrap import Interval
from edgestudio.core.metrics.scores import point_of
from edgestudio.evaluation.edges.costs import image_gains
from edgestudio.evaluation.edges.results import Slice, SliceScore
from edgestudio.evaluation.edges.slices import weakest_slice
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import evaluate
from edgestudio.project.model import Project
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.report.documents.blocks import Report
from edgestudio.report.documents.pdf_report import pdf_report
from edgestudio.report.tables.table import Table
from tests.support.documents import only, require
from tests.support.driving import project_of
from tests.support.samples import SHAPE, save


def pages_of(path):
    return subprocess.check_output([require("pdftotext"), "-layout", path, "-"], text=True).split("\f")


def test_page_one_holds_the_whole_answer_for_17_methods(cli, sample, tmp_path):
    runs = [f"--pred=net{number}={sample.poor if number else sample.good}" for number in range(17)]
    options = ["--gt", sample.gt, "--images", sample.images, "--thresholds", 9, "--baseline", "net16"]
    project = only(tmp_path, "Precision and recall", "Costliest failures", "Comparison")
    cli.text("evaluate", project, *options, *runs, "--report", tmp_path / "r.pdf")
    first, second, *_ = pages_of(tmp_path / "r.pdf")
    assert all(f"net{number} " in first for number in range(17))
    assert all(part in first for part in ("net0 has the best ODS", "against net16", "It loses most to", " costs 0."))
    assert second.split()[:2] == ["Contents", "Diagnosis"] and "drew is fainter" in " ".join(first.split())


def short_and_long_curve(tmp_path, image_count):
    """Both draw the same six lines. The baseline adds a false one, and gives each line a value of its own."""
    for number in range(image_count):
        truth, sure, graded = np.zeros((3, 80, 60), np.uint8)
        truth[10:70:10, 5:55] = 255
        sure[10:70:10, 5:55] = np.array([250, 250, 250, 250, 250, 120])[:, None]
        graded[10:70:10, 5:55] = np.array([250, 210, 170, 130, 90, 50])[:, None]
        graded[75, 5 : 25 + number] = 90
        for name, pixels in (("gt", truth), ("Ours", sure), ("HED", graded)):
            save(tmp_path / name / f"{number}.png", pixels)
    return ["--pred", tmp_path / "Ours", "--pred", tmp_path / "HED", "--thresholds", 19]


def test_a_folder_called_ground_truth_does_not_name_the_data_set(cli, sample, tmp_path):
    truth = sample.gt.rename(sample.root / "Ground truth")
    cli.run(truth, sample.good, only(tmp_path), "--report", tmp_path / "r.html")
    assert "against the ground truth of set:" in (tmp_path / "r.html").read_text("utf-8")


def test_an_ap_well_under_the_area_is_explained_even_with_no_rival(cli, sample, tmp_path):
    run = cli.run(sample.gt, sample.good, only(tmp_path), "--report", tmp_path / "r.html")
    sentence = f"only the recall that a curve spans. By area from recall 0, good has {run['scores']['ap_area']:.3f}."
    assert sentence in (tmp_path / "r.html").read_text("utf-8")


def test_a_short_curve_is_explained_wherever_its_ap_stands_even_on_few_images(cli, tmp_path):
    command = ["evaluate", only(tmp_path), "--gt", tmp_path / "gt", *short_and_long_curve(tmp_path, 3)]
    printed = cli.text(*command, "--baseline", "HED", "--report", tmp_path / "r.html", "--report", tmp_path / "t.md")
    sentence = "A short curve lowers the AP of Ours (recall 0.83–1.00; by area from recall 0 it has 1.000, and HED 0.9"
    written = (unescape((tmp_path / name).read_text("utf-8")) for name in ("r.html", "t.md"))
    assert all(sentence in text for text in (printed, *written))


def test_a_renamed_method_has_its_new_name_and_its_mark_in_every_table(cli, sample, tmp_path):
    for seed, source in enumerate((sample.good, sample.poor)):
        shutil.copytree(source, tmp_path / f"runs/draft_seed{seed}")
    project = with_pattern(Project(), str(tmp_path / "runs/{name}_seed{seed}"))
    project = project.with_method("method:draft", name="EdgeNet", ours=True)
    command = ["evaluate", only(tmp_path, "Results", project=project), "--gt", sample.gt, "--thresholds", 9]
    printed = cli.text(*command, "--report", tmp_path / "r.html", "--report", tmp_path / "t.tex")
    report, table = ((tmp_path / name).read_text("utf-8") for name in ("r.html", "t.tex"))
    assert "EdgeNet, seed 1" in printed and not any("draft" in text for text in (printed, report, table))
    assert "EdgeNet (ours)" in report and "EdgeNet (ours) &" in table
    assert [run["name"] for run in cli.json(*command)["runs"]] == ["draft_seed0", "draft_seed1"]


def test_a_report_under_ceval_ranks_no_thinned_run(cli, sample, tmp_path):
    command = ["evaluate", only(tmp_path), "--gt", sample.gt, "--protocol", "ceval", "--thresholds", 9]
    cli.text(*command, "--pred", sample.good, "--report", tmp_path / "alone.html")
    cli.text(*command, "--pred", sample.good, "--pred", sample.poor, "--report", tmp_path / "both.html")
    assert "so they have no score under this protocol" in (tmp_path / "alone.html").read_text("utf-8")
    assert "poor scores an ODS of" in (tmp_path / "both.html").read_text("utf-8")


def test_under_ceval_a_thinned_run_has_no_figure_of_an_image_or_a_slice(cli, sample, tmp_path):
    (tmp_path / "tags.csv").write_text("image,light\na1,day\nb2,night")
    options = *sample.options, "--protocol", "ceval", "--thresholds", 9, "--tags", tmp_path / "tags.csv", "--diagnose"
    project = only(tmp_path, "Appendix: all images")
    printed = cli.text("evaluate", project, *options, "--at", 0.5, "--report", tmp_path / "r.html")
    assert all(f"{words} poor" in printed and f"{words} good" not in printed for words in ("ODS,", "Errors of"))
    assert printed.count("threshold 0.5 ") == 1
    images = re.sub("<.*?>", " ", (tmp_path / "r.html").read_text("utf-8").rpartition("<tbody")[2])
    assert len(re.findall(r"\s0\.\d{3}\s+–\s", images)) == 4


def test_methods_of_splits_are_compared_on_one_split_which_is_named(cli, sample, tmp_path):
    """The split that is nearest to the method's mean differs between the two."""
    for name, kinds in (("ours", ("good", "good", "poor")), ("theirs", ("good", "poor", "poor"))):
        for split, (image, kind) in enumerate(zip(sample.scenes, kinds, strict=False), 1):
            save(tmp_path / f"runs/{name}/{split}/{image}.png", getattr(sample.scenes[image], kind))
    options = "--gt", sample.gt, "--runs", tmp_path / "runs/{name}/{split}", "--thresholds", 9
    cli.text("evaluate", only(tmp_path, "Comparison"), *options, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "ours, split 1 and theirs, split 1 reach the same F" in page
    assert "This covers only split 1, which has 1 of the 3 images." in page


def test_a_gain_in_ods_is_reported_with_the_loss_in_ap_and_its_cause(cli, tmp_path):
    runs = short_and_long_curve(tmp_path, 10)
    command = ["evaluate", only(tmp_path), "--gt", tmp_path / "gt", *runs, "--report", tmp_path / "r.html"]
    (difference,) = cli.json(*command)["differences"]
    ods, ois, ap = (-difference[key]["value"] for key in ("ods", "ois", "ap"))
    assert (
        f"It is better than HED in ODS ({ods:+.3f}) and OIS ({ois:+.3f}), but worse in AP ({ap:+.3f}); "
        "the gap in AP is mostly due to its shorter curve (recall 0.83–1.00 against 0.17–1.00)."
    ) in unescape((tmp_path / "r.html").read_text("utf-8"))


def test_published_figures_stand_on_page_one_only_under_their_own_protocol(cli, sample, tmp_path):
    (tmp_path / "p.csv").write_text("Method,ODS,protocol\nAhead,0.999,bsds\nElsewhere,0.5,nyud")
    options = [
        only(tmp_path, "Results"),
        "--gt",
        sample.gt,
        "--pred",
        sample.poor,
        "--protocol",
        "nyud",
        "--protocol",
        "bsds",
    ]
    cli.text("evaluate", *options, "--published", tmp_path / "p.csv", "--report", tmp_path / "r.html")
    first, _, rest = (tmp_path / "r.html").read_text("utf-8").partition("<nav")
    assert "; the imported Ahead has 0.999." in first and "Elsewhere" not in first
    assert "Elsewhere (imported)" in rest.partition("Protocols side by side")[2]


def test_a_renamed_method_has_one_name_throughout(cli, sample, tmp_path):
    project = project_of(sample, "good", "poor").with_method("run:poor", name="Rival")
    sections = "Costliest failures", "Comparison", "Results", "To repeat this", "Appendix: all images"
    cli.text("evaluate", only(tmp_path, *sections, project=project), "--thresholds", 9, "--report", tmp_path / "r.html")
    text = re.sub(r'<p class="code">.*?</p>|src="[^"]*"', "", (tmp_path / "r.html").read_text("utf-8"))
    assert "F, Rival" in text and "poor" not in text


def test_a_run_that_finds_nothing_is_not_said_to_be_free_of_errors(cli, sample, tmp_path):
    for image in sample.scenes:
        save(tmp_path / "blank" / f"{image}.png", np.zeros(SHAPE, np.uint8))
    project = only(tmp_path, "Worst images")
    cli.text("evaluate", project, "--gt", sample.gt, "--pred", tmp_path / "blank", "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "It matches no edge" in page and page.count("blank: F 0.000</figcaption>") == 4


def test_an_images_cost_is_the_rise_in_f_if_it_were_fixed(sample):
    evaluation = evaluate(project_of(sample, "poor"), Batch())
    (result,) = evaluation.ranked
    counts = {image: result.by_image[image].counts[result.best_index].astype(int) for image in result.images}
    gains = image_gains(evaluation, result)
    assert list(gains.values()) == sorted(gains.values(), reverse=True) and len(gains) == 4
    for image, (_, truth, right, _) in counts.items():
        fixed = sum((counts | {image: np.array([truth, truth, right, right])}).values())
        assert gains[image] == pytest.approx(point_of(fixed, 1).f - result.scores.ods_on_grid)


def test_a_slice_is_weakest_only_if_its_interval_is_under_the_whole_and_it_has_enough_images():
    def scored(images, value, high):
        return SliceScore(Slice("tag", "value", ("image",) * images), None, {"ods": Interval(value, 0, high)})

    wide, small, clear = scored(40, 0.70, 0.81), scored(3, 0.5, 0.6), scored(40, 0.76, 0.79)
    assert weakest_slice([wide, small], 0.8) is None
    assert weakest_slice([wide, small, clear], 0.8) is clear


def test_a_table_wider_than_the_page_breaks_no_word_and_loses_no_column(tmp_path):
    header = ["Method", *(f"Crispness{number}" for number in range(24))]
    row = ["PiDiNet_blurred_without_augmentation", *(f"0.{800 + number} [0.700, 0.900]" for number in range(24))]
    (tmp_path / "t.pdf").write_bytes(pdf_report(Report("Wide", [Table(header, [row])])))
    assert {*header, *" ".join(row).split()} <= set(pages_of(tmp_path / "t.pdf")[0].split())
