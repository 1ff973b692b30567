"""A run's maps of each class: in folders, as the planes of an array, or as the labels of one image."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import InputError, Remedy, count_text
from edgestudio.files.predictions import PRED_AS_REGIONS, Selection, plane_count
from edgestudio.project.data.classes import classes_text
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.options import MapOptions
from edgestudio.project.runs.maps import MapSource, StoredMap
from edgestudio.project.runs.run import Run, RunSpec


def run_of_folders(spec: RunSpec, dataset: Dataset, folders: dict[int, Path], pair: Callable[[str], list[Run]]) -> Run:
    if lacking := [edge_class for edge_class in dataset.classes if edge_class.id not in folders]:
        present = ",".join(str(edge_class.id) for edge_class in dataset.classes if edge_class.id in folders)
        raise InputError(
            f"{spec.source.text} has no edge maps of class {classes_text(lacking, 24)}. "
            f"Add a folder such as class_{lacking[0].id:03}.",
            *([Remedy("Score the classes that it has", "classes", present)] if present else []),
        )
    by_class = {}
    for edge_class in dataset.classes:
        folder = folders[edge_class.id]
        run, *variants = pair(str(folder))
        if variants:
            raise InputError(f"{folder} holds several edge maps of each image. Keep one in each class's folder.")
        if run.error:
            raise run.error
        by_class[edge_class.id] = run
    return joined(by_class)


def run_of_planes(run: Run, options: MapOptions, dataset: Dataset) -> Run:
    """Splits a run into classes by its arrays' planes, or by label. The survey settles the labels' numbering."""
    if run.error:
        return run
    if options.pred_regions:
        labels = {edge_class.id: edge_class.label or edge_class.id for edge_class in dataset.classes}
        return with_selections(run, {number: Selection(options.pred_key, label=labels[number]) for number in labels})
    first = next(iter(run.maps.values())).origin
    count = plane_count(first, options.pred_key)
    known = sorted({edge_class.id for edge_class in (*dataset.known_classes, *dataset.classes)})
    if count == 1 and len(dataset.classes) == 1:
        return joined({dataset.classes[0].id: run})
    if count == known[-1]:
        planes = {number: number - 1 for number in known}
    elif count == len(known):
        planes = {number: index for index, number in enumerate(known)}
    else:
        raise InputError(
            f"{first} has {count_text(count, 'plane')}, and the ground truth has {len(known)} classes"
            f"{'' if len(known) == known[-1] else f', numbered up to {known[-1]}'}. Save a plane for each class, "
            "with none for the background, or folders such as class_001.",
            PRED_AS_REGIONS,
        )
    numbers = [edge_class.id for edge_class in dataset.classes]
    return with_selections(run, {number: Selection(options.pred_key, plane=planes[number]) for number in numbers})


def with_selections(run: Run, selections: Mapping[int, Selection]) -> Run:
    stored = {image: source for image, source in run.maps.items() if isinstance(source, StoredMap)}
    by_class = {}
    for number, selection in selections.items():
        maps: dict[str, MapSource] = {image: replace(source, selection=selection) for image, source in stored.items()}
        by_class[number] = replace(run, by_class={}, maps=maps)
    return joined(by_class)


def joined(by_class: dict[int, Run]) -> Run:
    """The run that stands for all its classes. It has the images that every class has."""
    first, *others = by_class.values()
    sources = {image: source for image, source in first.maps.items() if all(image in run.maps for run in others)}
    notes = {note.code: note for run in reversed(by_class.values()) for note in run.notes}
    cut = {number: replace(run, maps={image: run.maps[image] for image in sources}) for number, run in by_class.items()}
    return replace(first, maps=sources, notes=tuple(notes.values()), by_class=cut)


def class_run(run: Run, number: int) -> Run:
    """The run with the maps of one class only. It keeps the whole run's name and findings."""
    return replace(run, maps=run.by_class.get(number, run).maps, by_class={})
