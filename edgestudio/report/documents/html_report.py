"""The report as one HTML file that loads nothing."""

import base64
from typing import Any

import jinja2

from edgestudio.files.folders import resource
from edgestudio.report.documents.blocks import Report
from edgestudio.report.figures.plot import Plot, Trace


def html_report(report: Report) -> bytes:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string(resource("report.html").read_text("utf-8"))
    page = template.render(
        title=report.title,
        parts=report.parts,
        linked=[heading for part in report.parts for heading in part],
        blocks=[(type(block).__name__, block) for block in report.blocks],
        drawn=_drawn,
        picture_url=lambda picture: _data_url("image/jpeg", picture.jpeg()),
    )
    return page.encode(errors="replace")


def _drawn(plot: Plot) -> tuple[str, list[dict[str, Any]]]:
    """The plot as a picture, in which no script can run, and what hovering over it shows."""
    svg, figure = plot.drawn("svg")
    traces = [
        {"name": trace.name, "colour": trace.get_color(), "points": trace.in_view()} for trace in figure.findobj(Trace)
    ]
    return _data_url("image/svg+xml", svg), traces


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
