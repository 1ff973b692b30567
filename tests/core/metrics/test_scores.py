import numpy as np
import pytest
from pytest import approx

from edgestudio.core.messages import InputError
from edgestudio.core.metrics import bootstrap, curves
from edgestudio.core.metrics.calibration import curve_flags, precision_by_value
from edgestudio.core.metrics.scores import score
from edgestudio.core.protocol import Protocol, preset
from edgestudio.core.stop import Stop


def scored(images, beta=1.0):
    """From each image's (precision, recall) in hundredths at each threshold."""
    counts = np.array([[[recall, 100, precision, 100] for precision, recall in rows] for rows in images])
    return score(counts, Protocol(thresholds=counts.shape[1], beta=beta))


def test_ods_on_grid_is_the_best_f_at_a_threshold():
    scores = scored([[(55, 70), (62, 61), (70, 52)]])
    assert scores.ods_on_grid == approx(0.616, abs=5e-4)
    assert scores.ods >= scores.ods_on_grid


def test_ois_mean_is_the_mean_of_the_images_best_f():
    assert scored([[(f, f) for f in image] for image in ((58, 64, 60), (72, 63, 55))]).ois_mean == approx(0.68)


def test_ods_mean_is_the_mean_f_at_the_best_common_threshold():
    assert scored([[(f, f) for f in image] for image in ((58, 64, 60), (72, 63, 55))]).ods_mean == approx(0.65)


def test_ods_blends_between_thresholds():
    scores = scored([[(20, 80), (80, 20)]])
    assert (scores.ods, scores.ods_on_grid, scores.bep) == approx((0.5, 0.32, 0.5), abs=1e-3)


def test_beta_weighs_recall():
    assert scored([[(50, 100)]], beta=2).ods == approx(5 * 0.5 / (4 * 0.5 + 1))


def test_nothing_predicted_and_nothing_drawn_scores_zero():
    scores = score(np.zeros((2, 5, 4), int), Protocol(thresholds=5))
    assert (scores.ods, scores.ois, scores.ap, scores.r50, scores.bep, scores.recall_max) == (0, 0, 0, None, None, None)


def test_a_short_curve_and_a_squeezed_one_are_flagged():
    totals = np.tile([0, 100, 0, 0], (99, 1))
    totals[:2] = [[90, 100, 90, 120], [80, 100, 80, 90]]
    flags = curve_flags(totals, score(totals[None], Protocol()), Protocol())
    assert [flag.code for flag in flags] == ["short-curve", "squeezed-curve"]


@pytest.mark.parametrize(("recalls", "offers_area"), [((60, 50), True), ((20, 0), False)])
def test_a_short_curve_offers_the_area_only_where_that_is_higher(recalls, offers_area):
    totals, protocol = np.array([[recall, 100, 80, 100] for recall in recalls]), Protocol(thresholds=2)
    flag = curve_flags(totals, score(totals[None], protocol), protocol)[0]
    assert (flag.code, bool(flag.remedies)) == ("short-curve", offers_area)


def test_precision_by_value_is_that_of_the_pixels_added():
    totals = np.array([[0, 0, 11, 30], [0, 0, 9, 10]])
    assert precision_by_value(totals, np.array([0.2, 0.6]))[1].tolist() == approx([0.1, 0.9])


def test_the_bootstrap_is_seeded_and_spreads_with_the_images():
    counts = np.random.default_rng(0).integers(20, 100, (30, 5, 4)) * [1, 0, 1, 0] + [0, 100, 0, 100]
    protocol = Protocol(thresholds=5)
    first, second = (bootstrap.resampled_scores(counts, protocol, Stop()) for _ in range(2))
    ois = bootstrap.intervals(score(counts, protocol), first)["ois"]
    assert np.array_equal(first, second)
    assert ois.low < ois.value < ois.high


@pytest.mark.parametrize("beta", [0.3**0.5, 1, 2])
def test_the_best_f_of_many_curves_is_that_of_trying_every_blend(beta):
    precisions, recalls = np.random.default_rng(0).integers(0, 8, (2, 2000, 4)) / 7
    blended = (values[:, :-1, None] + np.diff(values)[..., None] * curves.BLENDS for values in (precisions, recalls))
    expected = curves.f_measure(*blended, beta).max(axis=(1, 2))
    assert curves.best_blended_f(precisions, recalls, beta) == approx(expected, abs=1e-12)


@pytest.mark.parametrize("form", ["bsds", "area"])
@pytest.mark.parametrize("seed", range(4))
def test_each_resample_has_the_scores_of_its_images(form, seed):
    """So few pixels give equal recalls, recalls on the hundredths, and thresholds that change nothing."""
    random, protocol = np.random.default_rng(seed), Protocol(thresholds=12, ap_form=form)
    counts = random.integers(0, 1 + 3 * seed, (4, 6, 4)).repeat(2, axis=1) * [1, 0, 1, 0] + [0, 10, 0, 11]
    drawn = np.random.default_rng(bootstrap.SEED).multinomial(4, [0.25] * 4, 120)
    alone = (score(counts.repeat(times, axis=0), protocol) for times in drawn)
    expected = np.array([(scores.ods, scores.ois, scores.ap) for scores in alone])
    assert bootstrap.resampled_scores(counts, protocol, Stop())[:120] == approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("settings", "radius"),
    [({}, 4.337), ({"tolerance_base": "longer-side"}, 3.6075), ({"tolerance": "2px"}, 2), ({"tolerance": " 0 PX"}, 0)],
)
def test_the_tolerance_in_pixels(settings, radius):
    assert preset("bsds").with_settings(**settings).radius((321, 481)) == approx(radius, abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"tolerance": "2"}, "2px"),
        ({"tolerance": "-1px"}, "0 or more"),
        ({"tolerance": "nan"}, "0 or more"),
        ({"tolerance": "0,0075"}, "not a number"),
        ({"thresholds": 10_001}, "10,000"),
        ({"thresholds": 0}, "from 1 to"),
        ({"beta": 0}, "beta cannot be 0"),
        ({"matcher": "greedy"}, "one-to-one"),
    ],
)
def test_a_setting_out_of_range_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Protocol().with_settings(**settings)
