"""How a run's numbers become probabilities. It is decided once for the run, from a few facts about each file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edgestudio.core.maps import full_scale
from edgestudio.core.messages import InputError, Note, Remedy, count_text, examples
from edgestudio.files.origins import Origin
from edgestudio.files.predictions import PRED_AS_REGIONS, Prediction

_USUAL_ON_VALUES = {1, 255, 65535}
_MOST_CLASSES = 64


@dataclass(frozen=True)
class MapFacts:
    shape: tuple[int, int]
    full_scale: int  # 1 unless the file is 8-bit or 16-bit unsigned
    lowest: float
    median: float
    highest: float
    two_valued: bool
    lossy: bool
    nearly_binary: bool = False  # as a mask is after JPEG
    classes: tuple[int, ...] = ()  # where it looks like a map of class numbers
    is_softmax: bool = False


@dataclass(frozen=True)
class Reading:
    conversion: str = "none"  # or binary, clipped, logits, rescaled
    off: float = 0.0  # a binary run's lower value
    inverted: bool = False

    def apply(self, values: np.ndarray) -> np.ndarray:
        if self.conversion == "binary":
            values = np.multiply(values > self.off, 255, dtype=np.uint8)
        elif full_scale(values) == 1:
            if self.conversion == "logits":
                values = 0.5 + 0.5 * np.tanh(values / 2)
            elif self.conversion == "rescaled":
                values = values / np.float64(255)
            values = values.clip(0, 1)
        return full_scale(values) - values if self.inverted else values

    def value(self, number: float, facts: MapFacts) -> float:
        """What one number of a file becomes."""
        dtype = {255: np.uint8, 65535: np.uint16}.get(facts.full_scale, np.float64)
        read = self.apply(np.array([number], dtype))
        return float(read[0]) / full_scale(read)


def facts_of(prediction: Prediction) -> MapFacts:
    whole, no_data = prediction.values, prediction.no_data
    values = whole if no_data is None or no_data.all() else whole[~no_data][None]
    lowest, highest = values.min(), values.max()
    sample = values.ravel()[:: values.size // 8000 * 2 + 1]
    return MapFacts(
        shape=(whole.shape[0], whole.shape[1]),
        full_scale=full_scale(values),
        lowest=float(lowest),
        median=float(np.sort(sample, kind="stable")[(len(sample) - 1) // 2]),
        highest=float(highest),
        two_valued=all(((part == lowest) | (part == highest)).all() for part in (sample, values)),
        lossy=prediction.lossy,
        nearly_binary=prediction.lossy and values.dtype == np.uint8 and _is_nearly_binary(values),
        classes=_classes(values, sample, float(highest)),
        is_softmax=prediction.is_softmax,
    )


def decide(facts: Mapping[Origin, MapFacts], polarity: str) -> tuple[Reading, list[Note]]:
    reading, notes = _decide_range(facts)
    medians = {path: reading.value(fact.median, fact) for path, fact in facts.items()}
    if polarity == "dark" or (polarity == "auto" and np.median(list(medians.values())) > 0.5):
        reading = replace(reading, inverted=True)
        if polarity == "auto":
            message = "The maps show dark edges on white, so they were inverted."
            remedy = Remedy("Keep them as saved", "polarity", "bright")
            notes.append(Note("inverted", message, _names(facts), (remedy,)))
    odd = [path for path, median in medians.items() if (1 - median if reading.inverted else median) > 0.9]
    if odd and len(odd) < len(facts):
        message = (
            f"{count_text(len(odd), 'map')} of this run would be edges nearly everywhere, as if saved with the other "
            "polarity, and were scored that way. Save all maps of a run alike."
        )
        notes.append(Note("mixed-polarity", message, _names(odd)))
    if stray := _on_another_scale(facts, reading):
        message = (
            f"{count_text(len(stray), 'map')} of this run stay within [0, 1] while the others do not, as if saved on "
            "another scale. All were read on the scale of the others. Save all maps of a run alike."
        )
        notes.append(Note("mixed-range", message, _names(stray)))
    if lossy := [path for path, fact in facts.items() if fact.lossy]:
        message = "Lossy compression (JPEG) has changed these maps; they were scored as they are. Save them as PNG."
        notes.append(Note("lossy", message, _names(lossy)))
    if softmax := [path for path, fact in facts.items() if fact.is_softmax]:
        message = "The files hold two planes that add up to 1, and the second was scored."
        notes.append(Note("softmax", message, _names(softmax), (Remedy("Take the first plane", "pred_channel", 0),)))
    return reading, notes + _class_notes(facts)


def highest_value(facts: Mapping[Origin, MapFacts], reading: Reading) -> float:
    return max(reading.value(fact.lowest if reading.inverted else fact.highest, fact) for fact in facts.values())


def _on_another_scale(facts: Mapping[Origin, MapFacts], reading: Reading) -> list[Origin]:
    if reading.conversion == "binary":
        return []
    are_numbers_scaled = reading.conversion in ("logits", "rescaled")
    scaled = {path: fact for path, fact in facts.items() if fact.full_scale > 1 or are_numbers_scaled}
    stray = [path for path, fact in scaled.items() if 0 <= fact.lowest < fact.highest <= 1]
    return stray if any(fact.highest > 1 or fact.lowest < 0 for fact in scaled.values()) else []


def _class_notes(facts: Mapping[Origin, MapFacts]) -> list[Note]:
    classes = sorted({number for fact in facts.values() for number in fact.classes})
    if len(classes) < 3 or not all(fact.classes for fact in facts.values()):
        return []
    message = (
        f"The maps hold only the numbers {examples(list(map(str, classes)), 6)}, like classes, and were scored as "
        "probabilities."
    )
    remedies = tuple(Remedy(f"Score class {number}", "pred_label", number) for number in classes[1:7])
    return [Note("class-numbers", message, _names(facts), (PRED_AS_REGIONS, *remedies))]


def _is_nearly_binary(values: np.ndarray) -> bool:
    """JPEG's ringing stays near black and white, where a soft map has every grey."""
    counts = np.bincount(values.ravel(), minlength=256)
    has_few_greys = counts[80:176].sum() <= 0.05 * min(counts[176:].sum(), counts[:80].sum())
    return bool(has_few_greys and (counts[200:].any() or not counts[32:].any()))


def _classes(values: np.ndarray, sample: np.ndarray, highest: float) -> tuple[int, ...]:
    """A faint map has few levels too, but more than a few classes are told from it by their level regions."""
    if not 0 <= sample.min() <= highest < _MOST_CLASSES or (sample != np.round(sample)).any():
        return ()
    if values.dtype == np.uint8:
        numbers = np.flatnonzero(cv2.calcHist([values], [0], None, [256], [0, 256]))
    else:
        numbers = np.unique(values)
    if (numbers != np.round(numbers)).any():
        return ()
    inside = values[:, 1:] != 0
    is_level = inside.any() and (values[:, 1:] == values[:, :-1])[inside].mean() > 0.9
    return tuple(numbers.astype(int).tolist()) if highest <= 5 or is_level else ()


def _decide_range(facts: Mapping[Origin, MapFacts]) -> tuple[Reading, list[Note]]:
    if all(fact.nearly_binary for fact in facts.values()) and any(fact.highest > 127 for fact in facts.values()):
        message = (
            "The maps are masks that JPEG has blurred, and were cut at half their range. That is one point, not a "
            "curve: compare P, R and F, not AP."
        )
        return Reading("binary", 127), [Note("binary", message, _names(facts))]
    if all(fact.two_valued for fact in facts.values()):
        off, *on = sorted({value for fact in facts.values() for value in (fact.lowest, fact.highest)})
        if len(on) == 1 or (on and off == 0 and set(on) <= _USUAL_ON_VALUES):
            message = (
                f"The maps hold only the values {off:g} and {on[-1]:g}, read as off and on. That is one point, not a "
                "curve: compare P, R and F, not AP. For a curve, save the probabilities."
            )
            return Reading("binary", off), [Note("binary", message, _names(facts))]
    numbers = {path: fact for path, fact in facts.items() if fact.full_scale == 1}
    lowest = min((fact.lowest for fact in numbers.values()), default=0)
    highest = max((fact.highest for fact in numbers.values()), default=0)
    if lowest >= 0 and highest <= 1:
        return Reading(), []
    seen = f"values run from {lowest:.4g} to {highest:.4g}"
    if lowest >= -0.25 and highest <= 1.5:
        conversion, done = "clipped", "as after a bicubic resize, and were clipped to [0, 1]"
    elif lowest < -0.25:
        conversion, done = "logits", "like logits, and went through a sigmoid"
    elif highest <= 255:
        conversion, done = "rescaled", "and were divided by 255"
    else:
        path = next(path for path, fact in numbers.items() if fact.highest > 255)
        raise InputError(f"{path}: this run's {seen}, which is no known range. Save probabilities in [0, 1].")
    message = f"The {seen}, {done}. To have them read otherwise, save probabilities in [0, 1]."
    return Reading(conversion), [Note(conversion, message, _names(numbers))]


def _names(paths: Mapping[Origin, MapFacts] | list[Origin]) -> tuple[str, ...]:
    return tuple(map(str, paths))
