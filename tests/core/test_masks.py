"""The three rules and the overlap scores, against plain and slow definitions."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies
from PIL import Image
from skimage.morphology import skeletonize

from edgestudio.core.maps import mask_of
from edgestudio.core.masks.boundaries import corner_rule, disc_rule, rim_rule
from edgestudio.core.masks.framing import framed_map
from edgestudio.core.masks.overlap import MaskPair, cut_counts, level_counts, mask_ious, mean_ious, roc_auc
from edgestudio.evaluation.measures import MEASURES


@strategies.composite
def label_images(draw, count=1, labels=4):
    shape = draw(strategies.tuples(*[strategies.integers(1, 14)] * 2))
    random, block = np.random.default_rng(draw(strategies.integers(0, 2**32))), draw(strategies.integers(1, 8))
    coarse = random.integers(0, labels, (count, 14, 14), np.uint8)
    return coarse.repeat(block, 1).repeat(block, 2)[:, : shape[0], : shape[1]].copy()


def places(array):
    return set(map(tuple, np.argwhere(array).tolist()))


def everywhere(array):
    return set(product(*map(range, array.shape)))


def corners(labels):
    inside = everywhere(labels)
    near = {(y, x): inside & {(y, x + 1), (y + 1, x), (y + 1, x + 1)} for y, x in inside}
    return {p for p in inside if any(labels[q] != labels[p] for q in near[p])}


def rim(mask):
    on = places(mask)
    return {(y, x) for y, x in on if not {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)} <= on}


@given(label_images())
def test_the_corner_and_the_rim_rule(images):
    assert places(corner_rule(images[0])) == corners(images[0])
    assert places(rim_rule(images[0] > 1)) == rim(images[0] > 1)


@given(label_images(2), strategies.integers(1, 2))
def test_the_disc_rule(images, radius):
    labels, instances = images
    pixels, owners = disc_rule(labels, instances, [3], radius)
    valid = places(labels != 3)
    for label in (0, 1, 2):
        key = np.where(labels == label, instances + 1, 0)
        marked = {p for p in valid if any(key[q] != key[p] for q in valid if math.dist(p, q) <= radius)}
        assert places(mask_of(pixels[owners == label], labels.shape)) == marked


def matched_f(one, other, is_near):
    if not (one and other):
        return float(one == other)
    p, r = (np.mean([any(is_near(math.dist(a, b)) for b in to) for a in of]) for of, to in ((one, other), (other, one)))
    return 2 * p * r / (p + r) if p + r else 0


def overlap_scores(*arguments):
    return {key: measure.of_masks(MaskPair(*arguments)) for key, measure in MEASURES.items() if measure.of_masks}


@given(label_images(2, labels=2), strategies.sampled_from([0.0, 1.0, 1.5, 2.0]))
def test_the_overlap_scores(images, radius):
    masks = truth, found = images > 0
    a, b, diagonal = places(truth), places(found), math.hypot(*truth.shape)
    bands = [{(y, x) for y, x in on if not set(product((y - 1, y, y + 1), (x - 1, x, x + 1))) <= on} for on in (a, b)]
    shares = [
        len(places(skeletonize(mask)) & on) / max(skeletonize(mask).sum(), 1) for mask, on in ((truth, b), (found, a))
    ]
    distances = [
        min((math.dist(p, q) for q in other), default=diagonal) for on, other in ((a, b), (b, a)) for p in on
    ] or [0]
    assert overlap_scores(truth, found, None, radius) == pytest.approx(
        {
            "iou": len(a & b) / len(a | b) if a | b else 1,
            "dice": 2 * len(a & b) / (len(a) + len(b)) if a | b else 1,
            "boundary_f": matched_f(*map(corners, masks), lambda d: d <= math.ceil(0.008 * diagonal)),
            "bf": matched_f(*map(rim, masks), lambda d: d < radius or d == 0),
            "distance": np.mean(distances),
            "hd95": np.percentile(distances, 95),
            "boundary_iou": len(bands[0] & bands[1]) / len(bands[0] | bands[1]) if a | b else 1,
            "cl_dice": 2 * math.prod(shares) / sum(shares) if sum(shares) else float(not a | b),
        }
    )


@given(label_images(4, labels=2))
def test_what_is_ignored_changes_no_overlap_score(images):
    truth, found, ignore, noise = images > 0
    assert overlap_scores(truth, found, ignore, 2) == overlap_scores(truth, np.where(ignore, noise, found), ignore, 2)


@given(label_images(3, labels=256), strategies.sampled_from([1, 1e-4]))
def test_roc_auc_is_the_share_of_pairs_in_the_right_order(images, scale):
    values, truth, ignore = images[0] if scale == 1 else images[0] / 255 * scale, images[1] > 128, images[2] > 200
    pairs = list(product(values[truth & ~ignore].tolist(), values[~truth & ~ignore].tolist()))
    expected = np.mean([(a > b) + (a == b) / 2 for a, b in pairs]) if pairs else None
    assert roc_auc([level_counts(values, truth, ignore)]) == pytest.approx(expected)


@given(label_images(3, labels=256), strategies.booleans())
def test_the_ious_at_each_threshold_are_those_of_the_cut_masks(images, as_floats):
    truth, ignore, thresholds = images[1] > 128, images[2] > 200, np.array([0.2, 0.6, 0.99])
    cuts = cut_counts(images[0] / 255 if as_floats else images[0], truth, ignore, thresholds)
    masks = [images[0] / 255 >= threshold for threshold in thresholds]
    of_mask = np.array([MaskPair(truth, found, ignore, 0).iou() for found in masks])
    of_background = np.array([MaskPair(~truth, ~found, ignore, 0).iou() for found in masks])
    assert mask_ious(cuts) == pytest.approx(of_mask)
    assert mean_ious(cuts) == pytest.approx((of_mask + of_background) / 2)


def test_halving_is_antialiased_bicubic_and_mirrors_at_the_frame():
    """Pillow has the kernel of MATLAB's `imresize`, but does not mirror."""
    values = np.random.default_rng(0).integers(0, 256, (20, 32), np.uint8)
    mirrored = Image.fromarray(np.pad(values, 4, "symmetric").astype(np.float32) / 255)
    expected = np.array(mirrored.resize((20, 14), Image.Resampling.BICUBIC))[2:-2, 2:-2].clip(0, 1)
    assert framed_map(values, "halved") == pytest.approx(expected, abs=1e-6)
    assert framed_map(values / 255, "halved") == pytest.approx(expected, abs=1e-6)
