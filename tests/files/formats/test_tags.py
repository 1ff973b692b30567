import pytest

from edgestudio.files.formats.tags import read_tags

NAMES = {"1": ["1"], "b2": ["b2"]}


@pytest.mark.parametrize(
    "text",
    [
        "Survey of scenes,\n,\nimage,light\n1,day\nb2,dusk",
        "Survey, spring; by us\nscene\tlight\n1\tday\nb2\tdusk",
        "Exported;2024\n;\nscene;light\n1;day\nb2;dusk\n;",
        "Exported,2024\nFile name,light\n001.png,day\nb2.png,dusk",
        "light,image\nday,1\ndusk,b2",
        ",image,light\n0,1,day\n1,b2,dusk",
    ],
)
def test_the_header_is_found_wherever_it_stands(tmp_path, text):
    (tmp_path / "tags.csv").write_text(text)
    tags, unmatched = read_tags(tmp_path / "tags.csv", NAMES)
    assert (tags, unmatched.count) == ({"1": {"light": "day"}, "b2": {"light": "dusk"}}, 0)


def test_rows_of_other_images_are_counted_and_few_are_kept(tmp_path):
    others = "".join(f"other{number},fog\n" for number in range(5000))
    (tmp_path / "tags.csv").write_text(f"scene,light\n{others}b2,dusk\n")
    tags, unmatched = read_tags(tmp_path / "tags.csv", NAMES)
    assert (tags, unmatched.count, len(unmatched.first)) == ({"b2": {"light": "dusk"}}, 5000, 1000)
