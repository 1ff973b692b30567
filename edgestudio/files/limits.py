"""Sizes that are refused before anything is decoded."""

import math
from collections.abc import Sequence
from pathlib import Path

from edgestudio.core.messages import InputError

MAX_PIXELS = 200_000_000
MAX_ANNOTATORS = 64
MAX_PAGES = 100_000


def check_size(path: object, dimensions: Sequence[int]) -> None:
    """An array may have a few channels, or annotators, beyond its two longest axes."""
    longest = sorted(dimensions)[-2:]
    if math.prod(longest) > MAX_PIXELS or math.prod(dimensions) > 4 * MAX_PIXELS:
        raise InputError(
            f"{path} is {'×'.join(map(str, dimensions))}, over the limit of {MAX_PIXELS // 10**6} megapixels. "
            "Cut it into tiles."
        )


def check_annotators(name: Path | str, count: int) -> None:
    if count > MAX_ANNOTATORS:
        raise InputError(f"{name} has {count} annotators, over the limit of {MAX_ANNOTATORS}. Keep fewer.")


def check_pages(path: Path, count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(f"{path} has {count:,} pages, over the limit of {MAX_PAGES:,}. Split it.")
