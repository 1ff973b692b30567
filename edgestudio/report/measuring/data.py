"""Measurements as a table of text, as CSV and as JSON."""

import math
from typing import Any

import numpy as np

from edgestudio.evaluation.measuring.results import MeasuredImage, MeasuredLine, Measurements
from edgestudio.project.measuring import FIGURES
from edgestudio.report.data.csv_forms import csv_bytes
from edgestudio.report.data.json_form import notes_json
from edgestudio.report.tables.table import Table

_OF_A_LINE = (
    "length",
    "width_mean",
    "width_max",
    "closed",
    "area",
    "diameter",
    "diameter_min",
    "diameter_max",
    "roundness",
)


def images_table(measurements: Measurements) -> Table:
    """Lists the failures first. A figure that no image has is left out."""
    images, failed = measurements.images, set(measurements.failed)
    figures = {figure: _decimals(figure, values) for figure in FIGURES if len(values := measurements.values(figure))}
    has_verdicts = bool(measurements.limits or failed)
    rows = []
    for image in sorted(images, key=lambda image: image not in failed):
        verdict = " ".join(["Failed.", *images[image].reasons]) if image in failed else "Passed"
        found = ((getattr(images[image], figure), decimals) for figure, decimals in figures.items())
        sizes = ("–" if size is None else f"{size:,.{decimals}f}" for size, decimals in found)
        rows.append([image, *sizes, *[verdict] * has_verdicts])
    header = ("Image", *map(measurements.title, figures), *["Result"] * has_verdicts)
    return Table(header, rows, (0, len(header) - 1) if has_verdicts else (0,))


def _decimals(figure: str, values: np.ndarray) -> int:
    """A column has as many decimals as give its median four digits."""
    if figure == "count" or not values.any():
        return 0
    return max(3 - math.floor(math.log10(np.median(values[values > 0]))), 0)


def images_csv(measurements: Measurements) -> bytes:
    columns = [*FIGURES, "passed"]
    if accuracy := measurements.accuracy:
        columns += ["true_length", "held_out_length"] if accuracy.held_out else ["true_length"]
    rows = []
    for image, measured in measurements.images.items():
        cells = *(getattr(measured, name) for name in columns), measurements.unit, " ".join(measured.reasons)
        across = measured.values("diameter")
        rows.append((image, *cells, min(across, default=None), max(across, default=None)))
    return csv_bytes(("image", *columns, "unit", "reason", "diameter_min", "diameter_max"), rows)


def lines_csv(measurements: Measurements) -> bytes:
    def place(point: Any) -> list[float | None]:
        return [None, None] if point is None else _positions(point)

    rows = (
        (
            image,
            number,
            line.label,
            *(getattr(line, name) for name in _OF_A_LINE),
            measurements.unit,
            *place(line.points[0]),
            *place(line.widest and np.mean(line.widest, axis=0)),
            *place(line.centre),
        )
        for image, measured in measurements.images.items()
        for number, line in enumerate(measured.lines, 1)
    )
    places = (f"{name}_{axis}" for name in ("start", "widest", "centre") for axis in "xy")
    return csv_bytes(("image", "object", "label", *_OF_A_LINE, "unit", *places), rows)


def measurements_json(measurements: Measurements) -> dict[str, Any]:
    project, accuracy = measurements.project, measurements.accuracy
    return {
        "unit": measurements.unit,
        "mm_per_pixel": project.mm_per_pixel,
        "source": measurements.subject.name,
        "threshold": measurements.subject.threshold,
        "limits": [limit.text for limit in project.measuring.limits],
        "passed": measurements.passed,
        "accuracy": accuracy
        and {"bias": accuracy.bias, "median_error": accuracy.median_error, "images": len(accuracy.images)},
        "notes": notes_json(measurements.notes),
        "images": {image: _image_json(measured) for image, measured in measurements.images.items()},
    }


def _image_json(measured: MeasuredImage) -> dict[str, Any]:
    names = *FIGURES, "passed", "reasons", "error", "true_length", "held_out_length"
    content = {name: getattr(measured, name) for name in names}
    return content | {"lines": list(map(_line_json, measured.lines))}


def _line_json(line: MeasuredLine) -> dict[str, Any]:
    return {name: getattr(line, name) for name in (*_OF_A_LINE, "label")} | {
        "centre": line.centre and _positions(line.centre),
        "widest": line.widest and _positions(line.widest),
        "unmeasured": line.unmeasured and _positions(line.unmeasured),
        "points": _positions(line.points),
        "branches": list(map(_positions, line.branches)),
    }


def _positions(points: Any) -> Any:
    return np.asarray(points, float).round(3).tolist()
