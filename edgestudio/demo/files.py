"""Writes the two demos as ordinary files: scenes with simulated annotators and predictions, and parts to measure."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import as_bytes
from edgestudio.core.options import absolute
from edgestudio.demo.parts import DIAMETERS, MM_PER_PIXEL, draw_part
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
_PARTS_README = f"""EdgeStudio's demo of measuring. The photos in images/ are generated, at {MM_PER_PIXEL} mm per pixel.

The gauge is exactly 10 mm across, and a good part is within 0.1 mm of that.
One part is too small, one is too large, and one has a crack.

edgestudio open --images images
"""


@dataclass(frozen=True)
class Demo:
    name: str  # of its folder among the user's files
    greeting: str
    readme: str
    pictures: Callable[[], dict[str, np.ndarray]]  # by their paths in its folder
    project: Callable[[Path], Project]

    def is_written(self, folder: Path) -> bool:
        """Only the first sentence is compared, since earlier releases went on in other words."""
        readme, opening = folder / "README.txt", self.readme[: self.readme.index(".") + 1]
        return readme.is_file() and readme.read_bytes().startswith(opening.encode())

    def write(self, folder: Path, overwrite: bool) -> None:
        files = {folder / path: ExportFile(png_bytes(pixels)) for path, pixels in self.pictures().items()}
        files[folder / "README.txt"] = ExportFile(self.readme.encode())  # last, since it marks the demo as whole
        FolderExport(folder, files, "demo", NO_INPUTS.overwriting(overwrite)).write()


@dataclass(frozen=True)
class _Habits:
    detail: int  # the finest level of the scene that is drawn
    wobble: float  # in pixels


_ANNOTATORS = {
    "simulated-careful": _Habits(2, 0.5),
    "simulated-average": _Habits(1, 0.9),
    "simulated-hasty": _Habits(0, 1.4),
}


def _scenes_project(folder: Path) -> Project:
    runs = (("Colour gradient", "colour"), ("Canny", "canny"))
    return Project(
        DataSpec(absolute(folder / "truth"), absolute(folder / "images")),
        tuple(RunSpec(name, MapFiles(absolute(folder / "runs" / run))) for name, run in runs),
    )


def _scene_pictures() -> dict[str, np.ndarray]:
    with ThreadPoolExecutor(thread_name_prefix="edgestudio-demo") as pool:
        scenes = list(pool.map(_pictures_of_scene, range(1, SCENES + 1)))
    return {path: pixels for pictures in scenes for path, pixels in pictures.items()}


def _pictures_of_scene(number: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(number)
    scene = draw_scene(random)
    pictures = {"images": scene.photo}
    pictures |= {f"truth/{name}": _annotate(scene, habits, random) for name, habits in _ANNOTATORS.items()}
    pictures["runs/canny"] = as_bytes(Canny(sigma=1.4).apply(scene.photo))
    pictures["runs/colour"] = as_bytes(_colour_gradient(scene.photo))
    return {f"{subfolder}/scene{number:02}.png": pixels for subfolder, pixels in pictures.items()}


def _part_pictures() -> dict[str, np.ndarray]:
    return {f"images/{name}.png": draw_part(name, np.random.default_rng(seed)) for seed, name in enumerate(DIAMETERS)}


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


SCENES_DEMO = Demo(
    "demo",
    "This is the demo: generated scenes with simulated annotators. Help ▸ Manual has tutorials that use it.",
    _README,
    _scene_pictures,
    _scenes_project,
)
PARTS_DEMO = Demo(
    "demo-parts",
    "These are generated photos of discs, to be checked in the Measure mode. The gauge is exactly 10 mm across, and a "
    "good part is between 9.9 and 10.1 mm.",
    _PARTS_README,
    _part_pictures,
    lambda folder: Project(DataSpec(images=absolute(folder / "images"))),
)
