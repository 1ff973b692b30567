"""The lines of the runs table: runs, the groups that their seeds make, and imported curves."""

from dataclasses import dataclass

from natsort import natsorted

from edgestudio.core.messages import count_text
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.evaluation.edges.families import groups_of
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.render.colours import run_colour
from edgestudio.report.tables.scores import nms_text, recall_range
from edgestudio.report.tables.table import score_text
from edgestudio.workspace.workspace import Workspace

HEADER = ("Run", "ODS", "OIS", "AP")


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

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(map(score_text, self.values))


def run_rows(workspace: Workspace, text: str, sort: str | None) -> list[RunRow]:
    """The rows whose name holds the text. The groups come last, so that a score which arrives moves no row."""
    evaluation = workspace.shown.evaluation
    rows = [_of_result(workspace, result) for result in evaluation.results]
    for position, curve in enumerate(workspace.project.curves, len(workspace.shown.results)):
        colour, values = run_colour(position), (curve.ods, curve.ois, curve.ap_in(evaluation.protocol.ap_form))
        rows.append(RunRow(curve.name, colour, values, "imported; its protocol is not known", curve=curve))
    for group in groups_of(evaluation.results):
        deviations = tuple("" if (std := group.std(measure)) is None else f"±{std:.3f}" for measure in HEADLINE)
        details = f"mean of {count_text(len(group.members), 'seed')}"
        rows.append(RunRow(group.name, "", tuple(map(group.mean, HEADLINE)), details, deviations))
    rows = [row for row in rows if text.strip().casefold() in row.name.casefold()]
    if sort in HEADER[1:]:
        index = HEADER.index(sort) - 1
        return sorted(rows, key=lambda row: -(row.values[index] or 0) if row.values else 1)
    return natsorted(rows, key=lambda row: row.name.casefold()) if sort else rows


def _of_result(workspace: Workspace, result: RunResult) -> RunRow:
    colour, is_hidden = workspace.shown.colour_of(result), workspace.shown.is_hidden(result)
    if result.run.questions:
        return RunRow(result.name, colour, (), "no score until a question is answered", warns=True, result=result)
    if result.run.error:
        return RunRow(result.name, colour, (), "cannot be scored; click for the reason", warns=True, result=result)
    values = tuple(result.score(measure) for measure in HEADLINE) if result.scores else ()
    details, beneath = _second_line(workspace, result)
    if result.warnings:
        details.insert(0, count_text(len(result.warnings), "note"))
    is_final = not result.is_partial and not workspace.scoreboard.is_stale
    return RunRow(
        result.name, colour, values, " · ".join(details), beneath, is_final, bool(result.warnings), is_hidden, result
    )


def _second_line(workspace: Workspace, result: RunResult) -> tuple[list[str], tuple[str, ...]]:
    scores, baseline = result.scores, workspace.shown.evaluation.baseline
    if result.is_partial:
        return [f"{len(result.images):,} of {result.expected:,} so far"], ()
    if scores is None:
        missing = "no drawing is marked as done" if result.by_image else "no ground truth to score against"
        return [] if result.failures else [missing], ()
    if filtered := workspace.filtered.get(result.name):
        figures = (score_text(getattr(filtered, measure)) for measure in HEADLINE)
        return [f"the {filtered.image_count:,} filtered"], tuple(figures)
    if baseline and baseline is not result and baseline.scores:
        pairs = ((result.score(measure), baseline.score(measure)) for measure in HEADLINE)
        return ["to the baseline"], tuple(
            "" if new is None or old is None else f"{new - old:+z.3f}" for new, old in pairs
        )
    reach = "one point" if result.run.binary else f"R {recall_range(scores)}"
    lead = ["baseline"] if baseline is result else []
    return [*lead, count_text(len(result.images), "image"), nms_text(result), reach], ()
