"""Which form a file or folder of boxes has."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.boxes.listed import ListedBoxes
from edgestudio.files.boxes.text import NAME_FILES, is_row, read_text_boxes
from edgestudio.files.boxes.xml import read_cvat_boxes, read_voc
from edgestudio.files.discovery import listing
from edgestudio.files.formats.cvat import is_cvat
from edgestudio.files.recent import Recent

BOX_SUFFIXES = (".json", ".xml", ".txt")


def read_boxes(source: str, is_truth: bool) -> ListedBoxes:
    files = box_files(source)
    return _recent.get((source, is_truth, tuple(files)), files, lambda: _read(Path(source), files, is_truth))


def box_files(source: str) -> list[Path]:
    files = [file for file in listing.list_files(source, BOX_SUFFIXES) if file.name not in NAME_FILES]
    kinds = Counter(file.suffix.lower() for file in files).most_common()
    if not kinds:
        raise InputError(f"{source} holds no boxes. They are read from COCO JSON, VOC or CVAT XML, and text files.")
    if (len(kinds) > 1 and kinds[1][1] > max(1, kinds[0][1] // 2)) or (kinds[0][0] == ".json" and len(files) > 1):
        raise InputError(
            f"{source} holds boxes in several files or forms. Give one file, or a pattern such as '*.xml'."
        )
    return [file for file in files if file.suffix.lower() == kinds[0][0]]


def box_role(path: Path) -> str | None:
    """Tells `gt` from `run` by the start of a source's first files. None unless they can only be boxes."""
    with suppress(InputError, OSError):
        files = box_files(str(path))
        if path.is_dir() and files[0].suffix.lower() != ".txt" and len(files) == 1:
            return None
        for file in files[:20]:
            with file.open("rb") as opened:
                start = opened.read(1 << 22).decode("utf-8-sig", "replace")
            if "<bndbox" in start or ("<box " in start and not re.search("<(poly|mask|ellipse)", start)):
                return "gt"
            if '"bbox"' in start:
                has_shapes = re.search(r'"segmentation":\s*(\[\s*\[|\{)', start)
                return "run" if '"score"' in start else None if has_shapes else "gt"
            first = next(filter(is_row, start.splitlines()), "").strip()
            if row := re.fullmatch(r".+?((?:[ \t]+-?[\d.e+-]+){4,5})\s*(difficult)?", first[:1000]):
                return None if path.is_file() else "run" if len(row[1].split()) == 5 else "gt"
    return None


def _read(source: Path, files: list[Path], is_truth: bool) -> ListedBoxes:
    suffix = files[0].suffix.lower()
    if suffix == ".json":
        from edgestudio.files.boxes.coco import read_coco_boxes  # pydantic takes a while to import

        return read_coco_boxes(files[0], is_truth)
    if suffix == ".txt":
        return read_text_boxes(source, files, is_truth)
    if len(files) == 1 and is_cvat(files[0]):
        return read_cvat_boxes(files[0], is_truth)
    return read_voc(source, files, is_truth)


_recent = Recent[ListedBoxes](lambda listed: 3 * listed.values.nbytes, 200_000_000)
