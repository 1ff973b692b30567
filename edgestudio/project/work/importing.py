"""Ground truth from files as drawings: an image's own, and a colleague's export."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.messages import InputError, examples, size_text
from edgestudio.files.decoding import check_annotators
from edgestudio.files.discovery.pairing import variants
from edgestudio.files.discovery.truth_layout import Partners, find_truth
from edgestudio.files.truth import Annotation
from edgestudio.project.data.dataset import Dataset, truth_reading
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.given_paths import default_name
from edgestudio.project.ids import added_annotator
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.work.drawing import Annotator, Drawing, imported_drawing
from edgestudio.project.work.image_work import ImageWork


def read_colleague(dataset: Dataset, source: str, in_order: Callable[[Sequence[str]], Iterable[str]] = iter) -> Project:
    """A colleague's exported ground truth, as a project that can be merged."""
    images = list(dataset.truth)
    files = find_truth(source, Partners.of(ids=images), None).files
    paired = next(iter(variants(images, files).values()), {})
    if not paired:
        raise InputError(f"No file in {source} ({examples(list(files))}) has the name of an image of this project.")
    reading, theirs = truth_reading(DataSpec(), files), dict[str, dict[str, Drawing]]()
    same: dict[tuple[str, str], set[str]] = defaultdict(set)  # by their annotator and ours, where they drew alike
    for image in in_order(list(paired)):
        theirs[image] = drawings_of(TruthSource(image, tuple(files[paired[image]]), reading))
        shape, truth = image_size(dataset, image), dataset.truth[image]
        if (size := next(iter(theirs[image].values())).shape) != shape:
            raise InputError(f"{files[paired[image]][0].path} is {size_text(size)}, not {size_text(shape)}.")
        ours = [*drawings_of(replace(truth, drawings=())).items(), *truth.drawings]
        check_annotators(f"With these, the image {image}", len(dict(ours)) + len(theirs[image]))
        known = [(annotator, drawing.pixel_array.tobytes()) for annotator, drawing in ours]
        for name, drawing in theirs[image].items():
            pixels = drawing.pixel_array.tobytes()
            for annotator in (annotator for annotator, drawn in known if pixels and drawn == pixels):
                same[name, annotator].add(image)
    return _as_project(dataset, theirs, same, default_name(source))


def _as_project(
    dataset: Dataset, theirs: dict[str, dict[str, Drawing]], same: dict[tuple[str, str], set[str]], folder: str
) -> Project:
    """An annotator who is here already must not count twice. Of theirs, only the drawings that differ are offered."""
    counts, ids = Counter(name for drawings in theirs.values() for name in drawings), dict[str, str]()
    for (name, annotator), images in sorted(same.items(), key=lambda item: (-len(item[1]), len(set(item[0])))):
        if (name == annotator or 2 * len(images) >= counts[name]) and annotator not in ids.values():
            ids.setdefault(name, annotator)
    annotators = {}
    for name in counts.keys() - ids.keys():
        ids[name] = added_annotator(f"exported/{name}")
        annotators[ids[name]] = Annotator(f"{folder} {name}" if len(counts) > 1 else None)
    work = {}
    for image, given in theirs.items():
        drawn, drawings = dict(dataset.truth[image].drawings), {}
        for name, drawing in given.items():
            if image not in same.get((name, ids[name]), ()):
                drawings[ids[name]] = drawing
            elif ids[name] in drawn:
                drawings[ids[name]] = drawn[ids[name]]
        work[dataset.attachment.images[image].key()] = ImageWork(drawings=drawings)
    return Project(work=work, annotators=dict(sorted(annotators.items())))


def image_size(dataset: Dataset, image: str) -> Shape:
    """The size of an image according to its own files, whatever was drawn on it."""
    imported = dataset.truth[image].imported()
    if imported:
        return shape_of(next(iter(imported.values())).edges)
    drawn_shape = next((drawing.shape for _, drawing in dataset.truth[image].drawings), None)
    return shape_of(dataset.photos[image].load(drawn_shape))  # a photo with an orientation tag is turned to fit it


def _drawing_of(annotation: Annotation, source: TruthSource) -> Drawing:
    return imported_drawing(annotation, thin(annotation.edges) if source.thinned else annotation.edges, source.reading)


def drawings_of(source: TruthSource, imported: dict[str, Annotation] | None = None) -> dict[str, Drawing]:
    """Every annotator of an image, as the project has revised them or else as the files give them."""
    if source.reading.classes:
        return _labelled_drawings(source) | dict(source.drawings)
    imported, revised = source.imported() if imported is None else imported, dict(source.drawings)
    return {name: revised.get(name) or _drawing_of(imported[name], source) for name in imported} | revised


def _labelled_drawings(source: TruthSource) -> dict[str, Drawing]:
    """The drawings with every class in them, since a drawing replaces all of its annotator's ground truth."""
    drawings: dict[str, Drawing] = {}
    for edge_class in source.reading.classes:
        for name, annotation in replace(source, edge_class=edge_class).imported().items():
            drawing = _drawing_of(annotation, source).traced()
            strokes = (replace(stroke, label=edge_class.name) for stroke in drawing.strokes)
            drawings[name] = drawings.get(name, Drawing(drawing.shape, done=True)).with_strokes(strokes)
    return drawings
