"""Best-of, splits and averages equal the plain evaluations that they are made from."""

import json
import shutil
import statistics

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import edgestudio
from edgestudio.project.setups import setups_of
from edgestudio.project.storage.project_file import read_project
from tests.support.samples import save

SPLITS = {1: ("a1", "b2"), 2: ("b2", "c3", "d4")}


def plain(sample, maps, **options):
    return edgestudio.evaluate({image: sample.scenes[image].annotators for image in maps}, maps, **options)


def written(folder, maps):
    for image, edge_map in maps.items():
        save(folder / f"{image}.png", edge_map)
    return maps


def evaluated(cli, sample, *options):
    return cli.json("evaluate", "--gt", sample.gt, *options)


def test_the_best_of_granularities_equals_the_run_that_has_each_winning_map(cli, sample):
    scenes = sample.scenes
    for granularity, own in (("fine", ("a1", "b2")), ("coarse", ("c3", "d4"))):
        maps = {image: scene.good * (image in own) for image, scene in scenes.items()}
        written(sample.root / "out" / granularity, maps)
    content = evaluated(cli, sample, "--runs", sample.root / "out/{granularity}")
    winners = plain(sample, {image: scene.good for image, scene in scenes.items()})
    (group,), (method,) = content["groups"], content["methods"]
    assert group["best_of"] == {"ods": winners.ods, "ois": winners.ois, "ap": winners.ap}
    assert all(run["scores"]["ods"] < winners.ods - 0.1 for run in content["runs"])
    assert (method["title"], method["mean"]["ods"]) == ("out (best of 2, oracle)", winners.ods)


def test_the_oracle_chooses_anew_at_each_threshold(sample):
    good, poor = ({image: getattr(scene, kind) for image, scene in sample.scenes.items()} for kind in ("good", "poor"))
    faint = {image: edge_map // 2 for image, edge_map in good.items()}
    runs = [plain(sample, written(sample.root / f"out/{name}", maps)) for name, maps in enumerate((faint, poor))]
    method = edgestudio.evaluate_methods(sample.gt, sample.root / "out/{granularity}")["out"]

    def f(counts):
        recall, precision = counts[0] / counts[1], counts[2] / max(counts[3], 1)
        return 2 * precision * recall / (precision + recall or 1)

    best = [[max((run.images[image][level] for run in runs), key=f) for image in good] for level in range(99)]
    totals = np.sum(best, axis=1)
    assert method.is_oracle and method.scores.ods_on_grid == pytest.approx(max(map(f, totals)))
    assert method.scores.recall_min == pytest.approx(min(row[0] / row[1] for row in totals if row[3]))


def test_each_split_equals_its_images_scored_alone(cli, sample):
    alone = [
        plain(sample, written(sample.root / f"out/split{split}", {image: sample.scenes[image].good for image in own}))
        for split, own in SPLITS.items()
    ]
    reports = "--report", sample.root / "report.html", "--report", sample.root / "table.tex"
    content = evaluated(cli, sample, "--runs", sample.root / "out/split{split}", "--diagnose", "--slices", *reports)
    assert [(run["split"], tuple(run["images"]), run["scores"]["ods"]) for run in content["runs"]] == [
        (split, own, result.ods) for (split, own), result in zip(SPLITS.items(), alone, strict=True)
    ]
    (group,), scores = content["groups"], [result.ods for result in alone]
    assert (group["mean"]["ods"], group["std"]["ods"]) == (statistics.fmean(scores), statistics.stdev(scores))
    assert content["differences"] == [] and not any(run["notes"] for run in content["runs"])


def test_an_average_equals_the_mean_map_scored_with_nms(cli, sample):
    rgb, hha = (
        written(
            sample.root / name,
            {image: gaussian_filter(getattr(scene, kind), 1.5) * 3 for image, scene in sample.scenes.items()},
        )
        for name, kind in (("rgb", "good"), ("hha", "poor"))
    )
    mean = plain(sample, {image: ((rgb[image] / 255 + hha[image] / 255) / 2).astype(np.float32) for image in rgb})
    folders = "--pred", sample.root / "rgb", "--pred", sample.root / "hha"
    *members, both = evaluated(cli, sample, *folders, "--average", "both=rgb,hha")["runs"]
    assert (both["name"], both["nms"], both["average"]) == ("both", "hed", ["rgb", "hha"])
    assert both["images"] == {image: counts.tolist() for image, counts in mean.images.items()}
    assert all(member["images"] != both["images"] for member in members)
    pred = {name: sample.root / name for name in ("rgb", "hha")}
    assert edgestudio.evaluate_methods(sample.gt, pred=pred, average={"both": list(pred)})["both"].ods == mean.ods


def test_an_average_of_an_unknown_run_names_the_runs(sample):
    with pytest.raises(edgestudio.InputError, match=r"No run is called hha.*good"):
        edgestudio.evaluate_methods(sample.gt, pred={"good": sample.good}, average={"both": ["good", "hha"]})


def test_the_best_step_is_that_of_the_mean_over_all_seeds(sample):
    folders = {"seed1/epoch_1": sample.good, "seed2/epoch_1": sample.poor, "seed1/epoch_3": sample.good}
    for name, source in (folders | {"seed1/epoch_2": sample.poor, "seed2/epoch_2": sample.poor}).items():
        shutil.copytree(source, sample.root / "net" / name)
    pattern = sample.root / "net/seed{seed}/epoch_{step}"
    methods = edgestudio.evaluate_methods(sample.gt, pattern, pred={"poor": sample.poor}, baseline="poor")
    net, good = methods["net"], edgestudio.evaluate(sample.gt, sample.good)
    assert net.description == "mean of 2 seeds, step 1, chosen on these same images"
    assert net.difference.ods.value == pytest.approx((good.ods - methods["poor"].ods) / 2)
    assert net.difference.ods.low <= net.difference.ods.value <= net.difference.ods.high


def test_format_2_keeps_its_names_and_marks(sample):
    runs = [{"id": name, "name": name, "path": name} for name in ("good", "poor")]
    runs += [{"id": seed, "name": seed, "path": seed, "family": "net", "seed": seed} for seed in "12"]
    figure = {"ours": "run:good", "looks": {"run:good": {"name": "Short", "colour": "#123456"}}}
    table = {"looks": {"run:good": {"name": "Long", "citation": "a15"}, "group:net": {"name": "Net"}}}
    document = {"application": "EdgeStudio", "format": 2, "runs": runs, "figures": {"figure": figure, "table": table}}
    (path := sample.root / "old.edgestudio").write_text(json.dumps(document))
    project = read_project(path)[0]
    good, looks = project.method("run:good"), setups_of(project).figure.looks
    assert (good.name, good.colour, good.citation, good.ours) == ("Long", "#123456", "a15", True)
    assert (project.method("method:net").name, looks["run:good"].name) == ("Net", "Short")
    assert [looks[key].shown for key in ("method:net", "run:1", "run:2")] == [False, True, True]


def test_two_folders_of_one_name_are_two_methods(sample):
    for name, seed, source in (("hed", 1, sample.poor), ("rcf", 2, sample.good)):
        shutil.copytree(source, sample.root / f"{name}/out/seed{seed}")
    patterns = [sample.root / name / "out/seed{seed}" for name in ("hed", "rcf")]
    assert list(edgestudio.evaluate_methods(sample.gt, patterns)) == ["rcf/out", "out"]
