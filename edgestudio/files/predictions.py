"""A prediction file as one plane of numbers, and that plane at the size of its truth."""

from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.maps import Shape, as_unit, shape_of
from edgestudio.core.messages import InputError, Remedy, size_text
from edgestudio.files.formats.containers import CONTAINERS, image_arrays, read_container
from edgestudio.files.formats.images import Decoded, read_image
from edgestudio.files.origins import NamedArray, Origin

NEARLY_GREY = 0.04  # the spread between channels, as a share of the range, that compression and colour profiles add


def read_prediction(path: Origin, key: str | None = None) -> Decoded:
    """The numbers as they were saved. `Reading` brings them into [0, 1]."""
    if isinstance(path, NamedArray):
        decoded = Decoded(path.values, False)
    elif path.suffix.lower() in CONTAINERS:
        decoded = Decoded(_from_container(path, key), False)
    else:
        decoded = read_image(path)
    values = decoded.pixels.astype(np.uint8) if decoded.pixels.dtype == bool else decoded.pixels
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"{path} holds NaN or infinite values. Check the model's output, and save it again.")
    if values.ndim > 2:
        values = one_plane(path, values)
    if values.dtype not in (np.uint8, np.uint16, np.float64):
        values = values.astype(np.float32)
    return Decoded(np.ascontiguousarray(values), decoded.lossy)


def is_colour(values: np.ndarray) -> bool:
    if values.ndim == 2:
        return False
    first, second, third = (values[..., channel] for channel in range(3))
    top, bottom = np.maximum(np.maximum(first, second), third), np.minimum(np.minimum(first, second), third)
    span = 255 if values.dtype == np.uint8 else float(top.max()) - min(float(bottom.min()), 0)
    return bool((top - bottom).max() > NEARLY_GREY * span)


def fit_to(
    shape: Shape, edge_map: np.ndarray, path: Origin, resize: bool, transpose: bool
) -> tuple[np.ndarray, list[str]]:
    """The map at the truth's size, and the note codes of what was done to it."""
    if shape_of(edge_map) == shape:
        return edge_map, []
    sizes = f"{path} is {size_text(edge_map.shape)}, but its truth is {size_text(shape)}"
    done = []
    if _is_swapped(shape_of(edge_map), shape):
        if not transpose:
            raise InputError(
                f"{sizes}: width and height are swapped, and resizing would stretch it. If it was saved transposed, "
                "use --transpose; if it was rotated, save it upright.",
                Remedy("Transpose", "transpose", True),
            )
        edge_map = np.ascontiguousarray(edge_map.T)
        done.append("transposed")
    if shape_of(edge_map) != shape:
        if not resize:
            raise InputError(
                f"{sizes}. Save it at that size, or use --resize to resize it bilinearly before NMS.",
                Remedy("Resize", "resize", True),
            )
        edge_map = cv2.resize(as_unit(edge_map, np.float32), shape[::-1], interpolation=cv2.INTER_LINEAR)
        done.append("resized")
    return edge_map, done


def _is_swapped(found: Shape, wanted: Shape) -> bool:
    """Also where a network's stride has changed the size a little: 320×480 for 481×321."""
    aspect, wanted_aspect = np.log(found[0] / found[1]), np.log(wanted[0] / wanted[1])
    return found == wanted[::-1] or (abs(wanted_aspect) > 0.1 and abs(aspect + wanted_aspect) < 0.05)


def _from_container(path: Path, key: str | None) -> np.ndarray:
    contents = read_container(path)
    arrays = image_arrays(contents)
    if "groundTruth" in contents and key is None and all(name.startswith("groundTruth.") for name in arrays):
        raise InputError(f"{path} holds ground truth, not a prediction. Give it with --gt.")
    if not arrays:
        raise InputError(f"{path} holds no 2-D array of numbers. Save one edge map in each file.")
    if key is None or path.suffix.lower() == ".npy":
        planes = [name for name, array in arrays.items() if array.ndim == 2] or list(arrays)
        key = planes[0] if len(planes) == 1 else None
    if key not in arrays:
        problem = "holds several arrays" if key is None else f"holds no array named {key!r}"
        raise InputError(
            f"{path} {problem}. Choose with --pred-key among: {', '.join(arrays)}.",
            *(Remedy(f"Use {name}", "pred_key", name) for name in list(arrays)[:6]),
        )
    # A contour map keeps its boundaries between the pixels, on a doubled grid.
    return arrays[key][2::2, 2::2] if key.rpartition(".")[2] == "ucm2" else arrays[key]


def one_plane(path: Origin, values: np.ndarray) -> np.ndarray:
    if values.ndim == 3 and values.shape[2] not in (3, 4) and values.shape[0] in (3, 4):
        values = np.moveaxis(values, 0, 2)
    if values.ndim != 3 or values.shape[2] not in (3, 4):
        raise InputError(f"{path} holds an array of shape {values.shape}, not one map. Save the edge channel alone.")
    if values.shape[2] == 4 and values[..., 3].min() < max(values.max(), 1):
        raise InputError(f"{path} has transparency, so its values are ambiguous. Save the map as plain grey.")
    if is_colour(values):
        raise InputError(
            f"{path} is in real colour, so it is a photo, a colour-mapped figure or several maps. "
            "Save the edge map as one grey channel."
        )
    first, second, third = (values[..., channel] for channel in range(3))
    return np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third))  # the median
