"""A colleague's truth, as further annotators."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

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
from edgestudio.project.ids import ImageKey, new_annotator, unused_name
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.work.attachment import Attachment
from edgestudio.project.work.drawing import Annotator, Drawing, imported_drawing


@dataclass(frozen=True)
class ImportedTruth:
    name: str  # of its folder
    drawings: dict[ImageKey, dict[str, Drawing]]  # by image, then the colleague's name for the annotator
    present: frozenset[str]  # the annotators that those images have already


def read_colleague(
    dataset: Dataset, source: str, in_order: Callable[[Sequence[str]], Iterable[str]] = iter
) -> ImportedTruth:
    images = list(dataset.truth)
    files = find_truth(source, Partners.of(ids=images), None).files
    paired = next(iter(variants(images, files).values()), {})
    if not paired:
        raise InputError(f"No file in {source} ({examples(list(files))}) has the name of an image of this project.")
    drawings, present, reading = {}, set[str](), truth_reading(DataSpec(), files)
    for image in in_order(list(paired)):
        theirs = drawings_of(TruthSource(image, tuple(files[paired[image]]), reading))
        shape, truth = image_size(dataset, image), dataset.truth[image]
        if (size := next(iter(theirs.values())).shape) != shape:
            raise InputError(f"{files[paired[image]][0].path} is {size_text(size)}, not {size_text(shape)}.")
        annotators = {*truth.imported(), *dict(truth.drawings)}
        check_annotators(f"With these, the image {image}", len(annotators) + len(theirs))
        present |= annotators
        drawings[dataset.attachment.images[image].key()] = theirs
    return ImportedTruth(default_name(source), drawings, frozenset(present))


def with_colleague(project: Project, attachment: Attachment, imported: ImportedTruth) -> Project:
    """An import always makes new annotators, whatever they are called."""
    theirs = list(dict.fromkeys(name for drawings in imported.drawings.values() for name in drawings))
    annotators, ids = dict(project.annotators), {}
    for name in theirs:
        taken = project.annotator_names([*imported.present, *project.annotators]).values()
        wanted = imported.name if len(theirs) == 1 else f"{imported.name} {name}"
        ids[name] = new_annotator(annotators)
        annotators[ids[name]] = Annotator(unused_name(f"{wanted} (imported)" if wanted in taken else wanted, taken))
    work, placed = dict(project.work), attachment.attach(project.work)
    for key, drawings in imported.drawings.items():
        old = placed.take(work, key, attachment.image_of(key))
        work[key] = replace(old, drawings=old.drawings | {ids[name]: drawing for name, drawing in drawings.items()})
    return replace(project, work=work, annotators=annotators, use_revisions=True)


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
