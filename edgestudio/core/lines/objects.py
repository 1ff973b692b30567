"""Objects: strokes that touch each other, such as a crack with its branches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edgestudio.core.geometry.lines import Line, freehand, is_closed, nearest_row
from edgestudio.core.geometry.tracing import grouped
from edgestudio.core.lines.linking import join_near_ends
from edgestudio.core.lines.polylines import Polyline, length_of, near_pairs, resampled
from edgestudio.core.lines.refining import refined
from edgestudio.core.lines.sections import Ridge

_DRAWN_REACH = 2.0  # how near two drawn strokes are when they touch
_MEETING = 0.75  # an end that is this near to a stroke's points lies on it


@dataclass(frozen=True, eq=False)
class LineObject:
    strokes: tuple[Polyline, ...]  # the longest first, with points about a pixel apart
    ridges: tuple[Ridge | None, ...]  # the photo's dark or bright line under each stroke
    whole: "LineObject | None" = None  # the object that a region has cut this from

    @property
    def length(self) -> float:
        return sum(map(length_of, self.strokes))

    def pixel_lines(self) -> list[Line]:
        """Returns the strokes on whole pixels, with vertices to grasp, as a drawing holds them."""
        return [freehand(np.rint(stroke).astype(np.int64)) for stroke in self.strokes]


def objects_of(strokes: Sequence[np.ndarray], photo: np.ndarray | None = None) -> list[LineObject]:
    """Groups drawn strokes, whose rows start with x and y, into objects, the longest first.

    With a photo, the strokes move sideways onto its edges or ridges. Their ends stay as far out as they were drawn.
    """
    polylines = join_near_ends([resampled(np.asarray(stroke, float)[:, :2]) for stroke in strokes], _DRAWN_REACH)
    objects = [refined_object(group, photo, find_tips=False) for group in touching(polylines, _DRAWN_REACH)]
    return sorted(objects, key=lambda line_object: -line_object.length)


def parts_within(whole: LineObject, region: np.ndarray) -> list[LineObject]:
    """Cuts an object to a mask. Its points stay where they are, so that a region changes no size of what it holds."""
    marks = [is_within(stroke, region) for stroke in whole.strokes]
    if all(inside.all() for inside in marks):
        return [whole]
    pieces, ridges = [], {}
    for stroke, ridge, inside in zip(whole.strokes, whole.ridges, marks, strict=True):
        rows = np.arange(len(stroke))
        if is_closed(stroke) and not inside.all():
            rows = np.roll(rows[:-1], -inside.argmin())
        for run in np.split(rows, np.flatnonzero(np.diff(inside[rows])) + 1):
            if len(run) > 1 and inside[run[0]]:
                pieces.append(stroke[run])
                ridges[id(pieces[-1])] = ridge
    groups = touching(sorted(pieces, key=length_of, reverse=True), _DRAWN_REACH)
    return [LineObject(tuple(group), tuple(ridges[id(piece)] for piece in group), whole) for group in groups]


def apart_from_outline(found: LineObject, min_length: float) -> list[LineObject]:
    """A crack that starts at a part's rim is an object of its own, as one that does not reach the rim is."""
    outline, *others = found.strokes
    if not others or found.ridges[0] or not is_closed(outline):
        return [found]
    ridges = {id(stroke): ridge for stroke, ridge in zip(found.strokes, found.ridges, strict=True)}
    groups = [group for group in touching(others, _DRAWN_REACH) if sum(map(length_of, group)) >= min_length]
    taken = {id(stroke) for group in groups for stroke in group}
    groups.insert(0, [stroke for stroke in found.strokes if id(stroke) not in taken])
    return [LineObject(tuple(group), tuple(ridges[id(stroke)] for stroke in group)) for group in groups]


def is_within(points: Polyline, region: np.ndarray) -> np.ndarray:
    xs, ys = np.rint(points).astype(int).clip(0, np.array(region.shape[::-1]) - 1).T
    return region[ys, xs]


def touching(strokes: Sequence[Polyline], reach: float) -> list[list[Polyline]]:
    """Groups the strokes that have points within reach of each other, directly or through others."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if len(strokes) < 2:
        return [list(strokes)] if strokes else []
    owners = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    first, second = owners[near_pairs(np.vstack(strokes), reach)].T
    contacts = coo_array((np.ones(len(first)), (first, second)), shape=(len(strokes), len(strokes)))
    labels = connected_components(contacts, directed=False)[1]
    return [[strokes[number] for number in group] for group in grouped(np.arange(len(strokes)), labels)]


def refined_object(strokes: Sequence[Polyline], photo: np.ndarray | None, find_tips: bool) -> LineObject:
    """Refines strokes that touch, so that a branch still ends on the stroke that it ended on."""
    trunks = _trunks(strokes)
    moved, ridges = [], []
    for number, stroke in enumerate(strokes):
        is_loose = find_tips and not is_closed(stroke)
        start, stop = (is_loose and end not in trunks for end in (2 * number, 2 * number + 1))
        points, ridge = refined(stroke, photo, (start, stop))
        moved.append(points)
        ridges.append(ridge)
    for end, trunk in trunks.items():
        order = -1 if end % 2 else 1
        branch = moved[end // 2][::order]
        row, distance = nearest_row(moved[trunk], branch[0])
        if distance > _MEETING:
            moved[end // 2] = resampled(np.vstack((moved[trunk][row], branch)))[::order]
    ranked = sorted(range(len(moved)), key=lambda number: -length_of(moved[number]))
    return LineObject(tuple(moved[number] for number in ranked), tuple(ridges[number] for number in ranked))


def _trunks(strokes: Sequence[Polyline]) -> dict[int, int]:
    """Returns, for each end that touches another stroke, the number of that stroke."""
    if len(strokes) == 1:
        return {}
    sizes = np.array([len(stroke) for stroke in strokes])
    owners, lasts = np.repeat(np.arange(len(strokes)), sizes), np.cumsum(sizes) - 1
    ends = np.full(len(owners), -1)
    for number, stroke in enumerate(strokes):
        if not is_closed(stroke):
            ends[[lasts[number] + 1 - len(stroke), lasts[number]]] = 2 * number, 2 * number + 1
    pairs = near_pairs(np.vstack(strokes), _DRAWN_REACH)
    here, there = np.vstack((pairs, pairs[:, ::-1])).T
    meets = (ends[here] >= 0) & (owners[here] != owners[there])
    return dict(zip(ends[here[meets]].tolist(), owners[there[meets]].tolist(), strict=True))
