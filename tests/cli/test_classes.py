"""Boundaries from masks, classes, and overlap scores."""

import csv
import json
import re
import shlex
import shutil
from dataclasses import replace
from html import unescape
from statistics import fmean

import cv2
import numpy as np
import pytest
from PIL import Image

import edgestudio
from edgestudio.core.edges.thinning import thin
from edgestudio.core.masks.boundaries import outlines
from edgestudio.core.masks.framing import framed_map
from edgestudio.core.protocol import preset
from edgestudio.files.formats import semantic
from edgestudio.files.formats.images import read_image
from edgestudio.files.formats.matlab import read_matlab
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import Stroke
from tests.support.documents import compiled, only
from tests.support.driving import project_of
from tests.support.samples import load, save
from tests.support.streets import LABELS, class_map, street, write_streets

SIZE = (128, 256)


@pytest.fixture
def city(tmp_path):
    write_streets(tmp_path / "city", 3, SIZE, photos=True)
    return tmp_path / "city"


@pytest.fixture
def shapes(tmp_path):
    """Label images of two classes, and predictions that are a little off."""
    for number, image in enumerate("ab"):
        for folder, shift in (("gt", 0), ("pred", 1 + 3 * number)):
            labels = np.zeros((100, 140), np.uint8)
            cv2.circle(labels, (40 + shift, 50), 30, 1, -1)
            save(tmp_path / folder / f"{image}.png", cv2.rectangle(labels, (60, 20 + shift), (120, 80), 3, -1))
    return tmp_path


def by_class(run, key="images"):
    return {one["id"]: one[key] for one in run["classes"]}


def test_sbds_example_gives_its_own_figures(cli, data):
    folder = data / "masks/sbd"
    run = cli.run(folder / "cls", folder / "pred", "--protocol", "sbd", "--classes", "15")
    assert [run["scores"][key] for key in ("ods", "ois", "ap")] == pytest.approx([0.6426, 0.6683, 0.6802], abs=0.0005)
    (person,) = run["classes"]
    assert (person["name"], len(person["images"])) == ("person", 2)
    for image, counts in person["images"].items():
        difference = np.array(counts) - np.loadtxt(folder / f"expected/{image}_ev1.txt")[:, 1:]
        assert not difference[:, [1, 3]].any() and set(difference[:, [0, 2]].ravel()) <= {0, 1}
    result = edgestudio.evaluate(folder, folder / "pred", "sbd", classes=["person"])
    assert result.ods == result.classes[15].ods == run["scores"]["ods"]
    refusal = cli.refusal("evaluate", "--gt", folder, "--pred", folder / "pred", "--protocol", "sbd")
    assert "1 aeroplane" in refusal and "20 tvmonitor" in refusal and "person" not in refusal
    assert "--protocol sbd" in cli.refusal("evaluate", "--gt", folder / "cls", "--pred", folder / "pred")


def test_sbds_stored_truth_is_the_thinned_corner_rule(data):
    for path in (data / "masks/sbd/cls").iterdir():
        record = read_matlab(path)["GTcls"]
        for number, stored in enumerate(record["Boundaries"], 1):
            assert np.array_equal(outlines(record["Segmentation"] == number), stored.toarray() != 0)


def test_sbd_leaves_out_images_and_classes_without_truth_and_seal_crops(cli, data, tmp_path):
    folder = shutil.copytree(data / "masks/sbd", tmp_path / "sbd")
    for name in ("class_4", "bird"):
        shutil.copytree(folder / "pred/class_015", folder / "pred" / name)
    run = cli.run(folder, folder / "pred", "--protocol", "sbd", "--classes", "3,boat,15")
    assert {number: list(images) for number, images in by_class(run).items()} == {
        3: [],
        4: ["2008_000195"],
        15: ["2008_000051", "2008_000195"],
    }
    assert run["scores"]["ods"] == fmean(by_class(run, "scores")[number]["ods"] for number in (4, 15))
    assert run["codes"] == ["classes-without-truth"] and "3 bird" in run["notes"][0]["message"]

    command = "evaluate", only(tmp_path, "Costliest failures", "Worst images"), "--gt", folder, "--protocol", "sbd"
    cli.text(*command, "--pred", folder / "pred", "--classes", "boat,15", "--report", tmp_path / "r.html")
    assert "Image 2008_000051 costs" in (tmp_path / "r.html").read_text("utf-8")
    (folder / "val.txt").write_text("2008_000195\r\n")
    (seal,) = by_class(cli.run(folder, folder / "pred", "--protocol", "seal-sbd", "--classes", 15)).values()
    record = read_matlab(folder / "inst/2008_000195.mat")["GTinst"]
    people = sum(one for one, kind in zip(record["Boundaries"], record["Categories"], strict=True) if kind == 15)
    edges, values = thin(people.toarray() != 0), load(folder / "pred/class_015/2008_000195.bmp")
    plain = edgestudio.evaluate(edges[5:-5, 5:-5], values[5:-5, 5:-5], nms="none", tolerance=0.02)
    assert seal == {"2008_000195": plain.images["0"].tolist()}


def test_davis_gives_the_official_overlap_scores(cli, data):
    folder = data / "masks/davis"
    run = cli.run(folder / "truth", folder / "osvos", "--gt-regions", "--pred-regions", "--overlap")
    expected = json.loads((folder / "expected.json").read_text())
    assert len(run["overlap"]["images"]) == 16 and run["scores"]["ods"] > 0.7 and not run["codes"]
    for image, found in run["overlap"]["images"].items():
        assert {key: found[key] for key in expected[image]} == pytest.approx(expected[image], abs=0.0001)
    assert run["overlap"]["iou"] == pytest.approx(fmean(one["iou"] for one in run["overlap"]["images"].values()))
    as_class = cli.run(folder / "truth", folder / "osvos", "--classes", "all", "--pred-regions")
    assert as_class["scores"]["ods"] == run["scores"]["ods"]
    assert "regions-truth" in cli.questions(folder / "truth", folder / "truth")
    assert cli.questions(folder / "truth", folder / "truth", "--gt-regions") == ["regions-map"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("gt_0", "pred_0"), {2: 0.7114, 3: 0.6259, 7: 0.1463, 8: 0.7828, 9: 0.8175, 15: 0.6070, 17: 0.7602}),
        (
            ("gt_1", "crf_1"),
            {2: 0.6861, 4: 0.7343, 9: 0.7076, 10: 0.87, 11: 0.6437, 12: 0.9324, 13: 1, 14: 0.3448, 15: 0.9863},
        ),
    ],
)
def test_bf_is_matlabs(cli, data, names, expected):
    paths = (data / f"masks/bfscore/{name}.png" for name in names)
    run = cli.run(*paths, "--classes", "all", "--pred-regions", "--overlap", "--tolerance", "2px")
    assert {number: one["bf"] for number, one in by_class(run, "overlap").items()} == pytest.approx(
        expected, abs=0.0001
    )
    assert ("unknown-labels" in run["codes"]) == (names[0] == "gt_0")


@pytest.mark.parametrize("protocol", ["cityscapes", "cityscapes-raw"])
def test_cityscapes_truth_is_the_peers(city, protocol):
    peer = pytest.importorskip("pyEdgeEval.edge_tools.mask2edge_loop")
    is_thin = protocol == "cityscapes"
    labels, instances = (one[1::2, 1::2] if is_thin else one for one in street(1, SIZE))
    planes = np.array([labels == label for label in range(34)], np.uint8)
    expected = peer.loop_instance_mask2edge(
        planes, instances.astype(np.int32), range(24, 34), [2, 3], 1 if is_thin else 2, thin=is_thin
    )
    dataset = open_dataset(Project(DataSpec(str(city)), protocol=preset(protocol)))
    for one in dataset.classes:
        (edges,) = dataset.of_class(one).truth["town1_000001_000019"].load().maps
        assert np.count_nonzero(edges != (expected[one.label] if is_thin else expected[one.label, 1::2, 1::2])) <= 2
    assert expected[26].sum() > 50 and dataset.photos["town1_000001_000019"].load().shape == (64, 128, 3)


def test_cityscapes_is_each_class_by_itself_and_its_truth_is_decoded_once(cli, city, monkeypatch):
    read = []
    monkeypatch.setattr(semantic, "read_image", lambda path: read.append(path) or read_image(path))
    result = cli.json("evaluate", "--gt", city, "--pred", city / "pred", "--protocol", "cityscapes")
    (run,) = result["runs"]
    assert len(read) == len(set(read)) == 6
    assert result["protocol"]["tolerance_pixels"] == pytest.approx([0.0035 * np.hypot(64, 128)] * 2)
    scored = [one for one in by_class(run, "scores").values() if one]
    assert run["scores"]["ap"] == fmean(one["ap"] for one in scored) and len(scored) > 10
    dataset = open_dataset(Project(DataSpec(str(city)), protocol=preset("cityscapes")))
    truth = {image: source.load().maps[0] for image, source in dataset.of_class(dataset.classes[13]).truth.items()}
    maps = {image: load(city / f"pred/class_014/{image}_leftImg8bit.png") for image in truth}
    assert by_class(run, "scores")[14]["ods"] == edgestudio.evaluate(truth, maps, nms="none", tolerance=0.0035).ods


def test_every_layout_of_class_maps_gives_the_same_counts(cli, city):
    def counts(folder, gt=city / "gtFine/val"):
        return by_class(cli.run(gt, city / folder, "--protocol", "cityscapes", "--thresholds", 9))

    for seed, path in enumerate(sorted((city / "pred/class_001").iterdir(), key=lambda path: path.name[6:])):
        maps = np.array([class_map(street(seed, SIZE)[0], label, seed) for label in LABELS])
        for folder, planes in (("first", maps), ("last", maps.transpose(1, 2, 0)), ("twenty", maps[[0, *range(19)]])):
            (city / folder).mkdir(exist_ok=True)
            np.save(city / folder / path.stem, planes)
        for number, one in enumerate(maps, 1):
            save(city / f"full/class_{number}" / path.name, one.repeat(2, 0).repeat(2, 1))
        (city / "halved").mkdir(exist_ok=True)
        np.save(city / "halved" / path.stem, [framed_map(plane, "halved") for plane in maps.repeat(2, 1).repeat(2, 2)])
    assert counts("pred") == counts("first") == counts("last", city / "gtFine")
    assert counts("full", city) == counts("halved")
    command = ["evaluate", "--gt", city, "--protocol", "cityscapes", "--pred"]
    assert "20 planes, and the ground truth has 19 classes" in cli.refusal(*command, city / "twenty")
    (city / "full/class_7").rename(city / "full/class_0")
    assert "counted from 1" in cli.refusal(*command, city / "full")
    shutil.rmtree(city / "full/class_0")
    assert "no edge maps of class 7 traffic light" in cli.refusal(*command, city / "full")
    assert "There is no class tram" in cli.refusal(*command, city / "pred", "--classes", "car,tram")
    path = next(city.rglob("*labelIds.png"))
    save(path, np.where(load(path) == 26, 77, load(path)).astype(np.uint8))
    assert f"{path} holds labels that cityscapes does not have: 77" in cli.refusal(*command, city / "pred")


def test_label_ids_and_train_ids_are_told_apart(cli, city):
    train_ids = np.full(256, 255, np.uint8)
    train_ids[LABELS] = range(19)
    for path in city.rglob("*labelIds.png"):
        for folder, labels in (("ids", load(path)), ("train", train_ids[load(path)])):
            save(city / folder / path.name.replace("_gtFine_labelIds", ""), labels)
    ids, train = (
        cli.run(city, city / one, "--protocol=cityscapes", "--pred-regions", "--overlap") for one in ("ids", "train")
    )
    assert by_class(ids) == by_class(train) and ids["overlap"]["iou"] == 1
    assert set(train["codes"]) - set(ids["codes"]) == {"train-ids"}


@pytest.mark.parametrize("form", ["palette", "colour", "grey as colour", "16 bits", "array"])
def test_label_images_in_any_form_give_the_same_scores(cli, shapes, form):
    options = [["--gt-regions", "--pred-regions", "--overlap"], ["--classes", "all", "--pred-regions"]]
    clean = [cli.run(shapes / "gt", shapes / "pred", *own) for own in options]
    colours = np.array([(0, 0, 0), (0, 0, 128), (0, 0, 0), (0, 200, 10)], np.uint8)
    for path in list(shapes.glob("*/*.png")):
        labels = load(path)
        if form == "palette":
            picture = Image.fromarray(labels)
            picture.putpalette(colours.tobytes())
            picture.save(path)
        elif form == "array":
            np.save(path.with_suffix(""), labels.astype(np.int64))
            path.unlink()
        else:
            forms = {"colour": colours[labels][..., ::-1], "16 bits": labels.astype(np.uint16)}
            save(path, forms.get(form, np.dstack([labels] * 3)))
    for own, expected in zip(options, clean, strict=True):
        run = cli.run(shapes / "gt", shapes / "pred", *own)
        assert (run["scores"], run.get("overlap")) == (expected["scores"], expected.get("overlap"))
    assert 0.3 < clean[1]["scores"]["ods"] < 1 and list(by_class(clean[1])) == [1, 3]
    assert cli.run(shapes / "gt", shapes / "gt", *options[0])["scores"]["ods"] == 1


def test_a_soft_map_is_no_label_image_and_is_cut_for_the_overlap(cli, sample):
    assert "not a label image" in cli.refusal("evaluate", "--gt", sample.gt, "--pred", sample.poor, "--pred-regions")
    truth, values = np.logical_or(*sample.scenes["a1"].annotators), sample.scenes["a1"].poor
    overlap = cli.run(sample.gt, sample.poor, "--overlap", "--at", 0.3)["overlap"]
    assert overlap["images"]["a1"]["iou"] == (truth & (values > 76)).sum() / (truth | (values > 76)).sum()
    assert 0.9 < overlap["roc_auc"] < 1


def test_arrays_of_classes_in_python(cli, shapes):
    truth, found = ({image: load(shapes / folder / f"{image}.png") for image in "ab"} for folder in ("gt", "pred"))
    planes = {image: np.array([outlines(one == label) for label in (1, 2, 3)], float) for image, one in found.items()}
    expected = cli.run(shapes / "gt", shapes / "pred", "--classes", "all", "--pred-regions")["scores"]["ods"]
    results = (
        edgestudio.evaluate(truth, planes, classes="all"),
        edgestudio.evaluate(truth, found, classes=[1, 3], pred_regions=True),
    )
    assert [one.ods for one in results] == [expected] * 2
    assert edgestudio.compare(*results).ods.high == 0 and "ods_3" in results[0].to_dict()
    assert list(edgestudio.evaluate(truth["a"], planes["a"], classes="all").images) == ["0"]


def test_labelled_strokes_are_classes(cli, sample, tmp_path):
    strokes = Stroke(((10, 10), (90, 10)), "crack"), Stroke(((10, 50), (90, 50)), "joint"), Stroke(((5, 90), (9, 90)))
    work = {ImageKey(("a1",)): ImageWork(drawings={"added/1": Drawing((120, 160), done=True, strokes=strokes)})}
    write_project(replace(project_of(sample, truth=False), work=work), tmp_path / "p.edgestudio")
    for name in ("crack", "joint"):
        save(tmp_path / f"pred/{name}/a1.png", cv2.line(np.zeros((120, 160), np.uint8), (10, 10), (90, 10), 255))
    (run,) = cli.json("evaluate", tmp_path / "p.edgestudio", "--pred", tmp_path / "pred", "--classes", "all")["runs"]
    assert [(one["name"], one["scores"]["ods"]) for one in run["classes"]] == [("crack", 1), ("joint", 0)]
    assert "unlabelled-strokes" in [note["code"] for note in run["notes"]]
    cli.text("convert", tmp_path / "p.edgestudio", "--to", "labelme", tmp_path / "labelme")
    (folder,) = {path.parent for path in (tmp_path / "labelme").rglob("*.json")}
    again = cli.run(folder, tmp_path / "pred", "--classes", "crack,joint")
    assert list(by_class(again).values()) == list(by_class(run).values())


def test_every_report_of_two_runs_with_classes(cli, city, tmp_path):
    for path in (city / "pred").rglob("*.png"):
        save(city / "worse" / path.relative_to(city / "pred"), np.roll(load(path), 1, 1))
    (tmp_path / "tags.csv").write_text("image,town\ntown0_000000_000019,x\ntown0_000002_000019,x\n")
    data = [
        "--gt",
        city,
        "--protocol",
        "cityscapes",
        "--tolerance",
        "2px",
        "--thresholds",
        9,
        "--tags",
        tmp_path / "tags.csv",
    ]
    names = ["r.html", "r.pdf", "t.tex", "f.svg", "s.csv", "images:i.csv", "strip:s.png", "bench"]
    reports = [
        f"--report={name.rpartition(':')[0] + ':' * (':' in name)}{tmp_path / name.rpartition(':')[2]}"
        for name in names
    ]
    runs = ["--pred", city / "pred", "--pred", city / "worse"]
    result = cli.json("evaluate", *data, *runs, "--diagnose", "--at", 0.5, *reports)
    run, (difference,) = result["runs"][0], result["differences"]
    scored = [one for one in run["classes"] if one["scores"]]
    assert run["intervals"]["ods"]["low"] <= run["scores"]["ods"] + 0.05 and all("errors" in one for one in scored)
    own = {one["id"]: one["ods"]["value"] for one in difference["classes"]}
    assert difference["ods"]["value"] == pytest.approx(fmean(own[one["id"]] for one in scored))
    text = compiled(tmp_path, r"\input{t}")
    assert all(one["name"] in text for one in scored) and f"{run['scores']['ods']:.3f}" in text and "Mean" in text
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert {row["class"]: float(row["ods"]) for row in rows if row["run"] == "pred"} == {
        "mean": run["scores"]["ods"],
        **{one["name"]: one["scores"]["ods"] for one in scored},
    }
    assert (tmp_path / "bench/pred/class_014/eval_bdry.txt").exists()
    command = unescape(re.search(r"edgestudio evaluate [^<]*", (tmp_path / "r.html").read_text("utf-8"))[0])
    assert cli.json(*shlex.split(command)[1:])["runs"][0]["scores"] == run["scores"]
    alone = cli.run(city / "gtFine/val/town0", city / "pred", *data[2:-2])
    assert run["slices"][0]["scores"] == alone["scores"]
    assert "ODS, worse" in cli.text(
        "evaluate", *data, *runs, "--classes", "car,sky", "--sensitivity", "--overlap", "--diagnose"
    )
