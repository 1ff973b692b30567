import pytest

from edgestudio.core.messages import InputError
from edgestudio.files.formats.benchmark_text import read_curve

CLEAN = "0.25 0.8 0.5 0.615\n0.75 0.4 0.9 0.554\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(" ", "\t").replace("\n", "\r\n").encode("utf-8-sig"),
        f"% T R P F\n\n{CLEAN}0.99 0 NaN NaN\n".encode(),
        b"   8.0e-01   5.0e-01   6.15e-01\n   4.0e-01   9.0e-01   5.54e-01",
    ],
)
def test_a_curve_as_people_save_it(tmp_path, content):
    (tmp_path / "RCF_bdry_thr.txt").write_bytes(content)
    curve = read_curve(tmp_path / "RCF_bdry_thr.txt")
    assert (curve.name, curve.recall, curve.precision, curve.ods) == ("RCF", (0.8, 0.4), (0.5, 0.9), 0.615)


@pytest.mark.parametrize("content", [CLEAN.replace(".", ","), "80 50 61.5", "", "0.25 0.8 0.1", CLEAN + "0.1 0.2 0.13"])
def test_what_is_not_a_curve_is_refused(tmp_path, content):
    (tmp_path / "x_thr.txt").write_text(content)
    with pytest.raises(InputError, match="x_thr"):
        read_curve(tmp_path / "x_thr.txt")


def test_published_curves_keep_their_published_scores(data):
    curves = {curve.name: curve for curve in map(read_curve, (data / "reference/curves").glob("*_thr.txt"))}
    assert len(curves) == 5
    assert [curves[name].ods for name in ("Canny", "HED")] == pytest.approx([0.611, 0.788], abs=0.001)


@pytest.mark.parametrize(
    "content",
    [
        "Precision\tRecall\n0.5\t0.8\n0.9\t0.4\n",
        "Our method, test split\n\nrecall precision\n0.8 0.5\n0.4 0.9\n0 nan\n",
        ",threshold,precision,recall,F1\n0,0.25,0.5,0.8,0.615\n1,0.75,0.9,0.4,0.554\n",
        '"Thr";"P (%)";"R (%)"\r\n64;50,0;80\r\n192;90;40,0\r\n;;\r\n',
        "# P R F\n0.5 0.8 0.615\n0.9 0.4 0.554\n",
        f"# precision and recall of our method\n{CLEAN}",
    ],
)
def test_a_header_tells_the_columns(tmp_path, content):
    (tmp_path / "method.csv").write_bytes(content.encode())
    curve = read_curve(tmp_path / "method.csv")
    assert (curve.recall, curve.precision, round(curve.ods, 3)) == ((0.8, 0.4), (0.5, 0.9), 0.615)


def test_two_columns_without_a_header_could_be_either_way(tmp_path):
    (tmp_path / "method.txt").write_text("0.5 0.8\n0.9 0.4\n")
    with pytest.raises(InputError, match="needs a header"):
        read_curve(tmp_path / "method.txt")
