"""The report as one HTML file that loads nothing."""

import base64

import jinja2

from edgestudio.files.folders import resource
from edgestudio.report.documents.blocks import Report


def html_report(report: Report) -> bytes:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    template = environment.from_string(resource("report.html").read_text("utf-8"))
    page = template.render(
        title=report.title,
        sections=report.sections,
        blocks=[(type(block).__name__, block) for block in report.blocks],
        plot_url=lambda plot: _data_url("image/svg+xml", plot.rendered("svg")),
        picture_url=lambda picture: _data_url("image/jpeg", picture.jpeg()),
    )
    return page.encode(errors="replace")


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
