"""The classes of a data set, and those of them that the project scores."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from natsort import natsorted

from edgestudio.core.messages import InputError, Remedy, examples
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.semantic import benchmark_classes
from edgestudio.files.formats.vector import IGNORE_LABEL
from edgestudio.files.label_images import COLOURED, MOST_CLASSES, EdgeClass, label_text, labels_in
from edgestudio.files.origins import NamedArray, Origin
from edgestudio.files.truth import VOID, is_vector, read_shapes, truth_labels
from edgestudio.project.model import Project

ALL_CLASSES = Remedy("Score all classes", "classes", "all")
WITHOUT_CLASSES = Remedy("Score without classes", "classes", False)
_VOID_BEYOND = 100  # labels that stay below it are class numbers, and 255 beside them is void


def known_classes(project: Project, files: Iterable[TruthFile], void: int | None) -> tuple[EdgeClass, ...]:
    """The classes of the benchmark, or else the labels in the ground truth's files or on its strokes."""
    if project.protocol.benchmark:
        return benchmark_classes(project.protocol.benchmark)
    found = labels_found(files)
    numbers = sorted({label for label in found if isinstance(label, int)} - {0, void})
    names = [label for label in found if isinstance(label, str)]
    if (count := len(numbers) + len(names)) > MOST_CLASSES:
        raise InputError(f"The ground truth has {count:,} labels, over the limit of {MOST_CLASSES} classes.")
    if numbers:
        are_colours = numbers[-1] >= COLOURED
        numbered = enumerate(numbers, 1)
        return tuple(EdgeClass(index if are_colours else label, label_text(label), label) for index, label in numbered)
    drawings = (drawing for work in project.work.values() for drawing in work.drawings.values())
    used = {label for drawing in drawings for label in drawing.stroke_list.labels if label}
    drawn = [label.id for label in project.labels] + natsorted(used)
    names = list(dict.fromkeys([*natsorted(names), *drawn]))
    are_numbers = all(name.isdecimal() and int(name) for name in names)
    return tuple(EdgeClass(int(name) if are_numbers else index, name) for index, name in enumerate(names, 1))


def labels_found(files: Iterable[TruthFile]) -> set[int | str]:
    found: set[int | str] = set()
    for file in files:
        with suppress(InputError):  # reported when it is scored
            path = file.path
            found |= _labels_in(path) if isinstance(path, NamedArray) else _remembered_labels(path, signature(path))
    return found


def void_among(labels: set[int | str]) -> int | None:
    others = [label for label in labels if isinstance(label, int) and label not in (0, VOID)]
    return VOID if VOID in labels and others and max(others) < _VOID_BEYOND else None


def chosen_classes(project: Project, known: tuple[EdgeClass, ...]) -> tuple[EdgeClass, ...]:
    """The classes that the project scores. A number that the ground truth lacks is a class without ground truth."""
    words = [word.strip() for word in (project.data.classes or "all").split(",") if word.strip()]
    if not known:
        raise InputError("The ground truth has no classes: no label but 0, and no labelled stroke.", WITHOUT_CLASSES)
    if [word.casefold() for word in words] in ([], ["all"]):
        return known
    named = {name.casefold(): cls for cls in known for name in (cls.name, project.label_name(cls.name), str(cls.id))}
    is_open = not project.protocol.benchmark and all(edge_class.label == edge_class.id for edge_class in known)
    chosen = set()
    for word in words:
        if word.isdecimal() and is_open and 0 < int(word) < 65536:
            chosen.add(EdgeClass(int(word), str(int(word)), int(word)))
        elif (key := str(int(word)) if word.isdecimal() else word.casefold()) in named:
            chosen.add(named[key])
        else:
            raise InputError(f"There is no class {word}. The classes are {classes_text(known, 24)}.", ALL_CLASSES)
    return tuple(sorted(chosen, key=lambda edge_class: edge_class.id))


def classes_text(classes: Iterable[EdgeClass], most: int = 6) -> str:
    return examples([cls.name if cls.name == str(cls.id) else f"{cls.id} {cls.name}" for cls in classes], most)


@lru_cache(maxsize=100_000)
def _remembered_labels(origin: Origin, _signature: object) -> frozenset[int | str]:
    return _labels_in(origin)


def _labels_in(origin: Origin) -> frozenset[int | str]:
    if is_vector(origin):
        return frozenset(shape.label for shape in read_shapes(origin).shapes) - {"", IGNORE_LABEL}
    return frozenset(label for labels in truth_labels(origin) for label in labels_in(labels))
