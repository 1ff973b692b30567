"""Generated street scenes in Cityscapes' layout and size, with 19 classes. The peer takes a few minutes."""

from itertools import product

import cv2
import numpy as np

from edgestudio.core.edges.sweep import sweep
from edgestudio.core.protocol import preset
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from tests.benchmarks.measuring import ALONE, Figure, command, seconds
from tests.support.samples import load
from tests.support.streets import write_streets


def measure(scratch):
    folder = scratch / "streets"
    ids = write_streets(folder, 100)
    options = "--pred", folder / "pred", "--protocol", "cityscapes", *ALONE
    cv2.setNumThreads(1)
    decoding = seconds(lambda: [load(path).shape for path in folder.rglob("*.png")])
    scoring = command("evaluate", "--gt", folder, *options).seconds
    yield Figure("100 street scenes, 19 classes", scoring, "s")
    yield Figure("  against decoding their files", scoring / decoding, "×", 8)
    for path, copy in product(list(folder.rglob("*.png")), "abcd"):
        path.with_name(copy + path.name).symlink_to(path)
    yield Figure(
        "500 street scenes: memory", command("evaluate", "--gt", folder, *options, "--json").megabytes, "MB", 1000
    )
    peer, own = np.sum([_both(folder, ids[0], number) for number in (1, 9, 14)], axis=0)
    yield Figure("Three classes of one scene: pyEdgeEval", peer, "s")
    yield Figure("  speed-up of the matching", peer / own, "×", least=2000)


def _both(folder, image, number):
    from pyEdgeEval.common.multi_label.evaluate_boundaries import evaluate_boundaries_threshold

    protocol = preset("cityscapes")
    dataset = open_dataset(Project(DataSpec(str(folder)), protocol=protocol))
    truth = dataset.of_class(dataset.classes[number - 1]).truth[image].load().maps
    values, counts = load(folder / f"pred/class_{number:03}/{image}_leftImg8bit.png"), []

    def theirs():
        found = evaluate_boundaries_threshold(protocol.grid, values / 255, truth[0], max_dist=protocol.tolerance)
        counts.append(np.column_stack(found))

    peer = seconds(theirs)
    own = np.median([seconds(lambda: counts.append(sweep(values, truth, protocol).counts())) for _ in range(21)])
    print(f"Class {number}: counts differ by at most {np.abs(counts[0] - counts[1]).max(axis=0)}")
    assert np.allclose(counts[0], counts[1], rtol=0.01, atol=3)
    return peer, own
