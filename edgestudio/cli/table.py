from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from edgestudio.cli import options as shared
from edgestudio.cli.terminal import batch_with_progress, tell, tell_note
from edgestudio.core.messages import InputError


@click.command("table")
@click.argument("results", metavar="[NAME=]RESULT...", nargs=-1, required=True)
@click.option("--report", multiple=True, metavar="PATH", help="Write it as .tex, .csv, .md or .html.")
@click.option("--caption", metavar="TEXT", help="In place of the protocol and the notes.")
@click.option("--label", metavar="KEY", help="For LaTeX's \\ref.")
@shared.published_option
@shared.work_options
def command(results: tuple[str, ...], report: tuple[str, ...], **options: Any) -> None:
    """One table over several data sets. Each RESULT is a project or the JSON of `evaluate`; a row is a run's name.

    Where the first is a project, the table is set up as it is there.
    """
    from edgestudio.files.inputs import Inputs
    from edgestudio.files.writing import write_file
    from edgestudio.project.given_paths import named_path
    from edgestudio.project.imported import unplaced_notes, with_imports
    from edgestudio.project.model import Project
    from edgestudio.project.setups import setups_of
    from edgestudio.project.storage.project_file import EXTENSION, read_project
    from edgestudio.report.export import parse_target, require_target
    from edgestudio.report.tables.arranging import paper_table
    from edgestudio.report.tables.forms import plain_table, table_file
    from edgestudio.report.tables.sheets import read_sheets, result_inputs, with_published_rows

    given = list(map(named_path, results))
    names, paths = [name.removesuffix(EXTENSION) for name, _ in given], [Path(path) for _, path in given]
    if len(set(names)) < len(names):
        raise InputError(f"Two results are both called {max(names, key=names.count)}. Name them, as in NAME=RESULT.")
    targets = [parse_target(text, Project(), "table") for text in report]
    first = read_project(paths[0])[0] if paths[0].suffix == EXTENSION else Project()
    quoted = with_imports(Project(), (), options["published"]).quoted_files
    inputs = Inputs(frozenset([*map(Path, quoted), *(file for path in paths for file in result_inputs(path))]))
    for target in targets:
        if target.form != "table":
            raise InputError(f"{target.path}: this command writes only a table. Use .tex, .csv, .md or .html.")
        require_target(target, inputs)
    setup = replace(setups_of(first).table, **{key: options[key] for key in ("caption", "label") if options[key]})
    with batch_with_progress(options) as batch:
        sheets = [sheet for pair in zip(names, paths, strict=True) for sheet in read_sheets(*pair, batch, setup.costs)]
    if protocols := [sheet.protocol for sheet in sheets if sheet.name == names[0] and sheet.protocol]:
        first = with_imports(first.with_protocols(protocols, protocols[0]), (), options["published"])
    table = paper_table(with_published_rows(sheets, first), setup)
    click.echo(f"{plain_table(table)}\n\n{table.remarks or table.caption} {table.footnote}".rstrip())
    for note in unplaced_notes(first, names):
        tell_note(note, "")
    for target in targets:
        write_file(target.path, table_file(table, target.suffix), inputs)
        tell(f"Wrote {target.path}")
