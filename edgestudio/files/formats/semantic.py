"""The truth files of SBD (Hariharan et al., 2011) and Cityscapes (Cordts et al., 2016)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import mask_of, shape_of
from edgestudio.core.masks.boundaries import disc_rule
from edgestudio.core.masks.framing import Framing, framed_labels
from edgestudio.core.messages import InputError, examples, size_text
from edgestudio.files.decoding import decoding
from edgestudio.files.formats.images import read_image
from edgestudio.files.formats.matlab import read_matlab
from edgestudio.files.label_images import EdgeClass, label_text, labels_in, labels_of
from edgestudio.files.recent import Recent

_SBD_NAMES = (
    "aeroplane bicycle bird boat bottle bus car cat chair cow diningtable dog horse motorbike person pottedplant sheep "
    "sofa train tvmonitor"
)
_CITYSCAPES_LABELS = {
    **{"road": 7, "sidewalk": 8, "building": 11, "wall": 12, "fence": 13, "pole": 17, "traffic light": 19},
    **{"traffic sign": 20, "vegetation": 21, "terrain": 22, "sky": 23, "person": 24, "rider": 25, "car": 26},
    **{"truck": 27, "bus": 28, "train": 31, "motorcycle": 32, "bicycle": 33},
}
SBD_CLASSES = tuple(EdgeClass(number, name, number) for number, name in enumerate(_SBD_NAMES.split(), 1))
CITYSCAPES_CLASSES = tuple(EdgeClass(number, *named) for number, named in enumerate(_CITYSCAPES_LABELS.items(), 1))
SBD_VARIABLES = ("GTcls", "GTinst")
_CITYSCAPES_IGNORED = (2, 3)  # the rectification border, and what lies out of the region of interest


@dataclass(frozen=True)
class ClassTruth:
    """All classes of one image, in the benchmark's frame unless its boundaries are thinned before they are cropped."""

    labels: np.ndarray
    pixels: np.ndarray
    owners: np.ndarray  # for each of the pixels, the label whose boundary it is on

    @property
    def size(self) -> int:
        return self.labels.nbytes + self.pixels.nbytes + self.owners.nbytes


def benchmark_classes(benchmark: str) -> tuple[EdgeClass, ...]:
    return CITYSCAPES_CLASSES if benchmark.startswith("cityscapes") else SBD_CLASSES


def known_labels(benchmark: str) -> set[int]:
    """255 is void in both, and Cityscapes' licence plate where −1 was saved in a byte."""
    return {*range(34 if benchmark.startswith("cityscapes") else 21), 255}


def class_boundary(path: Path, instances: Path | None, benchmark: str, label: int) -> tuple[np.ndarray, np.ndarray]:
    """One class's boundary and its mask, in the benchmark's frame."""
    truth = _recent.get((path, benchmark), (path, instances), lambda: _read(path, instances, benchmark))
    edges = mask_of(truth.pixels[truth.owners == label], shape_of(truth.labels))
    if benchmark in ("seal-sbd", "cityscapes") and edges.any():
        edges = thin(edges)
    framing: Framing = "cropped" if benchmark == "seal-sbd" else "whole"
    return framed_labels(edges, framing), framed_labels(truth.labels == label, framing)


def _read(path: Path, instances: Path | None, benchmark: str) -> ClassTruth:
    if not benchmark.startswith("cityscapes"):
        return _read_sbd(path, "GTinst" if benchmark == "seal-sbd" else "GTcls")
    if instances is None:
        raise InputError(f"{path} has no _instanceIds.png beside it, and Cityscapes' boundaries part the instances.")
    labels, numbers = (labels_of(file, read_image(file)) for file in (path, instances))
    if labels.shape != numbers.shape:
        raise InputError(f"{instances} is {size_text(numbers.shape)}, and {path} {size_text(labels.shape)}.")
    _require_known(path, labels, benchmark)
    halved = framed_labels(labels, "halved").astype(np.uint8)
    if benchmark == "cityscapes":
        return ClassTruth(halved, *disc_rule(halved, framed_labels(numbers, "halved"), _CITYSCAPES_IGNORED, 1))
    pixels, owners = disc_rule(labels.astype(np.uint8), numbers, _CITYSCAPES_IGNORED, 2)
    ys, xs = np.divmod(pixels, labels.shape[1])
    is_kept = (ys & xs & 1).astype(bool)
    return ClassTruth(halved, (ys // 2 * halved.shape[1] + xs // 2)[is_kept], owners[is_kept])


def _read_sbd(path: Path, variable: str) -> ClassTruth:
    contents = read_matlab(path) if path.suffix.lower() == ".mat" else {}
    if variable not in contents:
        raise InputError(f"{path} holds no {variable}. This protocol reads SBD's folder {variable[2:]}.")
    with decoding(path, f"SBD's {variable}"):
        record = contents[variable]
        planes = record["Boundaries"] if isinstance(record["Boundaries"], list) else [record["Boundaries"]]
        labels = np.ascontiguousarray(record["Segmentation"])
        owners = np.arange(1, len(planes) + 1)
        if variable == "GTinst":
            categories = np.ravel(record["Categories"]).astype(int)
            labels = np.append(0, categories)[labels]
            owners = owners if _is_by_class(planes, categories) else categories
            if len(planes) != len(owners) and len(owners):
                raise InputError(f"{path} has {len(planes)} boundaries for {len(owners)} instances. Save it again.")
        _require_known(path, np.append(labels_in(labels), owners).astype(int)[None], "sbd")
        pixels = [np.ravel_multi_index(plane.nonzero(), labels.shape) for plane in planes[: len(owners)]]
        flat = np.concatenate([np.empty(0, np.int64), *pixels])
        return ClassTruth(labels.astype(np.uint8), flat, np.repeat(owners, list(map(len, pixels))))


def _is_by_class(planes: list[Any], categories: np.ndarray) -> bool:
    """SBD has boundaries for each instance, and SEAL for each class. Twenty instances leave none of theirs empty."""
    if len(planes) != len(SBD_CLASSES):
        return False
    filled = {number for number, plane in enumerate(planes, 1) if len(plane.nonzero()[0])}
    return len(categories) != len(planes) or filled <= set(categories.tolist())


def _require_known(path: Path, labels: np.ndarray, benchmark: str) -> None:
    if unknown := [label_text(label) for label in labels_in(labels) if label not in known_labels(benchmark)]:
        raise InputError(f"{path} holds labels that {benchmark} does not have: {examples(unknown, 6)}. Check the file.")


_recent = Recent[ClassTruth](lambda truth: truth.size, 100_000_000)
