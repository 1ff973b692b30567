import numpy as np

from edgestudio.evaluation.teaching.next_photos import Look, by_need
from edgestudio.evaluation.teaching.second_look import contradictions


def test_an_unlike_photo_comes_first_and_its_twin_last():
    looks = {name: Look((place,), 0.2) for name, place in {"taught": 0, "near": 1, "far": 9, "twin": 8.9}.items()}
    assert by_need(looks, ["taught"]) == ["far", "near", "twin"]


def test_of_two_equally_unlike_photos_the_doubtful_one_comes_first():
    looks = {"taught": Look((0,), 0), "clear": Look((-1,), 0.1), "doubtful": Look((1,), 0.6)}
    assert by_need(looks, ["taught"]) == ["doubtful", "clear"]


def test_only_long_and_confident_contradictions_outside_ignored_regions_are_offered():
    scores, drawn, ignore = np.zeros((140, 60), np.float32), np.zeros((140, 60), bool), np.zeros((140, 60), bool)
    drawn[10, 5:50], scores[12, 5:50] = True, 0.9  # agreed
    drawn[30, 5:40] = True  # drawn by mistake
    scores[50, 5:50] = 0.9  # forgotten
    scores[70, 5:50] = 0.6  # hesitant
    scores[90, 5:12] = 0.9  # short
    scores[110, 5:50], ignore[105:115] = 0.9, True
    found = contradictions(scores, drawn, ignore, 0.5, 2)
    assert [(place.is_drawn, place.box) for place in found] == [(False, (5, 50, 45, 1)), (True, (5, 30, 35, 1))]
