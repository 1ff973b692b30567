"""Arrays as stacks, as archives and as photos, and files that were cut short."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy.io import savemat

from edgestudio.core.messages import InputError
from edgestudio.files.discovery.companions import map_entries
from edgestudio.files.predictions import read_prediction
from tests.support.samples import ink, save, scene

SCENES = [scene(seed) for seed in range(8)]
TRUTH, MAPS = np.stack([ink(drawn.annotators[0]) for drawn in SCENES]), np.stack([drawn.good for drawn in SCENES])
GREYS = np.stack([drawn.photo[..., 1] for drawn in SCENES])
VOLUMES = {
    "tif": lambda path, stack: tifffile.imwrite(path, stack, photometric="minisblack"),
    "npy": lambda path, stack: np.save(path, stack[:, None]),
    "npz": lambda path, stack: np.savez_compressed(path, np.moveaxis(stack, 0, 2)),
    "mat": lambda path, stack: savemat(path, {"volume": np.moveaxis(stack, 0, 2)}),
}


def volume(folder, form, stack):
    folder.mkdir(exist_ok=True)
    VOLUMES[form](folder / f"volume.{form}", stack)
    return folder / f"volume.{form}"


def scores(cli, *options):
    (run,) = cli.json("evaluate", "--thresholds", 9, *options)["runs"]
    return run["image_count"], run["scores"]


@pytest.mark.parametrize(("of_truth", "of_maps"), [("npy", "npy"), ("npz", "mat"), ("mat", "tif"), ("tif", "npz")])
def test_a_volume_is_a_stack(cli, tmp_path, of_truth, of_maps):
    plain = "--gt", volume(tmp_path / "a", "tif", TRUTH), "--pred", volume(tmp_path / "b", "tif", MAPS)
    arrays = "--gt", volume(tmp_path / "c", of_truth, TRUTH).parent, "--pred", volume(tmp_path / "d", of_maps, MAPS)
    assert scores(cli, *arrays) == scores(cli, *plain)


def test_planes_stay_annotators_against_one_map(cli, tmp_path):
    run = cli.run(volume(tmp_path / "gt", "npy", TRUTH), save(tmp_path / "pred/volume.png", MAPS[0]))
    assert run["image_count"] == 1 and "volume" not in run["codes"]


def test_a_few_planes_are_slices_only_if_the_user_says_so(cli, tmp_path):
    files = "--gt", volume(tmp_path / "gt", "npy", TRUTH[:5]), "--pred", volume(tmp_path / "pred", "npy", MAPS[:5])
    assert "--gt-layout images" in cli.refusal("evaluate", *files)
    assert scores(cli, *files, "--gt-layout", "images")[0] == 5


@pytest.mark.parametrize("role", ["--gt", "--pred", "--images", "--mask"])
@pytest.mark.parametrize("form", ["npz", "mat"])
def test_an_archive_by_image_id_is_a_folder(cli, tmp_path, role, form):
    stacks = {
        "--gt": TRUTH[:3],
        "--pred": MAPS[:3],
        "--images": GREYS[:3],
        "--mask": ink(np.indices((3, 120, 160))[2] < 30),
    }
    options = {option: tmp_path / option[2:] for option in {"--gt", "--pred", role}}
    for option, folder in options.items():
        for number, plane in enumerate(stacks[option]):
            save(folder / f"scene{number}.png", plane)
    if role == "--images":
        options["--detector"] = options.pop("--pred") and "sobel"
    arrays, archive = {f"scene{number}": plane for number, plane in enumerate(stacks[role])}, tmp_path / f"all.{form}"
    (savemat if form == "mat" else lambda path, named: np.savez(path, **named))(archive, arrays)
    assert scores(cli, *sum((options | {role: archive}).items(), ())) == scores(cli, *sum(options.items(), ()))


def test_arrays_that_are_only_numbered_are_not_paired_by_position(cli, tmp_path):
    for number in (1, 2):
        save(tmp_path / f"gt/{number}.png", TRUTH[number])
    np.savez(tmp_path / "maps.npz", *MAPS[1:4])
    assert "no prediction" in cli.refusal("evaluate", "--gt", tmp_path / "gt", "--pred", tmp_path / "maps.npz")


@pytest.mark.parametrize("layout", [lambda rgb: rgb, lambda rgb: np.moveaxis(rgb, 2, 0)[None] / np.float32(255)])
def test_arrays_are_photos(cli, sample, layout):
    sample.arrays.mkdir()
    for image, drawn in sample.scenes.items():
        np.save(sample.arrays / image, layout(drawn.photo[..., ::-1]))
    options = "--gt", sample.gt, "--detector", "sobel:channel=red,sigma=1", "--images"
    assert scores(cli, *options, sample.arrays)[1] == pytest.approx(scores(cli, *options, sample.images)[1], abs=0.002)


def test_a_volume_of_photos_gives_a_map_for_each_slice(cli, tmp_path):
    cli.text("detect", "--images", volume(tmp_path / "in", "npy", GREYS), "--detector", "sobel", tmp_path / "out")
    assert len(list((tmp_path / "out").rglob("*.png"))) == len(GREYS)


SMALL = MAPS[:5, 10:34, 10:42]


def by_pillow(path):
    first, *rest = map(Image.fromarray, SMALL)
    first.save(path, **({"save_all": True, "append_images": rest} if path.suffix == ".tif" else {}))


WRITERS = {
    **{f"x.{suffix}": by_pillow for suffix in ("png", "jpg", "bmp", "gif", "webp", "pgm", "tif")},
    "plain.tif": lambda path: tifffile.imwrite(path, SMALL, metadata=None),
    "deflated.tif": lambda path: tifffile.imwrite(path, SMALL, compression="zlib", bigtiff=True),
    "imagej.tif": lambda path: tifffile.imwrite(path, SMALL, imagej=True),
    "one-directory.tif": lambda path: tifffile.imwrite(path, SMALL, truncate=True),
    "x.npy": lambda path: np.save(path, SMALL[0]),
    "x.npz": lambda path: np.savez(path, SMALL[0]),
    "plain.mat": lambda path: savemat(path, {"map": SMALL[0]}),
    "deflated.mat": lambda path: savemat(path, {"map": SMALL[0]}, do_compression=True),
}


def maps_in(path):
    (entry,) = map_entries(str(path))
    return [read_prediction(page).values.tolist() for page in entry.by_page("").values()]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_cut_is_refused_unless_it_has_lost_no_pixel(tmp_path, name):
    WRITERS[name](tmp_path / name)
    content, whole = (tmp_path / name).read_bytes(), maps_in(tmp_path / name)
    assert len(whole) == (len(SMALL) if name.endswith(".tif") else 1)
    for length in np.linspace(1, len(content) - 1, 40).astype(int):
        cut = tmp_path / f"{length}-{name}"
        cut.write_bytes(content[:length])
        try:
            assert maps_in(cut) == whole, length
        except InputError as error:
            assert cut.name in str(error)


@pytest.mark.filterwarnings("ignore:.*zero-size")
@pytest.mark.parametrize("role", ["gt", "pred"])
@pytest.mark.parametrize("form", ["tif", "npy", "npz"])
def test_an_empty_stack_is_called_so(cli, tmp_path, role, form):
    files = {name: volume(tmp_path / name, form, TRUTH[: 0 if name == role else 8]) for name in ("gt", "pred")}
    assert "empty stack" in cli.refusal("evaluate", "--gt", files["gt"].parent, "--pred", files["pred"].parent)


@pytest.mark.parametrize(("option", "is_folder"), [("--pred", True), ("--pred", False), ("--model", False)])
def test_pytorchs_files_are_told_what_to_save_instead(cli, sample, option, is_folder):
    sample.tensors.mkdir()
    (sample.tensors / "a1.pt").write_bytes(b"PK")
    refusal = cli.refusal("evaluate", *sample.options[:4], option, sample.tensors / ("" if is_folder else "a1.pt"))
    assert "numpy.save" in refusal and "torch.onnx.export" in refusal


def test_a_page_that_was_split_off_with_its_stacks_description_is_whole(tmp_path):
    tifffile.imwrite(tmp_path / "x.tif", SMALL[0], description='{"shape": [5, 24, 32]}', metadata=None)
    assert maps_in(tmp_path / "x.tif") == [SMALL[0].tolist()]
