from types import SimpleNamespace

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from edgestudio.evaluation.measuring.histogram import histogram_of
from edgestudio.project.measuring import Limit

sizes = st.integers(0, 12)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(sizes, max_size=9), st.lists(st.tuples(st.booleans(), sizes), max_size=3), st.sampled_from([1, 0.1, 731])
)
@example([0], [(True, 0)], 0.1)
def test_every_value_is_in_a_bar_that_has_its_verdict(numbers, bounds, scale):
    figure, values = "count" if scale == 1 else "length", scale * np.array(numbers, float)
    limits = [Limit(figure, is_upper, scale * bound, "") for is_upper, bound in bounds]
    histogram = histogram_of(SimpleNamespace(values=lambda _: values, limits=limits), figure)
    allowed = sum(all(limit.allows(value) for limit in limits) for value in values)
    assert (histogram.counts.sum(), histogram.counts[histogram.is_allowed].sum()) == (len(values), allowed)


def test_a_size_of_zero_has_no_bar_below_zero():
    for bound in np.arange(1, 40) / 10:
        found = SimpleNamespace(values=lambda _: np.zeros(2), limits=[Limit("length", True, bound, "")])
        histogram = histogram_of(found, "length")
        assert histogram.edges[histogram.counts.argmax()] == 0
