"""Stand-ins for the pretrained network and for its hub. Random weights are enough to learn generated scenes."""

import hashlib
import os
import threading
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from edgestudio.detectors.taught.network import weights

_DOWNLOADED = weights.weights_folder()  # read before the tests move the user's folders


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


@cache
def random_weights():
    random, arrays = np.random.default_rng(0), {}

    def add(convolution, batch_norm, inputs, outputs, side):
        kernel = random.standard_normal((outputs, inputs, side, side), np.float32)
        arrays[f"{convolution}.weight"] = kernel / (inputs * side * side) ** 0.5
        for name in ("weight", "running_var", "bias", "running_mean"):
            low, high = (0.8, 1.2) if name in ("weight", "running_var") else (-0.1, 0.1)
            arrays[f"{batch_norm}.{name}"] = random.uniform(low, high, outputs).astype(np.float32)

    add("conv1", "bn1", 3, 64, 7)
    for layer, inputs, outputs in (("layer1", 64, 64), ("layer2", 64, 128), ("layer3", 128, 256)):
        add(f"{layer}.0.downsample.0", f"{layer}.0.downsample.1", inputs, outputs, 1)
        for block, number in ((0, 1), (0, 2), (1, 1), (1, 2)):
            width = inputs if (block, number) == (0, 1) else outputs
            add(f"{layer}.{block}.conv{number}", f"{layer}.{block}.bn{number}", width, outputs, 3)
    return arrays


def learn_briefly(patch):
    patch.setattr("edgestudio.detectors.taught.network.head._STEPS", 100)
    patch.setattr("edgestudio.detectors.taught.network.learner._VIEWS_IN_ALL", 2)
    for name, count in {"_EDGE_PIXELS": 210, "_OTHER_PIXELS": 1040, "_NEAR_PIXELS": 310}.items():
        patch.setattr(f"edgestudio.detectors.taught.network.samples.{name}", count)


@pytest.fixture(autouse=True)
def no_download(request, monkeypatch):
    """The random user would otherwise agree to the download."""

    def refuse(self):
        raise OSError("The tests are offline.")

    if not {"hub", "real_network"} & set(request.fixturenames):
        monkeypatch.setattr(weights._Download, "_fetch", refuse)


@pytest.fixture
def hub(monkeypatch):
    """The hub's real client talks to this local server, whose random weights are the pinned ones."""
    import huggingface_hub

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.status, server.content, server.may_send = 200, safetensors.numpy.save(random_weights()), threading.Event()
    server.may_send.set()
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    client = partial(huggingface_hub.hf_hub_download, endpoint=f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", client)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_ETAG_TIMEOUT", 10)  # whatever the environment says
    monkeypatch.setattr(weights, "SHA256", hashlib.sha256(server.content).hexdigest())
    monkeypatch.setattr(weights, "SIZE", len(server.content))
    learn_briefly(monkeypatch)
    yield server
    server.may_send.set()
    for thread in threading.enumerate():
        if thread.name == "weights download":
            thread.join()
    server.shutdown()
    server.server_close()


@pytest.fixture
def real_network():
    """Gives the value of --network. Only CI downloads the weights."""
    folder = Path(os.environ.get("EDGESTUDIO_TEST_WEIGHTS") or _DOWNLOADED)
    if (folder / weights.FILE_NAME).exists():
        return folder
    if not os.environ.get("CI"):
        pytest.skip("no pretrained weights: teach once with --network resnet18, or set EDGESTUDIO_TEST_WEIGHTS")
    return "resnet18"
