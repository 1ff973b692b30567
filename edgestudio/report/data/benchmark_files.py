"""Results as the Berkeley benchmark's own text files, which the field's plotting scripts read."""

from collections.abc import Iterable, Sequence

from edgestudio.core.metrics.curves import best_blend
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.evaluation.edges.results import RunResult

SUMMARY_FILES = ("eval_bdry.txt", "eval_bdry_thr.txt", "eval_bdry_img.txt")


def benchmark_files(result: RunResult) -> dict[str, bytes]:
    assert result.scores is not None and result.totals is not None
    scores, grid, beta = result.scores, result.protocol.grid, result.protocol.beta
    precision, recall, f = precision_recall_f(result.totals, beta)
    ods = scores.ods_threshold, scores.ods_recall, scores.ods_precision, scores.ods
    ap = scores.ap or 0.0  # the format has no blank, and the benchmark itself writes 0 for a binary run
    files = {
        "eval_bdry.txt": _lines([(*ods, scores.ois_recall, scores.ois_precision, scores.ois, ap)]),
        "eval_bdry_thr.txt": _lines(zip(grid.tolist(), recall.tolist(), precision.tolist(), f.tolist(), strict=True)),
    }
    per_image = []
    for number, (image, counts) in enumerate(zip(result.images, result.counts, strict=True), 1):
        best = best_blend(grid, *precision_recall_f(counts, beta)[:2], beta)
        per_image.append((number, best[0], best[2], best[1], best[3]))
        rows = zip(grid.tolist(), counts.tolist(), strict=True)
        files[f"{image}_ev1.txt"] = _lines((round(threshold, 12), *row) for threshold, row in rows)
    return files | {"eval_bdry_img.txt": _lines(per_image)}


def _lines(rows: Iterable[Sequence[float]]) -> bytes:
    return "".join(" ".join(f"{value!r:>10}" for value in row) + "\n" for row in rows).encode()
