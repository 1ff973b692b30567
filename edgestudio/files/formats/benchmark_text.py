"""The Berkeley benchmark's text files, read as a published curve."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.metrics import curves
from edgestudio.files.decoding import read_text
from edgestudio.files.discovery.listing import is_pattern, matches_of


@dataclass(frozen=True)
class ImportedCurve:
    """A curve that was scored elsewhere, under a protocol that is not known here."""

    name: str
    recall: tuple[float, ...]
    precision: tuple[float, ...]
    thresholds: tuple[float, ...] | None
    ods: float
    ois: float | None
    ap: float
    files: tuple[str, ...] = ()  # that it was read from

    def ap_in(self, form: str) -> float:
        """The AP in a protocol's form. The benchmark's files state it in BSDS500's."""
        return self.ap if form == "bsds" else curves.AP_FORMS[form](np.array(self.precision), np.array(self.recall))

    def points(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision, without the rows of thresholds that have no pixel."""
        recall, precision = np.array(self.recall), np.array(self.precision)
        return recall[recall > 0], precision[recall > 0]


def read_curves(source: str, name: str | None = None) -> list[ImportedCurve]:
    """A pattern gives a curve for each match, once, whether it matches the curve, its summary or its folder."""
    if not is_pattern(source):
        return [read_curve(Path(source), name)]
    paths = [path for path in matches_of(source) if not path.name.endswith(("_img.txt", "_ev1.txt"))]
    curves = list(dict.fromkeys(map(read_curve, paths)))
    if not curves:
        raise InputError(f"{source} matches no curve. Give files such as eval_bdry_thr.txt.")
    if name:
        return [replace(curve, name=name if len(curves) == 1 else f"{name} {curve.name}") for curve in curves]
    return curves


def read_curve(path: Path, name: str | None = None) -> ImportedCurve:
    """Reads `…_thr.txt`, given itself, its summary or its folder. The summary supplies the published scores."""
    if path.is_dir():
        path = path / "eval_bdry_thr.txt"
    elif path.with_name(f"{path.stem}_thr.txt").is_file():
        path = path.with_name(f"{path.stem}_thr.txt")
    rows = _table(path, (3, 4), "threshold (optional), recall, precision and F")
    recall, precision, f = rows[:, -3:].T
    if (np.abs(f - (precision + recall) / 2) > np.abs(precision - recall) / 2 + 0.01).any():
        raise InputError(f"{path}: the last column is not the F of the two before it. Give recall, precision and F.")
    ods, ois, ap = float(f.max()), None, curves.ap_bsds(precision, recall)
    summary = path.with_name(path.name.replace("_thr.", "."))
    files = [path]
    if summary != path and summary.is_file():
        files.append(summary)
        # The threshold may be missing from the front. SBD's and pyEdgeEval's have a ninth column, another AP.
        ods, _, _, ois, ap = _table(summary, (7, 8, 9), "the benchmark's summary")[0, :8][-5:].tolist()
    label = path.stem.removesuffix("_thr").removesuffix("_bdry")
    name = name or (path.absolute().parent.name if label == "eval" else label)
    thresholds = tuple(rows[:, 0].tolist()) if rows.shape[1] == 4 else None
    paths = tuple(str(file.absolute()) for file in files)
    return ImportedCurve(name, tuple(recall.tolist()), tuple(precision.tolist()), thresholds, ods, ois, ap, paths)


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
                "with white space between them."
            )
        if not any(map(math.isnan, row)):  # MATLAB writes NaN where a threshold has no pixel
            rows.append(row)
    if not rows:
        raise InputError(f"{path} holds no numbers. It should hold {expected}.")
    return np.array(rows)
