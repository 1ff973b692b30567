"""Lists of photos and truth: lines of paths, or JSON pairs. Paths are relative to the list."""

import json
import re
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding, read_text
from edgestudio.files.discovery.listing import TRUTHS
from edgestudio.files.formats.label_studio import refuse_label_studio

_EXTENSIONS = "|".join(extension[1:] for extension in TRUTHS)
# Paths may hold spaces, so a path ends at the extension that a separator follows.
_PATH = re.compile(rf"""[\s,;"']*(.+?\.(?:{_EXTENSIONS}))(?=[\s,;"']|$)""", re.IGNORECASE)


def is_list(path: Path) -> bool:
    if path.suffix.lower() not in (".lst", ".txt", ".json") or not path.is_file():
        return False
    return path.suffix.lower() != ".json" or read_text(path).lstrip().startswith("[")


def read_list(path: Path) -> list[tuple[Path | None, Path]]:
    """The photo, if there is one, and a truth file, for each truth file that the list names."""
    text = read_text(path)
    if re.match(r"""\s*\[\s*[\["\]{]""", text):
        refuse_label_studio(path)
        with decoding(path, "a JSON list of [photo, ground truth] pairs"):
            rows = [[row] if isinstance(row, str) else [name.strip() for name in row[:]] for row in json.loads(text)]
        numbered = list(enumerate(rows, 1))
    else:
        lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;")[:1] not in ("", "#")]
        numbered = [(number, _PATH.findall(line)) for number, line in lines]
    entries = []
    for number, row in numbered:
        files = [path.parent / name.replace("\\", "/") for name in row]
        if not files:
            raise InputError(
                f"{path}, entry {number}, names no file. Write a photo's path and its ground truth's path."
            )
        photo, truths = (files[0], files[1:]) if len(files) > 1 else (None, files)
        if lost := [truth for truth in truths if not truth.is_file()]:
            raise InputError(f"{path}, entry {number}: {lost[0]} does not exist. Paths are relative to the list.")
        entries += [(photo, truth) for truth in truths]
    return list(dict.fromkeys(entries))
