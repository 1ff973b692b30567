import hashlib
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import numpy as np
import pytest
import safetensors.numpy

from edgestudio.core.messages import InputError
from edgestudio.core.stop import Cancelled, Stop
from edgestudio.detectors.taught.network import weights
from edgestudio.detectors.taught.network.weights import (
    copy_weights,
    download_weights,
    has_weights,
    read_weights,
    weights_folder,
)

CONTENT = safetensors.numpy.save({"kernel": np.arange(1000, dtype=np.float32)})


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", '"abc"')
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.server.may_send.wait(20)
        self.wfile.write(self.server.content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    """The hub's real client talks to this local server, whose small file is the pinned one."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.status, server.content, server.may_send = 200, CONTENT, threading.Event()
    server.may_send.set()
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    client = partial(huggingface_hub.hf_hub_download, endpoint=f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", client)
    monkeypatch.setattr(weights, "SHA256", hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setattr(weights, "SIZE", len(CONTENT))
    yield server
    server.may_send.set()
    for thread in threading.enumerate():
        if thread.name == "weights download":
            thread.join()
    server.shutdown()
    server.server_close()


def download():
    download_weights(lambda *_: None, Stop())


def test_the_weights_are_downloaded_once(hub, capsys):
    reports = []
    assert not has_weights()
    download_weights(lambda *report: reports.append(report), Stop())
    assert has_weights() and read_weights(weights_folder())["kernel"][999] == 999
    assert reports[-1] == (len(CONTENT), len(CONTENT)) and capsys.readouterr() == ("", "")
    hub.status = 404
    download()


def test_a_damaged_download_is_refused_and_can_be_tried_again(hub):
    hub.content = CONTENT[:-1] + b"?"
    with pytest.raises(InputError, match="damaged"):
        download()
    assert not has_weights()
    hub.content = CONTENT
    download()
    assert has_weights()


def test_a_failed_download_names_the_way_out(hub):
    hub.status = 404
    with pytest.raises(InputError, match=r"Cannot download.*give a folder"):
        download()


def test_a_stalled_download_can_be_cancelled(hub):
    stop = Stop()
    hub.may_send.clear()
    with pytest.raises(Cancelled):
        download_weights(lambda *_: stop.set(), stop)
    assert not has_weights()


def test_a_folder_must_hold_the_pinned_file(hub, tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_weights(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(CONTENT[:-4])
    with pytest.raises(InputError, match="damaged"):
        read_weights(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(CONTENT)
    copy_weights(tmp_path / "model.safetensors")
    assert has_weights() and list(read_weights(tmp_path)) == ["kernel"]
