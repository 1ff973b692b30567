"""One large image, and many small ones."""

from functools import partial
from statistics import mean

import numpy as np
import tifffile

from tests.benchmarks.commands import decode
from tests.benchmarks.measuring import HED, TRUTH, Figure, best_in_turns, command, mosaic, seconds, ten_times
from tests.benchmarks.slow_cases import deepcrack, sparse_lines


def measure(scratch):
    def evaluate(gt, pred, *options, workers=1):
        return command("evaluate", "--gt", gt, "--pred", pred, *options, "--no-cache", "--workers", workers)

    large = partial(evaluate, mosaic(scratch) / "gt", mosaic(scratch) / "pred", "--json")
    crack, few_lines = deepcrack(scratch, 3), sparse_lines(scratch, 5)
    best = best_in_turns(
        {
            "decode": partial(seconds, decode),
            "set": partial(evaluate, TRUTH, HED),
            "mosaic": large,
            "shared": partial(large, workers=2),
            "crack": partial(evaluate, crack / "gt", crack / "pred", "--protocol", "ceval", "--json"),
            "lines": partial(evaluate, few_lines / "gt", few_lines / "pred"),
        }
    )
    assert best["shared"].run == best["mosaic"].run
    assert best["crack"].run["images"]["a"][45] == [73_547, 83_106, 73_547, 74_325]
    assert best["mosaic"].run["images"]["m"][45] == [157_264, 169_528, 157_264, 247_652]
    yield Figure("The 3848×2568 mosaic at 35 px", best["mosaic"].seconds, "s")
    yield Figure("  against decoding the test set", best["mosaic"].seconds / best["decode"], "×", 6.5)
    yield Figure("  speed-up with two workers", best["mosaic"].seconds / best["shared"].seconds, "×")
    yield Figure("  peak memory", best["mosaic"].megabytes, "MB", 1000)

    yield Figure("DeepCrack at three times the sides, ceval", best["crack"].seconds, "s")
    yield Figure("  against decoding the test set", best["crack"].seconds / best["decode"], "×", 4.5)
    huge = evaluate(*(sparse_lines(scratch, 200) / side for side in ("gt", "pred")))
    yield Figure("Sparse lines at 200 megapixels", huge.seconds, "s")
    yield Figure("  against 5 megapixels", huge.seconds / best["lines"].seconds, "×", 50)
    yield Figure("  peak memory", huge.megabytes, "MB")

    ten_times(scratch)
    # A long run cannot be as lucky as the best short one, so it stands between ten short ones, and meets their mean.
    few = [evaluate(TRUTH, HED).seconds for _ in range(5)]
    many = evaluate(scratch / "mat", scratch / "png")
    few += [evaluate(TRUTH, HED).seconds for _ in range(5)]
    yield Figure("2,000 images, against 200", many.seconds / mean(few), "×", 11)
    shared = evaluate(scratch / "mat", scratch / "png", workers=2)
    yield Figure("  speed-up with two workers", many.seconds / shared.seconds, "×", least=1.8)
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
