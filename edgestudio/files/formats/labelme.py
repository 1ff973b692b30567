"""LabelMe's JSON: lines, line strips and the outlines of closed shapes."""

import json
import math
from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding
from edgestudio.files.limits import check_size


def read_labelme(path: Path) -> np.ndarray:
    with decoding(path, "LabelMe JSON with imageHeight, imageWidth and shapes"):
        document = json.loads(path.read_bytes())
        shape = int(document["imageHeight"]), int(document["imageWidth"])
        check_size(path, shape[::-1])
        edges = np.zeros(shape, np.uint8)
        for item in document["shapes"]:
            kind = item.get("shape_type") or "polygon"
            # A point on the far border lies at the image's size, one past its last pixel.
            exact = np.array(item["points"], float)
            points = np.floor(exact - (exact == shape[::-1])).astype(np.int32)
            if kind in ("line", "linestrip", "polygon"):
                cv2.polylines(edges, [points], kind == "polygon", 1)
            elif kind == "rectangle":
                cv2.rectangle(edges, points.min(axis=0).tolist(), points.max(axis=0).tolist(), 1)
            elif kind == "circle":
                cv2.circle(edges, points[0].tolist(), round(math.dist(*exact)), 1)
            elif kind not in ("point", "points"):
                raise InputError(f"{path} holds a shape of type {kind!r}. Use lines, line strips or polygons.")
        return edges != 0
