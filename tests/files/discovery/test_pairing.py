import pytest

from edgestudio.files.discovery.pairing import variants


@pytest.mark.parametrize(
    ("ids", "names", "expected"),
    [
        (["1", "11"], ["11_ss", "1_ss"], [["1_ss", "11_ss"]]),
        (["a_1", "a_2"], ["out-a_2.x", "out-a_1.x"], [["out-a_1.x", "out-a_2.x"]]),
        (["7", "8"], ["7_ms", "7_ss", "8_ms", "8_ss"], [["7_ms", "8_ms"], ["7_ss", "8_ss"]]),
        (["5_gt", "6_gt"], ["5_fuse", "6_fuse"], [["5_fuse", "6_fuse"]]),
        (["100007", "101084"], ["0", "1"], []),
        (["10", "20"], ["100", "200"], []),
    ],
)
def test_names_are_paired_through_what_they_share(ids, names, expected):
    assert [[group[image] for image in ids] for group in variants(ids, names).values()] == expected
