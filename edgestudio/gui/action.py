"""An entry of the menus, the toolbar, the shortcuts and the help sheet."""

from collections.abc import Callable
from dataclasses import dataclass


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


Menu = list["Action | tuple[str, Menu] | None"]  # None is a separator


RECENT = "Open recent"
