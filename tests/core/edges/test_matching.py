import math
from itertools import product

import hypothesis
import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, strategies
from scipy.optimize import linear_sum_assignment

from edgestudio.core.edges.kernels.lanes import LANES
from edgestudio.core.edges.kernels.one_to_one import REMEMBERED
from edgestudio.core.edges.sweep import sweep
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Cancelled, Stop
from tests.support.samples import small_cases

radii = strategies.sampled_from([0.0, 1.0, 1.5, 2.0, 4.34, 9.0, 35.0])
FULL, EMPTY = np.full((6, 6), 255, np.uint8), np.zeros((6, 6), np.uint8)


def protocol(radius, **settings):
    return Protocol(nms="none", tolerance=radius, tolerance_base="pixels", thresholds=7, **settings)


def distances(pixels, others, width):
    (ys, xs), (other_ys, other_xs) = np.divmod(pixels, width), np.divmod(others, width)
    return np.hypot(ys[:, None] - other_ys, xs[:, None] - other_xs)


def weights(pixels, others, width, radius):
    apart = distances(pixels, others, width)
    return np.where(apart <= radius, np.maximum(math.ceil(10000 * radius) - np.rint(100 * apart), 1), 0)


def assert_optimal_at_every_threshold(edge_map, annotators, radius, thin):
    swept = sweep(edge_map, annotators, protocol(radius, annotators="each", thin=thin))
    for index in range(7):
        for judgement in swept.frame(index).judgements:
            table = weights(judgement.predicted, judgement.truth, edge_map.shape[1], radius)
            matched = np.flatnonzero(judgement.mates >= 0)
            rows = [judgement.predicted.tolist().index(mate) for mate in judgement.mates[matched]]
            assert len(set(rows)) == len(rows)
            assert table[rows, matched].all()
            assert table[rows, matched].sum() == table[linear_sum_assignment(table, maximize=True)].sum()


@given(small_cases(), radii, strategies.booleans())
@example((FULL, [FULL > 0]), 2.0, False)
@example((FULL, [EMPTY > 0]), 2.0, True)
@example((EMPTY, [FULL > 0]), 2.0, True)
@example((FULL[:1, :1], [FULL[:1, :1] > 0]), 0.0, True)
def test_the_matching_has_the_greatest_weight(case, radius, thin):
    assert_optimal_at_every_threshold(*case, radius, thin)


@pytest.mark.parametrize("radius", [3.0, 12.0, 35.0, 150.0])
@pytest.mark.parametrize("seed", range(3))
def test_long_chains_of_displaced_pairs_stay_optimal(radius, seed):
    random = np.random.default_rng(seed)
    edge_map = (random.integers(1, 256, (90, 130)) * (random.random((90, 130)) < 0.06)).astype(np.uint8)
    truth = random.random((90, 130)) < np.linspace(0, 0.06, 130)
    assert_optimal_at_every_threshold(edge_map, [truth], radius, True)


def test_the_matching_stays_optimal_when_the_pairs_are_too_many_to_remember():
    random = np.random.default_rng(0)
    edge_map, truth = random.integers(1, 256, (40, 40), np.uint8), random.random((40, 40)) < 0.2
    assert edge_map.size * truth.sum() > 1.5 * REMEMBERED * LANES
    assert_optimal_at_every_threshold(edge_map, [truth], 60.0, False)


@given(small_cases(), radii, strategies.integers(0, 6))
def test_the_duals_certify_the_matching(case, radius, lowest):
    edge_map, annotators = case
    swept = sweep(edge_map, annotators[:1], protocol(radius), thresholds=protocol(radius).grid[lowest:])
    ((history,),), flips = swept.juries, swept.flips
    on, mates = flips.on_at(flips.steps[0]), history.mates_at(flips.steps[0])
    predicted_duals, truth_duals = np.split(history.duals, [len(on)])
    slack = predicted_duals[:, None] + truth_duals - weights(flips.pixels, history.truth, edge_map.shape[1], radius)
    free = on.copy()
    free[mates[mates >= 0]] = False
    assert (history.duals >= 0).all()
    assert (slack[on] >= 0).all()
    assert not slack[mates[mates >= 0], np.flatnonzero(mates >= 0)].any()
    assert not predicted_duals[free].any()
    assert not truth_duals[mates < 0].any()


@given(small_cases(), radii)
def test_the_distance_matcher_accepts_any_pixel_in_reach(case, radius):
    edge_map, annotators = case
    settings = protocol(radius, matcher="distance", thin=False)
    truth = np.concatenate([np.flatnonzero(one) for one in annotators])
    for threshold, counts in zip(settings.grid, sweep(edge_map, annotators, settings).counts(), strict=True):
        near = distances(np.flatnonzero(edge_map / 255 >= threshold), truth, edge_map.shape[1]) <= radius
        assert counts.tolist() == [near.any(axis=0).sum(), len(truth), near.any(axis=1).sum(), len(near)]


@given(
    small_cases(),
    radii,
    strategies.sampled_from(["one-to-one", "distance"]),
    strategies.sampled_from(["pooled", "each", "union", "majority"]),
)
def test_the_picture_agrees_with_the_counts(case, radius, matcher, rule):
    swept = sweep(*case, protocol(radius, matcher=matcher, annotators=rule))
    assert [swept.frame(index).counts.tolist() for index in range(7)] == swept.counts().tolist()


def test_the_majority_at_no_tolerance_is_the_plain_vote():
    annotators = list(np.random.default_rng(0).random((5, 9, 9)) < 0.5)
    (judgement,) = sweep(np.zeros((9, 9)), annotators, protocol(0.0, annotators="majority")).frame(0).judgements
    assert sorted(judgement.truth) == np.flatnonzero(np.sum(annotators, axis=0) >= 3).tolist()


def test_ignored_pixels_leave_both_sides_after_thinning():
    edge_map, truth, ignore = np.zeros((9, 20)), np.zeros((9, 20), bool), np.zeros((9, 20), bool)
    edge_map[3:6], truth[4], ignore[:, 10:] = 1, True, True
    whole = sweep(edge_map, [truth], protocol(1.0)).frame(0).judgements[0].predicted
    (masked,) = sweep(edge_map, [truth], protocol(1.0), ignore=ignore).frame(0).judgements
    assert sorted(masked.predicted) == sorted(whole[whole % 20 < 10])
    assert len(masked.truth) == 10


def test_a_stopped_sweep_gives_no_result():
    stop = Stop()
    stop.set()
    with pytest.raises(Cancelled):
        sweep(FULL, [FULL > 0], protocol(2.0), stop=stop)


@pytest.fixture
def unweighed(monkeypatch):
    monkeypatch.setattr("edgestudio.core.edges.sweep.MOST_WEIGHED", -1)


def assert_largest_at_every_threshold(edge_map, truth, radius, thin):
    settings = protocol(radius, thin=thin)
    swept = sweep(edge_map, [truth], settings)
    assert swept.juries[0][0].duals is None
    for index, counts in enumerate(swept.counts()):
        (judgement,) = swept.frame(index).judgements
        near = distances(judgement.predicted, judgement.truth, edge_map.shape[1]) <= radius
        rows = np.array([judgement.predicted.tolist().index(one) for one in judgement.mates[judgement.mates >= 0]], int)
        assert near[rows, judgement.mates >= 0].all() and len(set(rows)) == len(rows)
        assert judgement.counts.tolist() == counts.tolist()
        assert len(rows) == near[linear_sum_assignment(near, maximize=True)].sum()
        (alone,) = sweep(edge_map, [truth], settings, thresholds=settings.grid[index:]).frame(0).judgements
        assert np.array_equal(alone.mates, judgement.mates)


@hypothesis.settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(small_cases(), radii, strategies.booleans())
def test_without_weights_the_matching_is_the_largest(unweighed, case, radius, thin):
    assert_largest_at_every_threshold(case[0], case[1][0], radius, thin)


@pytest.mark.parametrize(("radius", "thin"), list(product([1.5, 3.0, 12.0], [False, True])))
def test_long_parallel_bands_need_long_paths_and_the_picture_still_agrees(unweighed, radius, thin):
    random, truth, edge_map = np.random.default_rng(0), np.zeros((40, 400), bool), np.zeros((40, 400), np.uint8)
    truth[10:13, 40:], truth[25, :350] = True, True
    edge_map[11:14, :360] = np.linspace(40, 255, 360) + random.integers(-30, 1, (3, 360))
    edge_map[24:28, 30:] = random.integers(0, 256, (4, 370))
    assert_largest_at_every_threshold(edge_map, truth, radius, thin)
