import numpy as np

from edgestudio.core.metrics.consensus import consensus_of, disputes


def rows(*ys):
    mask = np.zeros((60, 80), bool)
    mask[list(ys), 10:70] = True
    return mask


PEOPLE = [rows(9, 30), rows(10, 31, 50), rows(11)]


def test_the_consensus_has_one_line_where_most_drew_one():
    agreed = consensus_of(PEOPLE, 3)
    assert agreed[10, 12:68].all() and (agreed[28:34, 12:68].sum(axis=0) == 1).all()
    assert (agreed[:, 12:68].sum(axis=0) == 2).all()


def test_thick_masks_vote_by_pixel():
    masks = [rows(*range(top, top + 10)) for top in (10, 12, 30)]
    assert np.array_equal(consensus_of(masks, 3), rows(*range(12, 20)))


def test_a_line_that_not_all_drew_is_disputed_once():
    assert [(one.box, one.votes) for one in disputes(PEOPLE, 3)] == [((10, 30, 60, 1), 2), ((10, 50, 60, 1), 1)]
