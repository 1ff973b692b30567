"""Brings in what another copy of the project has changed since the two parted."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from edgestudio.project.ids import ImageKey, RunKey, added_annotator, is_added, unused_name
from edgestudio.project.model import Project
from edgestudio.project.work.attachment import Attachment
from edgestudio.project.work.combining import Choice, Copy, Offer, offers_of, past_of, whole_of
from edgestudio.project.work.counterparts import annotator_counterparts, run_counterparts
from edgestudio.project.work.drawing import Annotator, Drawing, Label
from edgestudio.project.work.image_work import NO_WORK, ImageWork
from edgestudio.project.work.past import (
    Subject,
    Values,
    digest_of,
    past_under,
    values_of_project,
    values_of_work,
    with_entries,
    work_with,
)

Place = str | ImageKey | None  # an image; work that fits no image here; or the project as a whole
Choices = Mapping[tuple[Place, Subject], Choice]


@dataclass(frozen=True)
class Change:
    place: Place
    offer: Offer
    choice: Choice

    @property
    def key(self) -> tuple[Place, Subject]:
        return self.place, self.offer.subject


@dataclass(frozen=True)
class Merge:
    project: Project
    changes: list[Change]
    other: Project  # with this project's ids for its runs and annotators


def merged(project: Project, attachment: Attachment, other: Project, who: str | None, choices: Choices) -> Merge:
    """`attachment` has searched for the keys of both. `who` did the other's unnamed work; None is the user."""
    return _Merger(project, attachment, other, who, choices).merge()


def keys_of(*projects: Project) -> set[ImageKey]:
    return {key for project in projects for key in (*project.work, *project.past) if key}


class _Merger:
    def __init__(
        self, project: Project, attachment: Attachment, other: Project, who: str | None, choices: Choices
    ) -> None:
        self._project, self._attachment, self._who, self._choices = project, attachment, who, choices
        run_ids, self._new_runs = run_counterparts(project, other)
        self._other = _with_ids(other, run_ids, annotator_counterparts(project, other, who or ""))
        self._changes: list[Change] = []
        self._beside: dict[str, Annotator] = {}  # the annotators who hold the other side of a conflict

    def merge(self) -> Merge:
        project = self._merged_settings(self._merged_work())
        referred = {key.id for work in project.work.values() for key in work.runs}
        former_runs = (*project.former_runs, *(run for run in self._new_runs if run.id in referred))
        return Merge(replace(project, former_runs=former_runs), self._changes, self._other)

    def _merged_work(self) -> Project:
        project, attachment = self._project, self._attachment
        attached, work = attachment.attach(project.work), dict(project.work)
        past: dict[ImageKey | None, dict[str, int]] = {}
        my_past_keys = self._past_keys(project)
        for place, theirs in self._their_copies():
            old = attached.on(place) if isinstance(place, str) else project.work.get(place, NO_WORK)
            mine = Copy(values_of_work(old), past_under(project, my_past_keys[place]))
            values, unsettled = self._chosen(place, mine, theirs)
            result = Copy(values, past_of(values, mine, theirs, unsettled))
            if result == mine:
                continue
            key = attachment.images[place].key() if isinstance(place, str) else place
            attached.take(work, key, place if isinstance(place, str) else None)
            work |= {key: work_with(result.values)} if result.values else {}
            past.update((known, {}) for known in my_past_keys[place])
            past[key] = result.past.counts
        return replace(project, work=work, past=with_entries(project.past, past))

    def _their_copies(self) -> Iterator[tuple[str | ImageKey, Copy]]:
        """Work at another size than the image has here is kept apart from it."""
        other, past_keys = self._other, self._past_keys(self._other)
        mine, theirs = self._attachment.attach(self._project.work), self._attachment.attach(other.work)
        work: dict[str | ImageKey, ImageWork] = {key: other.work[key] for key in theirs.apart}
        for image, given in theirs.by_image.items():
            fits = len(mine.on(image).shapes | given.shapes) <= 1
            work[image if fits else ImageKey((f"{image} ({self._who or 'imported'})",))] = given
        emptied = [place for place in past_keys if isinstance(place, str) or place in mine.apart]
        for place in dict.fromkeys([*work, *emptied]):
            yield place, Copy(values_of_work(work.get(place, NO_WORK)), past_under(other, past_keys[place]))

    def _past_keys(self, project: Project) -> dict[str | ImageKey, list[ImageKey]]:
        keys = defaultdict[str | ImageKey, list[ImageKey]](list)
        for key in filter(None, project.past):
            keys[self._attachment.present_image_of(key) or key].append(key)
        return keys

    def _merged_settings(self, project: Project) -> Project:
        other = self._other
        mine = Copy(values_of_project(project), past_under(project, [None]))
        their_past = past_under(other, [None]).renamed(lambda subject: None if subject.kind == "run" else subject)
        theirs = Copy(values_of_project(other), their_past)
        values, unsettled = self._chosen(None, mine, theirs)
        project = replace(
            project,
            annotators=self._annotators(project, values),
            labels=tuple(_labels(project, other, values)),
            mm_per_pixel=values.get(Subject("scale")),
        )
        past = past_of(values_of_project(project), mine, theirs, unsettled)
        return replace(project, past=with_entries(project.past, {None: past.counts} if past != mine.past else {}))

    def _annotators(self, project: Project, values: Values) -> dict[str, Annotator]:
        """An added annotator stays for as long as they have a name or a drawing."""
        drawn = {annotator for work in project.work.values() for annotator in work.drawings}
        annotators, other = dict[str, Annotator](), self._other
        for annotator in dict.fromkeys([*project.annotators, *other.annotators, *sorted(filter(is_added, drawn))]):
            name, scored = values.get(Subject("annotator", annotator)), Subject("unscored", annotator) not in values
            known = project.annotators.get(annotator)
            if annotator in self._beside:
                annotators[annotator] = known or self._beside[annotator]
            elif not is_added(annotator):
                if known or name or not scored:
                    annotators[annotator] = replace(known or Annotator(), name=name, scored=scored)
            elif known and (name or annotator in drawn or not known.name):
                annotators[annotator] = replace(known, name=name or known.name, scored=scored)
            elif not known and (name or annotator in drawn):
                taken = project.annotator_names([*project.annotators, *drawn - {annotator}]).values()
                name = name or other.annotator(annotator).name or self._who
                if name in taken:
                    name = unused_name(f"{name} ({self._who if self._who not in (None, name) else 'imported'})", taken)
                annotators[annotator] = replace(other.annotator(annotator), name=name, scored=scored, colour=None)
        return annotators

    def _chosen(self, place: Place, mine: Copy, theirs: Copy) -> tuple[Values, set[Subject]]:
        """The merged values, and the subjects that stay open. What the user declines is offered again next time."""
        offers, unsettled = offers_of(mine, theirs, self._who)
        values = dict(mine.values)
        for offer in offers:
            choice = self._choices.get((place, offer.subject), offer.usual_choice)
            self._changes.append(Change(place, offer, choice))
            if choice is Choice.BOTH:
                values |= self._both(offer, values)
            elif choice is Choice.THEIRS and offer.subject.kind == "verdict" and offer.mine is None:
                values = {offer.subject: offer.theirs} | values  # the user's own stays the latest, and so the badge
            elif choice is Choice.THEIRS:
                values |= {offer.displaces or offer.subject: None} | {offer.subject: offer.theirs}
            elif not offer.is_conflict:
                unsettled.add(offer.subject)
        return {subject: value for subject, value in values.items() if value is not None}, unsettled

    def _both(self, offer: Offer, values: Values) -> Values:
        """Ignored regions are united. The other's drawing goes to an annotator who is not scored."""
        assert isinstance(offer.mine, Drawing) and isinstance(offer.theirs, Drawing)
        if offer.subject.kind == "ignored":
            return {offer.subject: offer.mine.with_pixels(offer.theirs.pixel_array)}
        name = self._other.annotator_names([offer.subject.name])[offer.subject.name]
        for number in count(1):
            annotator = added_annotator(digest_of((offer.subject.name, self._who, number)))
            if Subject("drawing", annotator) not in values:
                break
        suffix = f" {number}" if number > 1 else ""
        self._beside[annotator] = Annotator(f"{name} ({self._who or 'other copy'}{suffix})", scored=False)
        return {Subject("drawing", annotator): offer.theirs}


def _labels(project: Project, other: Project, values: Values) -> Iterator[Label]:
    for label in {label.id: label for label in (*project.labels, *other.labels)}.values():
        if name := values.get(Subject("label", label.id)):
            yield Label(label.id, name, values.get(Subject("colour", label.id), label.colour))


def _with_ids(project: Project, run_ids: Mapping[str, str], annotator_ids: Mapping[str, str]) -> Project:
    def run_of(key: RunKey) -> RunKey:
        return replace(key, id=run_ids.get(key.id, key.id))

    def drawing_of(drawing: Drawing) -> Drawing:
        return replace(drawing, adopted=tuple(replace(taken, run=run_of(taken.run)) for taken in drawing.adopted))

    def work_of(work: ImageWork) -> ImageWork:
        verdicts = tuple(replace(verdict, run=verdict.run and run_of(verdict.run)) for verdict in work.verdicts)
        drawings = {annotator_ids.get(key, key): drawing_of(drawing) for key, drawing in work.drawings.items()}
        return replace(work, verdicts=verdicts, drawings=drawings)

    def subject_of(subject: Subject) -> Subject:
        is_annotator = whole_of(subject).kind in ("drawing", "annotator", "unscored")
        return Subject(subject.kind, annotator_ids.get(subject.name, subject.name)) if is_annotator else subject

    return replace(
        project,
        work={key: work_of(work) for key, work in project.work.items()},
        past={key: past_under(project, [key]).renamed(subject_of).counts for key in project.past},
        annotators={annotator_ids.get(key, key): settings for key, settings in project.annotators.items()},
    )
