"""What a project remembers of its edits, so that a merge can tell which of two copies changed something.

Everything that can be merged is a subject with a value, such as one tag of one image. The past counts how often each
subject has left each value. Of two different values, the older is the one that the other copy has left more often.
Values appear only as digests, so nothing that was deleted can be read from it.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from edgestudio.core.patches import changed_keys
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.runs.places import moved_runs
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import NO_WORK, ImageWork, Verdict
from edgestudio.project.work.strokes import Stroke


class Subject(NamedTuple):
    kind: str
    name: str = ""


Values = dict[Subject, Any]  # a subject without a value is left out
Unedited = Callable[[ImageKey, str], Drawing | None]  # an annotator's drawing as the ground truth's files give it


def values_of_work(work: ImageWork) -> Values:
    values: Values = {Subject("verdict", verdict.id): verdict for verdict in work.verdicts}
    values |= {Subject("drawing", annotator): drawing for annotator, drawing in work.drawings.items()}
    values |= {Subject("tag", column): value for column, value in work.tags.items()}
    return values | _present({Subject("ignored"): work.ignored, Subject("roi"): work.roi})


def work_with(values: Values) -> ImageWork:
    def named(kind: str) -> dict[str, Any]:
        return {subject.name: value for subject, value in values.items() if subject.kind == kind}

    ignored, roi = values.get(Subject("ignored")), values.get(Subject("roi"))
    return ImageWork(tuple(named("verdict").values()), named("drawing"), ignored, named("tag"), roi)


def values_of_project(project: Project) -> Values:
    values: Values = {Subject("scale"): project.mm_per_pixel}
    for label in project.labels:
        values |= {Subject("label", label.id): label.name, Subject("colour", label.id): label.colour}
    for annotator, settings in project.annotators.items():
        values[Subject("annotator", annotator)] = settings.name
        values[Subject("unscored", annotator)] = None if settings.scored else True
    return _present(values)


def digest_of(value: object) -> str:
    """Leaves out what a merge adapts to its own project: the ids of runs, and the signature on a verdict."""
    match value:
        case None:
            return ""
        case Drawing():
            value = value.shape, value.pixels, value.stroke_list.digest, value.done
        case Verdict():
            value = value.verdict, value.comment, value.region
        case Stroke():
            value = value.points, value.label, value.width, value.vertices, value.filled, value.holes
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


@dataclass
class Past:
    """The past of one image, or of the project as a whole. Each entry is `kind|name|digest`, with its count."""

    counts: dict[str, int] = field(default_factory=dict)

    def times_left(self, subject: Subject, value: object, now: object) -> int:
        """A subject that has a value `now` has left its first emptiness, which needs no entry."""
        return self.counts.get(_entry(subject, digest_of(value)), int(value is None and now is not None))

    def digests(self, subject: Subject) -> set[str]:
        start = _entry(subject, "")
        return {entry.removeprefix(start) for entry in self.counts if entry.startswith(start)} - {""}

    def change(self, subject: Subject, old: object, new: object, reverts: bool = False) -> None:
        """Undo and Redo take a count back, so that an edit that was undone does not outvote the other copy."""
        if digest_of(old) == digest_of(new):
            return
        left_new = max(self.times_left(subject, new, old) - reverts, 0)
        self._set(subject, old, new, self.times_left(subject, old, old) + 1)
        self._set(subject, new, new, left_new)

    def count(self, subject: Subject, digest: str, by: int = 1) -> None:
        entry = _entry(subject, digest)
        if (count := self.counts.pop(entry, 0) + by) > 0:
            self.counts[entry] = count

    def count_of(self, subject: Subject, digest: str) -> int:
        return self.counts.get(_entry(subject, digest), 0)

    def joined(self, other: "Past") -> "Past":
        return Past(self.counts | {entry: max(n, self.counts.get(entry, 0)) for entry, n in other.counts.items()})

    def renamed(self, rename: Callable[[Subject], Subject | None]) -> "Past":
        """The same past under other subjects. One that is renamed to None is left out."""
        counts = {}
        for (subject, digest), count in zip(self.entries(), self.counts.values(), strict=True):
            if renamed := rename(subject):
                counts[_entry(renamed, digest)] = count
        return Past(counts)

    def entries(self) -> Iterator[tuple[Subject, str]]:
        for entry in self.counts:
            kind, _, rest = entry.partition("|")
            name, _, digest = rest.rpartition("|")
            yield Subject(kind, name), digest

    def _set(self, subject: Subject, value: object, now: object, count: int) -> None:
        entry = _entry(subject, digest_of(value))
        self.counts.pop(entry, None)
        if count != self.times_left(subject, value, now):
            self.counts[entry] = count


def past_under(project: Project, keys: Iterable[ImageKey | None]) -> Past:
    return reduce(Past.joined, (Past(project.past.get(key, {})) for key in keys), Past())


def change_values(past: Past, old: Values, new: Values, reverts: bool = False) -> dict[str, set[str]]:
    """Records the changes. Returns, by annotator, the digests of the strokes that gave way to others."""
    replaced = {}
    for subject in changed_keys(old, new):
        before, after = old.get(subject), new.get(subject)
        if before == after:
            continue
        past.change(subject, before, after, reverts)
        if subject.kind == "drawing" and before and after:
            replaced[subject.name] = _change_strokes(past, subject.name, before, after, reverts)
    return replaced


def with_edit_recorded(
    old: Project, new: Project, image_of: Callable[[ImageKey], str | None], unedited: Unedited, reverts: bool
) -> Project:
    """The new project, whose past holds the edit that led to it from the old."""
    of_project = past_under(old, [None])
    change_values(of_project, values_of_project(old), values_of_project(new), reverts)
    for run_id, place in moved_runs(old, new).items():
        of_project.count(Subject("run", run_id), digest_of(place))
    by_image: dict[object, list[ImageKey]] = {}
    for key in changed_keys(old.work, new.work):  # an edit can move an image's work to another key
        by_image.setdefault(image_of(key) or key, []).append(key)
    changed: dict[ImageKey | None, Past] = {None: of_project}
    for keys in by_image.values():
        changed.update((key, Past()) for key in keys)
        changed[keys[-1]] = _past_after_edit(old, new, keys, unedited, reverts)
    entries = {key: past.counts for key, past in changed.items() if past.counts != old.past.get(key, {})}
    return replace(new, past=with_entries(old.past, entries))


def with_entries(
    past: dict[ImageKey | None, dict[str, int]], entries: Mapping[ImageKey | None, dict[str, int]]
) -> dict[ImageKey | None, dict[str, int]]:
    if not entries:
        return past
    changed = {**past, **entries}
    for key in entries:
        if not entries[key]:
            del changed[key]
    return changed


def _past_after_edit(old: Project, new: Project, keys: list[ImageKey], unedited: Unedited, reverts: bool) -> Past:
    past = past_under(old, keys)
    before, after = (
        values_of_work(reduce(ImageWork.joined, (project.work.get(key, NO_WORK) for key in keys)))
        for project in (old, new)
    )
    for subject in after.keys() - before.keys():
        if subject.kind == "drawing" and (original := unedited(keys[-1], subject.name)):
            past.change(subject, None, original, reverts)
            before[subject] = original
    for annotator, strokes in change_values(past, before, after, reverts).items():
        result = digest_of(after[Subject("drawing", annotator)])
        for stroke in strokes:
            past.count(Subject("replaced", annotator), f"{stroke}.{result}")
    return past


def _change_strokes(past: Past, annotator: str, old: Drawing, new: Drawing, reverts: bool) -> set[str]:
    past.change(Subject("done", annotator), old.done or None, new.done or None, reverts)
    if old.pixels != new.pixels:
        old, new = old.traced(), new.traced()
    before, after = set(old.strokes), set(new.strokes)
    gone = set(map(digest_of, before - after))
    for digest in gone:
        past.count(Subject("stroke", annotator), digest)
    for stroke in after - before if reverts else ():
        past.count(Subject("stroke", annotator), digest_of(stroke), -1)
    return gone if after - before else set()


def _entry(subject: Subject, digest: str) -> str:
    return f"{subject.kind}|{subject.name}|{digest}"


def _present(values: Values) -> Values:
    return {subject: value for subject, value in values.items() if value is not None}
