from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies
from pytest import approx

from edgestudio.core.boxes import matching
from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.boxes.matching import neighbours_of
from edgestudio.core.metrics import curves
from edgestudio.core.stop import Stop
from edgestudio.evaluation.boxes.results import BoxRun, PairedBoxes
from edgestudio.evaluation.boxes.review import boxes_in, confusion, in_cell
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import Run, RunSpec


def box(place, score=0.0, of=0, width=10, image=0, crowd=False, difficult=False):
    return image, of, (20 * place, 0, width, 10), score, crowd, difficult, 10 * width


def box_set(rows):
    columns = list(zip(*rows, strict=True)) or [()] * 7
    kinds = int, int, float, float, bool, bool, float
    made = BoxSet(*(np.array(column, kind) for column, kind in zip(columns, kinds, strict=True)))
    return replace(made, sides=made.sides.reshape(-1, 4))


def judged(truth, found, iou=0.5):
    truth, found = box_set(truth), box_set(found).ranked()
    run = BoxRun(Run("run", RunSpec("run", MapFiles("run"))), found, neighbours_of(truth, found, Stop()))
    return PairedBoxes(["a", "b"], {0: "cat", 1: "dog", 2: "fox"}, truth, {}, (run,)).result(run, iou)


def test_the_worked_example():
    found = [box(place, 1 - rank / 10) for rank, place in enumerate([0, 1, 9, 9, 9, 2, 3, 9, 9, 4])]
    scores = judged([box(place) for place in range(5)], found[::-1]).scores
    assert (scores.map_voc11, scores.map_area) == approx((0.7532, 0.7286), abs=5e-5)


def test_small_boxes_inside_a_crowd_are_left_out_but_not_those_inside_a_difficult_box():
    found = [box(place, 0.9, width=5) for place in (2, 3, 4)] + [box(0, 0.5)]
    assert judged([box(0), box(2, width=100, crowd=True)], found).scores.map_area == 1
    assert judged([box(0), box(2, width=100, difficult=True)], found).scores.map_area == 0.25
    assert judged([box(0), box(2, difficult=True)], [box(2, 0.9), box(2, 0.8), box(0, 0.5)]).scores.map_area == 1


def test_an_overlap_of_exactly_the_limit_is_right():
    assert [judged([box(0)], [box(0, width=width)]).scores.map_area for width in (5, 4.9)] == [1, 0]


def test_a_class_without_truth_is_left_out_of_the_mean():
    assert judged([box(0)], [box(0), box(3, of=1)]).scores.map_area == 1


def test_a_planted_error_of_each_kind_is_found_with_its_cost():
    truth = [box(place) for place in range(4)] + [box(9, of=1), box(10, of=1)]
    found = [box(0, 0.5), box(0, 0.4), box(1, 0.9, of=1), box(2, 0.8, width=3), box(9, 0.7, width=3), box(20, 0.6)]
    result = judged(truth, [*found, box(9, 0.3, of=1), box(10, 0.2, of=1)])
    assert {one.caption[:8]: one.kind for one in boxes_in(result, "a", 0, None) if one.kind} == {
        "cat 0.40": "duplicate",
        "dog 0.90": "wrong class",
        "cat 0.80": "badly placed",
        "cat 0.70": "both",
        "cat 0.60": "background",
    }
    before = (1 / 16 + 2 / 3) / 2
    mended = [
        (1.4 / 4 + 1) / 2,
        (1.5 / 4 + 2 / 3) / 2,
        (1 / 12 + 2 / 3) / 2,
        before,
        (1 / 12 + 2 / 3) / 2,
        (1 / 12 + 2 / 3) / 2,
    ]
    assert [(one.count, one.gain) for one in result.costs.values()] == [(1, approx(one - before)) for one in mended]
    assert confusion(result, 0).tolist() == [[1, 1, 0, 2], [0, 2, 0, 0], [0, 0, 0, 0], [4, 0, 0, 0]]
    assert [len(one) for one in in_cell(result, 0, 0, 3)] == [0, 2]


def plain_curve(truth, found, of, iou):
    taken, outcomes = set(), []
    for image, _, (x, _, width, _), *_ in sorted((one for one in found if one[1] == of), key=lambda one: -one[3]):
        own = [(i, one) for i, one in enumerate(truth) if one[:2] == (image, of)]
        shared = {i: max(min(x + width, one[2][0] + one[2][2]) - max(x, one[2][0]), 0) for i, one in own}
        overlaps = {i: shared[i] / (width + one[2][2] - shared[i]) for i, one in own if not one[4]}
        best = max(overlaps, key=overlaps.get, default=None)
        is_near = best is not None and overlaps[best] >= iou
        if is_near and truth[best][5]:
            continue
        if is_near and best not in taken:
            taken.add(best)
            outcomes.append(True)
        elif not any(one[4] and shared[i] / width >= iou for i, one in own):
            outcomes.append(False)
    count = sum(one[1] == of and not (one[4] or one[5]) for one in truth)
    return np.cumsum(outcomes) / np.arange(1, len(outcomes) + 1), np.cumsum(outcomes) / max(count, 1), count


RARELY = strategies.sampled_from([False, False, False, True])
PLACES = strategies.sampled_from([0, 0.125, 0.25, 0.5, 1])
SHARED = {"of": strategies.integers(0, 1), "width": strategies.integers(4, 24), "image": strategies.integers(0, 1)}


@given(
    strategies.lists(strategies.builds(box, PLACES, crowd=RARELY, difficult=RARELY, **SHARED), max_size=10),
    strategies.lists(strategies.builds(box, PLACES, strategies.sampled_from([0.1, 0.5, 0.9]), **SHARED), max_size=14),
    strategies.sampled_from([0.25, 0.5, 0.75]),
)
def test_random_boxes_score_as_one_at_a_time(truth, found, iou):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "_PAIRS_AT_ONCE", 7)
        result = judged(truth, found, iou)
    for of in (0, 1):
        precision, recall, count = plain_curve(truth, found, of, iou)
        assert result.curve(of).precision == approx(precision)
        if count:
            assert result.scores.ap_area[of] == approx(curves.ap_area(precision, recall))
            assert result.scores.ap_voc11[of] == approx(curves.ap_voc11(precision, recall))
    assert sum(one.count for one in list(result.costs.values())[:5]) == result.matching.false.sum()
