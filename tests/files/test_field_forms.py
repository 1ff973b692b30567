"""Truth, masks, maps and photos as neighbouring fields save them."""

import cv2
import h5py
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps
from pytest import approx

import edgestudio
from edgestudio.core.orientation import upright
from edgestudio.files.photos import Photo
from edgestudio.files.truth import TruthReading, read_truth
from tests.support.samples import ink, save, scene

EDGES = scene(0).annotators[0]
STRIP = np.zeros((120, 160), bool)
STRIP[100:] = True  # it holds the false lines of the good maps


def each(sample, folder, write):
    (sample.root / folder).mkdir()
    for image, one in sample.scenes.items():
        write(sample.root / folder / image, one)
    return sample.root / folder


def pictures(sample, folder, pixels, suffix=".png"):
    return each(sample, folder, lambda stem, one: save(stem.with_suffix(suffix), pixels(one)))


def in_palette(path, numbers, colours=(0, 0, 0, 128, 0, 0, *[0] * 759, 224, 224, 192)):
    image = Image.fromarray(numbers.astype(np.uint8)).convert("P")
    image.putpalette(colours)
    image.save(path, optimize=False)


@pytest.fixture
def plain(sample):
    return pictures(sample, "plain", lambda one: ink(one.annotators[0]))


@pytest.fixture
def without_strip(cli, sample, plain):
    return cli.run(plain, sample.good, "--mask", save(sample.root / "strip.png", ink(STRIP)))["images"]


@pytest.mark.parametrize(
    ("ground", "line"), [((68, 1, 84), (253, 231, 36)), ((0, 0, 128), (128, 0, 0)), ((90,) * 3, (0,) * 3)]
)
def test_the_commoner_of_two_colours_is_the_ground(tmp_path, ground, line):
    pixels = np.where(EDGES[..., None], np.uint8((*line, 255)), np.uint8((*ground, 255)))
    assert np.array_equal(read_truth(save(tmp_path / "x.png", pixels))[0].edges, EDGES)


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tif", ".gif", ".pbm"])
@pytest.mark.parametrize("label", [None, 1])
def test_one_bit_truth(tmp_path, suffix, label):
    Image.fromarray(EDGES).save(tmp_path / f"x{suffix}")
    reading = TruthReading(label=255 if label and suffix == ".gif" else label)  # Pillow numbers a GIF's white 255
    assert np.array_equal(read_truth(tmp_path / f"x{suffix}", reading)[0].edges, EDGES)


def on_white(one):
    photo = np.full((120, 160, 3), 255, np.uint8)
    photo[30:100, 30:110] = cv2.resize(np.random.default_rng(0).integers(0, 256, (9, 9, 3), np.uint8), (80, 70))
    return photo


@pytest.mark.parametrize("photo", [lambda one: one.photo, lambda one: one.photo[..., 1], on_white])
def test_jpeg_photos_given_as_truth_are_refused(cli, sample, photo):
    truth = pictures(sample, "t", photo, ".jpg")
    assert "looks like a photo" in cli.refusal("evaluate", "--gt", truth, "--pred", sample.good)


@pytest.mark.parametrize(
    "write",
    [
        lambda stem, numbers: save(stem.with_suffix(".png"), numbers),
        lambda stem, numbers: save(stem.with_suffix(".bmp"), np.dstack([numbers] * 3)),
        lambda stem, numbers: in_palette(stem.with_suffix(".png"), numbers),
        lambda stem, numbers: in_palette(stem.with_suffix(".gif"), numbers),
        lambda stem, numbers: np.save(stem, numbers.astype(np.int64)),
    ],
)
def test_255_beside_0_and_1_is_void(cli, sample, without_strip, write):
    truth = each(sample, "t", lambda stem, one: write(stem, np.where(STRIP, 255, one.annotators[0]).astype(np.uint8)))
    run = cli.run(truth, sample.good)
    assert (run["images"], run["codes"]) == (without_strip, ["void-truth"])
    counted = cli.run(truth, sample.good, "--gt-void", "none", "--as-is", "all")
    assert counted["images"]["a1"][0][1] == EDGES.sum() + STRIP.sum() and "void-truth" not in counted["codes"]


def test_void_is_decided_for_the_whole_set_and_can_be_named(cli, sample, plain, without_strip):
    clean = cli.run(plain, sample.good)
    save(plain / "a1.png", EDGES.astype(np.uint8))  # two ways to say "edge"
    assert cli.run(plain, sample.good) == clean
    truth = pictures(sample, "t", lambda one: np.where(STRIP, 128, ink(one.annotators[0])).astype(np.uint8))
    assert cli.run(truth, sample.good, "--gt-void", 128)["images"] == without_strip
    assert "whole number, or none" in cli.refusal("evaluate", *sample.options, "--gt-void", "grey")


def test_an_evaluator_ignores_void_unless_it_is_told(sample):
    truth, good = np.where(STRIP, 255, EDGES), sample.scenes["a1"].good
    results = []
    for options in ({"gt_void": "none", "as_is": "all"}, {}):
        meter = edgestudio.Evaluator(nms="none", **options)
        meter.update(good / 255, truth)
        results.append(meter.compute())
    assert ["void-truth" in [note.code for note in result.notes] for result in results] == [False, True]
    assert results[0].ods < 0.3 < results[1].ods == edgestudio.evaluate(truth, good).ods


@pytest.mark.parametrize("tone", [lambda pixels: pixels, lambda pixels: 255 - pixels], ids=["on black", "on white"])
def test_the_residue_of_jpeg_is_left_out(cli, sample, plain, tone):
    def resaved(one):
        return cv2.imdecode(cv2.imencode(".jpg", tone(ink(one.annotators[0])))[1], cv2.IMREAD_UNCHANGED)

    truth = pictures(sample, "t", resaved)
    run = cli.run(truth, sample.good)
    assert (run["images"], run["codes"]) == (cli.run(plain, sample.good)["images"], ["soft-truth"])
    assert cli.run(truth, sample.good, "--gt-level", 128) == cli.run(plain, sample.good)


def test_a_field_of_view_keeps_what_a_mask_would_hide(cli, sample, plain, without_strip):
    view = each(sample, "fov", lambda stem, one: Image.fromarray(ink(~STRIP)).save(f"{stem}_mask.gif"))
    assert cli.run(plain, sample.good, "--keep", view)["images"] == without_strip
    assert edgestudio.evaluate(plain, sample.good, keep=view).images["a1"].tolist() == without_strip["a1"]
    assert cli.questions(plain, sample.good, "--mask", view) == ["mask-hides-truth"]


def softmax(one, axis):
    return np.stack([1 - one.good / 255, one.good / 255], axis)


@pytest.mark.parametrize(
    ("write", "options", "codes"),
    [
        (lambda stem, one: Image.fromarray(one.good).save(stem.with_suffix(".gif")), [], []),
        (lambda stem, one: np.save(stem, softmax(one, 0)[None]), [], ["softmax"]),
        (lambda stem, one: np.save(stem, softmax(one, 2)), [], ["softmax"]),
        (lambda stem, one: np.save(stem, np.stack([255 - one.good, one.good])), [], ["softmax"]),
        (lambda stem, one: tifffile.imwrite(stem.with_suffix(".tif"), softmax(one, 0)), [], ["softmax"]),
        (lambda stem, one: np.save(stem, softmax(one, 0)[::-1]), ["--pred-channel", 0], []),
        (lambda stem, one: np.save(stem, np.stack([one.poor] * 4 + [one.good])), ["--pred-channel", 4], []),
        (
            lambda stem, one: save(stem.with_suffix(".png"), np.dstack([one.poor, one.poor, one.good])),
            ["--pred-channel", 0],
            [],
        ),
        (lambda stem, one: Image.fromarray(one.good).convert("LA").save(stem.with_suffix(".png")), [], []),
        (lambda stem, one: Image.fromarray(one.good).convert("LA").save(stem.with_suffix(".tif")), [], []),
    ],
)
def test_a_form_of_map_gives_the_clean_counts(cli, sample, write, options, codes):
    run = cli.run(sample.gt, each(sample, "p", write), *options)
    assert (run["images"], run["codes"]) == (cli.run(sample.gt, sample.good)["images"], codes)


@pytest.mark.parametrize(
    "write", [lambda stem, n: save(stem.with_suffix(".png"), n), lambda stem, n: np.save(stem, n.astype(int))]
)
def test_a_map_of_classes_raises_a_question_and_one_class_can_be_scored(cli, sample, write):
    maps = each(sample, "p", lambda stem, one: write(stem, np.where(one.good > 60, 2, STRIP).astype(np.uint8)))
    assert cli.questions(sample.gt, maps) == ["class-numbers"]
    binary = pictures(sample, "b", lambda one: ink(one.good > 60))
    assert cli.run(sample.gt, maps, "--pred-label", 2)["images"] == cli.run(sample.gt, binary)["images"]


@pytest.mark.parametrize(
    ("value", "text"), [(np.nan, "nan"), (-9999, "-9999"), (np.finfo("f").min, "-3.40282e+38"), (9, "9")]
)
@pytest.mark.parametrize("is_inverted", [False, True])
def test_pixels_with_no_data_are_ignored(cli, sample, plain, without_strip, value, text, is_inverted):
    def write(stem, one):
        values = np.where(STRIP, value, (255 - one.good if is_inverted else one.good) / 255).astype(np.float32)
        tifffile.imwrite(stem.with_suffix(".tif"), values, extratags=[(42113, "s", 0, text)])

    run = cli.run(plain, each(sample, "p", write), "--thresholds", 3)
    expected = {image: counts[24::25] for image, counts in without_strip.items()}
    assert (run["images"], run["codes"]) == (expected, ["inverted", "no-data"][not is_inverted :])


@pytest.mark.parametrize("quality", [75, 95])
def test_a_mask_saved_as_jpeg_is_binary_and_a_soft_map_is_not(cli, sample, quality):
    def as_jpeg(pixels):
        return lambda stem, one: save(stem.with_suffix(".jpg"), pixels(one), cv2.IMWRITE_JPEG_QUALITY, quality)

    run = cli.run(sample.gt, each(sample, "p", as_jpeg(lambda one: ink(one.good > 60))))
    clean = cli.run(sample.gt, pictures(sample, "b", lambda one: ink(one.good > 60)))
    assert (run["codes"], run["scores"]["ods"]) == (["binary", "lossy"], approx(clean["scores"]["ods"], abs=0.002))
    assert cli.run(sample.gt, each(sample, "soft", as_jpeg(lambda one: one.poor)))["codes"] == ["lossy"]


def test_the_bands_of_a_photo_are_chosen_or_counted(cli, sample):
    def write(stem, one):
        bands = np.concatenate([np.zeros((2, 120, 160), np.uint8), np.moveaxis(one.photo, 2, 0)])
        tifffile.imwrite(stem.with_suffix(".tif"), bands, photometric="minisblack", planarconfig="separate")

    command, photos = ["evaluate", "--gt", sample.gt, "--images"], each(sample, "bands", write)
    assert "has 5 bands" in cli.refusal(*command, photos, "--sobel")
    assert "no band 6" in cli.refusal(*command, photos, "--sobel", "--bands", 6)
    for bands, channel in (("5,4,3", "grey"), ("4", "green")):
        (run,) = cli.json(*command, photos, "--canny", "sigma=1", "--bands", bands)["runs"]
        assert (
            run["images"]
            == cli.json(*command, sample.images, "--canny", f"sigma=1,channel={channel}")["runs"][0]["images"]
        )


def test_a_photo_of_floats_is_one_of_16_bits(tmp_path):
    photo = scene(0).photo
    tifffile.imwrite(tmp_path / "x.tif", (photo[..., ::-1] / 255).astype(np.float32), photometric="rgb")
    assert np.array_equal(Photo(tmp_path / "x.tif").load(), photo * np.uint16(257))


def tagged(path, pixels, orientation):
    if path.suffix == ".tif":
        tifffile.imwrite(path, pixels, extratags=[(274, "H", 1, orientation)])
    else:
        exif = Image.Exif()
        exif[0x0112] = orientation
        Image.fromarray(pixels).save(path, exif=exif, lossless=True)
    return path


@pytest.mark.parametrize("orientation", range(1, 9))
def test_upright_is_as_pillow_shows_it(tmp_path, orientation):
    with Image.open(tagged(tmp_path / "x.png", scene(0).good, orientation)) as image:
        assert np.array_equal(upright(scene(0).good, orientation), ImageOps.exif_transpose(image))


@pytest.mark.parametrize("suffix", [".png", ".tif", ".webp"])
@pytest.mark.parametrize(("stored", "orientation"), [(np.asarray, 3), (np.asarray, 6), (np.rot90, 6)])
def test_stored_order_holds_unless_only_the_turned_picture_fits(cli, sample, plain, suffix, stored, orientation):
    def written(folder, pixels):
        return each(sample, folder, lambda stem, one: tagged(stem.with_suffix(suffix), pixels(one), orientation))

    clean = cli.json("evaluate", "--gt", plain, "--pred", sample.good, "--images", sample.images, "--sobel")["runs"]
    maps, photos = written("p", lambda one: stored(one.good)), written("i", lambda one: stored(one.photo[..., ::-1]))
    truth = written("t", lambda one: ink(one.annotators[0]))
    runs = cli.json("evaluate", "--gt", truth, "--pred", maps, "--images", photos, "--sobel")["runs"]
    assert [run["images"] for run in runs] == [run["images"] for run in clean]
    assert [(note["code"], len(note["files"])) for note in runs[0]["notes"]] == [("rotated", 4)] * 3


def plain_hdf5(path):
    h5py.File(path, "w").close()


@pytest.mark.parametrize("write", [lambda path: path.write_text("# Created by Octave 9.2\n# name: E\n"), plain_hdf5])
def test_octaves_own_files_are_not_called_damaged(cli, sample, write):
    write(sample.gt / "a1.mat")
    message = cli.refusal("evaluate", *sample.options)
    assert "save -v7" in message and "damaged" not in message


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".bmp", ".pgm", ".webp"])
def test_decoders_print_nothing_themselves(tmp_path, capfd, suffix):
    content = save(tmp_path / f"x{suffix}", scene(0).poor).read_bytes()
    middle, refusals = len(content) // 2, 0
    for broken in (content[:middle], content[:middle] + bytes(9) + content[middle:], content[:-3] + b"xyz"):
        (tmp_path / f"x{suffix}").write_bytes(broken)
        try:
            Photo(tmp_path / f"x{suffix}").load()
        except edgestudio.InputError:
            refusals += 1
    assert (refusals > 0, capfd.readouterr()) == (True, ("", ""))


def test_a_pattern_of_curves_with_nine_columns_in_their_summaries(cli, sample):
    for name in ("a", "b"):
        (sample.root / name).mkdir()
        (sample.root / name / "eval_bdry_thr.txt").write_text("0.25 0.8 0.5 0.615\n0.75 0.4 0.9 0.554\n")
        (sample.root / name / "eval_bdry.txt").write_text("0.25 0.8 0.5 0.615 0.8 0.52 0.63 0.3 0.29")
    found = cli.json("evaluate", *sample.options, "--curve", sample.root / "?/eval_*.txt")["imported"]
    assert [(one["name"], one["ods"], one["ois"], one["ap"]) for one in found] == [(n, 0.615, 0.63, 0.3) for n in "ab"]


def test_more_thresholds_than_grey_levels_squeeze_no_curve(sample):
    flags = [edgestudio.evaluate(sample.gt, sample.poor, thresholds=count).curve_flags for count in (99, 9999)]
    assert ["squeezed-curve" in [flag.code for flag in own] for own in flags] == [False, False]
