import json

import numpy as np
import pytest

from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import write_project
from tests.support.samples import save
from tests.support.shapes import bar, disc, photo_of


@pytest.mark.parametrize("chosen", [(), ("--annotator", "Annotator 2")])
def test_a_damaged_first_file_fails_only_its_own_image(cli, sample, chosen):
    (sample.gt / "a1.mat").write_bytes(b"cut short")
    outcome = cli("measure", "--gt", sample.gt, *chosen)
    assert outcome.status == 1 and "Measured 3 images. 1 could not be measured." in outcome.out


def test_a_greatest_width_that_leaves_a_line_out_says_so(cli, tmp_path):
    thin = bar(120, 4, centre=(120, 30))
    save(tmp_path / "half.png", photo_of(np.minimum(thin, bar(900, 200, centre=(120, 240)))))
    save(tmp_path / "part.png", photo_of(np.minimum(thin, disc(80, (120, 150)))))
    answer = cli.json("measure", "--images", tmp_path, "--detector", "canny:high=50")
    assert answer["images"]["half"]["width_max"] == pytest.approx(4, abs=0.4)
    assert [(note["code"], note["files"]) for note in answer["notes"]] == [("unmeasured-width", ["half"])]


@pytest.mark.parametrize(("name", "factor"), [("a.png", 257), ("a.png", 16), ("a.tif", 1 / 255)])
def test_a_photo_of_more_than_8_bits_has_the_sizes_of_its_plain_twin(cli, tmp_path, name, factor):
    plain = photo_of(np.minimum(bar(120, 6, centre=(120, 30)), disc(80, (120, 150))))
    save(tmp_path / "deep" / name, (plain * float(factor)).astype(np.uint16 if factor > 1 else np.float32))
    save(tmp_path / "plain/a.png", plain)
    deep, twin = (
        cli.json("measure", "--images", tmp_path / folder, "--detector", "canny:high=50,precision=float")["images"]["a"]
        for folder in ("deep", "plain")
    )
    for figure in ("count", "length", "width_max", "diameter"):
        assert deep[figure] == pytest.approx(twin[figure], abs=0.05)


def test_a_ring_that_the_border_cuts_fails_a_limit_on_the_diameter(cli, tmp_path):
    whole, cut = (np.maximum(disc(100, centre), -disc(80, centre)) for centre in ((70, 120), (215, 120)))
    save(tmp_path / "whole.png", photo_of(whole))
    save(tmp_path / "both.png", photo_of(np.minimum(whole, cut)))
    outcome = cli("measure", "--images", tmp_path, "--detector", "canny:high=50", "--limit", "diameter<=101", "--json")
    images = json.loads(outcome.out)["images"]
    assert images["whole"]["passed"] and "reaches the photo's border" in images["both"]["reasons"][0]


def test_ground_truth_that_is_all_damaged_is_refused(cli, sample):
    for file in sample.gt.iterdir():
        file.write_bytes(b"cut short")
    assert "a1.mat is damaged" in cli.refusal("measure", "--gt", sample.gt, "--images", sample.images)


def test_an_average_of_taught_detectors_is_measured_with_the_whole_detectors(cli, sample, tmp_path):
    model, path = tmp_path / "taught.edgemodel", tmp_path / "p.edgestudio"
    cli.text("teach", *sample.options[:4], model)
    data = {"gt": str(sample.gt), "images": str(sample.images)}
    write_project(with_options(Project(), data | {"model": [f"a={model}", f"b={model}"], "average": ["c=a,b"]}), path)
    alone, averaged = (cli.json("measure", path, "--run", name, "--at", 0.5)["images"] for name in "ac")
    assert averaged == alone
