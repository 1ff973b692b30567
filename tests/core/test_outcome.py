import numpy as np
import pytest

from edgestudio.core.metrics.bootstrap import Difference, Interval
from edgestudio.core.metrics.curves import AP_FORMS
from edgestudio.core.metrics.outcome import outcome_text, shorter_curve


def difference(ods, ois, ap, images=200):
    spans = {"ods": ods, "ois": ois, "ap": ap}
    return Difference("Ours", "HED", {key: Interval(gap, gap - 0.01, gap + 0.01) for key, gap in spans.items()}, images)


@pytest.mark.parametrize(
    ("gaps", "text"),
    [
        ((0.02, 0.02, -0.05), "better than HED in ODS and OIS, but worse in AP"),
        ((0.02, 0.02, 0.02), "better than HED in ODS, OIS and AP"),
        ((0.005, 0.0, -0.05), "worse than HED in AP"),
        ((0.005, 0.0, -0.005), "not clearly different from HED"),
        ((0.02, 0.02, 0.02, 9), "scored on too few images to rank it against HED"),
    ],
)
def test_the_outcome_names_every_clear_gain_and_loss(gaps, text):
    assert outcome_text(difference(*gaps)) == text


@pytest.mark.parametrize("form", AP_FORMS)
@pytest.mark.parametrize(("height", "reach", "blamed"), [(1.0, 0.7, "Ours"), (0.7, 0.95, None), (0.7, 0.9, None)])
def test_a_short_curve_is_blamed_only_where_it_is_the_cause(form, height, reach, blamed):
    def curve(height, reach):
        recall = np.linspace(reach, 0.02, 60)
        return recall, height * (1 - 0.4 * recall**3)

    ours, theirs = curve(height, reach), curve(0.95, 0.95)
    gap = AP_FORMS[form](*ours[::-1]) - AP_FORMS[form](*theirs[::-1])
    assert gap < -0.05
    assert shorter_curve(difference(0, 0, gap), [(ours, theirs)], form) == blamed
    assert shorter_curve(difference(0, 0, -gap), [(theirs, ours)], form) == (blamed and "HED")
