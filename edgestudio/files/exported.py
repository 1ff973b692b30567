"""Remembers what an export wrote into a folder, so that the next one leaves nothing of it behind."""

import hashlib
import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.fingerprints import fingerprint, has_fingerprint
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS, Inputs
from edgestudio.files.writing import require_writable, write_file

FORMAT = 1


def replace_export(folder: Path, files: Mapping[Path, bytes], outdated: Collection[Path], inputs: Inputs) -> None:
    """Writes the files, and removes `outdated` and what is left of the last export. What was edited since stays."""
    left = [path for path, known in _last_export(folder).items() if path not in files and has_fingerprint(path, known)]
    left += [path for path in outdated if path.is_file()]
    require_writable([*files, *left], inputs)
    for path, content in files.items():
        write_file(path, content, inputs)
    written = Inputs(frozenset(files))  # where case is ignored, an old name may be a new file's
    for path in left:
        with suppress(InputError, OSError):
            written.require_not_input(path)
            path.unlink()
            path.parent.rmdir()  # if that has emptied it
    record = {os.path.relpath(path, folder): fingerprint(path) for path in files}
    with suppress(InputError):
        write_file(_record_of(folder), json.dumps({"format": FORMAT, "files": record}).encode(), NO_INPUTS)


def _last_export(folder: Path) -> dict[Path, str]:
    with suppress(OSError, ValueError, KeyError):
        record = json.loads(_record_of(folder).read_bytes())["files"]
        return {Path(os.path.normpath(folder / name)): known for name, known in record.items()}
    return {}


def _record_of(folder: Path) -> Path:
    """An export's record lives with the user's files, so that the export holds only what was asked for."""
    return user_folder("data") / "exports" / hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()
