"""What the canvas asks of a tool. This one does nothing, and lets the left button pan."""

from dataclasses import dataclass

from edgestudio.core.geometry.strokes import Position
from edgestudio.render.layers import PixelLayer

_GRIP = 9  # pixels of the screen


@dataclass(frozen=True)
class Pointer:
    spot: Position
    scale: float
    shift: bool = False

    @property
    def reach(self) -> float:
        """How near, in pixels of the image, a click must be."""
        return max(_GRIP / self.scale, 1.5)


class Tool:
    pans = True

    @property
    def radius(self) -> float | None:
        """Of the outline that follows the cursor."""
        return None

    @property
    def is_drawing(self) -> bool:
        return False

    def press(self, pointer: Pointer) -> None: ...

    def move(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def finish(self) -> None: ...

    def abandon(self) -> None: ...

    def step_back(self) -> None: ...

    def preview(self) -> list[PixelLayer]:
        return []
