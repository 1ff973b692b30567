"""Writes an evaluation in any of its forms. File ▸ Export and `--report` both come through here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import SIDE_BY_SIDE, complete
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.exported import ExportFile, FolderExport
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import file_name, require_writable, require_writable_folder, write_file
from edgestudio.project.ids import unused_name
from edgestudio.project.model import Project
from edgestudio.report.data.benchmark_files import SUMMARY_FILES, benchmark_files
from edgestudio.report.data.csv_forms import images_csv, summary_csv, thresholds_csv
from edgestudio.report.data.json_form import json_text
from edgestudio.report.kinds import FORMS, kind_of
from edgestudio.report.tables.forms import table_file

if TYPE_CHECKING:
    from edgestudio.report.documents.blocks import Report

_CSV_FORMS = {"summary": summary_csv, "images": images_csv, "thresholds": thresholds_csv}


@dataclass(frozen=True)
class Target:
    form: str
    path: Path
    images: tuple[str, ...] = ()  # of a strip

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def parse_target(text: str, project: Project, default_form: str | None = None) -> Target:
    """Reads `[FORM:]PATH`."""
    named_form, text = split_form(text, FORMS)
    form, path, kind = named_form or default_form, Path(absolute(text)), kind_of(project)
    suffix = path.suffix.lower()
    if form is None and (path.is_dir() or text.endswith(("/", "\\")) or not suffix[1:].isalpha()):
        form = "benchmark"
    by_suffix = next((name for name in FORMS if suffix in FORMS[name].suffixes), None)
    form = form or kind.usual_forms.get(suffix) or by_suffix
    if form is None:
        raise InputError(
            f"{path}: no report is written as {suffix}. Use .html, .pdf, .svg, .png, .csv, .tex, .md or .json."
        )
    form = "table" if (form, suffix) == ("summary", ".tex") else form
    if form not in kind.forms:
        raise InputError(f"{path}: this project has no such export. It has: {', '.join(kind.forms)}.")
    if FORMS[form].suffixes and suffix not in FORMS[form].suffixes:
        raise InputError(f"{path}: the {form} is written as {' or '.join(FORMS[form].suffixes)}.")
    return Target(form, path)


def split_form(text: str, forms: Collection[str]) -> tuple[str | None, str]:
    """Splits `[FORM:]PATH` into its form and its path. A single letter before the colon is a drive."""
    prefix, colon, rest = text.partition(":")
    if not (colon and prefix.isalpha() and len(prefix) > 1):
        return None, text
    if prefix not in forms:
        raise InputError(f"{text}: there is no form called {prefix}. Use one of {', '.join(forms)}.")
    return prefix, rest


def require_separate_files(targets: Sequence[Target]) -> None:
    """Refuses two forms with one path, since the second would replace the first."""
    forms: dict[Path, str] = {}
    for target in targets:
        if (first := forms.setdefault(target.path, target.form)) != target.form:
            raise InputError(f"{target.path} cannot hold both the {first} and the {target.form}. Give each its own.")


def require_target(target: Target, inputs: Inputs) -> None:
    """Refuses a target that cannot be written, so that this is known before any scoring."""
    if target.form == "benchmark":
        require_writable_folder(target.path)
        require_writable([target.path / name for name in SUMMARY_FILES], inputs)
    else:
        require_writable([target.path], inputs)


def protocols_for(targets: Sequence[Target]) -> list[str]:
    """What to ask of the evaluation beforehand: all protocols are scored in one pass, if a target shows them."""
    return [SIDE_BY_SIDE] if any(SIDE_BY_SIDE in FORMS[target.form].analyses for target in targets) else []


def export(
    evaluation: Evaluation, targets: Sequence[Target], inputs: Inputs, batch: Batch, project_file: Path | None = None
) -> None:
    """Each target gets the analyses of its own form, so that a file does not depend on what is written beside it."""
    only_curves = evaluation.project.has_imported and {target.form for target in targets} <= {"figure", "table", "json"}
    if not evaluation.has_scores and not only_curves:
        raise InputError("No run has a score yet, so there is nothing to export.")
    folders = {  # first, so that a refusal comes before any file is written
        target.path: _benchmark_export(cast(EdgeEvaluation, evaluation), target.path, inputs)
        for target in targets
        if target.form == "benchmark"
    }
    for done, target in enumerate(dict.fromkeys(targets)):
        completed = complete(evaluation, FORMS[target.form].analyses, batch)
        batch.progress(f"Writing {target.path.name}", done, len(targets))
        if target.form == "benchmark":
            folders[target.path].write()
        else:
            content = _content(completed, target, batch, project_file)
            batch.stop.check()
            write_file(target.path, content, inputs)


def _content(evaluation: Any, target: Target, batch: Batch, project_file: Path | None) -> bytes:
    kind = kind_of(evaluation.project)
    if target.form == "json":
        return json_text(kind.json(evaluation)).encode()
    if target.form in _CSV_FORMS:
        return _CSV_FORMS[target.form](evaluation)
    paper_of, report_of = kind.drawing()
    paper = paper_of(evaluation, batch)
    if target.form == "table":
        return table_file(paper.table(), target.suffix)
    if target.form == "report":
        return report_file(report_of(paper, project_file, batch.stop), target.suffix)
    return paper.figure(target.form, target.images).file(target.suffix)


def _benchmark_export(evaluation: EdgeEvaluation, folder: Path, inputs: Inputs) -> FolderExport:
    """Several runs get a folder each, and so do classes."""
    names: list[str] = []
    files: dict[Path, ExportFile] = {}
    for result in evaluation.ranked:
        names.append(unused_name(file_name(result.name), names, any_case=True))
        run_folder = folder / names[-1] if len(evaluation.ranked) > 1 else folder
        for part in evaluation.parts:
            inner = run_folder / f"class_{part.edge_class.id:03}" if part.edge_class else run_folder
            if (of_class := part.named(result.name)).scores:
                files |= {inner / name: ExportFile(text) for name, text in benchmark_files(of_class).items()}
    return FolderExport(folder, files, "benchmark files", inputs)


def report_file(report: "Report", suffix: str) -> bytes:
    if suffix == ".pdf":
        from edgestudio.report.documents.pdf_report import pdf_report

        return pdf_report(report)

    from edgestudio.report.documents.html_report import html_report

    return html_report(report)
