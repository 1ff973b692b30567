import numpy as np
import pytest
from hypothesis import given, strategies
from pytest import approx

from edgestudio.core.edges.sweep import sweep
from edgestudio.core.metrics.error_kinds import KINDS, classify, faint_pixels, kind_costs
from edgestudio.core.metrics.regions import error_regions
from edgestudio.core.protocol import Protocol
from tests.support.samples import small_cases

PROTOCOL = Protocol(nms="none", tolerance=2, tolerance_base="pixels", thresholds=9)


def diagnose(edge_map, annotators, protocol=PROTOCOL):
    frame = sweep(edge_map, annotators, protocol).frame(4)
    return frame, classify(frame, faint_pixels(edge_map, protocol.grid[0], protocol.grid[4], None))


def planted(predicted_rows, truth_rows):
    edge_map, truth = np.zeros((40, 30)), np.zeros((40, 30), bool)
    for y, value in predicted_rows.items():
        edge_map[y, 5:25] = value
    truth[truth_rows, 5:25] = True
    return diagnose(edge_map, [truth])


@pytest.mark.parametrize(
    ("kind", "predicted_rows", "truth_rows", "false_and_missed"),
    [
        ("doubled", {10: 1, 12: 1}, [10], [20, 0]),
        ("displaced", {14: 1}, [10], [20, 20]),
        ("spurious", {10: 1, 15: 1}, [10], [20, 0]),
        ("weak", {11: 0.3}, [10], [0, 20]),
        ("crowded", {10: 1}, [10, 12], [0, 20]),
        ("absent", {10: 0.05}, [10], [0, 20]),
    ],
)
def test_a_planted_error_gets_its_kind(kind, predicted_rows, truth_rows, false_and_missed):
    frame, errors = planted(predicted_rows, truth_rows)
    assert errors.tally().tolist() == [false_and_missed if one == kind else [0, 0] for one in KINDS]
    costs = kind_costs(frame.counts, errors.tally(), 1)
    recall, precision = frame.counts[::2] / np.maximum(frame.counts[1::2], 1)
    f = 2 * precision * recall / (precision + recall or 1)
    assert costs[kind].gain == approx(1 - f if frame.counts[3] else 0)


@pytest.mark.parametrize("matcher", ["one-to-one", "distance"])
@pytest.mark.parametrize("rule", ["pooled", "each", "union", "majority"])
@given(case=small_cases(), radius=strategies.sampled_from([0, 1.5, 3]))
def test_the_kinds_add_up_to_the_false_and_the_missed(matcher, rule, case, radius):
    protocol = PROTOCOL.with_settings(matcher=matcher, annotators=rule, tolerance=f"{radius}px")
    found, truth, hits, predicted = sweep(*case, protocol).counts()[4]
    assert diagnose(*case, protocol)[1].tally().sum(axis=0).tolist() == [predicted - hits, truth - found]


def test_regions_come_largest_first():
    edge_map, truth = np.zeros((40, 30)), np.zeros((40, 30), bool)
    edge_map[5, 2:8], edge_map[30, 2:22], truth[18, 3:13] = 1, 1, True
    regions = error_regions(*diagnose(edge_map, [truth]), 10)
    assert [(one.box, one.side, one.kind) for one in regions] == [
        ((2, 30, 20, 1), "false", "spurious"),
        ((3, 18, 10, 1), "missed", "absent"),
        ((2, 5, 6, 1), "false", "spurious"),
    ]
