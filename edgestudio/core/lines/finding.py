"""From any run's map to whole lines, for adopting and for measuring."""

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.lines.bridging import bridged
from edgestudio.core.lines.linking import through_junctions
from edgestudio.core.lines.objects import (
    LineObject,
    apart_from_outline,
    is_within,
    parts_within,
    refined_object,
    touching,
)
from edgestudio.core.lines.pairing import between_paired_edges
from edgestudio.core.lines.polylines import length_of
from edgestudio.core.lines.sampling import grey_of
from edgestudio.core.lines.skeleton import pruned, skeleton_paths, with_whole_crossings
from edgestudio.core.lines.thresholding import PINHOLE, hysteresis, without_pinholes

_TWIG = 10.0


def find_lines(
    edge_map: np.ndarray,
    threshold: float,
    photo: np.ndarray | None = None,
    *,
    bridge: float,
    min_length: float,
    region: np.ndarray | None = None,
    pair_edges: bool = True,
) -> list[LineObject]:
    """Finds the objects in a soft, thin or binary map, the longest first.

    The threshold runs from 0 to 1. `bridge` is the widest gap that is closed and `min_length` the shortest object, in
    pixels. The photo, grey or BGR, and the region, a mask of where to look, have the map's size. With `pair_edges`,
    the two edges of a narrow dark or bright line in the photo count as that single line.
    """
    region = None if region is None else region.astype(bool, copy=False)
    photo = None if photo is None else grey_of(photo)
    pinhole = min(PINHOLE, min_length)
    mask = without_pinholes(hysteresis(edge_map, threshold), pinhole)
    skeleton = thin(mask)
    if photo is not None and pair_edges and (bands := between_paired_edges(skeleton, photo)) is not None:
        mask = without_pinholes(mask | bands, pinhole)
        skeleton = thin(mask)
    radii = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)
    paths = pruned(skeleton_paths(skeleton), min(_TWIG, min_length), radii)
    paths = bridged(with_whole_crossings(paths, radii), bridge)
    # Refining changes a length a little, so only what is far too short can be spared it.
    groups = [group for group in touching(paths, 0) if sum(map(length_of, group)) >= 0.7 * min_length]
    if region is not None:
        groups = [group for group in groups if is_within(np.vstack(group), region).any()]
    objects = [refined_object(through_junctions(group), photo, find_tips=True) for group in groups]
    if photo is not None:
        objects = [part for found in objects for part in apart_from_outline(found, min_length)]
    objects = objects if region is None else [part for found in objects for part in parts_within(found, region)]
    return sorted((found for found in objects if found.length >= min_length), key=lambda found: -found.length)
