"""Several protocols side by side, and maps that come already thinned."""

import csv
from collections import Counter

import pytest

import edgestudio
from edgestudio.core.side_by_side import titles_of
from edgestudio.files import predictions
from edgestudio.project.arguments import with_options
from edgestudio.project.data import truth
from edgestudio.project.model import Project
from tests.support.samples import write_set

BOTH = "--protocol", "bsds", "--protocol", "ceval"


@pytest.mark.parametrize(
    ("flag", "values"), [("--protocol", ("ceval", "crack", "bsds")), ("--tolerance", ("0.02", "1px"))]
)
def test_each_protocol_equals_its_plain_evaluation(cli, sample, flag, values):
    options = "evaluate", *sample.options, "--no-cache", "--thresholds", "9", "--at", "0.5"
    together = cli.json(*options, *(word for value in values for word in (flag, value)))
    plain = [cli.json(*options, flag, value) for value in values]
    assert len({alone["runs"][1]["scores"]["ods"] for alone in plain}) == len(values)
    for under, alone in zip(together.pop("protocols"), plain, strict=True):
        runs = [{key: value for key, value in run.items() if key != "images"} for run in alone["runs"]]
        assert (under["protocol"], under["runs"]) == (alone["protocol"], runs)
    assert together == plain[-1]


def test_further_protocols_decode_no_file_again(cli, tmp_path, monkeypatch):
    decoded = []
    for module, name in ((truth, "read_truth"), (predictions, "_as_saved")):
        read = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, *rest, read=read: decoded.append(path) or read(path, *rest))

    def decodings(folder, *protocols):
        sample = write_set(tmp_path / folder, [f"{number:02}" for number in range(30)])
        decoded.clear()
        options = "--no-cache", "--workers", "1", "--thresholds", "3", *protocols
        cli.json("evaluate", "--gt", sample.gt, "--pred", sample.poor, *options)
        return Counter(path.suffix for path in decoded)

    alone = decodings("alone", "--protocol", "bsds")
    assert alone[".mat"] >= 30 <= alone[".png"]
    assert decodings("four", *BOTH, "--tolerance", "0.0075", "--tolerance", "0.011") == alone


def test_python_gives_a_result_for_each(sample):
    result = edgestudio.evaluate(sample.gt, sample.poor, ["bsds", "ceval"], tolerance=["1px", "3px"], thresholds=9)
    alone = [
        edgestudio.evaluate(sample.gt, sample.poor, protocol, tolerance=tolerance, thresholds=9)
        for protocol in ("bsds", "ceval")
        for tolerance in ("1px", "3px")
    ]
    assert [(each.protocol, each.scores) for each in result.protocols] == [
        (each.protocol, each.scores) for each in alone
    ]
    assert result.scores == alone[-1].scores and alone[0].protocols == ()


def test_a_benchmark_of_classes_does_not_stand_beside_a_plain_protocol(cli, sample):
    assert "Score them apart" in cli.refusal("evaluate", *sample.options, "--protocol", "sbd", "--protocol", "bsds")


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ({"protocol": ["bsds", "ceval"]}, ["SEval", "CEval"]),
        ({"tolerance": [0.0075, 0.011, "2px"]}, ["Tolerance 0.0075", "Tolerance 0.011", "Tolerance 2px"]),
        ({"protocol": ["crack", "pixel"]}, ["crack", "pixel"]),
        (
            {"protocol": ["bsds", "ceval"], "tolerance": ["1px", "2px"]},
            ["SEval 1px", "SEval 2px", "CEval 1px", "CEval 2px"],
        ),
    ],
)
def test_titles_say_what_tells_protocols_apart(options, titles):
    assert list(titles_of(with_options(Project(), options).protocols).values()) == titles


def test_thinned_maps_get_a_dash_for_crispness_and_ceval_unless_they_are_called_raw(cli, sample):
    def row(*options):
        text = cli.text("evaluate", *sample.options, *BOTH, *options)
        table = next(part for part in text.split("\n\n") if "SEval ODS" in part)
        return next(line for line in table.splitlines() if line.startswith("good")).split()[1:], text

    cells, text = row()
    assert [cell == "–" for cell in cells] == [False] * 3 + [True] * 3 and "good: already thinned" in text
    assert "–" not in row("--as-is", "already-thinned")[0]
    good, poor = cli.json("evaluate", *sample.options)["runs"]
    assert (good["withheld"], poor["withheld"]) == (["crispness"], [])
    for protocol, key in (("bsds", "crispness"), ("ceval", "ods")):
        cli.text("evaluate", *sample.options, "--protocol", protocol, "--report", sample.root / "s.csv")
        rows = csv.DictReader((sample.root / "s.csv").read_text("utf-8-sig").splitlines())
        assert {row["run"]: bool(row[key]) for row in rows} == {"good": False, "poor": True}
