import math

import cv2
import numpy as np
import pytest
from hypothesis import given, strategies

from edgestudio.core.geometry import line_edits, lines
from edgestudio.core.geometry.painting import brush_pixels
from edgestudio.core.geometry.shapes import widened
from edgestudio.core.geometry.tracing import Segments
from edgestudio.core.maps import mask_of, pixels_of

SHAPE = (60, 80)
spots = strategies.tuples(strategies.integers(0, 79), strategies.integers(0, 59))
corners = strategies.lists(spots, min_size=1, max_size=5)
WAVE = lines.freehand([(x, 30 + round(8 * math.sin(x / 6))) for x in range(5, 76)])


def on(line):
    return set(map(tuple, lines.chain_of(line)[:, :2].tolist()))


def pieces(line):
    return cv2.connectedComponents(mask_of(brush_pixels(line, 1, SHAPE), SHAPE).view(np.uint8))[0] - 1


@given(corners, strategies.integers(1, 12))
def test_a_line_has_the_pixels_that_other_tools_give_its_polyline(points, width):
    theirs = cv2.polylines(np.zeros(SHAPE, np.uint8), [np.array([points[0], *points], np.int32)], False, 1)
    assert np.array_equal(brush_pixels(lines.through(points), width, SHAPE), pixels_of(widened(theirs > 0, width)))


@given(strategies.lists(spots, min_size=1, max_size=3))
def test_a_freehand_line_is_connected_and_has_no_thick_corner(points):
    chain = lines.chain_of(lines.freehand(points))[:, :2]
    assert (np.abs(np.diff(chain, axis=0)).max(axis=1) == 1).all()
    assert (np.abs(chain[2:] - chain[:-2]).max(axis=1) == 2).all()


@given(corners, spots)
def test_adding_a_vertex_and_splitting_move_no_pixel(points, spot):
    line = lines.through(points)
    assert on(line_edits.with_vertex_near(line, spot)) == on(line)
    halves = line_edits.split_near(line, spot)
    assert set().union(*map(on, halves)) == on(line)


def test_a_dragged_vertex_takes_along_only_the_stretch_to_its_neighbours():
    before, dragged, after = np.flatnonzero(WAVE[:, 2])[2:5]
    target = (int(WAVE[dragged, 0]), 5)
    moved = line_edits.with_vertex_at(WAVE, dragged, target, SHAPE)
    assert target in on(moved) and pieces(moved) == 1
    assert on(WAVE[: before + 1]) | on(WAVE[after:]) <= on(moved)
    straight = line_edits.without_vertex(WAVE, dragged)
    assert on(straight) == on(WAVE[: before + 1]) | on(WAVE[[before, after]]) | on(WAVE[after:])


@pytest.mark.parametrize("way", [1, -1])
def test_redrawing_replaces_a_detour_and_leaves_no_gap(way):
    detour = lines.through([(5, 30), (30, 30), (40, 10), (50, 30), (75, 30)])
    mended, _ = line_edits.redrawn(detour, lines.through([(28, 30), (52, 30)][::way]), 3)
    assert on(mended) == {(x, 30) for x in range(5, 76)}
    new_end, _ = line_edits.redrawn(detour, lines.through([(28, 30), (70, 50)]), 3)
    assert on(new_end) == on(lines.through([(5, 30), (28, 30), (70, 50)]))


def test_redrawing_a_ring_replaces_the_shorter_way():
    ring = lines.through([(10, 10), (60, 10), (60, 50), (10, 50), (10, 10)])
    cut, _ = line_edits.redrawn(ring, lines.through([(20, 10), (10, 20)]), 3)
    assert on(cut) == on(lines.through([(20, 10), (60, 10), (60, 50), (10, 50), (10, 20), (20, 10)]))


def test_smoothing_calms_a_shaky_line_and_keeps_its_ends():
    shaky = lines.through([(x, 30 + (0, 2, 0, -2)[x // 2 % 4]) for x in range(8, 73, 2)])
    assert on(line_edits.smoothed(shaky)) == {(x, 30) for x in range(8, 73)}


@pytest.mark.parametrize("degrees", [0, 22.5, 30, 45])
def test_a_length_does_not_count_the_stairs(degrees):
    end = round(70 * math.cos(math.radians(degrees))), round(70 * math.sin(math.radians(degrees)))
    circle = lines.freehand(
        [(round(200 + 150 * math.cos(a)), round(200 + 150 * math.sin(a))) for a in np.arange(315) / 100]
    )
    straight, half_circle = lines.lengths_of([lines.through([(0, 0), end]), circle])
    assert (straight, half_circle) == (pytest.approx(math.hypot(*end)), pytest.approx(150 * math.pi, rel=0.01))


@pytest.mark.parametrize("degrees", [10, 20, 30, 45, 90])
def test_a_segment_ends_at_a_crossing(degrees):
    right, down = round(28 * math.cos(math.radians(degrees))), round(28 * math.sin(math.radians(degrees)))
    level = brush_pixels(lines.through([(5, 30), (75, 30)]), 1, SHAPE)
    crossing = brush_pixels(lines.through([(40 - right, 30 - down), (40 + right, 30 + down)]), 1, SHAPE)
    segments = Segments(np.union1d(level, crossing), SHAPE)
    found = set(segments.at((8, 31), 3).tolist())
    assert set(level[:24].tolist()) <= found <= set(level[:35].tolist())
    assert not len(segments.at((5, 5), 3))
