"""A prediction file as one plane of numbers, and that plane at the size of its truth."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edgestudio.core.maps import Shape, as_unit, full_scale, shape_of
from edgestudio.core.messages import ADD_TRUTH, InputError, Remedy, count_text, size_text
from edgestudio.files.formats.containers import array_picture, image_arrays, is_container, read_container
from edgestudio.files.formats.decoded import Decoded, has_label
from edgestudio.files.formats.images import read_image
from edgestudio.files.label_images import labels_of, require_regions
from edgestudio.files.origins import NamedArray, Origin, Stored, file_of
from edgestudio.files.recent import Recent

NEARLY_GREY = 0.04  # the spread between channels, as a share of the range, that compression and colour profiles add


@dataclass(frozen=True)
class Selection:
    """Which part of a file is the map."""

    key: str | None = None
    channel: int | None = None  # counted from 0
    label: int | None = None
    keeps_no_data: bool = False
    plane: int | None = None  # of an array of classes, counted from 0


@dataclass(frozen=True)
class Prediction:
    values: np.ndarray  # as they were saved; `Reading` brings them into [0, 1]
    lossy: bool = False
    is_softmax: bool = False
    is_rotated: bool = False
    no_data: np.ndarray | None = None


WHOLE_FILE = Selection()
PRED_AS_REGIONS = Remedy("Score the regions' outlines", "pred_regions", True)
CROPS = (
    Remedy("Cut padding from the right and the bottom", "crop", "top-left"),
    Remedy("Cut padding from all four sides", "crop", "centre"),
)
_RESIZE = Remedy("Resize it before NMS", "resize", True)
_MOST_PADDING = 256  # pixels, on the side that has less
_recent = Recent[Decoded](lambda decoded: decoded.pixels.nbytes, 200_000_000)


def read_prediction(origin: Origin, selection: Selection = WHOLE_FILE, shape: Shape | None = None) -> Prediction:
    """A picture with an orientation tag is turned if only then it has the shape."""
    saved = _shared(origin, selection.key) if selection.plane is None else _class_plane(origin, selection)
    decoded = saved.fitted(shape)
    no_data = None if selection.keeps_no_data else decoded.no_data
    if selection.channel is not None:
        decoded = Decoded(_channel(origin, decoded.pixels, selection.channel), decoded.lossy)
    if selection.label is not None:
        values = np.multiply(has_label(decoded, selection.label), 255, dtype=np.uint8)
    else:
        values = decoded.pixels.astype(np.uint8) if decoded.pixels.dtype == bool else decoded.pixels
    if no_data is not None:
        values = np.where(no_data if values.ndim == 2 else no_data[..., None], values.dtype.type(0), values)
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"{origin} holds NaN or infinite values. Check the model's output, and save it again.")
    is_softmax = not decoded.has_alpha and _is_softmax(values, no_data)
    if values.ndim > 2:
        values = values[..., 1] if is_softmax else one_plane(origin, replace(decoded, pixels=values))
    if values.dtype not in (np.uint8, np.uint16, np.float64):
        values = values.astype(np.float32)
    return Prediction(np.ascontiguousarray(values), decoded.lossy, is_softmax, saved.orientation != 1, no_data)


def read_labels(origin: Origin, key: str | None, shape: Shape | None = None) -> np.ndarray:
    """A prediction that is a label image."""
    decoded = _shared(origin, key).fitted(shape)
    return require_regions(origin, labels_of(origin, decoded))


def plane_count(origin: Origin, key: str | None) -> int:
    return _class_planes(origin, key).shape[2]


def _class_plane(origin: Origin, selection: Selection) -> Decoded:
    planes = _class_planes(origin, selection.key)
    if not 0 <= (selection.plane or 0) < planes.shape[2]:
        raise InputError(f"{origin} has {count_text(planes.shape[2], 'plane')}, fewer than the run's other files.")
    return Decoded(planes[..., selection.plane or 0])


def _class_planes(origin: Origin, key: str | None) -> np.ndarray:
    """The planes lie along the shortest axis."""
    pixels = np.atleast_3d(_shared(origin, key).pixels)
    return np.moveaxis(pixels, 2 if pixels.shape[2] == min(pixels.shape) else int(np.argmin(pixels.shape)), 2)


def _shared(origin: Origin, key: str | None) -> Decoded:
    """All classes and all protocols take a file in turn, and share its pixels, which must not be changed."""
    if isinstance(origin, NamedArray):
        return array_picture(origin, origin.values)
    return _recent.get((origin, key), [origin], lambda: _as_saved(origin, key))


def is_colour(values: np.ndarray) -> bool:
    if values.ndim == 2 or values.shape[2] < 3:
        return False
    first, second, third = (values[..., channel] for channel in range(3))
    top, bottom = np.maximum(np.maximum(first, second), third), np.minimum(np.minimum(first, second), third)
    span = 255 if values.dtype == np.uint8 else float(top.max()) - min(float(bottom.min()), 0)
    return bool((top - bottom).max() > NEARLY_GREY * span)


def fit_to(
    shape: Shape,
    edge_map: np.ndarray,
    path: Origin,
    *,
    crop: str | None,
    resize: bool,
    transpose: bool,
    are_labels: bool,
) -> tuple[np.ndarray, list[str]]:
    """The map at the truth's size, and the note codes of what was done to it."""
    if shape_of(edge_map) == shape:
        return edge_map, []
    sizes = f"{path} is {size_text(edge_map.shape)}, but its ground truth is {size_text(shape)}"
    done = []
    if _is_swapped(shape_of(edge_map), shape):
        if not transpose:
            raise InputError(
                f"{sizes}: width and height are swapped, and resizing would stretch it. If it was rotated, save it "
                "upright.",
                Remedy("Transpose it", "transpose", True),
            )
        edge_map = np.ascontiguousarray(edge_map.T)
        done.append("transposed")
    margin = min(np.subtract(edge_map.shape, shape))
    if shape_of(edge_map) != shape and crop and margin >= 0:
        return cropped(edge_map, shape, crop), [*done, "cropped"]
    if shape_of(edge_map) != shape:
        if not resize and 0 <= margin < _MOST_PADDING:
            raise InputError(f"{sizes}. It was either padded or stretched.", *CROPS, _RESIZE)
        if not resize:
            raise InputError(f"{sizes}. Save it at that size.", _RESIZE)
        if are_labels:
            edge_map = cv2.resize(edge_map.astype(np.int32), shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        else:
            edge_map = cv2.resize(as_unit(edge_map, np.float32), shape[::-1], interpolation=cv2.INTER_LINEAR)
        done.append("resized")
    return edge_map, done


def cropped(edge_map: np.ndarray, shape: Shape, part: str) -> np.ndarray:
    """Cuts the padding away. Of an odd margin, the centre leaves the larger half at the bottom and the right."""
    top, left = (
        (size - wanted) // 2 if part == "centre" else 0 for size, wanted in zip(edge_map.shape, shape, strict=True)
    )
    return np.ascontiguousarray(edge_map[top : top + shape[0], left : left + shape[1]])


def _is_swapped(found: Shape, wanted: Shape) -> bool:
    """Whether width and height are swapped, even if a stride has changed them a little: 320×480 for 481×321."""
    aspect, wanted_aspect = np.log(found[0] / found[1]), np.log(wanted[0] / wanted[1])
    return found == wanted[::-1] or (abs(wanted_aspect) > 0.1 and abs(aspect + wanted_aspect) < 0.05)


def _from_container(path: Stored, key: str | None) -> np.ndarray:
    contents = read_container(path)
    arrays = image_arrays(contents)
    if "groundTruth" in contents and key is None and all(name.startswith("groundTruth.") for name in arrays):
        raise InputError(f"{path} holds ground truth, not a prediction.", ADD_TRUTH)
    if not arrays:
        raise InputError(f"{path} holds no 2-D array of numbers. Save one edge map in each file.")
    if key is None or file_of(path).suffix.lower() == ".npy":
        planes = [name for name, array in arrays.items() if array.ndim == 2] or list(arrays)
        key = planes[0] if len(planes) == 1 else None
    if key not in arrays:
        problem = "holds several arrays" if key is None else f"holds no array named {key!r}"
        raise InputError(
            f"{path} {problem}. It holds {', '.join(arrays)}.",
            *(Remedy(f"Take {name}", "pred_key", name) for name in list(arrays)[:6]),
        )
    # A contour map keeps its boundaries between the pixels, on a doubled grid.
    return arrays[key][2::2, 2::2] if key.rpartition(".")[2] == "ucm2" else arrays[key]


def one_plane(origin: Origin, decoded: Decoded) -> np.ndarray:
    values, count = decoded.pixels, decoded.pixels.shape[2]
    planes = [Remedy(f"Take plane {plane}", "pred_channel", plane) for plane in range(min(count, 6))]
    if count - decoded.has_alpha not in (1, 3):
        as_stack = [Remedy("Score them as slices, against as many", "gt_layout", "images")] * is_container(origin)
        raise InputError(f"{origin} holds {count} planes, not one edge map.", *planes, *as_stack)
    if decoded.has_alpha and values[..., -1].min() < max(values.max(), 1):
        raise InputError(
            f"{origin} has transparency, so its values are ambiguous. Save the edge map as plain grey, or take "
            f"one of its {count} planes.",
            *planes,
        )
    if count == 2:
        return values[..., 0]
    if is_colour(values) and decoded.labels is not None:
        labels = np.unique(decoded.labels)[1:7].tolist()
        remedies = [Remedy(f"Score class {label}", "pred_label", label) for label in labels]
        raise InputError(f"{origin} is in real colour, from a palette.", PRED_AS_REGIONS, *remedies)
    if is_colour(values):
        raise InputError(
            f"{origin} is in real colour, so it is a photo, a colour-mapped figure or several maps. Save the edge "
            "map as one grey channel, or take one colour.",
            *(Remedy(f"Take {colour}", "pred_channel", plane) for plane, colour in enumerate(("red", "green", "blue"))),
        )
    first, second, third = (values[..., channel] for channel in range(3))
    return np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third))  # the median


def _as_saved(origin: Stored, key: str | None) -> Decoded:
    return array_picture(origin, _from_container(origin, key)) if is_container(origin) else read_image(origin)


def _channel(origin: Origin, values: np.ndarray, channel: int) -> np.ndarray:
    planes = np.atleast_3d(values)
    if not 0 <= channel < planes.shape[2]:
        raise InputError(f"{origin} has no plane {channel}: it has {planes.shape[2]}, counted from 0.")
    return planes[..., channel]


def _is_softmax(values: np.ndarray, no_data: np.ndarray | None) -> bool:
    if values.ndim != 3 or values.shape[2] != 2:
        return False
    totals = values.sum(axis=2, dtype=np.float32) / full_scale(values)
    return bool(values.min() >= 0 and np.allclose(totals if no_data is None else totals[~no_data], 1, atol=0.01))
