from math import ceil

import pytest

from edgestudio.core.messages import InputError
from edgestudio.core.stop import Cancelled, Stop
from edgestudio.detectors.taught.network.weights import copy_weights, download_weights, has_weights


def download():
    download_weights(lambda *_: None, Stop())


def test_the_weights_are_downloaded_once(hub, capsys):
    reports = []

    def report(done, total):
        reports.append((done, total))
        hub.may_send.set()

    hub.may_send.clear()
    assert not has_weights()
    download_weights(report, Stop())
    assert has_weights() and reports[0] == (0, ceil(len(hub.content) / 1e6)) and capsys.readouterr() == ("", "")
    hub.status = 404
    download()


def test_a_damaged_download_is_refused_and_can_be_tried_again(hub):
    sound, hub.content = hub.content, hub.content[:-1] + b"?"
    with pytest.raises(InputError, match="damaged"):
        download()
    assert not has_weights()
    hub.content = sound
    download()
    assert has_weights()


def test_a_stalled_download_can_be_cancelled(hub):
    stop = Stop()
    hub.may_send.clear()
    with pytest.raises(Cancelled):
        download_weights(lambda *_: stop.set(), stop)
    assert not has_weights()


def test_only_the_pinned_file_is_taken_from_a_folder(hub, tmp_path):
    path = tmp_path / "model.safetensors"
    path.write_bytes(hub.content[:-4])
    with pytest.raises(InputError, match="damaged"):
        copy_weights(path)
    path.write_bytes(hub.content)
    copy_weights(path)
    assert has_weights()
