"""Pairs names with image ids, through whatever prefix or suffix each side shares. Never by position."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import product

Affix = tuple[str, str]
_TOKEN = re.compile(r"\d+|[^\W\d_]+|.", re.DOTALL)
_SEPARATOR = re.compile(r"[-_. ]")
_NUMBER = re.compile(r"(?<![^\W_])\d++(?![^\W\d_]{2})")  # at the start of a word, and no ordinal such as 1st
_NUMBER_FIRST = re.compile(r"[-_. ]*\d")


def variants(ids: Collection[str], names: Collection[str]) -> dict[Affix, dict[str, str]]:
    """For each prefix and suffix that the names share, the name of each id. The fullest comes first."""
    return _best_pairing(ids, names)[1]


def trimmed_ids(truth_names: Collection[str], partners: Collection[str]) -> dict[str, str]:
    """The id of each truth name: the name, less a shared prefix or suffix that the partners do not have."""
    # The search reads every partner, and each folder of ground truth would start one.
    if not partners or all(name in partners for name in truth_names):
        return {name: name for name in truth_names}
    return {name: core for core, name in _best_pairing(truth_names, partners)[0].items()}


def found_among(ids: Collection[str], names: Collection[str]) -> set[str]:
    """The ids that have a name, not counting a name that only continues an id with a number."""
    groups = variants(ids, names)
    return {image for (_, suffix), group in groups.items() if not _NUMBER_FIRST.match(suffix) for image in group}


def _best_pairing(ids: Collection[str], names: Collection[str]) -> tuple[dict[str, str], dict[Affix, dict[str, str]]]:
    best: tuple[dict[str, str], dict[Affix, dict[str, str]]] = {image: image for image in ids}, {}
    most = 0
    for prefix, suffix in _shared_affixes(ids):
        cores = {image[len(prefix) : len(image) - len(suffix)]: image for image in ids}
        groups = _groups(cores, names, trimmed=bool(prefix or suffix))
        if groups and len(next(iter(groups.values()))) > most:
            most = len(next(iter(groups.values())))
            by_id = {affix: {cores[core]: name for core, name in group.items()} for affix, group in groups.items()}
            best = cores, by_id
        if most == min(len(ids), len(names)):
            break
    return best


def _shared_affixes(ids: Collection[str]) -> list[Affix]:
    """What could be cut from all ids, shortest first. Numbers stay, for they tell images apart."""
    if not ids:
        return []
    start = os.path.commonprefix(list(ids))  # noqa: RUF071 (these are names, not paths)
    end = os.path.commonprefix([image[::-1] for image in ids])[::-1]  # noqa: RUF071
    prefixes = [start[: cut.end()] for cut in _SEPARATOR.finditer(start)]
    suffixes = [end[cut.start() :] for cut in _SEPARATOR.finditer(end)]
    shortest = min(map(len, ids))
    affixes = product(
        ["", *(prefix for prefix in prefixes if not re.search(r"\d", prefix))],
        ["", *(suffix for suffix in suffixes if not _NUMBER.search(suffix))],
    )
    return sorted((affix for affix in affixes if len("".join(affix)) < shortest), key=lambda affix: len("".join(affix)))


def _groups(ids: Collection[str], names: Collection[str], trimmed: bool) -> dict[Affix, dict[str, str]]:
    groups: dict[Affix, dict[str, str]] = defaultdict(dict)
    for name in names:
        if name in ids:
            groups["", ""][name] = name
            continue
        cuts = [0, *(token.end() for token in _TOKEN.finditer(name))]
        for i, start in enumerate(cuts):
            for end in cuts[i + 1 :]:
                if name[start:end] in ids and not (trimmed and _NUMBER_FIRST.match(name[end:])):
                    groups[name[:start], name[end:]][name[start:end]] = name
    kept: dict[Affix, dict[str, str]] = {}
    claimed: set[str] = set()
    fullest = max(map(len, groups.values()), default=0)
    for affix, group in sorted(groups.items(), key=lambda item: (-len(item[1]), len("".join(item[0])), item[0])):
        # A variant that few images have is a stray file, or another image whose name holds an id.
        if 2 * len(group) > fullest and claimed.isdisjoint(group.values()):
            kept[affix] = group
            claimed.update(group.values())
    return kept


def cores_of(names: Collection[str]) -> dict[str, str]:
    """The name behind each id that `trimmed_ids` could give, whatever the partners."""
    return {
        name[len(prefix) : len(name) - len(suffix)]: name
        for prefix, suffix in reversed(_shared_affixes(names))
        for name in names
    }
