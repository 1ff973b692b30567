"""Each way of naming and nesting files gives the scores of the plain one."""

import numpy as np
import pytest
import tifffile

from tests.support.samples import ink, save


def laid_out(sample, truth, maps, annotators=("",)):
    """In the patterns, n counts the images, seq is one of two sequences, frame counts within it, and who annotates."""
    for n, scene in enumerate(sample.scenes.values()):
        fields = {"n": n + 1, "seq": f"seq{n // 2 + 1}", "frame": n % 2 + 1}
        save(sample.p / maps.format(**fields), scene.good)
        for number, (who, edges) in enumerate(zip(annotators, scene.annotators, strict=False), 1):
            save(sample.t / truth.format(who=who, number=number, **fields), ink(edges))
    return sample.t, sample.p


def plain_counts(cli, sample, annotators):
    for image, scene in sample.scenes.items():
        for number, edges in enumerate(scene.annotators[:annotators]):
            save(sample.plain / str(number) / f"{image}.png", ink(edges))
    return list(cli.run(sample.plain, sample.good)["images"].values())


@pytest.mark.parametrize(
    ("truth", "maps", "annotators", "first"),
    [
        ("Image_0{n}L_1stHO.png", "Image_0{n}L.png", ("",), "Image_01L"),
        ("Image_0{n}L_{who}.png", "Image_0{n}L.png", ("1stHO", "2ndHO"), "Image_01L"),
        ("im000{n}.{who}.png", "im000{n}_prob.png", ("ah", "vk"), "im0001"),
        ("{who}-tile{n}.png", "tile{n}.png", ("ada", "bo"), "tile1"),
        ("x{n}_{who}_gt.png", "x{n}.png", ("ada", "bo"), "x1"),
        ("{who}/0{n}_manual{number}.png", "0{n}_test.png", ("1st", "2nd"), "01"),
        ("{seq}/000{frame}.png", "{seq}/000{frame}.png", ("",), "seq1/0001"),
        ("{seq}/gt_{frame}a.png", "{seq}/out_{frame}a_fuse.png", ("",), "seq1/1a"),
        ("{who}/{seq}/f{frame}.png", "{seq}/f{frame}.png", ("ada", "bo"), "seq1/f1"),
        ("{seq}/{who}/f{frame}.png", "{seq}/f{frame}.png", ("ada", "bo"), "seq1/f1"),
        ("{seq}/f{frame}_{number}.png", "{seq}/f{frame}.png", ("ada", "bo"), "seq1/f1"),
    ],
)
def test_a_layout_gives_the_plain_counts(cli, sample, truth, maps, annotators, first):
    run = cli.run(*laid_out(sample, truth, maps, annotators))
    assert (next(iter(run["images"])), run["codes"]) == (first, [])
    assert list(run["images"].values()) == plain_counts(cli, sample, len(annotators))


def test_sequences_in_patterns_lists_photos_and_masks(cli, sample):
    truth, maps = laid_out(sample, "{seq}/edges/{frame}.png", "{seq}/out/{frame}.png")
    expected = dict(zip(["seq1/1", "seq1/2", "seq2/1", "seq2/2"], plain_counts(cli, sample, 1), strict=True))
    for image, scene in zip(expected, sample.scenes.values(), strict=True):
        save(sample.photos / f"{image}.png", scene.photo)
        save(sample.masks / f"{image}.png", np.full((120, 160), 255 * (image == "seq2/1"), np.uint8))
    rows = [(f"photos/{image}.png", f"t/{image.replace('/', '/edges/')}.png") for image in expected]
    (sample.root / "pairs.lst").write_text("\n".join(map(" ".join, rows)))
    (sample.root / "truth.lst").write_text("\n".join(row[1] for row in rows))
    for source in (truth / "*/edges/*.png", sample.root / "pairs.lst", sample.root / "truth.lst"):
        assert cli.run(source, maps / "*/out/*.png")["images"] == expected
    masked = cli.run(truth, maps, "--mask", sample.masks)["images"]
    assert [image for image in expected if masked[image] != expected[image]] == ["seq2/1"]
    (sobel,) = cli.json("evaluate", "--gt", truth, "--images", sample.photos, "--sobel")["runs"]
    (plain,) = cli.json("evaluate", "--gt", sample.plain, "--images", sample.images, "--sobel")["runs"]
    assert sobel["scores"] == plain["scores"]


def test_the_layout_decides_where_nothing_else_does(cli, sample):
    truth, _ = laid_out(sample, "{who}/x{n}.png", "x{n}.png", ("ada", "bo"))
    agreement = cli.json("agreement", "--gt", truth)["f"]
    assert "more than one annotator" in cli.refusal("agreement", "--gt", truth, "--gt-layout", "images")
    for path in list(truth.glob("*/*.png")):
        path.rename(truth / f"{path.stem}_{path.parent.name}.png")
    assert cli.json("agreement", "--gt", truth, "--gt-layout", "annotators")["f"] == agreement


def test_kinds_of_file_and_other_images_are_not_taken_for_observers(cli, sample):
    truth, maps = laid_out(sample, "x{n}_{who}.png", "x{n}.png", ("gt", "mask"))
    assert "several files for each image" in cli.refusal("evaluate", "--gt", truth, "--pred", maps)
    for name in ("img_left", "img_right"):
        save(sample.one / f"{name}.png", ink(sample.scenes["a1"].annotators[0]))
    other = save(sample.other / "img_top.png", sample.scenes["a1"].good)
    assert "no prediction" in cli.refusal("evaluate", "--gt", sample.one, "--pred", other.parent)


def test_a_pattern_over_many_folders_asks_and_names_the_one_that_it_would_take(cli, sample):
    for name, run in (("epoch_2", sample.good), ("epoch_10", sample.poor)):
        run.rename(sample.root / name)
    question = cli.refusal("evaluate", "--gt", sample.gt, "--pred", sample.root / "epoch_*/*.png")
    assert f"only those of {sample.root / 'epoch_10'}" in question and "--runs" in question
    runs = cli.json("evaluate", "--gt", sample.gt, "--runs", sample.root / "epoch_*")["runs"]
    assert [(run["name"], run["notes"]) for run in runs] == [("epoch_2", []), ("epoch_10", [])]


@pytest.mark.parametrize(("option", "value"), [("--images", "."), ("--gt-label", 1), ("--nms", "hed"), ("--at", 0.5)])
def test_an_option_that_takes_one_value_is_refused_twice(cli, sample, option, value):
    refusal = cli.refusal("evaluate", "--gt", sample.gt, "--pred", sample.good, option, value, f"{option}={value}")
    assert f"{option} takes one value" in refusal


def stacks(sample, names=("labels", "out")):
    scenes, paths = sample.scenes.values(), [sample.root / f"{name}.tif" for name in names]
    for path, pages in zip(
        paths, ([ink(s.annotators[0]) for s in scenes], [s.good / 255 for s in scenes]), strict=True
    ):
        path.parent.mkdir(exist_ok=True)
        with tifffile.TiffWriter(path) as file:
            for page in pages:
                file.write(page)
                file.write(page[::2, ::2], subfiletype=1)
    return paths


def test_two_stacks_pair_page_by_page_and_overviews_are_no_pages(cli, sample):
    truth, maps = stacks(sample)
    expected = dict(zip([f"labels/000{n}" for n in (1, 2, 3, 4)], plain_counts(cli, sample, 1), strict=True))
    assert cli.run(truth, maps)["images"] == expected
    tifffile.imwrite(sample.root / "raw.tif", np.array([scene.photo[..., ::-1] for scene in sample.scenes.values()]))
    (sobel,) = cli.json("evaluate", "--gt", truth, "--images", sample.root / "raw.tif", "--sobel")["runs"]
    (of_files,) = cli.json("evaluate", "--gt", sample.plain, "--images", sample.images, "--sobel")["runs"]
    assert list(sobel["images"].values()) == list(of_files["images"].values())
    cli.text("nms", maps, sample.thin)
    assert sorted(path.name for path in (sample.thin / "out").iterdir()) == [f"000{n}.png" for n in (1, 2, 3, 4)]


def test_folders_of_stacks_pair_by_name_and_unequal_stacks_are_refused(cli, sample):
    for volume in ("volA", "volB"):
        _, maps = stacks(sample, (f"t/{volume}_gt", f"p/{volume}_pred"))
    assert list(cli.run(sample.t, sample.p)["images"])[3:5] == ["volA/0004", "volB/0001"]
    for pages, cause in ((5, "5 pages, and its ground truth 4"), (2, "no prediction for 2 of 8")):
        tifffile.imwrite(maps, np.zeros((pages, 120, 160), np.uint8), photometric="minisblack")
        assert cause in cli.refusal("evaluate", "--gt", sample.t, "--pred", sample.p)
