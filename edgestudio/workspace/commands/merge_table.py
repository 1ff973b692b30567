"""The preview of a merge, in words."""

from edgestudio.core.messages import count_text
from edgestudio.project.ids import DEFAULT_ANNOTATOR, is_added
from edgestudio.project.model import Project
from edgestudio.project.work.attachment import AttachedWork
from edgestudio.project.work.combining import Choice
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork, Verdict, verdict_title
from edgestudio.project.work.merging import Change, Merge
from edgestudio.report.tables.table import Table

_HEADER = "Image", "What", "Yours", "Theirs", "Action"
_MOST_ROWS = 2000  # conflicts come first, and are always listed


def listed_changes(merge: Merge) -> list[Change]:
    conflicts = [change for change in merge.changes if change.offer.is_conflict]
    return conflicts + [change for change in merge.changes if not change.offer.is_conflict][:_MOST_ROWS]


def merge_summary(project: Project, merge: Merge, listed: list[Change]) -> str:
    sentences = [f"They made {count_text(len(merge.changes), 'change')} that you do not have."]
    if conflicts := sum(change.offer.is_conflict for change in listed):
        sentences.append(f"You also changed {conflicts:,} of these, listed first.")
    strangers = merge.project.annotators.keys() - project.annotators.keys() - {DEFAULT_ANNOTATOR}
    if scored := sum(is_added(key) and merge.project.annotator(key).scored for key in strangers):
        sentences.append(f"This adds {count_text(scored, 'annotator')} to the ground truth, which changes the scores.")
    if len(listed) < len(merge.changes):
        sentences.append(f"The first {len(listed):,} are listed.")
    return " ".join(sentences)


def changes_table(project: Project, work: AttachedWork, merge: Merge, changes: list[Change]) -> Table:
    names: dict[str, str] = {}
    for known in (merge.other, merge.project, project):  # a name that the user knows goes first
        names |= known.annotator_names(known.annotators)
    rows = []
    for change in changes:
        place, offer, kind = change.place, change.offer, change.offer.subject.kind
        image = place if isinstance(place, str) else f"{place.names[0]} (not here)" if place else "All"
        yours = _value_text(kind, offer.mine, _verdicts_beside(work.on(image), offer.theirs))
        theirs = _value_text(kind, offer.theirs, "removed") + _difference(offer.mine, offer.theirs)
        if offer.is_combined:
            theirs = f"with both edits: {theirs}"
        elif kind == "annotator" and offer.subject.name not in project.annotators and is_added(offer.subject.name):
            theirs += ", who is scored" if merge.project.annotator(offer.subject.name).scored else ""
        rows.append([image, _subject_text(change, merge.project, names), yours, theirs, _action_text(change)])
    return Table(_HEADER, rows, range(len(_HEADER)))


def _action_text(change: Change) -> str:
    if change.offer.is_conflict:
        return f"Conflict: {change.choice.value.lower()}"
    if change.choice is Choice.MINE:
        return "Leave out"
    if change.offer.is_combined:
        return "Combine"
    return "Add" if change.offer.mine is None else "Remove" if change.offer.theirs is None else "Change"


def _verdicts_beside(work: ImageWork, theirs: object) -> str:
    """Other reviewers' verdicts on the same place, which stay."""
    if not isinstance(theirs, Verdict):
        return ""
    beside = (given for given in work.verdicts if given.region == theirs.region and given.about in (None, theirs.about))
    return ", ".join(f"{verdict_title(given.verdict)} (stays)" for given in beside if given.verdict)


def _subject_text(change: Change, project: Project, annotators: dict[str, str]) -> str:
    kind, name = change.offer.subject
    if isinstance(verdict := change.offer.theirs or change.offer.mine, Verdict):
        about = f", {project.run_name(verdict.about)}" if verdict.about else ""
        if verdict.about and any(run.id == verdict.about.id for run in project.former_runs):
            about += " (a run that you do not have)"
        return f"{'Region' if verdict.region else 'Verdict'} by {verdict.reviewer or 'you'}{about}"
    annotator = annotators.get(name) or project.annotator_names([name])[name]
    return {
        "drawing": f"Drawing by {annotator}",
        "annotator": "Annotator",
        "unscored": f"Annotator {annotator}",
        "tag": f"Tag {name}",
        "ignored": "Ignored region",
        "roi": "Region of interest",
        "label": "Label",
        "colour": f"Colour of {project.label_name(name)}",
        "scale": "Scale",
    }[kind]


def _value_text(kind: str, value: object, if_absent: str) -> str:
    match value:
        case _ if kind == "unscored":
            return "not scored" if value else "scored"
        case None:
            return if_absent
        case Verdict():
            return ": ".join(filter(None, (verdict_title(value.verdict), " ".join(value.comment.split()))))
        case Drawing():
            size = (
                count_text(len(value.pixel_array), "pixel")
                if value.pixels
                else count_text(len(value.strokes), "stroke")
            )
            return size + (", done" if value.done else "")
    return f"{value:g} mm per pixel" if kind == "scale" else str(value)


def _difference(old: object, new: object) -> str:
    if not (isinstance(old, Drawing) and isinstance(new, Drawing)) or old.pixels or new.pixels:
        return ""
    before, after = set(old.strokes), set(new.strokes)
    return f" (+{len(after - before)}, −{len(before - after)})" if before != after else ""
