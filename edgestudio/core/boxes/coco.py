"""COCO's twelve figures (Lin et al., 2014), from pycocotools."""

import io
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from edgestudio.core.boxes.box_set import BoxSet

COCO_NAMES = {
    **{"ap": "AP", "ap50": "AP50", "ap75": "AP75", "aps": "APs", "apm": "APm", "apl": "APl"},
    **{"ar1": "AR1", "ar10": "AR10", "ar100": "AR100", "ars": "ARs", "arm": "ARm", "arl": "ARl"},
}


def coco_figures(truth: BoxSet, found: BoxSet, image_ranks: np.ndarray, class_count: int) -> dict[str, float | None]:
    """Equal scores are ranked by their images' ids, in whose order `image_ranks` is. A size without truth has None."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def indexed(boxes: BoxSet) -> Any:
        keys = "image_id", "category_id", "bbox", "score", "iscrowd", "area"
        columns = image_ranks[boxes.images], boxes.classes, boxes.sides, boxes.scores, boxes.crowds, boxes.areas
        rows = zip(*(column.tolist() for column in columns), strict=True)
        made = COCO()
        made.dataset = {
            "images": [{"id": rank} for rank in range(len(image_ranks))],
            "categories": [{"id": number} for number in range(class_count)],
            "annotations": [dict(zip(keys, row, strict=True), id=number) for number, row in enumerate(rows, 1)],
        }
        made.createIndex()
        return made

    with redirect_stdout(io.StringIO()):
        scorer = COCOeval(indexed(truth), indexed(found), "bbox")
        scorer.evaluate()
        scorer.accumulate()
        scorer.summarize()
    return {key: None if value < 0 else float(value) for key, value in zip(COCO_NAMES, scorer.stats, strict=True)}
