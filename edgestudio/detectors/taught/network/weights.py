"""The pretrained weights are downloaded once or read from a folder, and are always checked against their digest."""

import hashlib
import io
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from math import ceil
from pathlib import Path
from threading import Thread

import numpy as np
import safetensors.numpy
from tqdm import tqdm

from edgestudio.core.messages import InputError
from edgestudio.core.stop import Stop
from edgestudio.files.decoding import decoding
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import require_writable_folder, write_file

REPOSITORY, FILE_NAME, LICENCE = "timm/resnet18.a1_in1k", "model.safetensors", "Apache-2.0"
REVISION = "491b427b45c94c7fb0e78b5474cc919aff584bbf"
SIZE, SHA256 = 46_807_446, "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"
_POLL_SECONDS = 0.1

Weights = dict[str, np.ndarray]
Progress = Callable[[float, int], None]  # how much is done, and of how much


def weights_folder() -> Path:
    return user_folder("data") / "resnet18"


def has_weights() -> bool:
    """Tells whether sound weights have been downloaded."""
    try:
        return _is_pinned((weights_folder() / FILE_NAME).read_bytes())
    except OSError:
        return False


def read_weights(folder: Path) -> Weights:
    return safetensors.numpy.load(_pinned_content(folder / FILE_NAME))


def copy_weights(path: Path) -> None:
    """Takes the weights from a file instead of downloading them."""
    write_file(weights_folder() / FILE_NAME, _pinned_content(path), NO_INPUTS)


def _pinned_content(path: Path) -> bytes:
    with decoding(path, "the network's weights"):
        content = path.read_bytes()
    if not _is_pinned(content):
        raise InputError(f"{path} is damaged, or is not the {FILE_NAME} of {REPOSITORY}. Download it again.")
    return content


def download_weights(progress: Progress, stop: Stop) -> None:
    """Fetches the weights unless they are here already. The calling thread is told the progress in megabytes."""
    if has_weights():
        return
    require_writable_folder(weights_folder())
    stop.check()
    download = _Download(stop)
    while not wait([download.content], _POLL_SECONDS).done:
        progress(download.received / 1e6, ceil(SIZE / 1e6))
        stop.check()
    stop.check()
    if error := download.content.exception():
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise InputError(
            f"Cannot download {REPOSITORY} from huggingface.co. Check the connection and try again, or fetch its "
            f"{FILE_NAME} on another computer and give that. The cause: {cause}"
        ) from error
    if not _is_pinned(download.content.result()):
        raise InputError(f"The download of {REPOSITORY} is damaged: its SHA-256 is not the expected one. Try again.")
    write_file(weights_folder() / FILE_NAME, download.content.result(), NO_INPUTS)


class _Download:
    """The hub's client has no call to cancel it, so it runs in a thread that the caller can stop waiting for."""

    def __init__(self, stop: Stop) -> None:
        self.content: Future[bytes] = Future()
        self.received, self._stop = 0, stop
        Thread(target=self._run, name="weights download", daemon=True).start()

    def _run(self) -> None:
        try:
            self.content.set_result(self._fetch())
        except Exception as error:  # the client's errors share no other base
            self.content.set_exception(error)

    def _fetch(self) -> bytes:
        from huggingface_hub import hf_hub_download

        download = self

        class Bar(tqdm):
            def __init__(self, initial: int = 0, **_settings: object) -> None:
                super().__init__(total=SIZE, initial=initial, file=io.StringIO())

            def update(self, n: int = 1) -> None:
                super().update(n)
                download.received = min(max(download.received, self.n), SIZE)
                download._stop.check()

        # A folder for each attempt keeps a damaged file out of the hub's cache, where it would be found again.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = hf_hub_download(
                REPOSITORY,
                FILE_NAME,
                revision=REVISION,
                cache_dir=folder,
                local_dir=folder,
                token=False,
                tqdm_class=Bar,
            )
            return Path(path).read_bytes()


def _is_pinned(content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == SHA256
