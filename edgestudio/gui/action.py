"""An entry of the menus, the toolbar, the shortcuts and the help sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Action:
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str | None = None
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], object] | None = None
    toolbars: tuple[str, ...] = ()  # the modes whose toolbar holds it
    is_in_help: bool = True
    is_for_boxes: bool | None = None  # None where it is there for edges and boxes alike


Menu = list["Action | tuple[str, Menu] | None"]  # None is a separator


RECENT = "Open recent"


def of_edges(*entries: "Action | tuple[str, Menu] | None") -> Menu:
    """They are not there in a project of boxes."""
    return [
        replace(one, is_for_boxes=False) if isinstance(one, Action) else one and (one[0], of_edges(*one[1]))
        for one in entries
    ]


def of_boxes(*actions: Action) -> Menu:
    return [replace(one, is_for_boxes=True) for one in actions]
