import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgestudio.core.lines.finding import find_lines
from edgestudio.core.lines.linking import join_near_ends
from edgestudio.core.lines.measuring import measure_each
from edgestudio.core.lines.polylines import length_of
from edgestudio.core.lines.ruler import profile_along
from edgestudio.detectors.detection import detect
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.photos import Exposure
from tests.support.shapes import SIDE, bar, disc, photo_of

centres = st.tuples(st.floats(115, 125), st.floats(115, 125))
few = settings(max_examples=15, derandomize=True, deadline=None)


def measure(line_object, photo):
    return next(measure_each([line_object], photo))


def measured(photo, detector="canny:high=50"):
    edges = detect(Pipeline.parse(detector), Exposure(photo, 255))
    return [measure(found, photo) for found in find_lines(edges, 0.5, photo, bridge=20, min_length=40)]


@few
@given(st.floats(50, 200), st.floats(3, 40), st.floats(0, 180), centres, st.booleans())
def test_a_line_has_its_length_and_width_at_any_angle(length, width, degrees, centre, is_bright):
    length = max(length, 4 * width)
    photo = photo_of(bar(length, width, degrees, centre))
    (found,) = measured(255 - photo if is_bright else photo)
    assert not found.closed and found.length == pytest.approx(length, rel=0.03)
    assert (found.width_mean, found.width_max) == pytest.approx((width, width), abs=0.4)


@few
@given(st.floats(30, 200), centres, st.sampled_from(["canny:high=50", "ridge"]))
def test_a_disc_has_its_diameter_and_no_width(diameter, centre, detector):
    (found,) = measured(photo_of(disc(diameter, centre)), detector)
    assert found.circle.diameter == pytest.approx(diameter, abs=0.1)
    assert found.circle.centre == pytest.approx(centre, abs=0.1)
    assert found.width_max is None and found.area == pytest.approx(np.pi * diameter**2 / 4, rel=0.01)


@pytest.mark.parametrize("width", [8, 12, 15, 17, 38])
def test_the_halos_of_a_sharpened_photo_do_not_hide_a_lines_width(width):
    soft = photo_of(bar(200, width)).astype(np.float32)
    (found,) = measured((1.8 * soft - 0.8 * cv2.GaussianBlur(soft, (0, 0), 1.5)).clip(0, 255).astype(np.uint8))
    assert found.width_max == pytest.approx(width, abs=0.4)


@pytest.mark.parametrize("degrees", [0, 20])
@pytest.mark.parametrize("width", [6, 22, 28, 46])
def test_a_line_that_crosses_the_photo_is_measured_from_border_to_border(width, degrees):
    (found,) = measured(photo_of(bar(900, width, degrees)))
    assert found.length == pytest.approx(239 / np.cos(np.radians(degrees)), abs=0.5)


def test_a_chipped_disc_has_neither_a_diameter_nor_a_width():
    (found,) = measured(photo_of(np.maximum(disc(160), -disc(30, (200, 120)))))
    assert (found.circle.diameter, found.width_max) == (None, None) and found.unmeasured


def test_a_washer_has_two_diameters():
    found = measured(photo_of(np.maximum(disc(160), -disc(90))))
    assert [outline.circle.diameter for outline in found] == pytest.approx([160, 90], abs=0.1)


@pytest.mark.parametrize(
    ("outside", "wall"), [(30, 3), (40, 10), (60, 15), (60, 20), (70, 5), (90, 30), (100, 15), (160, 35), (220, 24)]
)
def test_a_washer_has_its_outside_diameter_whatever_its_wall(outside, wall):
    largest = measured(photo_of(ring(outside, wall)))[0]
    assert largest.circle.diameter == pytest.approx(outside, abs=0.5)
    assert largest.circle.across == pytest.approx((outside, outside), abs=1)
    assert largest.area == pytest.approx(np.pi * outside**2 / 4, rel=0.03)


def test_a_flat_on_the_outside_of_a_thin_washer_counts_in_full():
    washer = ring(160, 15)
    (found,) = measured(photo_of(np.maximum(washer, bar(900, 200, 90, centre=(96, 120)))))
    assert found.circle.across == pytest.approx((156, 160), abs=0.6)


def ring(outside, wall, centre=(120, 120)):
    return np.maximum(disc(outside, centre), -disc(outside - 2 * wall, centre))


def test_an_off_centre_hole_leaves_a_washer_round():
    (found,) = measured(photo_of(np.maximum(disc(120), -disc(100, (127, 120)))))
    assert found.circle.diameter == pytest.approx(120, abs=0.5)


def test_a_cracked_thin_ring_keeps_its_diameter_and_its_length():
    (found,) = measured(photo_of(np.maximum(ring(150, 6), -bar(60, 3, centre=(190, 120)))))
    assert (found.circle.diameter, found.length) == pytest.approx((150, np.pi * 144), rel=0.01)


def test_a_broken_ring_is_open_unless_its_gap_is_bridged():
    photo = photo_of(np.maximum(ring(150, 14), -bar(60, 16, centre=(190, 120))))
    edges = detect(Pipeline.parse("canny:high=50"), Exposure(photo, 255))
    (found,) = find_lines(edges, 0.5, photo, bridge=0, min_length=40)
    assert not measure(found, photo).closed


@pytest.mark.parametrize("is_bright", [False, True])
@pytest.mark.parametrize(("width", "gap"), [(12, 6), (20, 10), (30, 15)])
def test_the_gap_between_two_lines_is_not_measured_in_their_place(width, gap, is_bright):
    apart = (width + gap) / 2
    photo = photo_of(np.minimum(bar(900, width, centre=(120, 120 - apart)), bar(900, width, centre=(120, 120 + apart))))
    found = measured(255 - photo if is_bright else photo)
    assert [line.width_max for line in found] == pytest.approx([width, width], abs=0.6)


@pytest.mark.parametrize("wall", [6, 18, 50])
def test_parts_that_lie_close_together_stay_apart(wall):
    found = measured(photo_of(np.minimum(ring(100, wall, (66, 120)), ring(100, wall, (173, 120)))))
    assert [part.circle.diameter for part in found] == pytest.approx([100, 100], abs=0.5)


def test_a_crack_from_the_rim_is_an_object_of_its_own():
    soft = photo_of(disc(180)) + 60 * (0.5 - bar(90, 3, centre=(165, 120))).clip(0, 1) * (disc(180) < 0)
    rim, crack = measured(cv2.GaussianBlur(soft, (0, 0), 0.8).astype(np.uint8), "canny:high=30")
    assert (rim.circle.diameter, crack.length) == pytest.approx((180, 90), abs=6)


def test_a_small_square_nut_is_not_lost():
    found = measured(photo_of(np.maximum(bar(56, 56), -disc(18))))
    assert [outline.area for outline in found] == pytest.approx([56**2, np.pi * 81], rel=0.05)


def test_the_widest_place_is_the_bulge():
    (found,) = measured(photo_of(np.minimum(bar(180, 4), bar(24, 9, centre=(160, 120)))))
    assert found.width_max == pytest.approx(9, abs=0.4) and found.width_mean < 5
    assert np.mean(found.widest, axis=0) == pytest.approx((160, 120), abs=12)


@pytest.mark.parametrize("width", [14, 22, 30, 44, 70])
@pytest.mark.parametrize("degrees", [0, 35])
def test_a_thin_line_that_swells_has_the_width_of_the_swelling(width, degrees):
    found = measured(photo_of(np.minimum(bar(220, 4, degrees), bar(80, width, degrees))))
    assert max(each.width_max for each in found) == pytest.approx(width, abs=0.6)


@pytest.mark.parametrize("length", [190, 900])
@pytest.mark.parametrize("is_bright", [False, True])
def test_a_band_too_wide_to_be_a_line_has_its_width_and_no_diameter(length, is_bright):
    photo = photo_of(bar(length, 60, 20))
    found = measured(255 - photo if is_bright else photo)
    assert found and all(each.width_max == pytest.approx(60, abs=0.6) for each in found)
    assert not any(each.circle and each.circle.diameter for each in found)


def test_a_line_that_opens_into_an_area_has_a_stretch_without_a_width():
    found = measured(photo_of(np.minimum(bar(200, 4), bar(300, 900, centre=(280, 120)))))
    assert any(each.unmeasured for each in found)


@pytest.mark.parametrize("width", [90, 150, 230])
def test_a_line_that_is_detected_through_a_large_area_does_not_stay_thin(width):
    photo = photo_of(np.minimum(bar(900, 4), bar(100, width)))
    (line,) = find_lines((bar(900, 3) < 0).astype(float), 0.5, photo, bridge=20, min_length=40)
    found = measure(line, photo)
    assert found.unmeasured or found.width_max > 89


def test_a_region_changes_no_width_of_a_rough_line():
    random = np.random.default_rng(1)
    grain = cv2.GaussianBlur(random.normal(0, 40, (SIDE, SIDE)), (0, 0), 1)
    photo = (photo_of(bar(900, 3, 10)) * np.linspace(0.5, 1, SIDE) + grain).astype(np.float32)
    edge_map = (bar(900, 3, 10) < 0).astype(float)
    (whole,) = (measure(found, photo) for found in find_lines(edge_map, 0.5, photo, bridge=20, min_length=40))
    for left in range(0, 180, 20):
        region = np.zeros((SIDE, SIDE), bool)
        region[:, left : left + 70] = True
        (found,) = find_lines(edge_map, 0.5, photo, bridge=20, min_length=40, region=region)
        part = measure(found, photo)
        assert part.width_max <= whole.width_max
        assert part.width_max == whole.width_max or not left + 3 < whole.widest[0][0] < left + 67


def test_crossing_lines_are_one_object_of_two_straight_strokes():
    edge_map = (np.minimum(bar(180, 3, 20), bar(120, 3, 95)) < 0).astype(float)
    (found,) = find_lines(edge_map, 0.5, bridge=20, min_length=40)
    assert list(map(length_of, found.strokes)) == pytest.approx([180, 120], abs=5)


def test_weak_pixels_count_only_where_they_touch_strong_ones():
    edge_map = np.zeros((60, 200))
    edge_map[10, 10:190] = edge_map[50, 10:190] = 0.45
    edge_map[10, 10:100] = 0.9
    (found,) = find_lines(edge_map, 0.5, bridge=0, min_length=40)
    assert found.length == pytest.approx(179)


def test_joining_a_branched_line_adds_no_chord():
    trunk, rest = np.array([(0, 50), (100, 50)]), np.array([(200, 50), (105, 50)])
    branches = [np.array([(50, 50), (50, 120)]), np.array([(150, 50), (170, 0)])]
    joined = join_near_ends([trunk, *branches, rest], 20)
    assert sorted(map(length_of, joined)) == pytest.approx([np.hypot(20, 50), 70, 200])


@few
@given(st.floats(4, 60), st.floats(-20, 20), centres)
def test_the_ruler_finds_both_sides_between_the_pixels(width, degrees, centre):
    profile = profile_along(photo_of(bar(200, width, degrees, centre)), (120, 60), (120, 180))
    first, second = profile.edges
    assert profile.span == pytest.approx(width, abs=0.2)
    assert second.distance - first.distance == pytest.approx(width / np.cos(np.radians(degrees)), abs=0.2)
    assert first.slope < 0 < second.slope


@settings(few, max_examples=40)
@given(st.floats(3, 20), st.floats(-70, 70), centres)
def test_a_steeply_slanted_ruler_gives_the_same_width(width, degrees, centre):
    profile = profile_along(photo_of(bar(900, width, degrees, centre)), (120, 15), (120, 225))
    assert len(profile.edges) == 2 and profile.span == pytest.approx(width, abs=0.25)


@pytest.mark.parametrize("overshoot", [-0.5, 0, 0.5, 1, 2])
def test_a_ruler_that_ends_on_the_edges_reads_what_a_longer_one_reads(overshoot):
    profile = profile_along(photo_of(bar(900, 40)), (120, 100 - overshoot), (120, 140 + overshoot))
    assert profile.span == pytest.approx(40, abs=0.15)


def test_a_slanted_ruler_gives_the_true_width_of_each_parallel_line():
    photo = photo_of(np.minimum(bar(900, 8, centre=(120, 90)), bar(900, 15, centre=(120, 150))))
    assert profile_along(photo, (80, 50), (160, 190)).gaps == pytest.approx([8, 48.5, 15], abs=0.2)


def test_the_gaps_to_a_line_at_another_angle_are_along_the_ruler():
    lines = bar(900, 8, centre=(120, 50)), bar(100, 8, 30), bar(900, 8, centre=(120, 190))
    profile = profile_along(photo_of(np.minimum.reduce(lines)), (120, 20), (120, 220))
    assert not profile.are_all_parallel and profile.gaps[2] == pytest.approx(8 / np.cos(np.radians(30)), abs=0.2)


def test_the_ruler_leaves_a_chord_of_a_disc_as_long_as_it_is():
    profile = profile_along(photo_of(disc(100)), (60, 150), (180, 150))
    assert profile.slant is None and profile.span == pytest.approx(80, abs=0.3)


def test_a_profile_gives_the_photos_own_levels():
    ramp = np.tile(np.arange(400, dtype=np.uint16) * 50, (300, 1))
    for photo in (ramp, np.dstack([ramp] * 3)):
        profile = profile_along(photo, (390, 290), (180, 10))
        assert profile.distances[-1] == 350
        assert profile.levels == pytest.approx(50 * (390 - 0.6 * profile.distances), abs=4)
