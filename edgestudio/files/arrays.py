"""Arrays that a program gives in place of files, in the shapes that they come in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import check_annotators
from edgestudio.files.formats.containers import as_image
from edgestudio.files.ink import ink_of
from edgestudio.files.origins import NamedArray

CHANNEL_COUNTS = (1, 3, 4)
_NARROWEST = 8  # no image is narrower, so a shorter last axis holds channels or annotators


def is_one_picture(maps: Any) -> bool:
    """Whether this is H×W or H×W×C, and no sequence of maps."""
    if not len(maps):
        return False
    with _from_tensors("The first array"):
        row = np.shape(maps[0])
    return len(row) == 1 or (len(row) == 2 and row[1] <= max(CHANNEL_COUNTS) and min(len(maps), row[0]) > row[1])


def picture_array(name: str, values: Any) -> np.ndarray:
    with _from_tensors(name):
        try:
            array = as_image(np.asarray(values))
        except ValueError:  # ragged
            array = None
    if array is None:
        raise InputError(f"{name} is not an array of numbers with at least two axes.")
    return array


def annotator_planes(name: str, annotators: Any) -> np.ndarray:
    """The annotators as A×H×W, from that shape or from H×W, H×W×A or a colour picture."""
    array = picture_array(name, annotators)
    if array.ndim > 3 or not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, and of the shape H×W or A×H×W, not {array.shape}.")
    if array.ndim == 3 and array.shape[2] < _NARROWEST <= min(array.shape[:2]):
        array = _from_last_axis(name, array)
    planes = array.reshape(-1, *array.shape[-2:])
    check_annotators(name, len(planes))
    return planes


def _from_last_axis(name: str, array: np.ndarray) -> np.ndarray:
    if array.shape[2] not in CHANNEL_COUNTS:
        return np.moveaxis(array, 2, 0)
    colours = array[..., :3]
    is_opaque = array.shape[2] == 3 or bool((array[..., 3] == array.max()).all())
    if is_opaque and (colours == colours[..., :1]).all():
        return colours[..., 0]
    if len(np.unique(array.reshape(-1, array.shape[2]), axis=0)) <= 2:  # one ink
        return ink_of(NamedArray(name, array), array)[0]
    raise InputError(
        f"{name} has the shape {array.shape}, and its planes differ. Give a picture as H×W, or annotators as A×H×W."
    )


@contextmanager
def _from_tensors(name: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, RuntimeError) as error:
        raise InputError(
            f"{name} cannot be read by NumPy, as a tensor cannot that is on a GPU, needs a gradient or is bfloat16. "
            f"In PyTorch, give tensor.detach().float().cpu(). The cause: {error}"
        ) from error
