import numpy as np
import pytest
from hypothesis import given, strategies

from edgestudio.core.edges.nms import RECIPES, apply_nms, crispness
from tests.support.samples import load, small_cases


def ridge():
    return np.tile(np.exp(-((np.arange(41) - 20.0) ** 2) / 8), (30, 1))


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_agrees_with_the_original_toolbox(data, recipe):
    differing = edges = 0
    for path in sorted((data / "reference/nms" / recipe).iterdir()):
        expected, found = load(path).astype(int), apply_nms(load(data / "runs/pidinet" / path.name), recipe)
        differing += np.count_nonzero(np.abs(found - expected) > 1)
        edges += np.count_nonzero(expected)
    assert differing / edges <= 0.002


def test_a_ridge_keeps_its_crest_and_fades_at_the_border():
    kept = apply_nms(ridge(), "rcf")
    assert kept[:7, 20].tolist() == [0, 51, 102, 153, 204, 255, 255]
    assert not kept[15, 16:20].any()


@given(small_cases(), strategies.sampled_from(["rcf", "rcf-nyud", "dexined"]))
def test_without_smoothing_no_value_rises(case, recipe):
    assert (apply_nms(case[0], recipe) <= case[0]).all()


@given(small_cases(30))
def test_crispness_is_the_share_that_survives_nms(case):
    edge_map = case[0]
    expected = apply_nms(edge_map, "rcf").sum() / edge_map.sum() if edge_map.any() else None
    assert crispness(edge_map) == pytest.approx(expected)
