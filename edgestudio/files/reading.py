"""How a run's numbers become probabilities. It is decided once for the run, and no blank map has a say in it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from edgestudio.core.maps import as_unit, full_scale
from edgestudio.core.messages import InputError, Note, Question, Remedy, as_is, count_text, examples
from edgestudio.files.map_facts import MapFacts
from edgestudio.files.origins import Origin
from edgestudio.files.predictions import PRED_AS_REGIONS

Facts = Mapping[Origin, MapFacts]

_USUAL_ON_VALUES = {1, 255, 65535}
_UNDERSHOOT, _OVERSHOOT = -0.25, 1.5  # a bicubic resize stays within these shares of the range
_LEAST_OF_BYTES = 16  # a run that stays below this may be on any scale
_SQUEEZED = 0.495, 0.735  # what a sigmoid makes of 0 and of 1, with room for rounding to 8 bits
_CONVERSIONS = {"unit": "none", "bytes": "rescaled", "logits": "logits"}
_AS_SAVED = Remedy("Take the values as they are", "pred_range", "unit")
_BY_PEAK = Remedy("Divide them by the run's highest value", "pred_range", "peak")


@dataclass(frozen=True)
class Reading:
    conversion: str = "none"  # or binary, logits, rescaled, peak, sigmoid-twice
    level: float = 0.0  # a binary run's lower value, or the peak
    inverted: bool = False

    def apply(self, values: np.ndarray) -> np.ndarray:
        if self.conversion == "binary":
            values = np.multiply(values > self.level, 255, dtype=np.uint8)
        elif self.conversion == "peak":
            values = values / np.float64(self.level)
        elif self.conversion == "sigmoid-twice":
            values = 2 * np.arctanh(2 * as_unit(values).clip(*_SQUEEZED) - 1)
        elif self.conversion == "logits" and full_scale(values) == 1:
            values = 0.5 + 0.5 * np.tanh(values / 2)
        elif self.conversion == "rescaled" and full_scale(values) == 1:
            values = values / np.float64(255)
        if full_scale(values) == 1:
            values = values.clip(0, 1)
        return full_scale(values) - values if self.inverted else values

    def value(self, number: float, facts: MapFacts) -> float:
        """What one number of a file becomes."""
        return _value(self, number, facts.full_scale)


@lru_cache(maxsize=4096)  # the window decides on every run again after each stroke
def _value(reading: Reading, number: float, scale: int) -> float:
    read = reading.apply(np.array([number], {255: np.uint8, 65535: np.uint16}.get(scale, np.float64)))
    return float(read[0]) / full_scale(read)


@dataclass(frozen=True)
class RunReading:
    """The reading of a run, and the user's choices that let a map depart from it."""

    usual: Reading = field(default_factory=Reading)
    polarity: str = "auto"
    pred_range: str = "auto"

    @property
    def is_binary(self) -> bool:
        return self.usual.conversion == "binary"

    def of(self, facts: MapFacts) -> Reading:
        reading = self.usual
        if facts.lowest == facts.highest == 0 and self.polarity != "dark":
            return Reading("binary" if self.is_binary else "none")  # zeros stand for "nothing found" in any run
        if self.pred_range == "each" and not facts.is_blank:
            reading = replace(_range_of([facts]), inverted=reading.inverted)
        if self.polarity == "each":
            reading = replace(reading, inverted=_is_dark(facts, replace(reading, inverted=False)))
        return reading


def decide(facts: Facts, polarity: str = "auto", pred_range: str = "auto") -> tuple[RunReading, list[Note]]:
    marked = {path: fact for path, fact in facts.items() if not fact.is_blank} or {
        path: replace(fact, low=fact.lowest, high=fact.highest) for path, fact in facts.items()
    }
    usual = _range_of(marked.values(), pred_range)
    notes = _range_notes(marked, usual, pred_range)
    reading = RunReading(usual, "bright", pred_range)
    are_dark = [_is_dark(fact, reading.of(fact)) for fact in marked.values()]
    is_inverted = polarity == "dark" or (polarity != "bright" and 2 * sum(are_dark) > len(are_dark))
    reading = RunReading(replace(usual, inverted=is_inverted), polarity, pred_range)
    if is_inverted and polarity == "auto":
        message = "The edge maps show dark edges on white, so they were inverted."
        notes.append(Note("inverted", message, _names(facts), (Remedy("Keep them as saved", "polarity", "bright"),)))
    notes += _polarity_notes(facts, reading)
    if classes := _class_question(marked):  # its answers settle all other questions on the values
        notes = [*(note for note in notes if not isinstance(note, Question)), classes]
    if lossy := [path for path, fact in facts.items() if fact.lossy]:
        message = (
            "Lossy compression (JPEG) has changed these edge maps; they were scored as they are. Save them as PNG."
        )
        notes.append(Note("lossy", message, _names(lossy)))
    if softmax := [path for path, fact in facts.items() if fact.is_softmax]:
        message = "The files hold two planes that add up to 1, and the second was scored."
        notes.append(Note("softmax", message, _names(softmax), (Remedy("Take the first plane", "pred_channel", 0),)))
    return reading, notes


def highest_value(facts: Facts, reading: RunReading) -> float:
    return max(reading.of(fact).value(end, fact) for fact in facts.values() for end in (fact.lowest, fact.highest))


def _range_of(facts: Collection[MapFacts], pred_range: str = "auto") -> Reading:
    ends = sorted({value for fact in facts for value in (fact.low, fact.high)})
    if all(fact.nearly_binary for fact in facts) and ends[-1] > 127:
        return Reading("binary", 127)
    off, *on = ends
    if all(fact.two_valued for fact in facts) and (len(on) == 1 or (on and off == 0 and set(on) <= _USUAL_ON_VALUES)):
        return Reading("binary", off)
    if pred_range == "peak" and ends[-1] > 0:
        return Reading("peak", ends[-1])
    if pred_range in _CONVERSIONS:
        return Reading(_CONVERSIONS[pred_range])
    if _is_squeezed(facts):
        return Reading("sigmoid-twice")
    scales = {_scale_of(fact) for fact in facts if fact.full_scale == 1}
    return Reading(next((_CONVERSIONS[scale] for scale in ("logits", "bytes") if scale in scales), "none"))


def _scale_of(facts: MapFacts) -> str:
    if facts.low >= _UNDERSHOOT:
        return "unit" if facts.high <= _OVERSHOOT else "bytes"
    has_rung = facts.high > 64 and facts.median > -1 and facts.low >= _UNDERSHOOT * facts.high
    return "bytes" if has_rung else "logits"


def _is_squeezed(facts: Collection[MapFacts]) -> bool:
    """Whether the values lie where a second sigmoid puts them, with the background at one end."""
    low = min(fact.low / fact.full_scale for fact in facts)
    high = max(fact.high / fact.full_scale for fact in facts)
    background = np.median([fact.median / fact.full_scale for fact in facts])
    return _SQUEEZED[0] <= low < high - 0.1 and high <= _SQUEEZED[1] and not 0.56 < background < 0.69


def _is_dark(facts: MapFacts, reading: Reading) -> bool:
    """Whether the background is at the bright end. A young network's even grey is at neither."""
    low, median, high = (reading.value(number, facts) for number in (facts.low, facts.median, facts.high))
    return median > 0.9 or (median > 0.5 and high - low > 0.25 and high - median < median - low)


def _range_notes(facts: Facts, reading: Reading, pred_range: str) -> list[Note]:
    if reading.conversion == "binary":
        return [_binary_note(facts, reading)]
    if pred_range != "auto":
        return []
    if reading.conversion == "sigmoid-twice":
        message = (
            "All values lie between 0.5 and 0.73, as when probabilities go through a second sigmoid. That sigmoid was "
            "undone."
        )
        return [Note("sigmoid-twice", message, _names(facts), (_AS_SAVED,))]
    return [*_number_notes(facts, reading), *_mixed_range(facts)]


def _binary_note(facts: Facts, reading: Reading) -> Note:
    if all(fact.nearly_binary for fact in facts.values()):
        seen = "The edge maps are masks that JPEG has blurred, and were cut at half their range."
    else:
        on = max(fact.high for fact in facts.values())
        seen = f"The edge maps hold only the values {reading.level:g} and {on:g}, read as off and on."
    message = f"{seen} That is one point, so there are P, R and F, and no AP. For a curve, save the probabilities."
    return Note("binary", message, _names(facts))


def _number_notes(facts: Facts, reading: Reading) -> list[Note]:
    """The notes on files of floats or signed integers, whose range no format states."""
    numbers = {path: fact for path, fact in facts.items() if fact.full_scale == 1}
    lowest = min((fact.lowest for fact in numbers.values()), default=0)
    highest = max((fact.highest for fact in numbers.values()), default=0)
    if lowest >= 0 and highest <= 1:
        return []
    seen, files = f"The values run from {lowest:.4g} to {highest:.4g}", _names(numbers)
    if reading.conversion == "none":
        return [Note("clipped", f"{seen}. Those that stray from [0, 1] were clipped.", files)]
    if reading.conversion == "logits":
        return [Note("logits", f"{seen}, like logits, and went through a sigmoid.", files)]
    high = max(fact.high for fact in numbers.values())
    if high > 255 * _OVERSHOOT:
        first = next(path for path, fact in numbers.items() if fact.high > 255)
        raise InputError(f"{first}: this run's values reach {highest:.4g}, which is no known range.", _BY_PEAK)
    if high >= _LEAST_OF_BYTES:
        return [Note("rescaled", f"{seen}, and were divided by 255.", files)]
    answers = _BY_PEAK, Remedy("Clip them to 0 to 1", "pred_range", "unit")
    keep = Remedy("Divide them by 255", "pred_range", "bytes")
    return [Question("unknown-range", f"{seen}, which is neither 0 to 1 nor 0 to 255.", files, answers, keep)]


def _mixed_range(facts: Facts) -> list[Note]:
    scales = {path: _scale_of(fact) for path, fact in facts.items()}
    # A file of 8 or 16 bits states its range, so only one that holds just 0 and 1 can be at odds with it.
    stated = {path for path, fact in facts.items() if fact.full_scale > 1}
    for paths in (stated, scales.keys() - stated):
        groups = [[path for path in facts if path in paths and scales[path] == scale] for scale in _CONVERSIONS]
        if len(groups := sorted(filter(None, groups), key=len)) > 1:
            odd = [path for group in groups[:-1] for path in group]
            message = (
                f"The edge maps of this run are not on one scale. The values of {count_text(len(odd), 'map')} run from "
                f"{_range_text(facts, odd)}, and those of the others from {_range_text(facts, groups[-1])}."
            )
            each = Remedy("Read each edge map on its own scale", "pred_range", "each")
            keep = as_is("mixed-range", "Read all on the wider scale")
            return [Question("mixed-range", message, _names(odd), (each,), keep)]
    return []


def _range_text(facts: Facts, paths: list[Origin]) -> str:
    return f"{min(facts[path].low for path in paths):.3g} to {max(facts[path].high for path in paths):.3g}"


def _polarity_notes(facts: Facts, reading: RunReading) -> list[Note]:
    full = [path for path, fact in facts.items() if reading.of(fact).value(fact.median, fact) > 0.75]
    if not full or len(full) == len(facts):
        return []
    odd = [path for path in full if not facts[path].is_blank]
    if not odd or reading.polarity != "auto":
        message = f"{count_text(len(full), 'map')} of this run marked nearly every pixel as an edge."
        return [Note("full-map", message, _names(full))]
    usual, other = "bright edges on black", "dark edges on white"
    if reading.usual.inverted:
        usual, other = other, usual
    message = f"Most edge maps of this run show {usual}, but {len(odd):,} of {len(facts):,} seem to show {other}."
    keep = Remedy(f"Read all as {usual}", "polarity", "dark" if reading.usual.inverted else "bright")
    each = Remedy("Read each edge map by its own background", "polarity", "each")
    return [Question("mixed-polarity", message, _names(odd), (each,), keep)]


def _class_question(facts: Facts) -> Question | None:
    labelled = [fact.classes for fact in facts.values() if fact.classes]
    classes = sorted({number for numbers in labelled for number in numbers})
    if len(classes) < 3 or len(labelled) < 0.75 * len(facts):
        return None
    message = f"The edge maps hold only the numbers {examples(list(map(str, classes)), 6)}, which look like classes."
    answers = (*(Remedy(f"Score class {number}", "pred_label", number) for number in classes[1:7]), PRED_AS_REGIONS)
    keep = as_is("class-numbers", "Take the numbers as probabilities")
    return Question("class-numbers", message, _names(facts), answers, keep)


def _names(paths: Collection[Origin]) -> tuple[str, ...]:
    return tuple(map(str, paths))
