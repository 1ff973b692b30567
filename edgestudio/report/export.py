"""Writes an evaluation in any of its forms. File ▸ Export and `--report` both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from edgestudio.core.messages import InputError, Note
from edgestudio.core.options import absolute
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.analysis import with_agreement, with_diagnoses, with_intervals
from edgestudio.evaluation.edges.overlap import with_overlap
from edgestudio.evaluation.edges.results import Evaluation
from edgestudio.evaluation.edges.slices import with_slices
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import file_name, require_writable, require_writable_folder, write_file
from edgestudio.project.ids import unused_name
from edgestudio.report.boxes.tables import boxes_json
from edgestudio.report.data.benchmark_files import SUMMARY_FILES, benchmark_files
from edgestudio.report.data.csv_forms import images_csv, summary_csv, thresholds_csv
from edgestudio.report.data.json_form import evaluation_json, json_text
from edgestudio.report.tables.forms import table_file

if TYPE_CHECKING:
    from edgestudio.report.documents.blocks import Report
    from edgestudio.report.paper import Paper

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")
FORMS = {  # the first form that takes a suffix is its default
    "report": (".html", ".htm", ".pdf"),
    "figure": FIGURE_SUFFIXES,
    "summary": (".csv", ".tex"),
    "images": (".csv",),
    "thresholds": (".csv",),
    "json": (".json",),
    "table": (".tex", ".csv", ".md", ".html"),
    "strip": (".png", ".pdf", ".svg"),
    "series": FIGURE_SUFFIXES,
    "slices": FIGURE_SUFFIXES,
    "benchmark": (),
}
BOX_FORMS = ("report", "figure", "table", "json")
_CSV_FORMS = {"summary": summary_csv, "images": images_csv, "thresholds": thresholds_csv}


@dataclass(frozen=True)
class Target:
    form: str
    path: Path
    images: tuple[str, ...] = ()  # of a strip

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def parse_target(text: str, default_form: str | None = None) -> Target:
    """Reads `[FORM:]PATH`."""
    prefix, colon, rest = text.partition(":")
    form, text = (prefix, rest) if colon and prefix in FORMS else (default_form, text)
    path = Path(absolute(text))
    suffix = path.suffix.lower()
    if form is None:
        form = next((form for form, suffixes in FORMS.items() if suffix in suffixes), "benchmark")
        if path.is_dir() or text.endswith(("/", "\\")):
            form = "benchmark"
        elif form == "benchmark" and suffix[1:].isalpha():
            raise InputError(
                f"{path}: no report is written as {suffix}. Use .html, .pdf, .svg, .png, .csv, .tex, .md or .json."
            )
    elif FORMS[form] and suffix not in FORMS[form]:
        raise InputError(f"{path}: the {form} is written as {' or '.join(FORMS[form])}.")
    return Target(form, path)


def require_target(target: Target, inputs: Inputs) -> None:
    """Refuses it before any scoring."""
    if target.form == "benchmark":
        require_writable_folder(target.path)
        require_writable([target.path / name for name in SUMMARY_FILES], inputs)
    else:
        require_writable([target.path], inputs)


def export(
    evaluation: Evaluation, targets: Sequence[Target], inputs: Inputs, batch: Batch, project_file: Path | None = None
) -> None:
    forms = {"table" if target.suffix == ".tex" else target.form for target in targets}
    if evaluation.boxes and not forms <= set(BOX_FORMS):
        raise InputError(f"Boxes have no such export. They have: {', '.join(BOX_FORMS)}.")
    if not evaluation.has_scores and not (evaluation.project.curves and forms <= {"figure", "table", "json"}):
        raise InputError("No run has a score yet, so there is nothing to export.")
    if evaluation.ranked:
        evaluation = _completed(_noting_unscored_runs(evaluation), forms, batch)
    for done, target in enumerate(targets):
        batch.progress(f"Writing {target.path.name}", done, len(targets))
        if target.form == "benchmark":
            _write_benchmark_files(evaluation, target.path, inputs)
        else:
            content = _content(evaluation, target, batch, project_file)
            batch.stop.check()
            write_file(target.path, content, inputs)


def _content(evaluation: Evaluation, target: Target, batch: Batch, project_file: Path | None) -> bytes:
    if target.form == "json":
        return json_text(boxes_json(evaluation, True) if evaluation.boxes else evaluation_json(evaluation)).encode()
    if target.form in _CSV_FORMS and target.suffix == ".csv":
        return _CSV_FORMS[target.form](evaluation)

    from edgestudio.report.paper import Paper  # matplotlib takes a while to import

    paper = Paper(evaluation, batch)
    if target.form in ("table", "summary"):
        return table_file(paper.table(), target.suffix)
    if target.form == "strip":
        return paper.strip(target.images).plot.file(target.suffix)
    if target.form != "report":
        return paper.figure(target.form).file(target.suffix)

    return report_file(report_of(paper, project_file, batch.stop), target.suffix)


def report_of(paper: "Paper", project_file: Path | None, stop: Stop, is_sketch: bool = False) -> "Report":
    from edgestudio.report.boxes.report import box_report
    from edgestudio.report.documents.edge_report import edge_report

    return (
        box_report(paper, project_file, is_sketch)
        if paper.evaluation.boxes
        else edge_report(paper, project_file, stop, is_sketch)
    )


def _write_benchmark_files(evaluation: Evaluation, folder: Path, inputs: Inputs) -> None:
    """Several runs get a folder each, and so do classes."""
    names: list[str] = []
    files: dict[Path, bytes] = {}
    for result in evaluation.ranked:
        names.append(unused_name(file_name(result.name), names, any_case=True))
        own = folder / names[-1] if len(evaluation.ranked) > 1 else folder
        for part in evaluation.parts:
            inner = own / f"class_{part.edge_class.id:03}" if part.edge_class else own
            if (its := part.named(result.name)).scores:
                files |= {inner / name: content for name, content in benchmark_files(its).items()}
    require_writable(files, inputs)
    for path, content in files.items():
        write_file(path, content, inputs)


def _noting_unscored_runs(evaluation: Evaluation) -> Evaluation:
    """The window goes on without a run that cannot be read, and a table must not drop it in silence."""
    notes = [
        Note("run-left-out", f"The run {result.name} has no score. {problem}")
        for result in evaluation.results
        if result.scores is None and (problem := result.run.error or next(iter(result.failures.values()), None))
    ]
    return evaluation.with_notes(notes)


def report_file(report: "Report", suffix: str) -> bytes:
    if suffix == ".pdf":
        from edgestudio.report.documents.pdf_report import pdf_report

        return pdf_report(report)

    from edgestudio.report.documents.html_report import html_report

    return html_report(report)


def _completed(evaluation: Evaluation, forms: set[str], batch: Batch) -> Evaluation:
    """With whatever those forms show beyond the scores."""
    if forms & {"report", "figure", "table"} and evaluation.agreement is None:
        evaluation = with_agreement(evaluation, batch)
    if forms & {"report", "json"} and not evaluation.slices:
        evaluation = with_slices(evaluation, batch)
    if "report" in forms:
        evaluation = with_diagnoses(evaluation, batch, [one.name for one in evaluation.detailed])
    if evaluation.project.overlap:
        evaluation = with_overlap(evaluation, batch)
    return with_intervals(evaluation, batch) if forms & {"report", "table"} else evaluation
