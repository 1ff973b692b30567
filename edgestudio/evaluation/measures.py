"""The one table of scores. The image table, the JSON, the CSV, the paper's table and the report follow from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from edgestudio.core.masks.overlap import MaskPair, mask_ious, mean_ious, roc_auc


@dataclass(frozen=True)
class Measure:
    """One kind of score. Without a function, it is a field of `Scores`, which come from the matching's counts."""

    title: str
    meaning: str
    of_masks: Callable[[MaskPair], float | None] | None = None  # of one image; a run has the mean
    of_levels: Callable[[Iterable[np.ndarray]], float | None] | None = None  # of the `level_counts` of any images
    of_cuts: Callable[[np.ndarray], np.ndarray] | None = None  # of one image's `cut_counts`, for each threshold
    at_best_cut: bool = False  # a run has it at its best threshold, and not as the mean over thresholds
    in_pixels: bool = False  # a distance: lower is better, and it is never a percentage
    short_title: str = ""  # for a narrow column
    needs_grey: bool = False  # a binary run does not have it

    @property
    def is_of_masks(self) -> bool:
        return bool(self.of_masks or self.of_levels or self.of_cuts)


MEASURES = {
    "ods": Measure("ODS", "F at the one threshold that is best for the whole data set."),
    "ods_mean": Measure("ODS mean", "The images' mean F, at the one threshold where it is highest."),
    "ois": Measure("OIS", "F when each image has its own best threshold."),
    "ois_mean": Measure("OIS mean", "The mean of the images' best F."),
    "ap": Measure("AP", "The area under the curve of precision against recall.", needs_grey=True),
    "ap_voc11": Measure("AP 11-point", "The mean of the best precision at 11 levels of recall.", needs_grey=True),
    "ap_area": Measure("AP area", "The area under the envelope of the curve, from recall 0.", needs_grey=True),
    "ap_steps": Measure("AP steps", "The sum of each step in recall times its precision.", needs_grey=True),
    "ods_on_grid": Measure("ODS on grid", "ODS without blending between thresholds."),
    "r50": Measure("R50", "Recall where precision is 0.5."),
    "bep": Measure("Break-even", "The point where precision equals recall."),
    "crispness": Measure("Crispness", "The share of an edge map that is left after NMS.", needs_grey=True),
    "iou": Measure("IoU", "The area that two masks share, over the area that they cover.", MaskPair.iou),
    "dice": Measure("Dice", "The area that two masks share, over their mean area.", MaskPair.dice),
    "boundary_f": Measure("Boundary F", "F of the outlines, as in DAVIS.", MaskPair.boundary_f, short_title="Bd F"),
    "bf": Measure("BF", "F of the outlines, as Csurka et al. define it.", MaskPair.bf),
    "boundary_iou": Measure("Boundary IoU", "IoU near the outlines.", MaskPair.boundary_iou, short_title="Bd IoU"),
    "cl_dice": Measure("clDice", "How far each mask holds the other's skeleton.", MaskPair.cl_dice),
    "roc_auc": Measure("ROC AUC", "How well the values rank the pixels.", of_levels=roc_auc, short_title="AUC"),
    "miou": Measure("mIoU", "The mean IoU of the mask and the background.", of_cuts=mean_ious, at_best_cut=True),
    "aiu": Measure("AIU", "The mask's IoU, averaged over all thresholds.", of_cuts=mask_ious),
    "distance": Measure(
        "Distance",
        "The mean distance in pixels from each mask to the other.",
        MaskPair.distance,
        in_pixels=True,
        short_title="Dist",
    ),
    "hd95": Measure("HD95", "The 95th percentile of those distances, in pixels.", MaskPair.hd95, in_pixels=True),
}
SCORE_NAMES = {key: measure.title for key, measure in MEASURES.items() if not measure.is_of_masks}
OVERLAP_NAMES = {key: measure.title for key, measure in MEASURES.items() if measure.is_of_masks}
