import cv2
import numpy as np
import pytest
from hypothesis import given, strategies

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.lines import through
from edgestudio.core.geometry.painting import brush_pixels
from edgestudio.core.maps import pixels_of
from edgestudio.project.ids import RunKey
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.stroke_index import StrokeIndex
from edgestudio.project.work.strokes import Stroke, pack, pixels_under, stroke_lengths, traced, unpack

SHAPE = (40, 50)


@strategies.composite
def masks(draw):
    """From specks through lines and knots to areas with holes."""
    noise = np.random.default_rng(draw(strategies.integers(0, 10**6))).random(SHAPE)
    blurred = cv2.GaussianBlur(noise, (0, 0), draw(strategies.sampled_from([0.1, 1, 2.5])))
    mask = blurred > np.quantile(blurred, draw(strategies.floats(0, 1)))
    return thin(mask) if draw(strategies.booleans()) else mask


@given(masks())
def test_tracing_any_map_and_drawing_it_again_gives_the_same_pixels(mask):
    assert np.array_equal(pixels_under(traced(pixels_of(mask), SHAPE), SHAPE), pixels_of(mask))


@given(masks(), strategies.integers(0, 49), strategies.integers(1, 9))
def test_the_eraser_takes_its_own_pixels_and_no_others(mask, x, width):
    brush = brush_pixels(through([(x, 0), (25, 39)]), width, SHAPE)
    left = StrokeIndex(Drawing(SHAPE, pack(pixels_of(mask)))).without(brush)
    assert np.array_equal(left.pixel_array, np.setdiff1d(pixels_of(mask), brush))


def test_a_wide_stroke_is_cut_or_nibbled_and_keeps_its_label():
    wide = Stroke(((5, 20), (45, 20)), "crack", 7)
    for brush, count in (([(25, 0), (25, 39)], 2), ([(25, 0), (25, 17)], 1)):
        removed = brush_pixels(through(brush), 3, SHAPE)
        pieces = wide.cut(removed, SHAPE)
        assert [(piece.label, piece.width) for piece in pieces] == [("crack", 7)] * count
        assert np.array_equal(pixels_under(pieces, SHAPE), np.setdiff1d(wide.pixels(SHAPE), removed))
    assert np.array_equal(pieces[0].moved(1, 2, SHAPE).pixels(SHAPE), pieces[0].pixels(SHAPE) + 101)


def test_a_thick_mask_is_one_stroke_as_long_as_its_middle():
    (area,) = traced(Stroke(((5, 20), (45, 20)), width=5).pixels(SHAPE), SHAPE)
    assert area.filled and stroke_lengths([area], SHAPE) == [pytest.approx(40, abs=1)]


def test_only_what_is_left_of_an_adoption_counts_as_adopted():
    own, offered = Stroke(((0, 0), (4, 0))), Drawing(SHAPE, pack(np.arange(20)))
    drawing = Drawing(SHAPE, strokes=(own,)).with_adopted(offered, RunKey("run"), "crack")
    assert [stroke.label for stroke in drawing.strokes] == [None, "crack"]
    assert unpack(drawing.without_pixels(np.arange(15, 30)).adopted[0].pixels).tolist() == list(range(5, 15))
    assert drawing.with_replaced({drawing.strokes[1]: []}).adopted == ()
