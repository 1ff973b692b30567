from pathlib import Path
from unittest.mock import patch

import pytest

from edgestudio.files.discovery import entries, pairing
from edgestudio.files.discovery.pairing import trimmed_ids, variants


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


def test_a_frame_is_compared_only_with_those_of_its_sequence():
    frames = [
        entries.Entry(Path(f"seq{sequence}/{frame}.png"), (f"seq{sequence}",), str(frame))
        for sequence in range(50)
        for frame in range(4)
    ]
    ids = entries.unpaired_ids(frames)
    with patch.object(entries, "_holds_in_order", wraps=entries._holds_in_order) as compare:
        paired = entries.pair(ids, frames, {})
    assert paired == {("", ""): {image: [frame] for image, frame in zip(ids, frames, strict=True)}}
    assert compare.call_count == len(frames)


def test_names_that_the_partners_have_whole_are_kept_without_a_search():
    with patch.object(pairing, "_groups", wraps=pairing._groups) as search:
        assert trimmed_ids({"a_gt", "b_gt"}, {"a_gt", "b_gt", "c_gt"}) == {"a_gt": "a_gt", "b_gt": "b_gt"}
    search.assert_not_called()
