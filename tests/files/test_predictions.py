"""Each way of saving a run gives the clean result, a note or a refusal."""

import shutil

import cv2
import h5py
import numpy as np
import pytest
from PIL import Image
from pytest import approx
from scipy.io import savemat

from tests.support.samples import ink, save


def picture(suffix, convert=lambda pixels: pixels, *settings):
    return lambda stem, pixels: save(stem.with_name(stem.name + suffix), convert(pixels), *settings)


def npy(convert):
    return lambda stem, pixels: np.save(stem, convert(pixels))


def matlab_73(stem, pixels):
    with h5py.File(stem.with_suffix(".mat"), "w", userblock_size=512) as file:
        file.create_dataset("E", data=(pixels / 255).T).attrs["MATLAB_class"] = np.bytes_("double")
    with stem.with_suffix(".mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def ucm2(stem, pixels):
    doubled = np.ones(2 * np.array(pixels.shape) + 1)
    doubled[2::2, 2::2] = pixels / 255
    savemat(stem.with_suffix(".mat"), {"ucm2": doubled})


def pgm_of_1020(stem, pixels):
    stem.with_suffix(".pgm").write_bytes(b"P5 160 120 1020\n" + (pixels.astype(int) * 4).astype(">u2").tobytes())


def palette(stem, pixels):
    image = Image.fromarray(255 - pixels).convert("P")
    image.putpalette([255 - level for level in range(256) for _ in range(3)])
    image.save(stem.with_suffix(".png"))


def logits(pixels):
    clipped = (pixels / 255).clip(1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def off_grey(pixels):
    return np.dstack([pixels, pixels, np.maximum(pixels, 1)])


SAME = {
    "bmp": (picture(".bmp"), []),
    "pgm": (picture(".pgm"), []),
    "pgm with its own white": (pgm_of_1020, []),
    "lossless webp": (picture(".webp", lambda p: p, cv2.IMWRITE_WEBP_QUALITY, 101), []),
    "doubled extension": (picture(".jpg.PNG"), []),
    "suffix": (picture("_fuse.png"), []),
    "palette": (palette, []),
    "16 bits": (picture(".png", lambda p: p * np.uint16(257)), []),
    "float tiff": (picture(".tiff", lambda p: (p / 255).astype(np.float32)), []),
    "opaque alpha": (picture(".png", lambda p: cv2.cvtColor(p, cv2.COLOR_GRAY2BGRA)), []),
    "nearly grey": (picture(".png", off_grey), []),
    "batch axes": (npy(lambda p: p[None, None] / 255), []),
    "channels first": (npy(lambda p: np.stack([p] * 3)), []),
    "fortran, big-endian": (npy(lambda p: np.asfortranarray(p / 255, ">f8")), []),
    "half floats": (npy(lambda p: (p / 255).astype(np.float16)), []),
    "npz": (lambda stem, p: np.savez_compressed(stem, anything=p / 255, epoch=3, size=p.shape), []),
    "mat": (lambda stem, p: savemat(stem.with_suffix(".mat"), {"result": p / 255, "epoch": 3}), []),
    "mat 7.3": (matlab_73, []),
    "ucm2": (ucm2, []),
    "inverted": (picture(".png", lambda p: 255 - p), ["inverted"]),
    "inverted floats to 255": (npy(lambda p: 255.0 - p), ["rescaled", "inverted"]),
    "int32": (npy(lambda p: p.astype(np.int32)), ["rescaled"]),
    "logits": (npy(logits), ["logits"]),
    "overshoot": (npy(lambda p: np.where(p == 0, -0.1, p / 255)), ["clipped"]),
}


def saved(sample, writer):
    folder = sample.root / "结果 lr=0.1 [a]"
    folder.mkdir()
    for image, scene in sample.scenes.items():
        writer(folder / image, scene.good)
    return folder


@pytest.mark.parametrize("form", SAME)
def test_a_form_gives_the_clean_result(cli, sample, form):
    writer, codes = SAME[form]
    run, clean = cli.run(sample.gt, saved(sample, writer)), cli.run(sample.gt, sample.good)
    assert (run["codes"], clean["codes"]) == (codes, [])
    assert run["scores"] == approx(clean["scores"], abs=0.002)


@pytest.mark.parametrize(
    ("writer", "options", "code"),
    [
        (picture(".jpg"), [], "lossy"),
        (picture(".webp", lambda p: p, cv2.IMWRITE_WEBP_QUALITY, 95), [], "lossy"),
        (picture(".png", lambda p: (p > 60).astype(np.uint8)), [], "binary"),
        (npy(lambda p: p > 60), [], "binary"),
        (npy(lambda p: p / 255_000), [], "empty"),
        (picture(".png", lambda p: np.roll(p, (9, 12), (0, 1))), [], "shifted"),
        (picture(".png", lambda p: cv2.resize(p, None, fx=2, fy=2)), ["--resize", "--nms", "hed"], "resized"),
        (picture(".png", lambda p: p.T), ["--transpose"], "transposed"),
    ],
)
def test_a_form_draws_its_note(cli, sample, writer, options, code):
    assert cli.run(sample.gt, saved(sample, writer), *options)["codes"] == [code]


@pytest.mark.parametrize(
    ("writer", "options", "cause"),
    [
        (picture(".png", lambda p: p[:-1]), [], "160×119, but its ground truth is 160×120"),
        (picture(".png", lambda p: p.T), ["--resize"], "--transpose"),
        (picture(".png", lambda p: cv2.applyColorMap(p, cv2.COLORMAP_JET)), [], "real colour"),
        (picture(".png", lambda p: np.dstack([p] * 4)), [], "transparency"),
        (npy(lambda p: np.where(p, np.nan, 0)), [], "NaN"),
        (npy(lambda p: p * 100.0), [], "no known range"),
        (npy(lambda p: np.stack([p, p])), [], "not one edge map"),
        (npy(lambda p: np.array([{"map": p}])), [], "pickled"),
        (lambda stem, p: np.savez(stem, side1=p, fused=p), [], "To take fused, use --pred-key fused."),
        (lambda stem, p: stem.with_suffix(".png").touch(), [], "empty"),
        (lambda stem, p: stem.with_suffix(".mat").write_text("<html>404</html>"), [], "damaged"),
    ],
)
def test_a_form_is_refused_with_its_first_file_and_its_cause(cli, sample, writer, options, cause):
    message = cli.refusal("evaluate", "--gt", sample.gt, "--pred", saved(sample, writer), *options)
    assert cause in message
    assert "a1." in message


@pytest.mark.parametrize("form", [*(picture(s) for s in (".png", ".jpg", ".bmp", ".pgm", ".tif", ".webp")), npy(ink)])
def test_truncated_files_are_refused_and_counted(cli, sample, form):
    folder = saved(sample, form)
    for path in sorted(folder.iterdir())[1:]:
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    message = cli.refusal("evaluate", "--gt", sample.gt, "--pred", folder)
    assert "b2." in message
    assert "2 more files" in message


def test_the_remedies_give_the_clean_result(cli, sample):
    clean = cli.run(sample.gt, sample.good, "--normalize", "max")
    folder = saved(sample, lambda stem, p: np.savez(stem, photo=p * 0, fused=p.T / 255_000))
    run = cli.run(sample.gt, folder, "--pred-key", "fused", "--transpose", "--normalize", "max")
    assert run["scores"]["ods"] == approx(clean["scores"]["ods"])


def test_polarity_is_decided_once_for_the_run_and_can_be_forced(cli, sample):
    save(sample.good / "a1.png", 255 - sample.scenes["a1"].good)
    assert cli.questions(sample.gt, sample.good) == ["mixed-polarity"]
    inverted = saved(sample, SAME["inverted"][0])
    dark, bright = (cli.run(sample.gt, inverted, "--polarity", way) for way in ("dark", "bright"))
    assert dark["scores"]["ods"] > 0.8 > 0.5 > bright["scores"]["ods"]


@pytest.mark.parametrize("convert", [lambda p: p, lambda p: p * 1.0, logits], ids=["8 bits", "floats", "logits"])
def test_a_map_on_another_scale_than_its_run_is_named(cli, sample, convert):
    folder, good = saved(sample, npy(convert)), sample.scenes["b2"].good
    np.save(folder / "b2", good // 128 if convert(good).dtype == np.uint8 else good / 255)
    notes = {note["code"]: note["files"] for note in cli.run(sample.gt, folder, "--as-is", "all")["notes"]}
    assert notes["mixed-range"] == [str(folder / "b2.npy")]


def test_a_montage_and_litter_beside_the_maps_change_nothing(cli, sample):
    clean = cli.run(sample.gt, sample.good)
    for image, scene in sample.scenes.items():
        save(sample.good / f"{image}.jpg", np.hstack([scene.good] * 3))
        (sample.good / f"._{image}.png").write_bytes(b"\0\5")
    (sample.good / "Thumbs.db").touch()
    run = cli.run(sample.gt, sample.good)
    assert (run["images"], run["codes"]) == (clean["images"], ["ignored"])


def test_missing_maps_are_refused_or_else_left_out_of_every_run(cli, sample):
    shutil.move(sample.good / "b2.png", sample.good / "z9.png")
    message = cli.refusal("evaluate", *sample.options)
    assert all(part in message for part in ("1 of 4", "b2", "--allow-missing"))
    runs = cli.json("evaluate", *sample.options, "--allow-missing")["runs"]
    assert [list(run["images"]) for run in runs] == [["a1", "c3", "d4"]] * 2
    assert [[note["code"] for note in run["notes"]] for run in runs] == [["missing"], ["common-images"]]
