from pytest import approx

from edgestudio.core.metrics.boxes import LabelledBox, score_boxes


def box(place, score=0.0, crowd=False, category="cat", width=10):
    return LabelledBox(1, category, (20 * place, 0, width, 10), score, crowd)


def test_the_worked_example():
    places = [0, 1, 9, 9, 9, 2, 3, 9, 9, 4]
    detections = [box(place, 1 - rank / 10) for rank, place in enumerate(places)]
    scores = score_boxes(["cat"], [box(place) for place in range(5)], detections[::-1], 0.5)
    assert (scores.map_voc11, scores.map_area) == approx((0.7532, 0.7286), abs=5e-5)


def test_a_second_detection_of_one_box_is_false_and_a_crowd_counts_for_nothing():
    detections = [box(1, 0.9), box(0, 0.8), box(0, 0.7)]
    scores = score_boxes(["cat"], [box(0), box(1, crowd=True)], detections, 0.5).classes["cat"]
    assert (scores.truth, scores.precision, scores.recall) == (1, [1, 0.5], [1, 1])


def test_an_overlap_of_exactly_the_limit_is_right():
    assert [score_boxes(["cat"], [box(0)], [box(0, width=w)], 0.5).map_area for w in (5, 4.9)] == [1, 0]


def test_a_class_without_truth_is_left_out_of_the_mean():
    scores = score_boxes(["cat", "dog"], [box(0)], [box(0), box(3, category="dog")], 0.5)
    assert (scores.map_area, scores.classes["dog"].ap_area) == (1, None)
