"""SBD and Cityscapes, in the folders that they are downloaded in."""

import re
from contextlib import suppress
from itertools import product
from pathlib import Path

from edgestudio.core.messages import InputError, examples
from edgestudio.files.decoding import read_text
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.pairing import found_among
from edgestudio.files.discovery.truth_layout import Partners, TruthFile, TruthLayout
from edgestudio.files.formats.matlab import read_matlab
from edgestudio.files.formats.semantic import SBD_VARIABLES

_LABELS, _INSTANCES, _PHOTO = "_gtFine_labelIds.png", "_gtFine_instanceIds.png", "_leftImg8bit.png"


def benchmark_in(source: str) -> str | None:
    """The protocol whose data set this folder, or SBD's list of ids, is."""
    if _sbd_root(Path(source)):
        return "sbd"
    return "cityscapes" if Path(source).is_dir() and _cityscapes_files(Path(source)) else None


def benchmark_truth(source: str, benchmark: str, partners: Partners) -> TruthLayout:
    layout = _cityscapes(source, partners) if benchmark.startswith("cityscapes") else _sbd(source, benchmark)
    if not layout.files:
        wanted = f"files named *{_LABELS}" if benchmark.startswith("cityscapes") else "SBD's .mat files"
        raise InputError(f"{source} holds no {wanted}. Give the data set as it was downloaded, or another protocol.")
    return layout


def _sbd_root(path: Path) -> Path | None:
    """The folder that holds `cls` or `inst`."""
    is_inside = path.name in ("cls", "inst") or path.suffix == ".txt"
    roots = [path.parent] if is_inside else [path, path / "dataset", path / "benchmark_RELEASE" / "dataset"]
    for root, kind in product(roots, ("cls", "inst")):
        if first := next((root / kind).glob("[!.]*.mat"), None):
            with suppress(InputError):
                return root if not read_matlab(first).keys().isdisjoint(SBD_VARIABLES) else None
    return None


def _sbd(source: str, benchmark: str) -> TruthLayout:
    """The whole download stands for its validation list, on which the scores are published."""
    path, root, kind = Path(source), _sbd_root(Path(source)), "inst" if benchmark == "seal-sbd" else "cls"
    if root is None or (path.name in ("cls", "inst") and not (root / kind).is_dir()):
        files = listing.list_files(source, (".mat",))
    elif path.is_file() or (path.name not in ("cls", "inst") and (path := root / "val.txt").is_file()):
        files = [root / kind / f"{image}.mat" for image in read_text(path).split()]
        if lost := [file.stem for file in files if not file.is_file()]:
            raise InputError(f"{path} names images that {root / kind} does not hold: {examples(lost)}.")
    else:
        files = listing.list_files(str(root / kind), (".mat",))
    by_image = {listing.name_of(file): file for file in sorted(files)}
    layout = TruthLayout({image: [TruthFile(file, name=image)] for image, file in by_image.items()})
    photos = {listing.name_of(file): file.parent.with_name("img") / f"{file.stem}.jpg" for file in files}
    layout.photos = {image: photo for image, photo in photos.items() if photo.is_file()}
    layout.list_file = path if path.suffix == ".txt" and path.is_file() else None
    return layout


def _cityscapes_files(folder: Path) -> list[Path]:
    for depth in ("", "*/", "*/*/", "gtFine/*/*/", "gtFine*/gtFine/*/*/"):
        if files := sorted(folder.glob(f"{depth}[!.]*{_LABELS}")):
            return files
    return []


def _cityscapes(source: str, partners: Partners) -> TruthLayout:
    files = _cityscapes_files(Path(source)) if Path(source).is_dir() else listing.list_files(source, (".png",))
    by_image = {file.name.removesuffix(_LABELS): file for file in files if file.name.endswith(_LABELS)}
    splits = sorted({file.parent.parent for file in by_image.values()})
    if len(splits) > 1:
        named = {by_image[image].parent.parent for image in found_among(by_image, partners.names)}
        if len(named) != 1:
            raise listing.ambiguous_split(source, splits, splits[-1])
        by_image = {image: file for image, file in by_image.items() if file.parent.parent in named}
    layout = TruthLayout()
    for image, file in sorted(by_image.items()):
        instances = file.with_name(image + _INSTANCES)
        layout.files[image] = [TruthFile(file, None, listing.name_of(file), instances if instances.is_file() else None)]
        photo = Path(*(re.sub("^gtFine", "leftImg8bit", part) for part in file.parent.parts), image + _PHOTO)
        if photo.is_file():
            layout.photos[image] = photo
    return layout
