"""The Berkeley benchmark's text files, read as a published curve."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.metrics import curves
from edgestudio.core.protocol import Protocol
from edgestudio.files.decoding import read_text
from edgestudio.files.discovery.listing import is_pattern, matches_of

_COLUMNS = {
    "threshold": r"t|th|thr|thrs|thresh|thresholds?",
    "recall": r"r|rec|recalls?",
    "precision": r"p|prec|precisions?",
    "f": r"f1?([-_ ]?(score|measure))?",
}


@dataclass(frozen=True)
class ImportedCurve:
    """A curve that was scored elsewhere."""

    name: str
    recall: tuple[float, ...]
    precision: tuple[float, ...]
    thresholds: tuple[float, ...] | None
    ods: float
    ois: float | None
    ap: float
    files: tuple[str, ...] = ()  # that it was read from
    protocol: Protocol | None = None  # that it is taken to be scored with; a project sets it

    def ap_in(self, form: str) -> float:
        """The AP in a protocol's form. The benchmark's files state it in BSDS500's."""
        return self.ap if form == "bsds" else curves.AP_FORMS[form](np.array(self.precision), np.array(self.recall))

    def points(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision, without the rows of thresholds that have no pixel."""
        recall, precision = np.array(self.recall), np.array(self.precision)
        return recall[recall > 0], precision[recall > 0]


def benchmark_paths(source: str) -> list[Path]:
    """The file or folder, or what a pattern matches, less the benchmark's files about single images."""
    if not is_pattern(source):
        return [Path(source)]
    paths = [path for path in matches_of(source) if not path.name.endswith(("_img.txt", "_ev1.txt"))]
    if not paths:
        raise InputError(f"{source} matches no curve and no figures. Give files such as eval_bdry_thr.txt.")
    return paths


def read_curve(path: Path) -> ImportedCurve:
    """Reads `…_thr.txt`, given itself, its summary or its folder. The summary supplies the published scores."""
    if path.is_dir():
        path = path / "eval_bdry_thr.txt"
    elif path.with_name(f"{path.stem}_thr.txt").is_file():
        path = path.with_name(f"{path.stem}_thr.txt")
    columns = _curve_columns(path)
    recall, precision = columns["recall"], columns["precision"]
    f = columns.get("f", 2 * precision * recall / np.maximum(precision + recall, 1e-12))
    if (np.abs(f - (precision + recall) / 2) > np.abs(precision - recall) / 2 + 0.01).any():
        raise InputError(f"{path}: the column of F does not fit the others. Give recall, precision and F, or a header.")
    ods, ois, ap = float(f.max()), None, curves.ap_bsds(precision, recall)
    summary = path.with_name(path.name.replace("_thr.", "."))
    files = [path]
    if summary != path and summary.is_file():
        files.append(summary)
        ods, ois, ap = read_summary(summary)
    name = curve_name(path)
    thresholds = tuple(columns["threshold"].tolist()) if "threshold" in columns else None
    paths = tuple(str(file.absolute()) for file in files)
    return ImportedCurve(name, tuple(recall.tolist()), tuple(precision.tolist()), thresholds, ods, ois, ap, paths)


def read_summary(path: Path) -> tuple[float, float, float]:
    """The ODS, OIS and AP in a file such as `eval_bdry.txt`."""
    # The threshold may be missing from the front. SBD's and pyEdgeEval's have a ninth column, another AP.
    ods, _, _, ois, ap = _table(path, (7, 8, 9), "the benchmark's summary")[0, :8][-5:].tolist()
    return ods, ois, ap


def curve_name(path: Path) -> str:
    label = path.stem.removesuffix("_thr").removesuffix("_bdry")
    return path.absolute().parent.name if label == "eval" else label


def is_lone_summary(path: Path) -> bool:
    """Whether the file holds a method's scores, and its curve is not beside it."""
    return path.name.endswith("_bdry.txt") and not path.with_name(f"{path.stem}_thr.txt").is_file()


def _curve_columns(path: Path) -> dict[str, np.ndarray]:
    """The columns by the names in a header, wherever it stands, or else in the benchmark's order."""
    lines = [line.strip() for line in read_text(path).splitlines()]
    for index, line in enumerate(lines):
        mark = next((mark for mark in "\t;," if mark in line), None)
        names = [_column_name(cell) for cell in re.sub(r" ?\(.*?\)", "", line.lstrip("#%")).split(mark)]
        if names.count("recall") == names.count("precision") == 1:
            if line.startswith(("#", "%")):  # a comment may be a sentence, and its marks need not be the table's
                if not all(names):
                    continue
                mark = mark if any(mark and mark in below for below in lines[index + 1 :]) else None
            return _named_columns(path, lines, index, names, mark)
    rows = _table(path, (3, 4), "threshold (optional), recall, precision and F")
    return dict(zip(list(_COLUMNS)[-rows.shape[1] :], rows.T, strict=True))


def _column_name(cell: str) -> str | None:
    return next((name for name, forms in _COLUMNS.items() if re.fullmatch(forms, cell.strip(' "').lower())), None)


def _named_columns(
    path: Path, lines: list[str], header: int, names: list[str | None], mark: str | None
) -> dict[str, np.ndarray]:
    wanted, rows = [name for name in names if name], []
    for number, line in enumerate(lines[header + 1 :], header + 2):
        if not line.strip(mark) or line.startswith(("#", "%")):
            continue
        try:
            cells = zip(names, line.split(None if mark == "\t" and mark not in line else mark), strict=True)
            rows.append([float(cell.strip(' "%').replace(",", ".") or "nan") for name, cell in cells if name])
        except ValueError:
            raise InputError(f"{path}, line {number}: {line[:60]!r} is not a number for each column.") from None
    table = np.array(rows).reshape(-1, len(wanted))
    is_score = np.array(wanted) != "threshold"
    table = table[np.isfinite(table[:, is_score]).all(axis=1)]
    if not table.size or not 0 <= table[:, is_score].min() <= table[:, is_score].max() <= 100:
        raise InputError(f"{path} holds no precision and recall from 0 to 1, or in percent, under its header.")
    columns = dict(zip(wanted, table.T, strict=True))
    if not ((thresholds := columns.get("threshold", table[:, 0])) >= 0).all() or thresholds.max() > 1:
        columns.pop("threshold", None)  # on a scale that is not known
    return {name: values / 100 if values.max() > 1 else values for name, values in columns.items()}


def _table(path: Path, widths: tuple[int, ...], expected: str) -> np.ndarray:
    rows: list[list[float]] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.lstrip().startswith(("#", "%")):
            continue
        try:
            row = [float(cell) for cell in line.split()]
        except ValueError:
            row = []
        if len(row) not in (widths if not rows else (len(rows[0]),)) or any(v < 0 or v > 1 for v in row):
            raise InputError(
                f"{path}, line {number}: {line.strip()[:60]!r} is not {expected}, as numbers from 0 to 1 "
                "with white space between them. Any other table needs a header that names precision and recall."
            )
        if not any(map(math.isnan, row)):  # MATLAB writes NaN where a threshold has no pixel
            rows.append(row)
    if not rows:
        raise InputError(f"{path} holds no numbers. It should hold {expected}.")
    return np.array(rows)
