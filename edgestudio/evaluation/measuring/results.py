"""The sizes on each image in the project's unit, and the verdict of the limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError, Note, count_text
from edgestudio.evaluation.measuring.subject import Subject
from edgestudio.evaluation.measuring.tasks import ImageObjects, MeasuredObject
from edgestudio.evaluation.survey.findings import map_finding_notes
from edgestudio.evaluation.trust import with_caution
from edgestudio.project.measuring import FIGURES, Limit, unit_of
from edgestudio.project.model import Project

Outcome = ImageObjects | InputError
_WIDTHS = ("width_mean", "width_max")


@dataclass(frozen=True, slots=True)
class MeasuredLine:
    """One object. Its sizes are in the unit of the results, and its positions in pixels."""

    length: float
    width_mean: float | None
    width_max: float | None
    closed: bool
    area: float | None
    diameter: float | None  # None unless it is round
    diameter_min: float | None  # the narrowest and the widest across a closed object, through its centre
    diameter_max: float | None
    centre: tuple[float, float] | None
    roundness: float | None
    widest: tuple[tuple[float, float], tuple[float, float]] | None
    label: str | None
    _found: MeasuredObject = field(repr=False)

    @property
    def points(self) -> np.ndarray:
        """The rows (x, y) of its longest stroke."""
        return self._found.strokes[0]

    @property
    def branches(self) -> list[np.ndarray]:
        return self._found.strokes[1:]

    @property
    def unmeasured(self) -> tuple[float, float] | None:
        """A place on a stretch of it whose width cannot be measured."""
        return self._found.sizes.unmeasured

    @property
    def is_outline(self) -> bool:
        return self._found.sizes.is_outline

    @property
    def is_cut(self) -> bool:
        return self._found.sizes.is_cut


@dataclass(frozen=True, slots=True)
class MeasuredImage:
    """An image that could not be measured has an `error`, and no figures."""

    lines: tuple[MeasuredLine, ...] = ()
    error: str | None = None
    limits: tuple[Limit, ...] = field(default=(), repr=False)
    true_length: float | None = None
    held_out_length: float | None = None  # by a detector that was taught without this photo, if the photo taught it

    @property
    def count(self) -> int | None:
        return None if self.error else len(self.lines)

    @property
    def length(self) -> float | None:
        return None if self.error else _rounded(sum(line.length for line in self.lines))

    @property
    def width_mean(self) -> float | None:
        """The mean over the objects that have a width, each weighted by its length."""
        widths = [(line.width_mean, line.length) for line in self.lines if line.width_mean is not None]
        if not widths:
            return self._without_width
        return _rounded(sum(width * length for width, length in widths) / sum(length for _, length in widths))

    @property
    def width_max(self) -> float | None:
        return max((line.width_max for line in self.lines if line.width_max is not None), default=self._without_width)

    @property
    def diameter(self) -> float | None:
        """The diameter of the largest round object."""
        return max((line.diameter for line in self.lines if line.diameter is not None), default=None)

    @property
    def passed(self) -> bool | None:
        """Whether the image keeps to the limits, or None where there is no limit to pass."""
        return not self.reasons if self.limits or self.error else None

    @property
    def reasons(self) -> list[str]:
        """A sentence for each limit that the image breaks, or for why it has no figures."""
        if self.error:
            return [self.error]
        found = (reason for limit in self.limits for reason in self._reasons_against(limit))
        return list(dict.fromkeys(filter(None, found)))

    def values(self, figure: str) -> list[float]:
        """What a limit on that figure judges. Each round object is judged at its narrowest and its widest."""
        if figure == "diameter":
            values = [size for line in self.lines if line.diameter for size in (line.diameter_min, line.diameter_max)]
        else:
            values = [getattr(self, figure)]
        return [value for value in values if value is not None]

    def doubt(self, line: MeasuredLine, limit: Limit) -> str | None:
        """Says why the limit cannot vouch for that object, if so."""
        if limit.figure == "diameter":
            if line.is_cut:
                return f"The object at {_place_text(line.points[0])} reaches the photo's border, so it is not whole."
            if line.closed and line.diameter is None:
                low, high = size_text(line.diameter_min), size_text(line.diameter_max, limit.unit)
                return f"The object at {_place_text(line.centre)} is not round: it is from {low} to {high} across."
            if line.is_outline and not line.closed:
                return f"The outline at {_place_text(line.points[0])} is not closed, so it has no diameter."
        elif limit.figure in _WIDTHS and line.unmeasured:
            is_judged_as_disc = line.diameter is not None and any(each.figure == "diameter" for each in self.limits)
            if not is_judged_as_disc:
                place = _place_text(line.unmeasured)
                return f"The width at {place} cannot be measured: it is too wide there, or has only one side."
        return None

    def _reasons_against(self, limit: Limit) -> list[str | None]:
        doubt = next(filter(None, (self.doubt(line, limit) for line in self.lines)), None)
        if values := self.values(limit.figure):
            return [_breach(limit, values), doubt]
        return [doubt or f"Nothing here has a {'diameter' if limit.figure == 'diameter' else 'width'}."]

    @property
    def _without_width(self) -> float | None:
        return None if self.error or self.lines else 0.0


@dataclass(frozen=True, eq=False)
class Accuracy:
    """The measured against the true total length, on the images that have ground truth."""

    images: tuple[str, ...]
    true: np.ndarray
    measured: np.ndarray
    held_out: tuple[str, ...]  # the images that taught the detector, measured here by one that they did not teach

    @property
    def bias(self) -> float:
        """By how much all measured lengths together exceed the true ones, as a share of those."""
        return float(self.measured.sum() / self.true.sum() - 1)

    @property
    def median_error(self) -> float:
        """The median size of an image's error as a share of its true length, where that is not 0."""
        has_lines = self.true > 0
        return float(np.median(np.abs(self.measured[has_lines] / self.true[has_lines] - 1)))

    @property
    def text(self) -> str:
        text = with_caution(
            f"On {count_text(len(self.images), 'image')} with ground truth, the measured lengths are in all "
            f"{abs(self.bias):.1%} too {'long' if self.bias > 0 else 'short'}. Half of the images are within "
            f"{self.median_error:.1%} of their true length.",
            int((self.true > 0).sum()),
        )
        if not self.held_out:
            return text
        return (
            f"{text} {len(self.held_out):,} of the images taught the detector. Here, each of those is measured by a "
            "detector that was taught without it, so its length differs from the one in the table."
        )


@dataclass(frozen=True, eq=False)
class Measurements:
    project: Project
    subject: Subject
    outcomes: Mapping[str, Outcome]  # of the images that have had their turn

    @property
    def unit(self) -> str:
        return unit_of(self.project.mm_per_pixel)

    @cached_property
    def limits(self) -> tuple[Limit, ...]:
        return limits_of(self.project)

    @cached_property
    def images(self) -> dict[str, MeasuredImage]:
        arrived = (image for image in self.subject.dataset.truth if image in self.outcomes)
        return {image: judged(self.outcomes[image], self.project) for image in arrived}

    @cached_property
    def failed(self) -> list[str]:
        return [image for image, measured in self.images.items() if measured.reasons]

    @property
    def passed(self) -> bool | None:
        return not self.failed if self.limits or self.failed else None

    @property
    def summary(self) -> str:
        total, unmeasured = len(self.images), sum(bool(measured.error) for measured in self.images.values())
        rest = f" {unmeasured:,} could not be measured." if unmeasured else ""
        if not self.limits:
            return f"Measured {count_text(total - unmeasured, 'image')}.{rest}"
        return f"{total - len(self.failed):,} of {count_text(total, 'image')} passed.{rest}"

    @cached_property
    def accuracy(self) -> Accuracy | None:
        outcomes = ((image, self.outcomes[image]) for image in self.images)
        held_out = tuple(image for image, measured in self.images.items() if measured.held_out_length is not None)
        pairs = {image: found.lengths for image, found in outcomes if isinstance(found, ImageObjects) and found.lengths}
        true, measured = np.array(list(pairs.values())).reshape(-1, 2).T * (self.project.mm_per_pixel or 1)
        return Accuracy(tuple(pairs), true, measured, held_out) if true.any() else None

    @cached_property
    def notes(self) -> list[Note]:
        findings = {image: found.findings for image, found in self.outcomes.items() if isinstance(found, ImageObjects)}
        of_maps = map_finding_notes(findings, lambda image: [image])
        return [*self.subject.dataset.notes, *self.subject.notes, *of_maps, *self._notes_on_widths()]

    def _notes_on_widths(self) -> list[Note]:
        """Under a limit on a width, such an image fails instead. The outline of a part is not meant to have one."""
        images = tuple(
            image
            for image, measured in self.images.items()
            if measured.width_max and any(line.unmeasured and not line.closed for line in measured.lines)
        )
        if not images or any(limit.figure in _WIDTHS for limit in self.limits):
            return []
        message = (
            f"On {count_text(len(images), 'image')}, a line is in part too wide to be measured, or has only one side. "
            "The widths leave that part out, so the true greatest width may be greater."
        )
        return [Note("unmeasured-width", message, images)]

    @cached_property
    def main_figures(self) -> list[str]:
        """The figures that have a limit or, with none, the one that says most about such objects."""
        if self.limits:
            return list(dict.fromkeys(limit.figure for limit in self.limits))
        return ["diameter" if self.are_outlines else "length"]

    @cached_property
    def are_outlines(self) -> bool:
        """Whether most images show the outline of a part, and not lines such as cracks."""
        longest = [measured.lines[0] for measured in self.images.values() if measured.lines]
        return 2 * sum(line.closed for line in longest) > len(longest)

    def values(self, figure: str) -> np.ndarray:
        return np.array([value for measured in self.images.values() for value in measured.values(figure)], float)

    def title(self, figure: str) -> str:
        return FIGURES[figure] if figure == "count" else f"{FIGURES[figure]} ({self.unit})"


def limits_of(project: Project) -> tuple[Limit, ...]:
    return tuple(limit.under(project.mm_per_pixel) for limit in project.measuring.limits)


def judged(outcome: Outcome, project: Project) -> MeasuredImage:
    if isinstance(outcome, InputError):
        return MeasuredImage(error=str(outcome))
    lines = tuple(_in_unit(found, project) for found in outcome.objects)
    if outcome.lengths is None:
        return MeasuredImage(lines, None, limits_of(project))
    true, compared = (_rounded(length * (project.mm_per_pixel or 1)) for length in outcome.lengths)
    return MeasuredImage(lines, None, limits_of(project), true, compared if outcome.is_held_out else None)


def size_text(value: float | None, unit: str = "", digits: int = 4) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f} {unit}".strip() if value >= 10 ** (digits - 1) else f"{value:.{digits}g} {unit}".strip()


def limit_text(limit: Limit) -> str:
    return f"{FIGURES[limit.figure]} {'≤' if limit.is_upper else '≥'} {limit.value:,.12g} {limit.unit}".strip()


def _in_unit(found: MeasuredObject, project: Project) -> MeasuredLine:
    sizes, circle, scale = found.sizes, found.sizes.circle, project.mm_per_pixel or 1

    def scaled(pixels: float | None, power: int = 1) -> float | None:
        return None if pixels is None else _rounded(pixels * scale**power)

    return MeasuredLine(
        length=_rounded(sizes.length * scale),
        width_mean=scaled(sizes.width_mean),
        width_max=scaled(sizes.width_max),
        closed=sizes.closed,
        area=scaled(sizes.area, 2),
        diameter=scaled(circle.diameter if circle else None),
        diameter_min=scaled(circle.across[0] if circle else None),
        diameter_max=scaled(circle.across[1] if circle else None),
        centre=circle.centre if circle else None,
        roundness=_rounded(circle.roundness) if circle else None,
        widest=sizes.widest,
        label=project.label_name(found.label) or None,
        _found=found,
    )


def _rounded(value: float) -> float:
    """A figure is judged as it is written."""
    return float(f"{value:.7g}")


def _place_text(point: Any) -> str:
    return f"pixel ({point[0]:.0f}, {point[1]:.0f})"


def _breach(limit: Limit, values: Sequence[float]) -> str | None:
    name = FIGURES[limit.figure].lower()
    if limit.figure == "diameter":
        name = f"diameter at its {'widest' if limit.is_upper else 'narrowest'}"
    worst = max(values) if limit.is_upper else min(values)
    if limit.allows(worst):
        return None
    shown = size_text(worst)
    shown = f"{worst:,}" if limit.allows(float(shown.replace(",", ""))) else shown
    found, bound = (f"{number} {limit.unit}".strip() for number in (shown, f"{limit.value:,.12g}"))
    bound = bound if limit.pixels is None else f"{limit.pixels:,.12g} px ({bound})"
    return f"The {name} is {found}, {'over' if limit.is_upper else 'under'} the limit of {bound}."
