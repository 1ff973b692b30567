"""Boxes from COCO JSON: truth, a list of results, or results with tables of their own."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from edgestudio.core.messages import InputError
from edgestudio.files.boxes.listed import ListedBoxes, ListedImage, image_name
from edgestudio.files.decoding import first_problem, read_text
from edgestudio.files.formats.label_studio import refuse_label_studio

Length = Annotated[FiniteFloat, Field(ge=0)]


class _Box(TypedDict):
    """A box is a dictionary and not a pydantic model, since half a million models take seconds."""

    image_id: int | str
    category_id: int | str
    bbox: tuple[FiniteFloat, FiniteFloat, Length, Length]


class _TruthBox(_Box, total=False):
    iscrowd: bool
    area: FiniteFloat | None


class _Detection(_Box):
    score: FiniteFloat


class _Image(BaseModel):
    id: int | str
    file_name: str | None = None
    height: float | None = None
    width: float | None = None


class _Class(BaseModel):
    id: int | str
    name: str | None = None


class _Truth(BaseModel):
    images: list[_Image]
    categories: list[_Class]
    annotations: list[_TruthBox]


class _Results(BaseModel):
    images: list[_Image] = []
    categories: list[_Class] = []
    annotations: list[_Detection]


def read_coco_boxes(path: Path, is_truth: bool) -> ListedBoxes:
    text = read_text(path)
    try:
        if is_truth or text.lstrip().startswith("{"):
            whole: Any = (_Truth if is_truth else _Results).model_validate_json(text)
        else:
            whole = _Results.model_construct(annotations=TypeAdapter(list[_Detection]).validate_json(text))
    except ValidationError as error:
        refuse_label_studio(path)
        raise InputError(
            f"{path} is not valid COCO JSON: {first_problem(error)}. Fix it, or export it again."
        ) from None
    for kind, table in (("image", whole.images), ("category", whole.categories)):
        counts = Counter(key for key, _ in {(entry.id, repr(entry)) for entry in table})
        if repeated := [key for key, count in counts.items() if count > 1]:
            raise InputError(f"{path} gives the {kind} id {repeated[0]!r} to two different entries. Export it again.")
    boxes = whole.annotations
    values = np.zeros((len(boxes), 8))
    values[:, :4] = np.array([box["bbox"] for box in boxes]).reshape(-1, 4)
    values[:, 7] = np.nan
    if is_truth:
        values[:, 5] = [box.get("iscrowd", False) for box in boxes]
        values[:, 7] = [box.get("area") for box in boxes]
    else:
        values[:, 4] = [box["score"] for box in boxes]
    images = {image.id: _listed(image) for image in whole.images}
    classes = {category.id: category.name or "" for category in whole.categories}
    image_keys, class_keys = [box["image_id"] for box in boxes], [box["category_id"] for box in boxes]
    return ListedBoxes(path, image_keys, class_keys, values, images, classes)


def _listed(image: _Image) -> ListedImage:
    size = (round(image.height), round(image.width)) if image.height and image.width else None
    return ListedImage(image.file_name and image_name(image.file_name), size)
