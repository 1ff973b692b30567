"""Writes measurements in any of their forms. The window, `--report` and Python all come through here."""

from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measuring.results import Measurements
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import write_file
from edgestudio.report.data.json_form import json_text
from edgestudio.report.export import Target, report_file, split_form
from edgestudio.report.measuring.data import images_csv, lines_csv, measurements_json

SUFFIXES = {"report": (".html", ".pdf"), "images": (".csv",), "lines": (".csv",), "json": (".json",)}


def parse_target(text: str) -> Target:
    """Reads `[FORM:]PATH`."""
    named_form, text = split_form(text, SUFFIXES)
    forms, path = [named_form] if named_form else list(SUFFIXES), Path(absolute(text))
    form = next((form for form in forms if path.suffix.lower() in SUFFIXES[form]), None)
    if form is None:
        raise InputError(f"{text}: measurements are written as x.html, x.pdf, x.json, x.csv or lines:x.csv.")
    return Target(form, path)


def export(
    measurements: Measurements, target: Target, inputs: Inputs, batch: Batch, project_file: Path | None = None
) -> None:
    if target.form == "report":
        from edgestudio.report.measuring.inspection import inspection_report

        content = report_file(inspection_report(measurements, batch, project_file), target.suffix)
    elif target.form == "json":
        content = json_text(measurements_json(measurements)).encode()
    else:
        content = (lines_csv if target.form == "lines" else images_csv)(measurements)
    batch.stop.check()
    write_file(target.path, content, inputs)
