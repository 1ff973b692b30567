"""Writes an evaluation in any of its forms. File ▸ Export and `--report` both come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.evaluation.analysis import measure_agreement, with_diagnoses, with_intervals
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.writing import require_writable, write_bytes
from edgestudio.project.model import Project, absolute, unused_name
from edgestudio.report import csv_forms
from edgestudio.report.benchmark_files import benchmark_files
from edgestudio.report.exchange import file_name
from edgestudio.report.json_form import evaluation_json, json_text
from edgestudio.report.latex import latex_table
from edgestudio.report.pictures import image_pictures

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")
FORMS = {  # the first form that takes a suffix is its default
    "report": (".html", ".htm", ".pdf"),
    "figure": FIGURE_SUFFIXES,
    "summary": (".csv", ".tex"),
    "images": (".csv",),
    "thresholds": (".csv",),
    "json": (".json",),
    "strip": (".png", ".pdf", ".svg"),
    "benchmark": (),
}
STRIP_LIMIT = 20


@dataclass(frozen=True)
class Target:
    form: str
    path: Path
    images: tuple[str, ...] = ()  # of a strip

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


def parse_target(text: str, default_form: str | None = None) -> Target:
    """Reads `[FORM:]PATH`, and refuses a path that cannot be written."""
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
                f"{path}: no report is written as {suffix}. Use .html, .pdf, .svg, .png, .csv, .tex or .json."
            )
    elif FORMS[form] and suffix not in FORMS[form]:
        raise InputError(f"{path}: the {form} is written as {' or '.join(FORMS[form])}.")
    require_writable(path, folder=form == "benchmark")
    return Target(form, path)


def require_not_input(target: Target, project: Project) -> None:
    """A picture in a folder of inputs would replace one, or be taken for one."""
    for source in map(Path, project.sources):
        if target.path.resolve() == source.resolve() and not source.is_dir():
            raise InputError(f"{target.path} is an input, and those are never written to. Choose another name.")
        if (
            target.path.exists()
            and target.suffix in (".png", ".json")
            and source.resolve() == target.path.resolve().parent
        ):
            raise InputError(f"{target.path} lies among the inputs, which are never written to. Choose another name.")


def export(evaluation: Evaluation, targets: Sequence[Target], batch: Batch, project_file: Path | None = None) -> None:
    if not evaluation.ranked:
        raise InputError("No run has a score yet, so there is nothing to export.")
    forms = {target.form for target in targets}
    if forms & {"report", "figure"} and evaluation.agreement is None:
        agreement = measure_agreement(evaluation.project, evaluation.dataset, batch, strict=False)
        evaluation = replace(evaluation, agreement=agreement)
    if "report" in forms:
        evaluation = with_diagnoses(evaluation, batch)
        evaluation = evaluation if evaluation.ranked[0].intervals else with_intervals(evaluation, batch)
    for done, target in enumerate(targets):
        batch.progress(f"Writing {target.path.name}", done, len(targets))
        require_not_input(target, evaluation.project)
        if target.form == "benchmark":
            _write_benchmark_files(evaluation, target.path)
        else:
            content = _content(evaluation, target, batch, project_file)
            batch.stop.check()
            write_bytes(target.path, content)


def _content(evaluation: Evaluation, target: Target, batch: Batch, project_file: Path | None) -> bytes:
    if target.form == "json":
        return json_text(evaluation_json(evaluation)).encode()
    if target.suffix == ".tex":
        return latex_table(evaluation).encode(errors="replace")
    if target.suffix == ".csv":
        return getattr(csv_forms, f"{target.form}_csv")(evaluation)
    from edgestudio.report import document, figures  # matplotlib takes a while to import

    if target.form == "figure":
        return figures.pr_figure(evaluation).rendered(target.suffix[1:], 300)
    if target.form == "strip":
        results, images = evaluation.ranked, _strip_images(evaluation, target)
        rows = [image_pictures(evaluation, image, results, batch.stop, 1024, errors=False) for image in images]
        return figures.strip_figure(rows).rendered(target.suffix[1:], 240)
    blocks = document.report_blocks(evaluation, project_file, batch.stop)
    if target.suffix == ".pdf":
        from edgestudio.report.pdf_report import pdf_report

        return pdf_report(blocks)
    from edgestudio.report.html_report import html_report

    return html_report(blocks)


def _strip_images(evaluation: Evaluation, target: Target) -> Sequence[str]:
    scored = evaluation.ranked[0].images
    if unknown := [image for image in target.images if image not in scored]:
        raise InputError(f"The image {unknown[0]} is not among those that every run is scored on. Choose another.")
    if len(target.images) > STRIP_LIMIT:
        raise InputError(f"A strip holds at most {STRIP_LIMIT} images, not {len(target.images)}. Choose fewer.")
    return target.images or scored[:4]


def _write_benchmark_files(evaluation: Evaluation, folder: Path) -> None:
    """Several runs get a folder each."""
    names: list[str] = []
    for result in evaluation.ranked:
        names.append(unused_name(file_name(result.name), names))
        for name, content in benchmark_files(result).items():
            write_bytes(folder / (names[-1] if len(evaluation.ranked) > 1 else "") / name, content)
