"""The lines of the runs table: methods, the runs that they unfold into, and imported curves."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace

from natsort import natsorted

from edgestudio.core.messages import count_text
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.core.metrics.scores import Scores
from edgestudio.evaluation.edges.imported import imported_of
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.setups import curve_key
from edgestudio.render.colours import imported_colour, method_colour
from edgestudio.report.tables.scores import nms_text, recall_range
from edgestudio.report.tables.table import score_text
from edgestudio.workspace.workspace import Workspace

HEADER = ("Run", "ODS", "OIS", "AP")
FEW_ROWS = 6  # more methods than this get one line each
_FAR_BELOW = 0.1


@dataclass(frozen=True, eq=False)
class RunRow:
    name: str
    colour: str
    values: tuple[float | None, ...]  # ODS, OIS and AP
    details: str
    beneath: tuple[str, ...] = ()  # under each figure: its deviation, its filtered score, or its gap to the baseline
    is_final: bool = True
    warns: bool = False
    is_hidden: bool = False
    result: RunResult | None = None
    curve: ImportedCurve | None = None
    method: Method | None = None  # that the row stands for or, with a `result`, belongs to
    is_unfolded: bool | None = None  # None where there is nothing to unfold
    is_member: bool = False
    has_two_lines: bool = True

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(map(score_text, self.values))

    @property
    def key(self) -> str:
        """What tells the row from all others, whatever their titles."""
        return f"run {self.result.name}" if self.result else self.method.key if self.method else f"curve {self.name}"

    @property
    def results(self) -> tuple[RunResult, ...]:
        return (self.result,) if self.result else self.method.results if self.method else ()


def run_rows(workspace: Workspace, text: str, order: list[str]) -> list[RunRow]:
    """The rows that hold the text, each method followed by its runs where it is unfolded. `order` lists keys."""
    shown, wanted, ranks = workspace.shown, text.strip().casefold(), {key: rank for rank, key in enumerate(order)}

    def ordered(rows: Iterable[RunRow]) -> list[RunRow]:
        return sorted(rows, key=lambda row: ranks.get(row.key, len(ranks)))

    tops = _top_rows(workspace)
    is_roomy = len(shown.methods) + len(shown.project.curves) <= FEW_ROWS or bool(shown.project.baseline)
    rows = [_of_run(workspace, result) for result in shown.evaluation.results if result.run.is_live]
    for top in ordered(tops):
        is_named = wanted in top.name.casefold()
        members = _members(workspace, top) if top.is_unfolded or not is_named else []
        members = [row for row in members if is_named or wanted in f"{row.name} {row.results[0].name}".casefold()]
        if is_named or members:
            has_two_lines = is_roomy or top.result is None or bool(workspace.filtered)
            rows += [replace(top, has_two_lines=has_two_lines), *ordered(members)]
    return rows


def sorted_keys(workspace: Workspace, column: str) -> list[str]:
    """The keys of all rows, by name or with the best score first."""
    tops = _top_rows(workspace)
    rows = [*tops, *(member for top in tops for member in _members(workspace, top))]
    if column in HEADER[1:]:
        index = HEADER.index(column) - 1
        return [row.key for row in sorted(rows, key=lambda row: -(row.values[index] or 0) if row.values else 1)]
    return [row.key for row in natsorted(rows, key=lambda row: row.name.casefold())]


def difference_text(workspace: Workspace) -> str:
    """Says how far the selected method is from the baseline, if there is one."""
    method, baseline = workspace.shown.method, workspace.shown.evaluation.baseline_method
    if method and method.scores and baseline and baseline.key != method.key and (difference := method.minus(baseline)):
        is_member = method is not workspace.shown.evaluation.method_of(method.representative)
        whose = f" of {method.title}" if is_member else ""
        return f"ΔODS {difference.text('ods')}{whose} against {baseline.title}"
    return ""


def selection_text(workspace: Workspace) -> str:
    """Says what the selected method's scores are made of."""
    method = workspace.shown.method
    if method is None or not method.scores:
        return ""
    return method.description or " · ".join(_run_details(workspace, method.representative)[0])


def is_ap_cut_short(scores: Scores) -> bool:
    """Whether the AP lies far below the area under the curve, because the curve starts at a high recall."""
    return scores.ap is not None and scores.ap_area is not None and scores.ap_area - scores.ap > _FAR_BELOW


def _top_rows(workspace: Workspace) -> list[RunRow]:
    evaluation = workspace.shown.evaluation
    rows = [
        _of_method(workspace, method) if len(method.results) > 1 else _of_run(workspace, method.results[0])
        for method in workspace.shown.methods
    ]
    project = workspace.project
    for imported in imported_of(project):
        colour = imported_colour(evaluation, imported.name) if imported.curve else ""
        name = project.method(curve_key(imported.name)).name or imported.name
        values = tuple(map(imported.score, HEADLINE))
        rows.append(RunRow(name, colour, values, "as published", curve=imported.curve))
    for curve in project.curves:
        if curve not in project.shown_curves:
            rows.append(RunRow(curve.name, "", (), "published under another protocol", curve=curve))
    return rows


def _members(workspace: Workspace, top: RunRow) -> list[RunRow]:
    if top.result or top.method is None:
        return []
    by_checkpoint = [result for checkpoint in top.method.checkpoints for result in checkpoint.results]
    rows = []
    for result in by_checkpoint:
        name = ", ".join(filter(None, result.run.spec.place))
        name += " (baseline)" * (result.run.variant_id == workspace.project.baseline)
        rows.append(
            replace(_of_run(workspace, result), name=name, is_member=True, has_two_lines=bool(workspace.filtered))
        )
    return rows


def _of_method(workspace: Workspace, method: Method) -> RunRow:
    shown, baseline = workspace.shown, workspace.shown.evaluation.baseline_method
    values = tuple(map(method.score, HEADLINE)) if method.scores else ()
    oracle = f"oracle: the best of {method.granularity_count} maps" if method.is_oracle else ""
    details = [oracle, method.repeats_text, method.checkpoint_text + " (fixed)" * bool(method.fixed)]
    beneath = tuple("" if (std := method.std(measure)) is None else f"±{std:.3f}" for measure in HEADLINE)
    is_partial = any(result.is_partial for result in method.results)
    filtered = [workspace.filtered.get(sample.name) for sample in method.samples]
    if is_partial or not method.scores:
        details, beneath = [count_text(len(method.results), "run"), "scoring…" * is_partial], ()
    elif filtered and all(filtered):
        columns = ([getattr(scores, measure) for scores in filtered] for measure in HEADLINE)
        beneath = tuple(score_text(None if None in column else statistics.fmean(column)) for column in columns)
        details = ["the filtered images"]
    elif baseline is method:
        details.insert(0, "baseline")
    if unscored := sum(bool(result.run.error or result.run.questions) for result in method.results):
        details.insert(0, f"{unscored} without a score")
    return RunRow(
        f"{method.name} (oracle)" if method.is_oracle else method.name,
        method_colour(method),
        values,
        " · ".join(filter(None, details)) or count_text(len(method.results), "run"),
        beneath if any(beneath) else (),
        is_final=not is_partial and not workspace.scoreboard.is_stale,
        warns=bool(unscored) or any(result.warnings for result in method.chosen),
        is_hidden=shown.evaluation.is_hidden(method),
        method=method,
        is_unfolded=shown.is_unfolded(method),
    )


def _of_run(workspace: Workspace, result: RunResult) -> RunRow:
    shown = workspace.shown
    method = shown.evaluation.method_of(result)
    row = RunRow(method.title, shown.colour_of(result), (), "", warns=True, result=result, method=method)
    if result.run.questions:
        return replace(row, details="no score until a question is answered")
    if result.run.error:
        return replace(row, details="cannot be scored; click for the reason")
    details, beneath = _run_details(workspace, result)
    if result.warnings:
        details.insert(0, count_text(len(result.warnings), "note"))
    return replace(
        row,
        values=tuple(map(result.score, HEADLINE)) if result.scores else (),
        details=" · ".join(details),
        beneath=beneath,
        is_final=not result.is_partial and not workspace.scoreboard.is_stale,
        warns=bool(result.warnings),
        is_hidden=shown.is_hidden(result),
    )


def _run_details(workspace: Workspace, result: RunResult) -> tuple[list[str], tuple[str, ...]]:
    scores, baseline = result.scores, workspace.shown.evaluation.baseline_method
    if result.is_partial:
        return [f"{len(result.images):,} of {result.expected:,} so far"], ()
    if scores is None:
        return [] if result.failures else [_why_unscored(workspace, result)], ()
    if filtered := workspace.filtered.get(result.name):
        figures = (score_text(getattr(filtered, measure)) for measure in HEADLINE)
        return [f"the {filtered.image_count:,} filtered"], tuple(figures)
    is_baseline = baseline is not None and baseline.results == (result,)
    if baseline and not is_baseline and {sample.images for sample in baseline.samples} == {result.images}:
        pairs = ((result.score(measure), baseline.score(measure)) for measure in HEADLINE)
        return ["to the baseline"], tuple(
            "" if new is None or old is None else f"{new - old:+z.3f}" for new, old in pairs
        )
    reach = "one point" if result.run.binary else f"R {recall_range(scores)}"
    reach = f"AP only over {reach}" if is_ap_cut_short(scores) else reach
    return [*["baseline"] * is_baseline, count_text(len(result.images), "image"), nms_text(result), reach], ()


def _why_unscored(workspace: Workspace, result: RunResult) -> str:
    if workspace.dataset.scored and not workspace.scoreboard.is_final:
        return "scoring…"
    return "no drawing is marked as done" if result.by_image else "no ground truth to score against"
