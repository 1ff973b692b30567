"""The program that runs an exported network, with no part of EdgeStudio."""


def python_code(file_name: str) -> str:
    return f'''from pathlib import Path

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession(str(Path(__file__).with_name({file_name!r})))
THRESHOLD = float(session.get_modelmeta().custom_metadata_map["threshold"])


def edge_map(photo):
    """Takes a grey or RGB array with values from 0 to 255, and gives each pixel a score from 0 to 1."""
    rgb = np.broadcast_to(np.atleast_3d(photo)[..., :3], (*photo.shape[:2], 3))
    return session.run(None, {{"image": rgb.transpose(2, 0, 1)[None].astype(np.float32)}})[0][0, 0]


def detect_edges(photo):
    return edge_map(photo) >= THRESHOLD
'''
