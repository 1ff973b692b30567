"""Many runs, slices and differences. Each is held against the plain evaluation of the same files."""

import shutil
from dataclasses import asdict

import numpy as np
import pytest

import edgestudio
from edgestudio.project.data import truth
from tests.support.samples import save, write_set

IDS_12 = tuple(f"{number:03}" for number in range(12))


def copy_runs(sample, *folders):
    for number, folder in enumerate(folders):
        shutil.copytree((sample.good, sample.poor)[number % 2], sample.root / folder)


def test_a_series_is_in_natural_order_with_its_steps_and_one_baseline(cli, sample):
    copy_runs(sample, "ckpt/epoch_10/test", "ckpt/epoch_2/test", "ckpt/epoch_best/test", "ckpt/epoch_0.5k/test")
    options = "evaluate", "--gt", sample.gt, "--runs", sample.root / "ckpt/epoch_{step}/test"
    found = cli.json(*options, "--baseline", "epoch_2")
    steps = {run["name"]: run.get("step") for run in found["runs"]}
    assert list(steps.items()) == [("epoch_0.5k", 500), ("epoch_2", 2), ("epoch_10", 10), ("epoch_best", None)]
    pairs = [(one["run"], one["baseline"]) for one in found["differences"]]
    assert pairs == [(name, "epoch_2") for name in steps if name != "epoch_2"]
    assert "epoch_10" in cli.refusal(*options, "--baseline", "epoch_3")
    assert "{epoch}" in cli.refusal("evaluate", "--gt", sample.gt, "--runs", sample.root / "ckpt/epoch_{epoch}")


def test_a_group_is_the_mean_and_deviation_of_its_seeds_scored_alone(cli, sample):
    copy_runs(sample, "exp/a_b/seed1/test", "exp/a_b/seed2/test", "exp/a_b/seed10/test", "exp/c/seed1/test")
    found = cli.json("evaluate", "--gt", sample.gt, "--runs", sample.root / "exp/{name}/seed{seed}/test")
    alone = [cli.run(sample.gt, folder)["scores"] for folder in (sample.good, sample.poor, sample.good)]
    three, one = found["groups"]
    assert [(run["name"], run["seed"]) for run in found["runs"]][1:] == [
        ("a_b/seed2", 2),
        ("a_b/seed10", 10),
        ("c/seed1", 1),
    ]
    assert (three["name"], three["count"], one["name"], one["std"]["ods"]) == ("a_b", 3, "c", None)
    for measure in ("ods", "ois", "ap"):
        values = [scores[measure] for scores in alone]
        assert three["mean"][measure] == pytest.approx(np.mean(values))
        assert three["std"][measure] == pytest.approx(np.std(values, ddof=1))


def test_each_truth_file_is_decoded_once_for_all_runs(cli, tmp_path, monkeypatch):
    sample, decoded = write_set(tmp_path, IDS_12), []
    copy_runs(sample, *(f"many/{number}" for number in range(6)))
    read = truth.read_truth
    monkeypatch.setattr(truth, "read_truth", lambda path, *rest: decoded.append(path.stem) or read(path, *rest))
    cli.json("evaluate", "--gt", sample.gt, "--runs", tmp_path / "many/*", "--no-cache")
    assert sorted(decoded) == list(IDS_12)


def tag_rows():
    return [
        ("image", "light", "lux"),
        *((image, ("day", "dusk")[n % 3 == 0], f"{n * 1.5}") for n, image in enumerate(IDS_12)),
    ]


def test_a_slice_is_its_images_scored_alone(cli, tmp_path):
    sample = write_set(tmp_path, IDS_12)
    (tmp_path / "tags.csv").write_text("\n".join(map(",".join, tag_rows())))
    run = cli.run(sample.gt, sample.good, "--tags", tmp_path / "tags.csv", "--slices", "--images", sample.images)
    sizes = [(one["column"], one["value"], one["image_count"]) for one in run["slices"]]
    assert sizes[:4] == [("light", "day", 8), ("light", "dusk", 4), ("lux", "0 to 3", 3), ("lux", "4.5 to 7.5", 3)]
    assert {"brightness", "contrast", "density of truth"} <= {column for column, _, _ in sizes}
    for one in run["slices"][:7]:
        truth = {image: sample.scenes[image].annotators for image in one["images"]}
        alone = edgestudio.evaluate(truth, {image: sample.scenes[image].good for image in truth})
        assert one["scores"] == pytest.approx(asdict(alone.scores))
        assert one["intervals"]["ods"]["low"] <= one["scores"]["ods"] <= one["intervals"]["ods"]["high"]


AS_SAVED = {
    "excel": lambda rows: (
        "\ufeff" + "".join(f"{int(a) if a.isdecimal() else a},{b},{c},,\r\n" for a, b, c in rows) + ",,,,\r\n"
    ),
    "german": lambda rows: "sep=;\n" + "\n".join(f"{a};{b};{c.replace('.', ',')}" for a, b, c in rows),
    "tabs and paths": lambda rows: "\n".join(f"C:\\photos\\{a}.JPG\t{b}\t{c}" for a, b, c in rows),
    "typed": lambda rows: "\n\n".join(f' {a}.png, "{b.title() if a == "011" else b}", {c} ' for a, b, c in rows),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_tags_as_they_are_really_saved(cli, tmp_path, form):
    sample = write_set(tmp_path, IDS_12)
    (tmp_path / "clean.csv").write_text("\n".join(map(",".join, tag_rows())))
    (tmp_path / "saved.csv").write_bytes(AS_SAVED[form](tag_rows()).encode())
    clean, saved = (cli.run(sample.gt, sample.good, "--tags", tmp_path / name) for name in ("clean.csv", "saved.csv"))
    assert (saved["slices"], saved["codes"]) == (clean["slices"], clean["codes"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a1,day\nb2,dusk", "first row"),
        ("image,light\nx,day", "none of the images"),
        ("image,light\na1,day\na1,dusk", "two values"),
        ("image,light,light\na1,day,dusk", "two columns"),
        ("image,lux\na1,1,5", "without a name"),
    ],
)
def test_tags_that_are_ambiguous_are_refused(cli, sample, text, cause):
    (sample.root / "tags.csv").write_text(text)
    assert cause in cli.refusal("evaluate", *sample.options, "--tags", sample.root / "tags.csv")


@pytest.mark.parametrize("options", [(), ("--beta", 2), ("--annotators", "each"), ("--matcher", "distance")])
def test_the_parts_of_a_difference_add_up_to_it(cli, sample, options):
    found = cli.json("evaluate", *sample.options, "--diagnose", *options)
    good, poor = (run["scores"]["ods_on_grid"] for run in found["runs"])
    (difference,) = found["differences"]
    assert sum(difference["parts"].values()) == pytest.approx(poor - good, abs=1e-12)
    assert not any(difference["significant"].values())  # four images


def test_a_planted_fault_is_the_largest_part_and_the_worst_region(cli, sample):
    for image, one in sample.scenes.items():
        planted = one.good.copy()
        planted[4, 10 : 150 if image == "c3" else 60] = 255
        save(sample.root / "planted" / f"{image}.png", planted)
    options = "evaluate", "--gt", sample.gt, "--pred", sample.good, "--pred", sample.planted, "--diagnose"
    (difference,) = cli.json(*options)["differences"]
    assert "more spurious pixels" in difference["summary"]
    assert (difference["worse"][0]["image"], difference["worse"][0]["box"]) == ("c3", [10, 4, 140, 1])
    assert difference["summary"] in cli.text(*options)
