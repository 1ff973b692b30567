"""Pairs the images and classes of detections with those of the truth. Names go before numbers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

import numpy as np
from natsort import natsorted

from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.boxes.matching import neighbours_of, reaches
from edgestudio.core.messages import InputError, Note, Remedy, examples
from edgestudio.core.stop import Stop
from edgestudio.files.boxes.listed import BoxKey, ListedBoxes, image_name
from edgestudio.files.formats.images import upright_size
from edgestudio.project.box_truth import UNKNOWN_SIZE, BoxTruth, class_names, plain_name
from edgestudio.project.model import Project, RunSpec

SAMPLED = 3000  # of the best-scored detections, to tell whether a pairing fits
_SEEN = 0.5  # the overlap from which a detection lies on an object


class BoxPairer:
    """Numbers the images and the classes. A run may add a class without truth, or an image without objects."""

    def __init__(self, project: Project, truth: BoxTruth, runs: Iterable[ListedBoxes]) -> None:
        self._project, self._truth = project, truth
        self.images, self.classes = list(truth.images.values()), dict(truth.classes)
        self._by_name = {image: place for place, image in enumerate(self.images)}
        own = {
            one.name.rpartition("/")[2]: one.size
            for run in runs
            for one in run.images.values()
            if one.name and one.size
        }
        self.sizes = {image: size for image in self.images if (size := truth.sizes.get(image) or own.get(image))}
        listed = truth.listed
        images, classes = ({key: place for place, key in enumerate(keys)} for keys in (truth.images, self.classes))
        self.truth = self._box_set(listed, _numbered(listed.image_keys, images), _numbered(listed.class_keys, classes))

    def paired(self, spec: RunSpec, listed: ListedBoxes) -> tuple[BoxSet, list[Note]]:
        notes: list[Note] = []
        if listed.is_relative != self._truth.listed.is_relative and len(listed.image_keys):
            self._require_sizes(listed)
        first, *others = self._image_pairings(listed, notes)
        found = self._box_set(listed, _numbered(listed.image_keys, first), np.zeros(len(listed.values), int))
        for other in others:
            rival = self._box_set(listed, _numbered(listed.image_keys, other), found.classes)
            if len(self._on_objects(rival)[0]) > 2 * len(self._on_objects(found)[0]):
                message = f"The image ids of {listed.source} were read as the names of files: as ids, they fit nothing."
                found, notes = rival, [*notes, Note("stems-as-ids", message)]
        classes = self._class_pairing(spec, listed, found, notes)
        if len(set(listed.image_keys) | listed.images.keys()) < len(self.images) / 2:
            message = f"{listed.source} says nothing of most images. Their objects count as missed."
            notes.append(Note("few-images", message))
        return replace(found, classes=_numbered(listed.class_keys, classes)).ranked(), notes

    def _image_pairings(self, listed: ListedBoxes, notes: list[Note]) -> list[dict[BoxKey, int]]:
        """One; or two, where numbers could be the truth's ids as well as the names of its files."""
        truth, keys = self._truth, list(dict.fromkeys(listed.image_keys))
        by_id = {str(key): place for place, key in enumerate(truth.images)} if truth.has_ids else {}
        stems = {str(int(name)): place for name, place in self._by_name.items() if name.isdecimal()} | self._by_name
        has_names = any(one.name for one in listed.images.values()) and any(
            one.name for one in truth.listed.images.values()
        )

        def named(key: BoxKey) -> int | None:
            name = (listed.images[key].name if key in listed.images else None) or image_name(str(key))
            return next((stems[end] for end in _endings(name) if end in stems), None)

        ways = [{key: named(key) for key in keys}]
        ways[:0] = [] if has_names else [{key: by_id.get(str(key)) for key in keys}]
        if whole := [cast(dict[BoxKey, int], way) for way in ways if None not in way.values()]:
            return whole
        best = min(ways, key=lambda way: list(way.values()).count(None))
        unknown = [key for key in keys if best[key] is None]
        names = [(listed.images[key].name if key in listed.images else None) or str(key) for key in unknown]
        if not (truth.listed.is_relative and not truth.photos and len(unknown) < len(keys)):
            raise InputError(
                f"{listed.source} has boxes in images that {truth.listed.source} does not have "
                f"(image_id {examples(names)}). It has {examples(self.images)}. Use the same names or ids in both."
            )
        message = f"The truth has no file for {examples(names)}. As in YOLO, that is an image without objects."
        notes.append(Note("empty-images", message, tuple(names)))
        for key, name in zip(unknown, names, strict=True):
            best[key] = self._by_name[name] = len(self.images)
            self.images.append(name)
        return [cast(dict[BoxKey, int], best)]

    def _class_pairing(self, spec: RunSpec, listed: ListedBoxes, found: BoxSet, notes: list[Note]) -> dict[BoxKey, int]:
        keys, truth = list(dict.fromkeys(listed.class_keys)), self._truth
        names = {key: name for key, name in listed.classes.items() if name} or class_names(self._project, listed)
        places = {key: place for place, key in enumerate(self.classes)}
        moved = {key: key + spec.class_offset if isinstance(key, int) else key for key in keys}
        is_truth_named = any(name != str(key) or isinstance(key, str) for key, name in truth.classes.items())
        by_id = {str(key): place for key, place in places.items()}
        if not (names and is_truth_named) and all(str(key) in by_id for key in moved.values()):
            pairing = {key: by_id[str(own)] for key, own in moved.items()}
        elif (
            not (names and is_truth_named)
            and all(isinstance(key, int) for key in keys)
            and (truth.has_ids or is_truth_named)
        ):
            raise self._unknown_class(spec, listed, found, next(key for key in moved.values() if str(key) not in by_id))
        else:
            if names and (nameless := [key for key in moved.values() if key not in names]):
                raise InputError(f"{listed.source} has the category_id {nameless[0]!r}, for which there is no name.")
            pairing = self._by_class_name(
                listed,
                {key: names.get(own, str(own)) if is_truth_named else str(own) for key, own in moved.items()},
                notes,
            )
        if offset := self._better_offset(listed, found, pairing):
            seen, remedy = _offset_advice(offset + spec.class_offset)
            notes.append(
                Note("class-offset", f"Almost no box of {listed.source} has its object's class. {seen}", (), (remedy,))
            )
        return pairing

    def _by_class_name(self, listed: ListedBoxes, names: dict[BoxKey, str], notes: list[Note]) -> dict[BoxKey, int]:
        known = {plain_name(name): place for place, name in enumerate(self.classes.values())}
        known |= {name: place for place, name in enumerate(self.classes.values())}
        of_truth = set(map(plain_name, self._truth.classes.values()))
        foreign = natsorted({name for name in names.values() if plain_name(name) not in of_truth})
        if names and len(foreign) == len(set(names.values())):
            raise InputError(
                f"No class of {listed.source} ({examples(foreign)}) is one of the truth's "
                f"({examples(list(self._truth.classes.values()))}). Name numbered classes with --class-names."
            )
        for name in foreign:
            if plain_name(name) not in known:
                known[plain_name(name)] = len(self.classes)
                self.classes[name] = name
        if foreign:
            message = f"The truth has no {examples(foreign, 8)}. Those boxes are false, but are in no class's AP."
            notes.append(Note("unknown-classes", message))
        return {key: known.get(name, known[plain_name(name)]) for key, name in names.items()}

    def _unknown_class(self, spec: RunSpec, listed: ListedBoxes, found: BoxSet, key: BoxKey) -> InputError:
        seen = f"{listed.source} has the unknown category_id {key!r}: {self._truth.listed.source} has no such class."
        if offset := self._better_offset(listed, found, {}):
            advice, remedy = _offset_advice(offset)
            return InputError(f"{seen} {advice}", remedy)
        return InputError(f"{seen} Use the same ids in both, or name the classes with --class-names.")

    def _better_offset(self, listed: ListedBoxes, found: BoxSet, pairing: dict[BoxKey, int]) -> int | None:
        """Among the detections that lie on an object, the usual gap between the object's number and their own.

        With a pairing, it is the gap from the class that they were given.
        """
        own, objects = self._on_objects(found)
        keys = list(self.classes)
        given = [keys[pairing[listed.class_keys[i]]] if pairing else listed.class_keys[i] for i in own.tolist()]
        pairs = zip(given, (keys[place] for place in self.truth.classes[objects].tolist()), strict=True)
        gaps = Counter(theirs - mine for mine, theirs in pairs if isinstance(mine, int) and isinstance(theirs, int))
        gap, count = next(iter(gaps.most_common(1)), (0, 0))
        is_named = bool(listed.classes) or not isinstance(next(iter(listed.class_keys), ""), int)
        return gap if gap and count >= 3 and count > 4 * gaps[0] and count > len(own) / 3 and not is_named else None

    def _on_objects(self, found: BoxSet) -> tuple[np.ndarray, np.ndarray]:
        """Well-scored detections that lie on a truth box of any class, and those boxes."""
        best = np.argsort(-found.scores, kind="stable")[:SAMPLED]
        nearest = neighbours_of(
            self.truth, replace(found.taken(best), classes=np.full(len(best), -1)), Stop()
        ).other_class
        return best[reaches(nearest, _SEEN)], nearest.truth[reaches(nearest, _SEEN)]

    def _require_sizes(self, listed: ListedBoxes) -> None:
        for image, path in self._truth.photos.items():
            self.sizes[image] = self.sizes.get(image) or upright_size(path)
        if unknown := [image for image in self.images if image not in self.sizes]:
            relative = listed if listed.is_relative else self._truth.listed
            raise InputError(
                f"The boxes of {relative.source} are shares of the image, and the size of {examples(unknown)} is not "
                "known. Give the photos with --images."
            )

    def _box_set(self, listed: ListedBoxes, images: np.ndarray, classes: np.ndarray) -> BoxSet:
        sides, (scores, crowds, difficult, areas) = listed.values[:, :4], listed.values[:, 4:].T
        if listed.is_relative:
            sizes = np.array([self.sizes.get(image, UNKNOWN_SIZE) for image in self.images])
            sides = sides * sizes[images][:, [1, 0, 1, 0]]
        areas = np.where(np.isnan(areas), sides[:, 2] * sides[:, 3], areas)
        return BoxSet(images, classes, np.ascontiguousarray(sides), scores.copy(), crowds > 0, difficult > 0, areas)


def _numbered(keys: list[BoxKey], places: dict[BoxKey, int]) -> np.ndarray:
    return np.fromiter(map(places.__getitem__, keys), np.int64, len(keys))


def _endings(name: str) -> list[str]:
    """`a/b/c`, `b/c` and `c`."""
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _offset_advice(offset: int) -> tuple[str, Remedy]:
    text = f"The classes would fit with an offset of {offset:+}. Use --class-offset {offset}."
    return text, Remedy(f"Add {offset} to the class numbers", "class_offset", offset)
