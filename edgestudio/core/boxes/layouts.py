"""The orders in which tools write a detection's five numbers. Their names are those of torchvision's box formats."""

from dataclasses import dataclass

_BOX_WORDS = {"xyxy": "x1 y1 x2 y2", "cxcywh": "cx cy w h", "xywh": "x1 y1 w h"}


@dataclass(frozen=True)
class Layout:
    box: str
    is_score_first: bool
    in_percent: bool = False  # of the image's size

    @property
    def name(self) -> str:
        return (f"score-{self.box}" if self.is_score_first else f"{self.box}-score") + "-percent" * self.in_percent

    @property
    def text(self) -> str:
        numbers = f"score {_BOX_WORDS[self.box]}" if self.is_score_first else f"{_BOX_WORDS[self.box]} score"
        return f"class {numbers}" + ", in percent" * self.in_percent


CORNERS, YOLO = Layout("xyxy", is_score_first=True), Layout("cxcywh", is_score_first=False)
_ALL = [Layout(box, first, percent) for percent in (False, True) for box in _BOX_WORDS for first in (True, False)]
LAYOUTS = {layout.name: layout for layout in _ALL}
