"""What the values of a set of ground truth mean: whether 255 is void, and whether black is the background."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from edgestudio.core.maps import solid_counts
from edgestudio.core.messages import InputError
from edgestudio.core.sampling import spread
from edgestudio.files.fingerprints import signature
from edgestudio.files.origins import NamedArray, Origin, file_of
from edgestudio.files.truth import VOID, is_vector, truth_planes

MOST_FILES, MOST_PIXELS = 64, 30_000_000  # that are looked at
_MOST_MATLAB_FILES, _VOTING_FILES = 4, 9


def guess_void(origins: Sequence[Origin]) -> int | None:
    """255 where the set has only 0, 1 and 255. Thin lines of 255 in files without a 1 are another way to say 1."""
    origins = [origin for origin in origins if not is_vector(origin)]
    if all(map(_is_matlab, origins)):  # they are slow to read, and nearly always BSDS500's
        kinds = _kinds_among(spread(origins, _MOST_MATLAB_FILES))
        return VOID if "both" in kinds and "others" not in kinds else None
    seen = _kinds_among(spread(origins, MOST_FILES))
    if "others" in seen or ("lines of 255" in seen and "both" not in seen):
        return None
    return VOID if seen & {"ones", "both"} else None


def is_on_black(origins: Sequence[Origin]) -> bool:
    """Whether most files are masks on black. A file that is mostly white then holds a large object."""
    pictures = [origin for origin in origins if not (is_vector(origin) or _is_matlab(origin))]
    kinds = [_kinds_among([origin]) for origin in spread(pictures, _VOTING_FILES)]
    return sum("mostly black" in of_file for of_file in kinds) > sum("mostly white" in of_file for of_file in kinds)


def _kinds_among(origins: Sequence[Origin]) -> set[str]:
    seen, pixels = set[str](), 0
    for origin in origins:
        with suppress(InputError):  # reported when it is scored
            is_array = isinstance(origin, NamedArray)
            kinds, size = _kinds(origin) if is_array else _remembered_kinds(origin, signature(origin))
            seen, pixels = seen | kinds, pixels + size
        if "others" in seen or pixels > MOST_PIXELS:
            break
    return seen


def _is_matlab(origin: Origin) -> bool:
    return not isinstance(origin, NamedArray) and file_of(origin).suffix.lower() == ".mat"


@lru_cache(maxsize=4096)
def _remembered_kinds(origin: Origin, _signature: object) -> tuple[frozenset[str], int]:
    return _kinds(origin)


def _kinds(origin: Origin) -> tuple[frozenset[str], int]:
    kinds, size = set(), 0
    for decoded, _ in truth_planes(origin):
        if decoded is None or decoded.lossy or decoded.numbers.dtype == bool:
            return frozenset({"others"}), 0
        numbers = decoded.numbers
        if numbers.ndim == 3:
            if (numbers[..., :3] != numbers[..., :1]).any():
                return frozenset({"others"}), 0
            numbers = numbers[..., 0]
        ones, void = np.count_nonzero(numbers == 1), numbers == VOID
        solid, voids = solid_counts(void)
        if np.count_nonzero(numbers) > ones + voids:
            kinds.add("others")
        elif ones:
            kinds.add("both" if voids else "ones")
        elif voids and solid < voids / 5:
            kinds.add("lines of 255")
        if marked := np.count_nonzero(numbers):
            kinds.add("mostly black" if 2 * marked < numbers.size else "mostly white")
        size += numbers.size
    return frozenset(kinds), size
