"""Writes the demo: generated scenes, simulated annotators and two detectors' maps, as ordinary files."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import as_bytes
from edgestudio.core.options import absolute
from edgestudio.demo.scenes import Scene, draw_scene, smooth_noise
from edgestudio.detectors.canny import Canny
from edgestudio.files.exported import ExportFile, FolderExport
from edgestudio.files.formats.images import png_bytes
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec

SCENES = 12
_README = """EdgeStudio's demo. Everything here is generated, and no person drew any of it.

images/       scenes with exact boundaries, texture, shading and noise
truth/        a folder for each simulated annotator
runs/canny    Canny's soft map: thin, but fooled by texture and shadows
runs/colour   the smoothed colour gradient: thick, so it goes through NMS, and blind to fine detail

edgestudio evaluate --gt truth --pred runs/canny --pred runs/colour
edgestudio open --images images --gt truth --pred runs/canny --pred runs/colour
"""


@dataclass(frozen=True)
class _Habits:
    detail: int  # the finest level of the scene that is drawn
    wobble: float  # in pixels


_ANNOTATORS = {
    "simulated-careful": _Habits(2, 0.5),
    "simulated-average": _Habits(1, 0.9),
    "simulated-hasty": _Habits(0, 1.4),
}


def demo_project(folder: Path) -> Project:
    runs = (("Colour gradient", "colour"), ("Canny", "canny"))
    return Project(
        DataSpec(absolute(folder / "truth"), absolute(folder / "images")),
        tuple(RunSpec(name, MapFiles(absolute(folder / "runs" / run))) for name, run in runs),
    )


def is_written(folder: Path) -> bool:
    readme = folder / "README.txt"
    return readme.is_file() and readme.read_bytes()[:18] == _README.encode()[:18]


def write_demo(folder: Path, overwrite: bool) -> None:
    files = {}
    for number in range(1, SCENES + 1):
        random = np.random.default_rng(number)
        scene = draw_scene(random)
        pictures = {"images": scene.photo}
        pictures |= {f"truth/{name}": _annotate(scene, habits, random) for name, habits in _ANNOTATORS.items()}
        pictures["runs/canny"] = as_bytes(Canny(sigma=1.4).apply(scene.photo))
        pictures["runs/colour"] = as_bytes(_colour_gradient(scene.photo))
        for subfolder, pixels in pictures.items():
            files[folder / subfolder / f"scene{number:02}.png"] = ExportFile(png_bytes(pixels))
    files[folder / "README.txt"] = ExportFile(_README.encode())  # last, since it marks the demo as whole
    FolderExport(folder, files, "demo", NO_INPUTS.overwriting(overwrite)).write()


def _annotate(scene: Scene, habits: _Habits, random: np.random.Generator) -> np.ndarray:
    shape = scene.photo.shape[:2]
    ys, xs = np.indices(shape, np.float32)
    dx, dy = (habits.wobble * smooth_noise(random, 14) for _ in range(2))
    labels = cv2.remap(scene.labels[habits.detail], xs + dx, ys + dy, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)
    edges = np.zeros(shape, bool)
    edges[:, :-1] = labels[:, :-1] != labels[:, 1:]
    edges[:-1] |= labels[:-1] != labels[1:]
    return np.multiply(thin(edges), 255, dtype=np.uint8)


def _colour_gradient(photo: np.ndarray) -> np.ndarray:
    lab = cv2.GaussianBlur(cv2.cvtColor(photo.astype(np.float32) / 255, cv2.COLOR_BGR2Lab), (0, 0), 3)
    energy = sum(np.gradient(lab, axis=axis) ** 2 for axis in (0, 1)) @ np.array([0.4, 1, 1], np.float32)
    return np.tanh(energy**0.75 / 5)
