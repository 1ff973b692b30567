"""Boxes from COCO JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, RootModel, ValidationError

from edgestudio.core.messages import InputError
from edgestudio.core.metrics.boxes import LabelledBox
from edgestudio.files.decoding import first_problem, read_text

Model = TypeVar("Model", bound=BaseModel)
Length = Annotated[FiniteFloat, Field(ge=0)]


class _Box(BaseModel):
    image_id: int | str
    category_id: int | str
    bbox: tuple[FiniteFloat, FiniteFloat, Length, Length]


class _TruthBox(_Box):
    iscrowd: bool = False


class _Detection(_Box):
    score: FiniteFloat


class _Entry(BaseModel):
    id: int | str
    name: str | None = None


class _Truth(BaseModel):
    images: list[_Entry]
    categories: list[_Entry]
    annotations: list[_TruthBox]


class _DetectionSet(BaseModel):
    annotations: list[_Detection]


@dataclass(frozen=True)
class BoxData:
    class_names: dict[int | str, str]
    truth: list[LabelledBox]
    detections: list[LabelledBox]


def read_boxes(truth_path: Path, detections_path: Path) -> BoxData:
    """Detections are a results list, or a whole COCO document whose annotations have scores."""
    truth = _validated(truth_path, read_text(truth_path), _Truth)
    text = read_text(detections_path)
    if text.lstrip().startswith("{"):
        detections = _validated(detections_path, text, _DetectionSet).annotations
    else:
        detections = _validated(detections_path, text, RootModel[list[_Detection]]).root
    names = {category.id: category.name or str(category.id) for category in truth.categories}
    images = {image.id for image in truth.images}
    for path, boxes in ((truth_path, truth.annotations), (detections_path, detections)):
        for number, box in enumerate(boxes, 1):
            for key, known, listed in (("image_id", images, "images"), ("category_id", names, "categories")):
                if getattr(box, key) not in known:
                    raise InputError(
                        f"{path}: box {number} has the unknown {key} {getattr(box, key)!r}, which is not among the "
                        f"{listed} of {truth_path}. Use the same ids in both files."
                    )
    return BoxData(
        names,
        [LabelledBox(box.image_id, box.category_id, box.bbox, crowd=box.iscrowd) for box in truth.annotations],
        [LabelledBox(box.image_id, box.category_id, box.bbox, box.score) for box in detections],
    )


def _validated(path: Path, text: str, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise InputError(
            f"{path} is not valid COCO JSON: {first_problem(error)}. Mend it, or export it again."
        ) from None
