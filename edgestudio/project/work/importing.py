"""Ground truth from files as drawings: an image's own, and a colleague's export."""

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
    """A colleague's exported ground truth, as a project that can be merged. Its annotators are all added ones."""
    images = list(dataset.truth)
    files = find_truth(source, Partners.of(ids=images), None).files
    paired = next(iter(variants(images, files).values()), {})
    if not paired:
        raise InputError(f"No file in {source} ({examples(list(files))}) has the name of an image of this project.")
    work, annotators = {}, dict[str, Annotator]()
    reading, folder = truth_reading(DataSpec(), files), default_name(source)
    for image in in_order(list(paired)):
        theirs = drawings_of(TruthSource(image, tuple(files[paired[image]]), reading))
        shape, truth = image_size(dataset, image), dataset.truth[image]
        if (size := next(iter(theirs.values())).shape) != shape:
            raise InputError(f"{files[paired[image]][0].path} is {size_text(size)}, not {size_text(shape)}.")
        check_annotators(f"With these, the image {image}", len(truth.imported()) + len(theirs))
        ids = {name: added_annotator(f"exported/{name}") for name in theirs}
        annotators |= {ids[name]: Annotator(f"{folder} {name}") for name in theirs}
        work[dataset.attachment.images[image].key()] = ImageWork(drawings={ids[name]: theirs[name] for name in theirs})
    return Project(work=work, annotators=annotators if len(annotators) > 1 else dict.fromkeys(annotators, Annotator()))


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
