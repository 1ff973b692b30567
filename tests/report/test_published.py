"""Other people's figures, and the paper's table that holds them."""

import csv
import json
import re

import pytest

from edgestudio.core.protocol import preset
from edgestudio.files.formats.published import read_records
from edgestudio.project.arguments import with_options
from edgestudio.project.imported import unplaced_notes
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.setups import TableSetup, with_setup
from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.report.tables.arranging import PaperTable, TableCell, TableColumn, TableLine
from edgestudio.report.tables.latex import latex_table
from tests.support.documents import compiled, curve_files, texts_of
from tests.support.driving import project_of
from tests.support.models import save_edge_model

BOTH = "--protocol", "bsds", "--protocol", "ceval"


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def table_rows(path):
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}


@pytest.mark.parametrize(
    "text",
    [
        "Method,ODS,OIS,AP\nHED,0.788,0.808,\n",
        "\ufeffsep=;\r\nModel;ODS F;OIS F;AP\r\nHED;0,788;0,808;-\r\n;;;\r\n",
        "Table 1\t\t\n\tods ↑\tois ↑\nDeep methods\t\t\n HED \t78.8\t80.8%\n",
        'Year,Name,OIS,ODS,AP\n2015,"HED",.808,".788",n/a\n',
    ],
)
def test_figures_are_read_as_spreadsheets_save_them(cli, tmp_path, text):
    (row,) = cli.json("evaluate", "--published", written(tmp_path / "p.csv", text))["imported"]
    assert [row[key] for key in ("name", "ods", "ois", "ap")] == ["HED", 0.788, 0.808, None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("HED,0.788,0.808\n", "no header"),
        ("ODS,OIS\n0.788,0.808\n", "methods' names"),
        ("Method,ODS\nHED,high\n", "ODS of HED"),
        ("Method,ODS\nHED,788\n", "ODS of HED"),
        ("Method,ODS,OIS\nHED,0,788,0,808\n", "more cells"),
        ("Method,ODS,ODS\nHED,0.7,0.8\n", "two columns"),
        ("Method,ODS\nHED,0.7\nHED,0.8\n", "two published rows"),
        ("Data set,Method,ODS\nUDED,HED,0.7\n,RCF,0.8\n", "only some rows"),
        ("Method,ODS,protocol\nHED,0.7,strict\n", "No protocol is called"),
        ("Method,ODS\n" + "a,1\n" * 500, "limited"),
    ],
)
def test_figures_that_have_no_one_reading_are_refused_with_the_cause(cli, tmp_path, text, cause):
    assert cause in cli.refusal("evaluate", "--published", written(tmp_path / "p.csv", text))


def test_a_lone_summary_gives_a_row(cli, tmp_path):
    path = written(tmp_path / "RCF_bdry.txt", "0.5 0.79 0.82 0.806 0.81 0.83 0.823 0.816\n")
    assert read_records(path) == [{"Method": "RCF", "ODS": "0.806", "OIS": "0.823", "AP": "0.816"}]
    assert cli.json("evaluate", "--curve", path)["imported"] == cli.json("evaluate", "--published", path)["imported"]


def test_imported_figures_stand_only_under_their_protocol(cli, sample, tmp_path):
    rows = written(tmp_path / "p.csv", "Method,protocol,ODS\nA,SEval,0.999\nB,CEval,0.001\nC,nyud,0.5\n")
    options = {"protocol": ["bsds", "ceval"], "published": [str(rows)], "curve": [str(curve_files(tmp_path, "D", 1))]}
    project = with_options(project_of(sample, "poor"), options | {"thresholds": 9})
    write_project(project, tmp_path / "p.edgestudio")
    assert read_project(tmp_path / "p.edgestudio")[0] == project and project.protocol.scores_raw_maps
    found = cli.json("evaluate", tmp_path / "p.edgestudio", "--report", f"table:{tmp_path}/t.csv")
    assert [[row["name"] for row in under["imported"]] for under in found["protocols"]] == [["D", "A"], ["B"]]
    table = table_rows(tmp_path / "t.csv")
    assert set(table) == {"poor", "A", "B", "D"}
    assert [(table[name]["SEval ODS"], table[name]["CEval ODS"]) for name in "AB"] == [("0.999", "–"), ("–", "0.001")]
    assert table["D"]["CEval ODS"] == "–"
    assert with_options(project, {"protocol": "crack"}).shown_curves == []
    assert [row.protocol for row in with_options(project, {"protocol": "nyud"}).shown_published] == [preset("nyud")]


def test_the_best_is_bold_and_the_second_underlined_in_each_data_set(cli, sample, tmp_path):
    result = cli.json("evaluate", "--gt", sample.gt, "--pred", sample.poor, "--thresholds", "9")
    path = written(tmp_path / "r.json", json.dumps(result))
    text = "Method,data set,ODS,Params,cite\nA,One,0.999,14.7M,a\nB,One,0.998†,,\nA,Two,0.001,,\nB,Two,0.002,1M,\n"
    rows = written(tmp_path / "p.csv", text)
    cli.text("table", f"One={path}", f"Two={path}", "--published", rows, "--report", tmp_path / "t.tex")
    lines = [line.removesuffix(r" \\").split(" & ") for line in (tmp_path / "t.tex").read_text().splitlines()]
    cells = {line[0]: (line[1], line[4], line[7]) for line in lines if len(line) == 8}
    assert cells[r"A~\cite{a}"] == (r"\textbf{0.999}", "0.001", "14.7M")
    assert cells["B"] == (r"\underline{0.998}$\dagger$", r"\underline{0.002}", "1M")
    assert re.fullmatch(r"0\.\d+", cells["poor"][0]) and cells["poor"][1].startswith(r"\textbf")


def wide_table(data_sets, measures, name):
    columns = [
        TableColumn(f"M{number}", data_set, protocol)
        for data_set in data_sets
        for protocol in ("SEval", "CEval")
        for number in range(measures)
    ]
    line = TableLine(name, "", [TableCell("0.888", "± 0.001", 0)] * len(columns), False)
    return PaperTable(columns, [line], "Caption", "", "")


@pytest.mark.parametrize(("data_sets", "measures"), [("AB", 1), ("ABC", 1), ("ABC", 3), ("AB", 5)])
def test_latex_keeps_each_data_set_in_one_piece_and_inside_the_page(tmp_path, data_sets, measures):
    text = latex_table(wide_table(data_sets, measures, "WWW-Net with a LONG name"))
    spans = re.findall(r"\\multicolumn\{(\d+)\}\{c\}\{([ABC])\}", text)
    assert spans == [(str(2 * measures), name) for name in data_sets]
    assert compiled(tmp_path, text).count("0.888") == 2 * measures * len(data_sets)


def test_marks_and_greek_come_out_as_typed_and_names_stay_text(tmp_path):
    greek = "".join(map(chr, [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA)]))
    table = wide_table("A", 1, r"Net†‡ ±1 λβΓ µ² a--b $x^2$ \alpha")
    text = compiled(tmp_path, latex_table(PaperTable(table.columns, table.lines, " ".join(greek), "", "")))
    assert all(part in text.replace(" ", "") for part in ("Net†‡±1λβΓ", "a--b$x", r"2$\alpha", "αβγδ"))


def test_a_data_set_is_known_by_the_nearest_folder_that_a_row_names(tmp_path):
    rows = written(tmp_path / "p.csv", "Method,data set,ODS\nA,BSDS500,0.8\nB,UDED,0.7\n")
    project = with_options(Project(DataSpec("/trained-on/bsds500/uded/gt")), {"published": [str(rows)]})
    assert [row.name for row in project.shown_published] == ["B"]
    assert "BSDS500" in unplaced_notes(project)[0].message


def test_a_models_parameters_and_time_are_columns_on_request(cli, sample, tmp_path):
    options = {
        "model": [f"net={save_edge_model(tmp_path / 'net.onnx')}"],
        "sobel": True,
        "thresholds": 3,
        "as_is": "all",
    }
    project = with_options(project_of(sample, "poor"), options)
    write_project(with_setup(project, "table", TableSetup(costs=("Params", "Time"))), tmp_path / "p.edgestudio")
    cli.text("table", tmp_path / "p.edgestudio", "--report", tmp_path / "t.csv")
    rows = table_rows(tmp_path / "t.csv")
    assert [rows[name]["Params"] for name in ("net", "Sobel", "poor")] == ["56", "–", "–"]
    assert [bool(re.fullmatch(r"[\d.]+ ms", rows[name]["Time"])) for name in ("net", "Sobel", "poor")] == [
        True,
        True,
        False,
    ]


def test_the_pr_figure_leaves_out_what_does_not_belong_under_ceval(cli, sample, tmp_path):
    options = *BOTH, "--thresholds", "9", "--curve", curve_files(tmp_path, "theirs", 1), "--report", tmp_path / "f.svg"
    cli.text("evaluate", *sample.options, *options)
    legend = [text.partition("] ")[2] for text in texts_of(tmp_path / "f.svg") if text.startswith("[F=")]
    assert [name for name in legend if name != "Human"] == ["poor"]
