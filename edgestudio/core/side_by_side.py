"""Several protocols at once: those that the options ask for, and what each is called beside the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import PRESETS, Protocol, preset

MOST_PROTOCOLS = 24


def asked_protocols(present: Sequence[Protocol], options: Mapping[str, Any]) -> list[Protocol]:
    """Each named protocol, or else each present one, at each given tolerance and with the other settings."""
    bases = [preset(name) for name in _listed(options.get("protocol"))] or present
    tolerances = _listed(options.get("tolerance")) or [None]
    return [base.with_options({**options, "tolerance": tolerance}) for base in bases for tolerance in tolerances]


def require_together(protocols: Sequence[Protocol]) -> None:
    if len(protocols) > MOST_PROTOCOLS:
        raise InputError(f"{len(protocols)} protocols are over the limit of {MOST_PROTOCOLS}. Give fewer.")
    benchmarks = [protocol.benchmark for protocol in protocols if protocol.benchmark]
    if 0 < len(benchmarks) < len(protocols):
        raise InputError(
            f"The protocol {benchmarks[0]} reads its benchmark's own files, so it cannot stand beside one that does "
            "not. Score them apart."
        )


def titles_of(protocols: Sequence[Protocol]) -> dict[Protocol, str]:
    """A short title for each, which says what tells it from the others."""
    families = [with_tolerance_of(protocol, Protocol()) for protocol in protocols]
    titles: dict[Protocol, str] = {}
    for protocol, family in zip(protocols, families, strict=True):
        if len(set(families)) == 1 < len(protocols):
            title = f"Tolerance {protocol.tolerance_text}"
        else:
            title = _family_name(protocol, any(other.scores_raw_maps for other in protocols))
            if families.count(family) > 1 or (title in PRESETS and protocol.name != title):
                title += f" {protocol.tolerance_text}"
        taken = sum(other == title or other.startswith(f"{title} (") for other in titles.values())
        titles[protocol] = f"{title} ({taken + 1})" if taken else title
    return titles


def along_tolerance(protocols: Sequence[Protocol], preferred: Protocol) -> list[Protocol]:
    """Those that differ only in their tolerance, ascending: the preferred one's kind, or else another. Or none."""
    for start in (preferred, *protocols):
        alike = [other for other in protocols if replace(other, tolerance=0) == replace(start, tolerance=0)]
        if len(alike) > 1:
            return sorted(alike, key=lambda protocol: protocol.tolerance)
    return []


def with_tolerance_of(protocol: Protocol, other: Protocol) -> Protocol:
    return replace(protocol, tolerance=other.tolerance, tolerance_base=other.tolerance_base)


def _family_name(protocol: Protocol, is_beside_ceval: bool) -> str:
    """Papers call the standard evaluation SEval where it stands beside CEval."""
    if protocol.scores_raw_maps:
        return "CEval"
    if is_beside_ceval and protocol.thin and protocol.matcher == "one-to-one" and not protocol.benchmark:
        return "SEval"
    alike = [name for name, known in PRESETS.items() if with_tolerance_of(protocol, known) == known]
    return alike[0] if alike and protocol.name not in PRESETS else protocol.name


def _listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
