"""Files of several kinds in one folder, such as ground truth beside predictions."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from edgestudio.files.discovery.listing import name_of

_MOST_KINDS = 8


def kinds_among(files: Collection[Path]) -> list[str]:
    """A pattern for each kind, where images have several files. A kind that no pattern picks alone is left out."""
    for split in (_by_ending, _by_start, _by_extension):
        images = defaultdict(set)
        for image, pattern in map(split, files):
            images[pattern].add(image)
        fullest = max(map(len, images.values()), default=0)
        kinds = {pattern: names for pattern, names in images.items() if 2 * len(names) > fullest}
        if 1 < len(kinds) <= _MOST_KINDS and 2 * len(set.intersection(*kinds.values())) > fullest:
            return sorted(kind for kind in kinds if all(split(file)[1] == kind for file in files if file.match(kind)))
    return []


def _by_ending(file: Path) -> tuple[str, str]:
    name = name_of(file)
    ending = re.search(r"[-_. ][^\W\d_]+$", name)
    return (name[: ending.start()], f"*{file.name[file.name.rfind(ending[0]) :]}") if ending else _by_extension(file)


def _by_start(file: Path) -> tuple[str, str]:
    name = name_of(file)
    start = re.match(r"[^\W\d_]+([-_. ]|(?=\d))", name)
    return (name[start.end() :], f"{start[0]}*{file.suffix}") if start else _by_extension(file)


def _by_extension(file: Path) -> tuple[str, str]:
    return name_of(file), f"*{file.suffix}"
