"""Other people's curves and figures as rows of scores, for every table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.measures import MEASURES
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.files.formats.published import Figure, figure_of, plain
from edgestudio.project.model import Project
from edgestudio.project.published import PublishedRow

_KEYS = {plain(name): key for key, measure in MEASURES.items() for name in (key, measure.title)}


@dataclass(frozen=True)
class Imported:
    name: str
    figures: dict[str, Figure]  # by the key of their measure
    texts: dict[str, str] = field(default_factory=dict)  # the columns that are not scores, by heading
    curve: ImportedCurve | None = None

    def score(self, key: str) -> float | None:
        return self.figures[key].value if key in self.figures else None


def imported_of(project: Project) -> list[Imported]:
    """What belongs to the project's data and to the protocol that it shows. A row overrides its curve's scores."""
    found = [_of_curve(curve, project.protocol) for curve in project.shown_curves]
    for row in of_rows(project.shown_published, project.protocol):
        index = next((index for index, known in enumerate(found) if known.name == row.name), None)
        if index is None:
            found.append(row)
        else:
            known = found[index]
            found[index] = replace(known, figures=known.figures | row.figures, texts=known.texts | row.texts)
    return found


def of_rows(rows: Iterable[PublishedRow], protocol: Protocol) -> list[Imported]:
    """A published AP stands only under the form of AP that it was scored with."""
    found = []
    for row in rows:
        figures, texts = {}, {}
        for heading, text in row.cells:
            key = _KEYS.get(plain(heading))
            if not key or not (figure := figure_of(text, not MEASURES[key].in_pixels)):
                texts[heading] = text
            elif key != "ap" or row.protocol.ap_form == protocol.ap_form:
                figures[key] = figure
        found.append(Imported(row.name, figures, texts))
    return found


def _of_curve(curve: ImportedCurve, protocol: Protocol) -> Imported:
    scores = {"ods": curve.ods, "ois": curve.ois, "ap": curve.ap_in(protocol.ap_form)}
    return Imported(curve.name, {key: Figure(value) for key, value in scores.items() if value is not None}, {}, curve)
