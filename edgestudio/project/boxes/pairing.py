"""Pairs detections with the images of the truth, and then with its classes. Names go before numbers."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.boxes.layouts import LAYOUTS, Layout
from edgestudio.core.boxes.matching import neighbours_of, reaches
from edgestudio.core.messages import ADD_PHOTOS, InputError, Note, Question, Unanswered, count_text, examples
from edgestudio.core.stop import Stop
from edgestudio.files.boxes.listed import BoxKey, ListedBoxes, image_name
from edgestudio.files.boxes.rows import laid_out, possible_layouts, require_sound
from edgestudio.files.formats.images import upright_size
from edgestudio.project.boxes.class_pairing import ClassPairer
from edgestudio.project.boxes.layout_choice import LEAST_SHARE, chosen_layout
from edgestudio.project.boxes.truth import UNKNOWN_SIZE, BoxTruth
from edgestudio.project.model import Project
from edgestudio.project.runs.run import RunSpec

SAMPLED = 3000  # of the best-scored detections, to tell whether a pairing fits
_SEEN = 0.5  # the overlap from which a detection lies on an object


class BoxPairer:
    """Numbers the images and the classes. A run may add a class without truth, or an image without objects."""

    def __init__(self, project: Project, truth: BoxTruth, runs: Iterable[ListedBoxes]) -> None:
        self._truth, self._class_pairer = truth, ClassPairer(project, truth)
        self.images, self.classes = list(truth.images.values()), self._class_pairer.classes
        self._by_name = {image: index for index, image in enumerate(self.images)}
        of_runs = (image for run in runs for image in run.images.values())
        sizes = {image.name.rpartition("/")[2]: image.size for image in of_runs if image.name and image.size}
        self.sizes = {image: size for image in self.images if (size := truth.sizes.get(image) or sizes.get(image))}
        listed = truth.listed
        images, classes = ({key: index for index, key in enumerate(keys)} for keys in (truth.images, self.classes))
        self.truth = self._box_set(listed, _numbered(listed.image_keys, images), _numbered(listed.class_keys, classes))

    def paired(self, spec: RunSpec, listed: ListedBoxes) -> tuple[BoxSet, list[Note]]:
        notes = [_other_shapes_note(file) for file in (self._truth.listed, listed) if file.other_shapes]
        first, *others = self._image_pairings(listed, notes)
        if listed.rows:
            listed = self._laid_out(listed, spec.box_layout, [first, *others], notes)
        self._require_sizes(listed)
        found = self._box_set(listed, _numbered(listed.image_keys, first), np.zeros(len(listed.values), int))
        for other in others:
            rival = self._box_set(listed, _numbered(listed.image_keys, other), found.classes)
            if len(self._on_objects(rival)[0]) > 2 * len(self._on_objects(found)[0]):
                message = f"The image ids of {listed.source} were read as the names of files: as ids, they fit nothing."
                found, notes = rival, [*notes, Note("stems-as-ids", message)]
        hits, objects = self._on_objects(found)
        sightings = [(listed.class_keys[i], int(self.truth.classes[k])) for i, k in zip(hits, objects, strict=True)]
        classes = self._class_pairer.paired(listed, spec.class_offset, sightings, notes)
        if len(set(listed.image_keys) | listed.images.keys()) < len(self.images) / 2:
            message = f"{listed.source} says nothing of most images. Their objects count as missed."
            notes.append(Note("few-images", message))
        return replace(found, classes=_numbered(listed.class_keys, classes)).ranked(), notes

    def _laid_out(
        self, listed: ListedBoxes, asked: str, pairings: list[dict[BoxKey, int]], notes: list[Note]
    ) -> ListedBoxes:
        """Rows of text in the layout that was asked for, or else in the one that fits the ground truth."""
        layout = LAYOUTS.get(asked)
        if layout is None:
            hits = self._hits_by_layout(listed, pairings)
            layout, of_layout = chosen_layout(listed.source, hits, self._most_hits(listed))
            if questions := [note for note in of_layout if isinstance(note, Question)]:
                raise Unanswered(*questions)
            notes += of_layout
        listed = laid_out(listed, layout)
        require_sound(listed, layout)
        return listed

    def _hits_by_layout(self, listed: ListedBoxes, pairings: list[dict[BoxKey, int]]) -> dict[Layout, int]:
        """A layout that needs the images' sizes is left out without them, unless no other layout has a hit."""
        assert listed.rows is not None
        self._require_sizes(listed)
        numbered = [_numbered(listed.image_keys, pairing) for pairing in pairings]
        hits, lacking, classes = {}, False, np.zeros(len(listed.values), int)
        for layout in possible_layouts(listed.rows.numbers):
            read = laid_out(listed, layout)
            try:
                self._require_sizes(read)
            except InputError:
                lacking = True
            else:
                hits[layout] = max(
                    len(self._on_objects(self._box_set(read, images, classes))[0]) for images in numbered
                )
        is_truth_larger = (self.truth.sides[:, :2] + self.truth.sides[:, 2:]).max() > 150
        if lacking and is_truth_larger and max(hits.values()) < LEAST_SHARE * self._most_hits(listed):
            raise InputError(
                f"The boxes of {listed.source} fit nothing as pixels. They may be in percent of the image, whose size "
                "is not known.",
                ADD_PHOTOS,
            )
        return hits

    def _most_hits(self, listed: ListedBoxes) -> int:
        return min(SAMPLED, len(listed.values), len(self.truth))

    def _image_pairings(self, listed: ListedBoxes, notes: list[Note]) -> list[dict[BoxKey, int]]:
        """The ways to pair the images: one, or two where numbers could be the truth's ids or its files' names."""
        truth, keys = self._truth, list(dict.fromkeys(listed.image_keys))
        ways = [self._by_file_name(listed, keys)]
        if not (_has_names(listed) and _has_names(truth.listed)):
            indices = {str(key): index for index, key in enumerate(truth.images)} if truth.has_ids else {}
            ways.insert(0, {key: indices[str(key)] for key in keys if str(key) in indices})
        if whole := [way for way in ways if len(way) == len(keys)]:
            return whole
        best = max(ways, key=len)
        unknown = {key: _name_in(listed, key) or str(key) for key in keys if key not in best}
        names = list(unknown.values())
        may_lack_files = truth.listed.is_relative and not truth.photos
        if not (may_lack_files and best):
            raise InputError(
                f"{listed.source} has boxes in images that {truth.listed.source} does not have "
                f"(image_id {examples(names)}). It has {examples(self.images)}. Use the same names or ids in both."
            )
        message = f"The ground truth has no file for {examples(names)}. As in YOLO, that is an image without objects."
        notes.append(Note("empty-images", message, tuple(names)))
        for key, name in unknown.items():
            best[key] = self._by_name[name] = len(self.images)
            self.images.append(name)
        return [best]

    def _by_file_name(self, listed: ListedBoxes, keys: list[BoxKey]) -> dict[BoxKey, int]:
        """Pairs the images by file name, allowing for a number that has lost its leading zeros."""
        indices = {str(int(name)): index for name, index in self._by_name.items() if name.isdecimal()} | self._by_name
        found = {}
        for key in keys:
            endings = _endings(_name_in(listed, key) or image_name(str(key)))
            if ending := next((name for name in endings if name in indices), None):
                found[key] = indices[ending]
        return found

    def _on_objects(self, found: BoxSet) -> tuple[np.ndarray, np.ndarray]:
        """Well-scored detections that lie on a truth box of any class, and those boxes."""
        best = np.argsort(-found.scores, kind="stable")[:SAMPLED]
        classless = replace(found.taken(best), classes=np.full(len(best), -1))
        nearest = neighbours_of(self.truth, classless, Stop()).other_class
        return best[reaches(nearest, _SEEN)], nearest.truth[reaches(nearest, _SEEN)]

    def _require_sizes(self, listed: ListedBoxes) -> None:
        if listed.is_relative == self._truth.listed.is_relative or not listed.image_keys:
            return
        for image, path in self._truth.photos.items():
            self.sizes[image] = self.sizes.get(image) or upright_size(path)
        if unknown := [image for image in self.images if image not in self.sizes]:
            relative = listed if listed.is_relative else self._truth.listed
            raise InputError(
                f"The boxes of {relative.source} are shares of the image, and the size of {examples(unknown)} is not "
                "known.",
                ADD_PHOTOS,
            )

    def _box_set(self, listed: ListedBoxes, images: np.ndarray, classes: np.ndarray) -> BoxSet:
        sides, (scores, crowds, difficult, areas) = listed.values[:, :4], listed.values[:, 4:].T
        if listed.is_relative:
            sizes = np.array([self.sizes.get(image, UNKNOWN_SIZE) for image in self.images])
            sides = sides * sizes[images][:, [1, 0, 1, 0]]
        areas = np.where(np.isnan(areas), sides[:, 2] * sides[:, 3], areas)
        return BoxSet(images, classes, np.ascontiguousarray(sides), scores.copy(), crowds > 0, difficult > 0, areas)


def _other_shapes_note(listed: ListedBoxes) -> Note:
    message = (
        f"Only boxes were scored, without {count_text(len(listed.other_shapes), 'other shape')} in {listed.source} "
        f"({', '.join(sorted(set(listed.other_shapes)))}). CVAT's COCO export gives polygons and masks a box."
    )
    return Note("skipped-shapes", message)


def _numbered(keys: list[BoxKey], indices: dict[BoxKey, int]) -> np.ndarray:
    return np.fromiter(map(indices.__getitem__, keys), np.int64, len(keys))


def _endings(name: str) -> list[str]:
    """The endings of a path: for `a/b/c`, they are `a/b/c`, `b/c` and `c`."""
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _has_names(listed: ListedBoxes) -> bool:
    return any(image.name for image in listed.images.values())


def _name_in(listed: ListedBoxes, key: BoxKey) -> str | None:
    return listed.images[key].name if key in listed.images else None
