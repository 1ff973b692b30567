"""Which of the truth's classes each class of a run is."""

from collections import Counter

from natsort import natsorted

from edgestudio.core.messages import InputError, Note, Question, Remedy, as_is, examples
from edgestudio.files.boxes.listed import BoxKey, ListedBoxes
from edgestudio.project.boxes.truth import BoxTruth, class_names, plain_name
from edgestudio.project.model import Project

_NAME_CLASSES = Remedy("Name numbered classes", "class_names")
Sighting = tuple[BoxKey, int]  # the class of a detection that lies on an object, and the index of that object's class


class ClassPairer:
    def __init__(self, project: Project, truth: BoxTruth) -> None:
        self._project, self._truth = project, truth
        self.classes = dict(truth.classes)  # a run may add some that have no truth

    def paired(
        self, listed: ListedBoxes, offset: int, sightings: list[Sighting], notes: list[Note]
    ) -> dict[BoxKey, int]:
        """Maps each of the run's class keys to its index in `classes`."""
        truth = self._truth
        moved = {key: key + offset if isinstance(key, int) else key for key in dict.fromkeys(listed.class_keys)}
        names = {key: name for key, name in listed.classes.items() if name} or class_names(self._project, listed)
        is_truth_named = any(name != str(key) or isinstance(key, str) for key, name in truth.classes.items())
        are_both_named, are_numbers = bool(names) and is_truth_named, all(isinstance(key, int) for key in moved)
        indices = {str(key): index for index, key in enumerate(self.classes)}
        unknown = [key for key in moved.values() if str(key) not in indices]
        if not are_both_named and not unknown:
            pairing = {key: indices[str(new)] for key, new in moved.items()}
        elif not are_both_named and are_numbers and (truth.has_ids or is_truth_named):
            raise self._unknown_number(listed, unknown[0], sightings)
        elif names and (nameless := [key for key in moved.values() if key not in names]):
            raise InputError(f"{listed.source} has the category_id {nameless[0]!r}, for which there is no name.")
        else:
            named = {key: names.get(new, str(new)) if is_truth_named else str(new) for key, new in moved.items()}
            pairing = self._by_name(listed, named, notes)
        keys = list(self.classes)
        if gap := self._usual_gap(listed, [(keys[pairing[key]], index) for key, index in sightings]):
            advice, remedy = _offset_advice(offset + gap)
            message = f"Almost no box of {listed.source} has its object's class. {advice}"
            keep = as_is("class-offset", "Keep the class numbers")
            notes.append(Question("class-offset", message, remedies=(remedy,), keep=keep))
        return pairing

    def _by_name(self, listed: ListedBoxes, names: dict[BoxKey, str], notes: list[Note]) -> dict[BoxKey, int]:
        known = {plain_name(name): index for index, name in enumerate(self.classes.values())}
        known |= {name: index for index, name in enumerate(self.classes.values())}
        of_truth = set(map(plain_name, self._truth.classes.values()))
        foreign = natsorted({name for name in names.values() if plain_name(name) not in of_truth})
        if names and len(foreign) == len(set(names.values())):
            raise InputError(
                f"No class of {listed.source} ({examples(foreign)}) is one of the ground truth's "
                f"({examples(list(self._truth.classes.values()))}).",
                _NAME_CLASSES,
            )
        for name in foreign:
            if plain_name(name) not in known:
                known[plain_name(name)] = len(self.classes)
                self.classes[name] = name
        if foreign:
            message = (
                f"The ground truth has no {examples(foreign, 8)}. Those boxes are false, but are in no class's AP."
            )
            notes.append(Note("unknown-classes", message))
        return {key: known.get(name, known[plain_name(name)]) for key, name in names.items()}

    def _unknown_number(self, listed: ListedBoxes, key: BoxKey, sightings: list[Sighting]) -> InputError:
        seen = f"{listed.source} has the unknown category_id {key!r}: {self._truth.listed.source} has no such class."
        if gap := self._usual_gap(listed, sightings):
            advice, remedy = _offset_advice(gap)
            return InputError(f"{seen} {advice}", remedy)
        return InputError(f"{seen} Use the same ids in both.", _NAME_CLASSES)

    def _usual_gap(self, listed: ListedBoxes, sightings: list[Sighting]) -> int:
        """The offset from detected to true class numbers, where one is clearly the rule. Named classes have none."""
        if listed.classes or not isinstance(next(iter(listed.class_keys), ""), int):
            return 0
        keys = list(self.classes)
        pairs = ((found, keys[index]) for found, index in sightings)
        gaps = Counter(true - found for found, true in pairs if isinstance(found, int) and isinstance(true, int))
        gap, count = next(iter(gaps.most_common(1)), (0, 0))
        return gap if count >= 3 and count > 4 * gaps[0] and count > len(sightings) / 3 else 0


def _offset_advice(offset: int) -> tuple[str, Remedy]:
    text = f"The classes would fit with an offset of {offset:+}."
    return text, Remedy(f"Add {offset} to the class numbers", "class_offset", offset)
