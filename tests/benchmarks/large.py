"""One large image, and many small ones."""

from functools import partial
from statistics import mean

import numpy as np
import tifffile

from tests.benchmarks.measuring import ALONE, HED, TRUTH, Figure, best_in_turns, command, mosaic, ten_times


def measure(scratch):
    def evaluate(gt, pred, *options):
        return command("evaluate", "--gt", gt, "--pred", pred, *options, *ALONE)

    large = partial(evaluate, mosaic(scratch) / "gt", mosaic(scratch) / "pred", "--json")
    best = best_in_turns({"set": partial(evaluate, TRUTH, HED), "mosaic": large})
    assert best["mosaic"].run["images"]["m"][45] == [157_264, 169_528, 157_264, 247_652]
    yield Figure("The 3848×2568 mosaic at 35 px", best["mosaic"].seconds, "s")
    yield Figure("  against the test set", best["mosaic"].seconds / best["set"].seconds, "×", 2)
    yield Figure("  peak memory", best["mosaic"].megabytes, "MB", 1000)

    ten_times(scratch)
    # A long run cannot be as lucky as the best short one, so it stands between ten short ones, and meets their mean.
    few = [evaluate(TRUTH, HED).seconds for _ in range(5)]
    many = evaluate(scratch / "mat", scratch / "png")
    few += [evaluate(TRUTH, HED).seconds for _ in range(5)]
    yield Figure("2,000 images, against 200", many.seconds / mean(few), "×", 11)
    yield Figure("  more memory for each further image", (many.megabytes - best["set"].megabytes) / 1.8, "kB")

    peaks = [evaluate(*stacks(scratch, pages)).megabytes for pages in (10, 1000)]
    yield Figure("Two TIFF stacks of 1,000 pages, 512×512: peak memory", peaks[1], "MB")
    yield Figure("  against 10 pages", peaks[1] / peaks[0], "×", 1.25)


def stacks(folder, pages):
    paths = folder / f"labels{pages}.tif", folder / f"maps{pages}.tif"
    for path, offset in zip(paths, (0, 1), strict=True):
        with tifffile.TiffWriter(path) as writer:
            for page in range(pages):
                writer.write(np.eye(512, k=page % 400 + offset, dtype=np.uint8) * (255 - 55 * offset), metadata=None)
    return paths
