from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.headings import Command
from edgestudio.cli.terminal import batch_with_progress, tell_note
from edgestudio.core.messages import InputError, examples

if TYPE_CHECKING:
    from edgestudio.detectors.taught.examples import Learner
    from edgestudio.evaluation.engine.batch import Batch

NETWORK = "resnet18"


@click.command("teach", cls=Command)
@click.argument("target", metavar="FILE", type=click.Path(path_type=Path))
@shared.data_options
@click.option(
    "--network",
    metavar=f"{NETWORK}|FOLDER",
    help="Learn on a pretrained network, and write FILE.onnx. Its name downloads 47 MB from huggingface.co, once. "
    "A folder holds its model.safetensors.",
)
@shared.protocol_options
@shared.work_options
@shared.json_option
def command(target: Path, network: str | None, **options: Any) -> None:
    """Teach a detector from annotated photos, and estimate its score. `--model FILE` runs it."""
    from edgestudio.evaluation.survey.notes import reading_notes
    from edgestudio.evaluation.survey.questions import open_truth_questions, require_answers
    from edgestudio.evaluation.teaching.learning import estimate_text, teach
    from edgestudio.files.writing import require_writable, write_file
    from edgestudio.project.data.dataset import open_dataset
    from edgestudio.project.inputs import inputs_of
    from edgestudio.report.data.json_form import json_text, notes_json

    project = shared.project_from(None, options)
    if not project.data.gt:
        raise InputError("Give the photos with --images, and their ground truth with --gt.")
    if target.suffix.lower() != (".onnx" if network else ".edgemodel"):
        raise InputError(f"The name {target} must end in .onnx with --network {NETWORK}, and in .edgemodel without.")
    dataset, inputs = open_dataset(project), inputs_of(project)
    require_writable([target], inputs)
    with batch_with_progress(options) as batch:
        require_answers([], open_truth_questions(project, dataset, batch))
        model, used = teach(dataset, project.protocol, _learner(network, batch), batch)
    write_file(target, model.content, inputs)
    record, notes = model.record, reading_notes(project, dataset, used.findings)
    for note in notes:
        tell_note(note)
    if options["as_json"]:
        document = {
            "file": str(target),
            "images": list(record.photos),
            "threshold": record.threshold,
            "held_out": record.held_out and asdict(record.held_out),
            "notes": notes_json(notes),
        }
        click.echo(json_text(document))
        return
    click.echo(f"Wrote {target}, taught on {used.text(project)}: {examples(list(used.findings))}.")
    click.echo(estimate_text(record))
    if record.held_out:
        click.echo(f"Protocol {record.held_out.protocol}")


def _learner(network: str | None, batch: "Batch") -> "Learner":
    from edgestudio.detectors.taught.network.learner import network_learner
    from edgestudio.detectors.taught.network.weights import FILE_NAME, download_weights, weights_folder
    from edgestudio.detectors.taught.trees import TreeLearner

    if not network:
        return TreeLearner()
    if network.lower() == NETWORK and not Path(network, FILE_NAME).exists():
        download_weights(partial(batch.progress, "Downloading the network"), batch.stop)
        return network_learner(weights_folder())
    folder = Path(network).parent if Path(network).name == FILE_NAME else Path(network)
    if not folder.is_dir():
        raise InputError(f"There is no network {network}. Give {NETWORK}, or a folder that holds its {FILE_NAME}.")
    return network_learner(folder.absolute())
