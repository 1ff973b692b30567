"""Messages as the window shows them. A remedy is a button or, where the user has to give its value, a sentence."""

from collections.abc import Sequence

from edgestudio.core.messages import InputError, Note, Remedy, with_remedies
from edgestudio.core.options import absolute, options_of
from edgestudio.core.protocol import Protocol
from edgestudio.project.options import DataSpec, MapOptions, ModelOptions

_OPEN_DATA_DIALOG = "open File ▸ Edit data and runs"


def shown_text(cause: Note | InputError, has_buttons: bool = True, in_data_dialog: bool = False) -> str:
    text = str(cause).removeprefix(f"[{cause.code}] ") if isinstance(cause, Note) else str(cause)
    buttons = buttons_of(cause.remedies) if has_buttons else []
    return with_remedies(
        text,
        [remedy for remedy in cause.remedies if remedy not in buttons],
        _where_in_data_dialog if in_data_dialog else _where,
    )


def buttons_of(remedies: Sequence[Remedy]) -> list[Remedy]:
    return [remedy for remedy in remedies if remedy.value is not None]


def _where(remedy: Remedy) -> str:
    if remedy.setting in options_of(Protocol):
        return "open Evaluate ▸ Protocol"
    if remedy.setting in options_of(MapOptions) | options_of(ModelOptions):
        return "double-click the run"
    if remedy.setting == "at":
        return "move the slider under the picture"
    return _OPEN_DATA_DIALOG


def _where_in_data_dialog(remedy: Remedy) -> str:
    if (where := _where(remedy)) != _OPEN_DATA_DIALOG:
        return f"{where} after this dialog"
    if remedy.setting == "runs":
        return "choose Many runs at the start of its row"
    option = options_of(DataSpec).get(remedy.setting)
    return "click All choices above" if option and option.read is not absolute else "give its path in a row above"
