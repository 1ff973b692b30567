"""Other people's figures. Each row belongs to one data set and one protocol, and is shown under no other."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from edgestudio.core.messages import InputError, examples
from edgestudio.core.protocol import PRESETS, Protocol
from edgestudio.core.side_by_side import titles_of
from edgestudio.files.formats.published import DATA_SET, METHOD, PROTOCOL, SCORES, Record, figure_of, plain


@dataclass(frozen=True)
class PublishedRow:
    name: str
    cells: tuple[tuple[str, str], ...]  # each heading with its text, as it was given
    protocol: Protocol
    data_set: str = ""  # empty for the project's own
    file: str | None = None  # that it was read from

    def __post_init__(self) -> None:
        if not self.name:
            raise InputError(f"The published row with {examples([text for _, text in self.cells])} needs a name.")
        for heading, text in self.cells:
            if heading in SCORES and figure_of(text) is None:
                raise InputError(
                    f"The {heading} of {self.name} cannot be {text!r}. Give a figure such as 0.788, 78.8 or "
                    "0.788 ± 0.002, or leave it empty."
                )

    @property
    def place(self) -> tuple[str, str, Protocol]:
        """No two rows of a project have the same place."""
        return self.name, plain(self.data_set), self.protocol


def published_row(record: Record, protocols: Mapping[str, Protocol], file: str | None = None) -> PublishedRow:
    """`protocols` are those that the row may name, by title. It belongs to the first unless it says otherwise."""
    cells = tuple((heading, text) for heading, text in record.items() if heading not in (METHOD, DATA_SET, PROTOCOL))
    protocol = _protocol_named(record.get(PROTOCOL) or next(iter(protocols)), protocols)
    return PublishedRow(record.get(METHOD, ""), cells, protocol, record.get(DATA_SET, ""), file)


def by_title(protocols: Sequence[Protocol]) -> dict[str, Protocol]:
    return {title: protocol for protocol, title in titles_of(list(dict.fromkeys(protocols))).items()}


def require_distinct(rows: Sequence[PublishedRow]) -> None:
    places = [row.place for row in rows]
    if twice := next((row for row in rows if places.count(row.place) > 1), None):
        raise InputError(
            f"{twice.name} has two published rows for one data set and protocol. Keep one, or give them two names."
        )


def home_of(scored_with: Protocol, protocols: Sequence[Protocol]) -> Protocol | None:
    """The one of these protocols under which figures from elsewhere may stand, if there is any."""
    alike = (protocol for protocol in protocols if _essence(protocol) == _essence(scored_with))
    return scored_with if scored_with in protocols else next(alike, None)


def _essence(protocol: Protocol) -> Protocol:
    """Leaves out what each paper chooses for its own maps, such as the recipe of NMS, and the form of AP."""
    nms = "auto" if protocol.thin or protocol.nms != "none" else "none"
    return replace(protocol, nms=nms, thresholds=1, normalize="none", ap_form="bsds")


def _protocol_named(text: str, protocols: Mapping[str, Protocol]) -> Protocol:
    usual = {"seval": PRESETS["bsds"]} | PRESETS
    if named := (usual | {title.casefold(): known for title, known in protocols.items()}).get(text.casefold()):
        return named
    with suppress(InputError):
        tolerance = text.casefold().removeprefix("tolerance").replace(",", ".")
        return next(iter(protocols.values())).with_settings(tolerance=tolerance)
    known = ", ".join(dict.fromkeys([*protocols, "SEval", "CEval", "bsds", "nyud", "crack", "pixel"]))
    raise InputError(f"No protocol is called {text!r}. Give one of {known}, or a tolerance such as 0.011 or 2px.")
