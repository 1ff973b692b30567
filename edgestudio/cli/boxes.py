from dataclasses import asdict
from pathlib import Path

import click

from edgestudio.cli import options as shared
from edgestudio.core.messages import InputError


@click.command("boxes")
@click.option(
    "--gt", required=True, type=click.Path(path_type=Path), help="COCO JSON with images, categories and boxes."
)
@click.option("--pred", required=True, type=click.Path(path_type=Path), help="COCO results: boxes with scores.")
@click.option("--iou", default=0.5, show_default=True, help="The overlap from which a detection is right.")
@click.option("--report", multiple=True, metavar="PATH", help="Write the classes' PR curves as .svg, .pdf or .png.")
@shared.json_option
def command(gt: Path, pred: Path, iou: float, report: tuple[str, ...], as_json: bool) -> None:
    """Score detected boxes. This is PASCAL VOC's mAP, not COCO's."""
    from edgestudio.core.metrics.boxes import score_boxes
    from edgestudio.files.formats.coco_boxes import read_boxes
    from edgestudio.files.inputs import Inputs
    from edgestudio.files.writing import write_file
    from edgestudio.report.export import parse_target, require_target
    from edgestudio.report.json_form import json_text
    from edgestudio.report.tables import Table, score_text

    targets = [parse_target(text, "figure") for text in report]
    if any(target.form != "figure" for target in targets):
        raise InputError("Boxes are reported as a figure only. Give a path that ends in .svg, .pdf or .png.")
    inputs = Inputs(frozenset((gt, pred)))
    for target in targets:
        require_target(target, inputs)
    data = read_boxes(gt, pred)
    scores = score_boxes(list(data.class_names), data.truth, data.detections, iou)
    if as_json:
        classes = [{"id": key, "name": data.class_names[key], **asdict(one)} for key, one in scores.classes.items()]
        click.echo(
            json_text({"map_area": scores.map_area, "map_voc11": scores.map_voc11, "iou": iou, "classes": classes})
        )
    else:
        rows = [
            [
                data.class_names[key],
                *map(score_text, (one.ap_area, one.ap_voc11, one.bep)),
                str(one.truth),
                str(one.detections),
            ]
            for key, one in scores.classes.items()
        ]
        rows.append([f"mAP (VOC, IoU {iou:g})", score_text(scores.map_area), score_text(scores.map_voc11), "", "", ""])
        click.echo(Table(("Class", "AP area", "AP 11-point", "Break-even", "Truth", "Detections"), rows))
    for target in targets:
        from edgestudio.project.setups import PlotSetup
        from edgestudio.report.figures.chart_figure import chart_figure
        from edgestudio.report.figures.charts import box_chart

        write_file(
            target.path, chart_figure(box_chart(scores, data.class_names), PlotSetup()).file(target.suffix), inputs
        )
