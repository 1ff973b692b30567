from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError
from edgestudio.project.flags import command_text

if TYPE_CHECKING:
    from edgestudio.detectors.pipeline import Pipeline


@click.command("tune", cls=Command)
@shared.project_argument
@shared.data_options
@click.option("--test-images", metavar="PATH", help="Other photos, on which the setting found is scored.")
@click.option("--test-gt", metavar="PATH", help="Their ground truth.")
@click.option("--detector", "text", metavar="TEXT", help="A pipeline. The numbers that it leaves unset are searched.")
@click.option("--channel", metavar="NAME", help="Short for --detector canny:channel=NAME.")
@click.option("--white", metavar="N", help="Short for --detector canny:white=N.")
@shared.protocol_options
@shared.work_options
@shared.json_option
def command(
    project_file: Path | None, test_images: str | None, test_gt: str | None, text: str | None, **options: Any
) -> None:
    """Search Canny's sigma, low and high, or the numbers of another --detector."""
    from edgestudio.core.options import absolute
    from edgestudio.detectors.canny import RATIOS, SIGMAS
    from edgestudio.detectors.pipeline import Pipeline
    from edgestudio.evaluation.tuning import axes_of, best_trial, is_plain_canny, open_for_search, score_setting, tune
    from edgestudio.project.arguments import detector_text
    from edgestudio.project.model import Project
    from edgestudio.report.data.json_form import json_text, notes_json, protocol_json
    from edgestudio.report.tables.scores import trials_table
    from edgestudio.report.tables.table import Table, score_text

    project = shared.project_from(project_file, options)
    if project.is_empty or (test_images and not test_gt):
        raise InputError("Give --images and --gt to tune on. To score on others, add --test-images and --test-gt.")
    spelled = ",".join(f"{key}={options[key]}" for key in ("channel", "white") if options[key])
    if text and spelled:
        raise InputError(f"--detector has its own settings. Write {spelled} into its text.")
    text = text or detector_text("canny", spelled)
    start = Pipeline.parse(text)
    axes, sets = axes_of(start, text), {"tuned": project.data}
    if test_gt:
        photos = absolute(test_images) if test_images else project.data.images
        sets["test"] = replace(project.data, gt=absolute(test_gt), images=photos)
        open_for_search(Project(sets["test"]), start)  # refused now, not after the search
    with batch_with_progress(options) as batch:
        trials = tune(project, start, axes, batch, tries_automatic="auto=" not in text.replace(" ", ""))
        best = best_trial(trials).pipeline
        evaluations = {name: score_setting(project, data, best, batch) for name, data in sets.items()}
    document: dict[str, Any] = _setting_json(best) | {
        "protocol": protocol_json(evaluations["tuned"]),
        "trials": [_setting_json(trial.pipeline) | {"f": trial.f} for trial in trials.values()],
    }
    cells = {cell: score_text(trial.f) for cell, trial in trials.items()}
    if is_plain_canny(axes):
        rows = [[f"{sigma:g}", *(cells.get((i, j), "") for j in range(len(RATIOS)))] for i, sigma in enumerate(SIGMAS)]
        table = Table(("sigma \\ ratio", *map(str, RATIOS)), rows)
    else:
        table = trials_table(start, axes, trials)
    lines = [str(table), "", f"Best: --detector {command_text([best.text])}"]
    for name, evaluation in evaluations.items():
        (result,) = evaluation.results
        assert result.setting is not None and result.scores is not None
        document[name] = asdict(result.setting) | {"scores": asdict(result.scores), "notes": notes_json(result.notes)}
        if evaluation.project.data == project.data:
            which = "the images that it was tuned on, which flatters it"
        else:
            which = "the test images, at that setting"
        lines.append(f"On {which}: {result.setting}  (ODS {result.scores.ods:.3f}; {evaluation.data_text})")
        for note in result.notes:
            tell_note(note)
    lines.append(f"Protocol {evaluations['tuned'].protocol_text}")
    click.echo(json_text(document) if options["as_json"] else "\n".join(lines))


def _setting_json(pipeline: "Pipeline") -> dict[str, object]:
    if len(pipeline.steps) == 1 and (canny := pipeline.canny):
        numbers = {key: getattr(canny, key) for key in ("sigma", "ratio", "low", "high")}
        return numbers | {"canny": canny.text, "detector": pipeline.text}
    return {"detector": pipeline.text}
