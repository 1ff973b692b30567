import numpy as np
import pytest
import tifffile
from hypothesis import given, strategies

from edgestudio.core.messages import InputError
from edgestudio.files.photos import Photo, with_shared_white
from edgestudio.files.white import white_in
from tests.support.samples import save, scene

GREYS = [scene(seed).photo[..., 2] for seed in range(4)]
DEPTHS = [(np.uint16, 4, 1023), (np.uint16, 16, 4095), (np.int32, 64, 16383), (np.float32, 1 / 255, 1), (float, 1, 255)]


def loaded(folder, arrays):
    for index, array in enumerate(arrays):
        tifffile.imwrite(folder / f"{index}.tif", array)
    photos = with_shared_white({str(index): Photo(folder / f"{index}.tif") for index in range(len(arrays))})
    return [photo.load() / 257 for photo in photos.values()]


@given(strategies.sampled_from(DEPTHS), strategies.integers(0, 999), strategies.integers(1, 12))
def test_hot_pixels_do_not_move_the_white_level(depth, seed, count):
    dtype, gain, white = depth
    photo = GREYS[0].astype(dtype) * gain
    photo.ravel()[np.random.default_rng(seed).integers(photo.size, size=count)] = 65535
    assert white_in(photo) == white


def test_a_thin_bright_line_is_no_hot_pixel():
    photo = np.full((200, 300), 90, np.uint16)
    photo[np.arange(40), np.arange(40)] = 30000
    assert white_in(photo) == 65535


@pytest.mark.parametrize(("dtype", "gain"), [depth[:2] for depth in DEPTHS])
def test_a_dark_photo_stays_dark_and_a_stray_value_changes_only_itself(tmp_path, dtype, gain):
    greys = [*GREYS[:3], GREYS[3] // 20]
    arrays = [grey.astype(dtype) * gain for grey in greys]
    arrays[0][0, 5], arrays[1][0, 5] = 65535, 0 if dtype is np.uint16 else -9999
    for read, grey in zip(loaded(tmp_path, arrays), greys, strict=True):
        assert np.abs(read - grey)[1:].max() < 1


def test_one_photo_of_16_bits_neither_dims_those_of_12_nor_goes_blank(tmp_path):
    arrays = [grey * np.uint16(gain) for grey, gain in zip(GREYS, (16, 16, 257, 16), strict=True)]
    assert all(np.abs(read - grey).max() < 1 for read, grey in zip(loaded(tmp_path, arrays), GREYS, strict=True))


def test_a_photo_whose_black_is_negative_is_refused(tmp_path):
    with pytest.raises(InputError, match="black is not 0"):
        loaded(tmp_path, [GREYS[0] / 127.5 - 1])


@pytest.mark.parametrize("detector", ["canny:high=50,precision=float", "median | sobel:threshold=0.1"])
def test_a_hot_pixel_leaves_a_detectors_own_score(cli, sample, detector):
    def score():
        return cli.json("evaluate", *sample.options[:4], "--detector", detector)["runs"][0]["setting"]["f"]

    plain = score()
    for image, drawn in sample.scenes.items():
        photo = drawn.photo * np.uint16(16)
        photo[20, 40] = 65535
        save(sample.images / f"{image}.png", photo)
    assert score() == pytest.approx(plain, abs=0.01)
