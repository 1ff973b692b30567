"""Annotators that are told apart by a number, a word or initials in the names of their files."""

import re
from collections.abc import Collection, Mapping

from edgestudio.core.messages import InputError, Remedy, examples
from edgestudio.files.discovery.entries import Entry
from edgestudio.files.discovery.pairing import found_among

Observed = dict[str, tuple[str, str]]  # the image and the annotator of each name
_NUMBERED = re.compile(r"(.+)[-_.](\d+)")
_WORDED = (
    re.compile(r"(?P<image>.+)[-_. ](?P<observer>[^-_. ]+)"),
    re.compile(r"(?P<image>.+)[-_. ](?P<observer>[^-_. ]+[-_. ][^-_. ]+)"),
    re.compile(r"(?P<observer>[^-_. ]+)[-_. ](?P<image>.+)"),
)
_NO_PERSON = re.compile(
    r"colou?r|viz|vis|mask|fov|ignore|ima?ge?|photo|rgb|pred|fused?|overlay|seg|edges?|depth|labelids|instanceids"
)


def observers_in(
    source: str, named: Mapping[str, list[Entry]], partners: Collection[str], layout: str | None
) -> Observed:
    """A part of a name is an annotator only where the partners have the name without it, or the layout says so."""
    if layout == "images":
        return {}
    return _by_number(source, named, partners, layout) or _by_word(source, named, partners, layout)


def _by_number(
    source: str, named: Mapping[str, list[Entry]], partners: Collection[str], layout: str | None
) -> Observed:
    numbered = {
        name: (match[1], f"Annotator {int(match[2])}") for name in named if (match := _NUMBERED.fullmatch(name))
    }
    if layout or not numbered:
        return numbered
    if partners:
        whole = found_among(named, partners)
        bases = found_among({base for name, (base, _) in numbered.items() if name not in whole}, partners)
        bases -= {base for name, (base, _) in numbered.items() if name in whole}
        if bases and whole.isdisjoint(numbered):
            return numbered
        return {name: (base, annotator) for name, (base, annotator) in numbered.items() if base in bases}
    entries = (entry for name in numbered for entry in named[name])
    if all(entry.file.suffix.lower() == ".mat" or entry.origin != entry.file for entry in entries):
        return {}
    raise InputError(
        f"In {source}, names such as {examples(list(numbered), 2)} end in a number, and there are no photos or "
        "predictions to tell what it means.",
        Remedy("Read them as images", "gt_layout", "images"),
        Remedy("Read them as annotators", "gt_layout", "annotators"),
    )


def _by_word(source: str, names: Collection[str], partners: Collection[str], layout: str | None) -> Observed:
    if not (layout or partners) or found_among(names, partners):
        return {}
    for pattern in _WORDED:
        split = {name: (match["image"], match["observer"]) for name in names if (match := pattern.fullmatch(name))}
        images, observers = {image for image, _ in split.values()}, sorted({observer for _, observer in split.values()})
        if len(split) < len(names) or len(observers) < 2 or any(observer.isdecimal() for observer in observers):
            continue
        # One image proves nothing unless its name is there exactly: img_a and img_b may simply lack img_c's partner.
        is_paired = images <= set(partners) if len(images) == 1 else bool(found_among(images, partners))
        if not (is_paired or (not partners and len(images) < len(names))):
            continue
        words = (word for observer in observers for word in re.split(r"[-_. ]", observer.lower()))
        if not layout and any(map(_NO_PERSON.fullmatch, words)):
            raise InputError(
                f"{source} holds several files for each image: {examples(observers, 5)}. Pick the ground truth "
                f"with a pattern such as '*{observers[0]}.*'.",
                Remedy("Read them as annotators", "gt_layout", "annotators"),
            )
        return split
    return {}
