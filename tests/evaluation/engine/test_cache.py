import os
import shutil
from dataclasses import replace

import pytest

import edgestudio
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.cache import Cache, key_of
from edgestudio.evaluation.engine.tasks import ImageCounts, ScoreTask
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from tests.support.samples import save


@pytest.fixture
def scored(monkeypatch):
    """The images that were really scored."""
    images, run = [], ScoreTask.run
    monkeypatch.setattr(ScoreTask, "run", lambda task, stop: images.append(task.truth.image) or run(task, stop))
    return images


def test_the_key_is_the_content_and_the_settings(sample, scored):
    path = save(sample.bitmaps / "a1.bmp", sample.scenes["a1"].good)
    first = edgestudio.evaluate(sample.gt / "a1.mat", path)
    assert edgestudio.evaluate(sample.gt / "a1.mat", shutil.copy(path, sample.root)).scores == first.scores
    assert len(scored) == 1
    before = path.stat()
    save(path, sample.scenes["b2"].good)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert edgestudio.evaluate(sample.gt / "a1.mat", path).scores != first.scores
    edgestudio.evaluate(sample.gt / "a1.mat", path, tolerance="1px")
    assert len(scored) == 3


def test_no_cache_neither_reads_nor_writes(cli, sample):
    cli.run(sample.gt, sample.good, "--no-cache")
    assert Cache().size() == 0
    cli.run(sample.gt, sample.good)
    assert Cache().size() > 0
    assert ": 0.0 MB" in cli.text("cache", "--clear")


def test_a_damaged_or_unwritable_cache_is_only_slower(sample, scored):
    first = edgestudio.evaluate(sample.gt, sample.good).scores
    for entry in Cache().folder.glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:-9])
    assert edgestudio.evaluate(sample.gt, sample.good).scores == first
    Cache().clear()
    Cache().folder.touch()
    assert edgestudio.evaluate(sample.gt, sample.good).scores == first
    assert len(scored) == 12


def test_the_cache_keeps_to_its_limit():
    cache, result = Cache(limit=2 << 20), ImageCounts(b"1234")
    for number in range(1500):
        cache.write(key_of(number), result)
    assert cache.limit // 2 < cache.size() <= cache.limit
    assert cache.read(key_of(1499), ImageCounts) == result


def test_a_file_that_vanishes_during_a_batch_is_named(sample):
    def remove(activity, done, total):
        if activity == "Scoring":
            (sample.good / "d4.png").unlink(missing_ok=True)

    project = Project(DataSpec(str(sample.gt)), (RunSpec("good", MapFiles(str(sample.good))),))
    with pytest.raises(edgestudio.InputError, match=r"Cannot read .*d4\.png"):
        evaluate_edges(project, Batch(1, Cache(), progress=remove))


def test_a_file_that_changes_while_it_is_scored_leaves_no_stale_entry(sample, monkeypatch):
    files, run = (sample.gt / "a1.mat", sample.good / "a1.png"), ScoreTask.run
    expected = edgestudio.evaluate(*files, cache=False).scores
    with monkeypatch.context() as patch:
        patch.setattr(ScoreTask, "run", lambda *given: save(files[1], sample.scenes["b2"].good) and run(*given))
        assert edgestudio.evaluate(*files).scores != expected
    save(files[1], sample.scenes["a1"].good)
    assert edgestudio.evaluate(*files).scores == expected


def test_every_setting_of_the_protocol_is_in_the_key():
    changes = {"nms": "rcf", "tolerance": 0.01, "tolerance_base": "pixels", "matcher": "distance", "beta": 2.0}
    changes |= {"annotators": "each", "thresholds": 9, "thin": False, "normalize": "max", "benchmark": "sbd"}
    changes |= {"ap_form": "area"}
    assert set(changes) == set(vars(Protocol()))
    assert len({key_of(replace(Protocol(), **{name: value})) for name, value in changes.items()}) == len(changes)
