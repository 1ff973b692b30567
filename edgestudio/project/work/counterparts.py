"""Which of this project's runs and annotators are those of another project. A name alone never decides it."""

from collections import defaultdict
from dataclasses import replace

from edgestudio.project.ids import is_added, is_unique, unused_name
from edgestudio.project.model import Project
from edgestudio.project.runs.places import brought_along, place_of
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.work.past import Past, Subject, digest_of, past_under

_FROM_ELSEWHERE = "+"  # separates an annotator's id in their own project from what keeps it apart in this one


def run_counterparts(project: Project, other: Project) -> tuple[dict[str, str], list[RunSpec]]:
    """This project's id for each run that the other's work refers to, and those of them that it does not know yet."""
    referred = {key.id for work in other.work.values() for key in work.runs}
    known, ids, added = [*project.runs, *project.former_runs], {}, list[RunSpec]()
    for theirs in (*other.runs, *other.former_runs):
        if theirs.id not in referred:
            continue
        places = _places(theirs, other)
        alike = [run for run in known if run.source.text == theirs.source.text or places & _places(run, project)]
        if alike:
            ids[theirs.id] = min(alike, key=lambda run: run.id != theirs.id).id
        else:
            ids[theirs.id] = unused_name(theirs.id, [run.id for run in (*known, *added)])
            added.append(replace(theirs, id=ids[theirs.id], source=brought_along(theirs.source, other, project)))
    return ids, added


def annotator_counterparts(project: Project, other: Project, who: str) -> dict[str, str]:
    """This project's id for each annotator who was added to the other. It is a new one for a stranger."""
    mine, theirs, ids = _drawings_ever(project), _drawings_ever(other), dict[str, str]()
    for annotator in sorted(theirs, key=lambda annotator: annotator not in mine):
        root = annotator.partition(_FROM_ELSEWHERE)[0]
        if is_unique(root):
            ids[annotator] = annotator
            continue
        free = [known for known in mine if known.partition(_FROM_ELSEWHERE)[0] == root and known not in ids.values()]
        shared = {known: len(mine[known] & theirs[annotator]) for known in free}
        names = _names_ever(other, annotator)
        if any(shared.values()):
            ids[annotator] = max(shared, key=lambda known: (shared[known], known == annotator))
        elif annotator in free and names & _names_ever(project, annotator):
            ids[annotator] = annotator
        else:
            ids[annotator] = root + _FROM_ELSEWHERE + digest_of((annotator, who, sorted(names | theirs[annotator])))
    return ids


def _places(run: RunSpec, project: Project) -> set[str]:
    return {digest_of(place_of(run.source, project)), *past_under(project, [None]).digests(Subject("run", run.id))}


def _names_ever(project: Project, annotator: str) -> set[str]:
    earlier = past_under(project, [None]).digests(Subject("annotator", annotator))
    return {digest_of(project.annotator(annotator).name), *earlier} - {""}


def _drawings_ever(project: Project) -> dict[str, set[str]]:
    """For each added annotator, the digests of the drawings that they have or had. Blank ones are alike for all."""
    drawn = defaultdict[str, set[str]](set, {annotator: set() for annotator in project.annotators})
    blank = set()
    for work in project.work.values():
        for annotator, drawing in work.drawings.items():
            drawn[annotator].add(digest_of(drawing))
            blank |= {digest_of(replace(drawing, pixels="", strokes=(), done=done)) for done in (False, True)}
    for counts in project.past.values():
        for subject, digest in Past(counts).entries():
            if subject.kind in ("drawing", "annotator"):
                drawn[subject.name] |= {digest} if subject.kind == "drawing" else set()
    return {annotator: digests - blank - {""} for annotator, digests in drawn.items() if is_added(annotator)}
