"""The lengths of the strokes of every annotator, as CSV."""

from collections import Counter
from collections.abc import Iterator

from edgestudio.evaluation.engine.batch import Batch
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.work.importing import drawings_of
from edgestudio.project.work.lengths import stroke_lengths
from edgestudio.project.work.strokes import Stroke
from edgestudio.report.data.csv_forms import csv_bytes

_LENGTHS = ("length_px", "length_mm")


def strokes_csv(project: Project, dataset: Dataset, batch: Batch) -> bytes:
    rows = [
        (*place, *stroke.points[0], "" if stroke.filled else stroke.width, *_in_both_units(project, length))
        for place, stroke, length in _measured(project, dataset, batch)
    ]
    return csv_bytes(("image", "annotator", "label", "start_x", "start_y", "width_px", *_LENGTHS), rows)


def totals_csv(project: Project, dataset: Dataset, batch: Batch) -> bytes:
    """By image and label. The rows with no image are the totals over all of them."""
    counts, lengths = Counter[tuple[str, str, str]](), dict[tuple[str, str, str], float]()
    for place, _, length in _measured(project, dataset, batch):
        for key in (place, ("", *place[1:])):
            counts[key] += 1
            lengths[key] = lengths.get(key, 0) + length
    rows = [(*key, counts[key], *_in_both_units(project, lengths[key])) for key in sorted(counts)]
    return csv_bytes(("image", "annotator", "label", "strokes", *_LENGTHS), rows)


def _measured(project: Project, dataset: Dataset, batch: Batch) -> Iterator[tuple[tuple[str, str, str], Stroke, float]]:
    for image in batch.in_order("Measuring", list(dataset.truth)):
        drawings = drawings_of(dataset.truth[image])
        for annotator, name in project.annotator_names(drawings).items():
            strokes = drawings[annotator].traced().strokes
            for stroke, length in zip(strokes, stroke_lengths(strokes, drawings[annotator].shape), strict=True):
                yield (image, name, project.label_name(stroke.label)), stroke, length


def _in_both_units(project: Project, pixels: float) -> tuple[float, float | str]:
    return round(pixels, 2), float(f"{pixels * project.mm_per_pixel:.6g}") if project.mm_per_pixel else ""
