"""How each kind of evaluation is written. The kind is chosen here, once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from edgestudio.evaluation.plan import SIDE_BY_SIDE
from edgestudio.project.model import Project
from edgestudio.report.boxes.tables import boxes_json, boxes_text
from edgestudio.report.data.json_form import evaluation_json
from edgestudio.report.tables.printed import evaluation_text
from edgestudio.report.tables.sheets import TABLE_ANALYSES

if TYPE_CHECKING:
    from edgestudio.report.documents.blocks import Report
    from edgestudio.report.paper import Paper

FIGURE_SUFFIXES = (".svg", ".png", ".pdf")


@dataclass(frozen=True)
class Form:
    suffixes: tuple[str, ...]  # none for a folder
    analyses: tuple[str, ...] = ()  # what it shows beyond the scores


FORMS = {  # the first form that takes a suffix is its default
    "report": Form((".html", ".htm", ".pdf"), ("intervals", "agreement", "diagnosis of the best", SIDE_BY_SIDE)),
    "figure": Form(FIGURE_SUFFIXES, ("agreement",)),
    "summary": Form((".csv",)),
    "images": Form((".csv",)),
    "thresholds": Form((".csv",)),
    "json": Form((".json",), ("differences", "slices", SIDE_BY_SIDE)),
    "table": Form((".tex", ".csv", ".md", ".html"), TABLE_ANALYSES),
    "strip": Form((".png", ".pdf", ".svg")),
    "series": Form(FIGURE_SUFFIXES),
    "slices": Form(FIGURE_SUFFIXES),
    "tolerance": Form(FIGURE_SUFFIXES, (SIDE_BY_SIDE,)),
    "benchmark": Form(()),
}


@dataclass(frozen=True)
class Kind:
    forms: Collection[str]
    json: Callable[[Any], dict[str, Any]]
    text: Callable[[Any, Collection[str]], str]  # for the terminal, with the analyses that were asked for
    drawing: Callable[[], tuple[type["Paper"], Callable[..., "Report"]]]  # matplotlib takes a while to import
    usual_forms: dict[str, str] = field(default_factory=dict)  # by suffix, where that is not the first in FORMS


def kind_of(project: Project) -> Kind:
    return _BOXES if project.boxes else _EDGES


def _of_edges() -> tuple[type["Paper"], Callable[..., "Report"]]:
    from edgestudio.report.documents.edge_report import edge_report
    from edgestudio.report.paper import EdgePaper

    return EdgePaper, edge_report


def _of_boxes() -> tuple[type["Paper"], Callable[..., "Report"]]:
    from edgestudio.report.boxes.report import box_report
    from edgestudio.report.paper import BoxPaper

    return BoxPaper, box_report


_EDGES = Kind(FORMS, evaluation_json, evaluation_text, _of_edges)
_BOXES = Kind(
    ("report", "figure", "table", "json"), boxes_json, boxes_text, _of_boxes, {".pdf": "figure", ".csv": "table"}
)
