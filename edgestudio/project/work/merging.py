"""Brings the review of another project into this one. Where the two differ, both are kept."""

from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from edgestudio.project.ids import ImageKey, RunKey, is_added, new_annotator, unused_name
from edgestudio.project.model import Project
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.work.attachment import Attachment
from edgestudio.project.work.drawing import Annotator, Drawing
from edgestudio.project.work.image_work import NO_WORK, ImageWork, Verdict
from edgestudio.project.work.verdicts import disagreements


@dataclass(frozen=True)
class Conflict:
    image: str
    subject: str
    own: str
    other: str


@dataclass(frozen=True)
class Merge:
    project: Project
    conflicts: list[Conflict]
    changed: int  # images
    unmatched: int


def merged(base: Project, attachment: Attachment, other: Project, who: str) -> Merge:
    """`attachment` has searched for the keys of both. `who` stands for a reviewer who gave no name."""
    merger = _Merger(base, other, who)
    mine, theirs, work = attachment.attach(base.work), attachment.attach(other.work), dict(base.work)
    changed, homeless = 0, {key: other.work[key] for key in theirs.unmatched}
    for image, given in theirs.by_image.items():
        if len(mine.on(image).shapes | given.shapes) > 1:
            homeless[ImageKey((f"{image} ({who})",))] = given
        elif (joined := merger.joined(image, mine.on(image), given)) != mine.on(image):
            key = attachment.images[image].key()
            mine.take(work, key, image)
            work[key], changed = joined, changed + 1
    for key, given in homeless.items():
        if len(work.get(key, NO_WORK).shapes | given.shapes) > 1:
            key = ImageKey((unused_name(key.names[0], [taken.names[0] for taken in work]),))
        work[key] = merger.joined(key.names[0], work.get(key, NO_WORK), given)
    labels = {label.id: label for label in other.labels} | {label.id: label for label in base.labels}
    ordered = [labels[key] for key in dict.fromkeys(label.id for label in (*base.labels, *other.labels))]
    scale = base.mm_per_pixel or other.mm_per_pixel
    project = replace(merger.project, work=work, labels=tuple(ordered), mm_per_pixel=scale)
    return Merge(project, merger.conflicts, changed, len(homeless))


class _Merger:
    def __init__(self, project: Project, other: Project, who: str) -> None:
        self.project, self._other, self._who = project, other, who
        self.conflicts: list[Conflict] = []
        self._run_ids: dict[str, str] = {}

    def joined(self, image: str, work: ImageWork, other: ImageWork) -> ImageWork:
        ignored = work.ignored or other.ignored
        if work.ignored and other.ignored and np.setdiff1d(other.ignored.pixel_array, work.ignored.pixel_array).size:
            ignored = work.ignored.with_pixels(other.ignored.pixel_array)
            self.conflicts.append(Conflict(image, "ignored region", "kept", "added to it"))
        verdicts, drawings = self._verdicts(image, work, other), self._drawings(image, work, other)
        return ImageWork(verdicts, drawings, ignored, self._tags(image, work, other))

    def _verdicts(self, image: str, work: ImageWork, other: ImageWork) -> tuple[Verdict, ...]:
        given = [replace(verdict, run=verdict.run and self._run(verdict.run)) for verdict in other.verdicts]
        unknown = [verdict for verdict in given if verdict not in work.verdicts]
        named = [replace(verdict, reviewer=verdict.reviewer or self._who) for verdict in unknown]
        new = [verdict for verdict in dict.fromkeys(named) if verdict not in work.verdicts]
        for theirs in new:  # an older verdict of the user's own may come back in a copy
            for mine in work.verdicts:
                if (mine.reviewer, mine.region, mine.about) == (theirs.reviewer, theirs.region, theirs.about):
                    self._differ(image, mine, theirs)
        for theirs, mine in disagreements(ImageWork((*new, *work.verdicts))):
            if theirs in new and mine not in new:
                self._differ(image, mine, theirs)
        return *new, *work.verdicts

    def _differ(self, image: str, mine: Verdict, theirs: Verdict) -> None:
        about = mine.about or theirs.about
        subject = ("a region" if mine.region else "the image") + (f", {self.project.run_name(about)}" if about else "")
        texts = (": ".join(filter(None, (verdict.verdict, verdict.comment))) for verdict in (mine, theirs))
        self.conflicts.append(Conflict(image, f"verdict on {subject}", *texts))

    def _tags(self, image: str, work: ImageWork, other: ImageWork) -> dict[str, str]:
        tags = dict(work.tags)
        for column, value in other.tags.items():
            columns = (column if n == 0 else f"{column} ({self._who}{f' {n}' * (n > 1)})" for n in count())
            free = next(name for name in columns if tags.get(name, value) == value)
            if free != column and free not in tags:
                self.conflicts.append(Conflict(image, f"tag {column}", work.tags[column], f"{value}, kept as {free}"))
            tags[free] = value
        return tags

    def _drawings(self, image: str, work: ImageWork, other: ImageWork) -> dict[str, Drawing]:
        drawings = dict(work.drawings)
        for annotator, given in other.drawings.items():
            drawing = replace(given, adopted=tuple(replace(taken, run=self._run(taken.run)) for taken in given.adopted))
            name = self._other.annotator_names([annotator])[annotator]
            target = self._annotator(name, self._other.annotator(annotator)) if is_added(annotator) else annotator
            if drawings.setdefault(target, drawing) == drawing:
                continue
            for number in count(1):
                beside = f"{name} ({self._who}{f' {number}' * (number > 1)})"
                target = self._annotator(beside, Annotator(scored=False))
                if target not in drawings:
                    outcome = f"kept as {beside}, not scored"
                    self.conflicts.append(Conflict(image, f"drawing of {name}", "kept", outcome))
                if drawings.setdefault(target, drawing) == drawing:
                    break
        return drawings

    def _annotator(self, name: str, settings: Annotator) -> str:
        """The added annotator of that name, who is made if there is none."""
        project = self.project
        used = [*project.annotators, *(key for work in project.work.values() for key in work.drawings)]
        names = project.annotator_names(filter(is_added, used))
        annotator = next((key for key, shown in names.items() if shown == name), new_annotator(used))
        if annotator not in names:
            self.project = replace(project, annotators=project.annotators | {annotator: replace(settings, name=name)})
        return annotator

    def _run(self, key: RunKey) -> RunKey:
        """The run of that name, or one that was renamed since the projects parted. Any other becomes a former run."""
        theirs = next((run for run in (*self._other.runs, *self._other.former_runs) if run.id == key.id), None)
        if theirs is None:
            return key
        if key.id not in self._run_ids:
            known = (*self.project.runs, *self.project.former_runs)
            alike = [run for run in known if run.id == theirs.id and _origin(run) == _origin(theirs)]
            same = next(iter(alike or [run for run in known if run.name == theirs.name]), None)
            if same is None:
                same = replace(theirs, id=unused_name(theirs.id, [run.id for run in known]))
                self.project = replace(self.project, former_runs=(*self.project.former_runs, same))
            self._run_ids[key.id] = same.id
        return replace(key, id=self._run_ids[key.id])


def _origin(run: RunSpec) -> object:
    """The run's source without its folders, which stays the same on another computer."""
    return run.source.with_paths(lambda path: Path(path).name).text
