"""Brings other people's curves and figures into a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import Note, examples
from edgestudio.core.protocol import Protocol
from edgestudio.files.formats.benchmark_text import ImportedCurve, benchmark_paths, is_lone_summary, read_curve
from edgestudio.files.formats.published import CITATION, METHOD, Record, plain, read_records
from edgestudio.project.given_paths import named_path
from edgestudio.project.model import Project
from edgestudio.project.published import PublishedRow, by_title, home_of, published_row, require_distinct
from edgestudio.project.setups import curve_key


def with_curves(project: Project, paths: Sequence[Path], name: str | None = None) -> Project:
    """A curve is added once, whether it is given itself, by its summary or by its folder. A lone summary is a row."""
    lone = list(filter(is_lone_summary, paths))
    curves = list(dict.fromkeys(read_curve(path) for path in paths if path not in lone))
    is_alone = len(curves) + len(lone) == 1
    for curve in curves:
        named = _named(curve.name, name, is_alone)
        curve = replace(curve, name=named, protocol=project.protocols[0])
        project = replace(project, curves=tuple(dict.fromkeys([*project.curves, curve])))
    return with_published(project, lone, name, is_alone)


def with_published(project: Project, paths: Sequence[Path], name: str | None = None, is_alone: bool = True) -> Project:
    """A row takes the place of one with the same name, data set and protocol."""
    for path in paths:
        records = read_records(path)
        is_only = is_alone and len(paths) == len(records) == 1
        records = [record | {METHOD: _named(record.get(METHOD, ""), name, is_only)} for record in records]
        project, rows = rows_of(project, records, by_title(project.protocols), str(path.absolute()))
        by_place = {row.place: row for row in (*project.published, *rows)}
        project = replace(project, published=tuple(by_place.values()))
    return project


def rows_of(
    project: Project, records: Sequence[Record], protocols: dict[str, Protocol], file: str | None = None
) -> tuple[Project, list[PublishedRow]]:
    """The rows, and the project with their citation keys, which belong to a method and not to one of its rows."""
    rows = []
    for record in records:
        rows.append(published_row({key: text for key, text in record.items() if key != CITATION}, protocols, file))
        if CITATION in record:
            project = project.with_method(curve_key(rows[-1].name), citation=record[CITATION])
    require_distinct(rows)
    return project, rows


def with_imports(project: Project, curves: Sequence[str], published: Sequence[str]) -> Project:
    """Adds what `--curve` and `--published` name, each as `[NAME=]PATH`."""
    for add, texts in ((with_curves, curves), (with_published, published)):
        for text in texts:
            name, path = named_path(text)
            project = add(project, benchmark_paths(path), name if text.startswith(f"{name}=") else None)
    return project


def unplaced_notes(project: Project, other_data_sets: Sequence[str] = ()) -> list[Note]:
    """Says which imported figures stand in no table, because their protocol or their data set is not here."""
    notes = []
    imported: list[ImportedCurve | PublishedRow] = [*project.curves]
    imported += [row for row in project.published if project.is_data_set(row.data_set)]
    if names := [row.name for row in imported if row.protocol and not home_of(row.protocol, project.protocols)]:
        message = f"The figures of {examples(list(dict.fromkeys(names)))} belong to another protocol, and are left out."
        notes.append(Note("other-protocol", message))
    in_table = set(map(plain, [*other_data_sets, *(name for name, _ in project.other_results)]))
    data_sets = dict.fromkeys(row.data_set for row in project.published if not project.is_data_set(row.data_set))
    if names := [name for name in data_sets if plain(name) not in in_table]:
        message = (
            f"The figures for {examples(names)} are left out, since no data set here has that name. A data set is "
            "known by its name in the table, or else by the folders that hold its ground truth."
        )
        notes.append(Note("other-data-set", message))
    return notes


def _named(found: str, given: str | None, is_alone: bool) -> str:
    return found if not given else given if is_alone else f"{given} {found}"
