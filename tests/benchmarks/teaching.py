"""How well and how fast a detector is taught on the pretrained network. This downloads its weights."""

import json
import shutil
import time

import cv2
import numpy as np

from edgestudio.core.protocol import preset
from edgestudio.detectors.taught.model import read_taught
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from tests.benchmarks.measuring import PHOTOS, TRUTH, Figure, command, seconds
from tests.benchmarks.window import in_a_window
from tests.support.driving import User, spin, wait_until
from tests.support.samples import DATA, load, save

CRACKS, BSDS = DATA / "cracks", DATA / "bsds500"
READING = "--gt-label", 2, "--protocol", "crack"
THREE = [CRACKS / f"tune/{name}.mat" for name in ("001", "040", "079")]
CAST = np.array([1.25, 1, 0.8]) / 2  # of blue, green and red: bluish, at half the exposure


def measure(scratch):
    photos = "--images", CRACKS / "images"
    lesson = taught(scratch / "three cracks", THREE, *photos, *READING)
    three = lesson["file"]
    run = on_test_cracks(three, *photos)
    plain = run["scores"]["ods"]
    yield Figure("Taught on three cracks, ODS", 100 * plain, "%", least=86)
    yield Figure("How far its estimate is from its F", 100 * abs(lesson["held_out"]["f"] - run["setting"]["f"]), "%", 5)
    for truth in (CRACKS / "test").glob("*.mat"):
        cast = np.rint(load(CRACKS / f"images/{truth.stem}.jpg") * CAST).astype(np.uint8)
        save(scratch / f"cast/{truth.stem}.png", cast)
    fall = plain - on_test_cracks(three, "--images", scratch / "cast")["scores"]["ods"]
    yield Figure("Its fall with a colour cast and half the exposure", 100 * fall, "%", 3)

    ten = taught(scratch / "ten cracks", sorted((CRACKS / "tune").glob("*.mat"))[::4], *photos, *READING)
    score = on_test_cracks(ten["file"], *photos)["setting"]["f"]
    yield Figure("Taught on ten cracks, F at its own threshold", 100 * score, "%")
    yield Figure("How far its estimate is from that", 100 * abs(ten["held_out"]["f"] - score), "%", 5)

    tenth = sorted((BSDS / "groundTruth/val").glob("*.mat"))[::10]
    model = taught(scratch / "tenth", tenth, "--images", BSDS / "images/val")["file"]
    run = command("evaluate", "--images", PHOTOS, "--gt", TRUTH / "1[0-2]*.mat", "--model", model, "--json").run
    yield Figure("Taught on ten BSDS500 images, ODS", 100 * run["scores"]["ods"], "%", least=70)

    yield from applying(scratch, scratch / "three cracks/taught.onnx")
    yield from in_a_window(proposing(scratch / "three cracks/truth"))


def taught(folder, truths, *options):
    (folder / "truth").mkdir(parents=True)
    for truth in truths:
        shutil.copy(truth, folder / "truth")
    teaching = "--gt", folder / "truth", "--network", "resnet18", "--json", folder / "taught.onnx"
    return json.loads(command("teach", *options, *teaching).output)


def on_test_cracks(model, *photos):
    return command("evaluate", *photos, *READING, "--gt", CRACKS / "test", "--model", model, "--json").run


def applying(scratch, path):
    model, photo, spent = read_taught(path), load(CRACKS / "images/002.jpg"), []
    for _ in range(5):
        start = time.process_time()
        model.apply(photo)
        spent.append(time.process_time() - start)
    yield Figure("A 480×320 photo, on one core, median", np.median(spent), "s", 0.4)
    large = save(scratch / "large/photo.jpg", cv2.resize(np.tile(photo, (9, 8, 1)), (4000, 3000)))
    cost = command("detect", "--images", large, "--model", path, scratch / "large maps")
    yield Figure("A 12-megapixel photo", cost.seconds, "s")
    yield Figure("Its memory", cost.megabytes, "MB", 2000)


def proposing(truth):
    """Teaches in the window, with a photo on screen that has no ground truth until the second time."""
    user = User(Project(DataSpec(str(truth), str(CRACKS / "images"), gt_label=2), protocol=preset("crack"))).settle()

    def teach():
        before = user.project.runs
        user.press("Ctrl+T", settle=False)
        wait_until(lambda: user.project.runs != before and user.workspace.inspector.is_current, 300)
        wait_until(lambda: user.workspace.inspection.is_complete and user.marks("to adopt"), 300)
        spin()

    user.press("Ctrl+3")
    user.workspace.show_image("002")
    user.settle()
    yield Figure("First proposals after teaching on three photos", seconds(teach), "s", 8)
    user.settle().push("This image")
    user.push("Done, next")
    yield Figure("After teaching again, with a fourth", seconds(teach), "s", 5)
    user.quit()
