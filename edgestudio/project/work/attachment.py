"""Finds the image of each piece of work, after files were renamed, replaced, added or taken away."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from edgestudio.files.discovery.listing import name_of
from edgestudio.files.discovery.pairing import cores_of
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.fingerprints import fingerprint, has_fingerprint
from edgestudio.files.origins import NamedArray, Part, Stored
from edgestudio.project.ids import FIRST_ANNOTATOR, ImageKey, is_added
from edgestudio.project.work.image_work import NO_WORK, ImageWork


@dataclass(frozen=True)
class ImageFiles:
    """What an image's key is made from. No run has a say in it."""

    image: str
    photo: Stored | None = None
    truth: tuple[TruthFile, ...] = ()

    @property
    def names(self) -> list[str]:
        """The name of the image's photo, and then that of each truth file."""
        return [*([self._photo_name(self.photo)] if self.photo else []), *(file.name for file in self.truth)]

    def key(self) -> ImageKey:
        names = dict.fromkeys(self.names[: bool(self.photo) + bool(self.truth)])
        return ImageKey(tuple(names), fingerprint(self.photo), fingerprint(next(iter(self._stored_truth), None)))

    def is_same(self, key: ImageKey) -> bool | None:
        """Whether the key has this photo's content, or else this truth's. None where there is nothing to compare."""
        if key.photo and self.photo:
            return has_fingerprint(self.photo, key.photo)
        if key.truth and self.truth:
            return any(has_fingerprint(file, key.truth) for file in self._stored_truth)
        return None

    def annotator_of(self, key: ImageKey) -> str | None:
        """Who the key's one truth file is, now that it is known as an observer's and not as an image of its own."""
        named = [file.annotator for file in self.truth if file.name in key.names and file.name != self.image]
        is_one_of_several = len({file.name for file in self.truth}) > 1
        is_taken = any(file.annotator == FIRST_ANNOTATOR for file in self.truth)
        return named[0] if len(named) == 1 and is_one_of_several and not is_taken else None

    @property
    def _stored_truth(self) -> list[Stored]:
        return [file.path for file in self.truth if not isinstance(file.path, NamedArray)]

    def _photo_name(self, photo: Stored) -> str:
        if isinstance(photo, Part):
            return f"{name_of(photo.file)}/{photo.which:04}" if isinstance(photo.which, int) else self.image
        return "/".join((*self.image.split("/")[:-1], name_of(photo)))


@dataclass(frozen=True)
class AttachedWork:
    by_image: dict[str, ImageWork] = field(default_factory=dict)
    keys: dict[str, list[ImageKey]] = field(default_factory=dict)  # that each image's work is stored under
    unmatched: tuple[ImageKey, ...] = ()
    doubtful: tuple[ImageKey, ...] = ()  # drawn on a file that has since been replaced by another of its name
    shared: dict[ImageKey, dict[str, ImageWork]] = field(default_factory=dict)  # the pieces, where there are several

    def on(self, image: str | None) -> ImageWork:
        return self.by_image.get(image or "", NO_WORK)

    def take(self, work: dict[ImageKey, ImageWork], key: ImageKey, image: str | None) -> ImageWork:
        """Takes the image's work out of `work`, under whichever keys it is, so that it can go back under `key`."""
        for old in self.keys.get(image or "", ()):
            if work.pop(old, None):
                pieces = self.shared.get(old, {})
                work |= {ImageKey((other,)): piece for other, piece in pieces.items() if other != image}
        orphaned = work.pop(key, None)  # there is some if its image has gone meanwhile
        return self.on(image).joined(orphaned) if orphaned else self.on(image)


@dataclass(frozen=True, eq=False)
class Attachment:
    images: dict[str, ImageFiles] = field(default_factory=dict)
    found: dict[ImageKey, str | None] = field(default_factory=dict)
    replaced: frozenset[ImageKey] = frozenset()

    def image_of(self, key: ImageKey) -> str | None:
        """Finds a key's image without reading a file. A key made since the last search has a present name."""
        return self.found[key] if key in self.found else self._named(key)

    def searched(self, keys: Collection[ImageKey]) -> "Attachment":
        """Content goes before names, so that work follows photos that were renumbered."""
        if all(key in self.found for key in keys):
            return self
        found = {key: self._by_content(key) for key in keys}
        claimed, replaced = set(found.values()), set()
        for key in keys:
            if found[key] is None and (image := self._named(key)):
                is_replaced = self.images[image].is_same(key) is False
                found[key] = None if is_replaced and image in claimed else image
                if is_replaced:
                    replaced.add(key)
        return replace(self, found=self.found | found, replaced=self.replaced - set(keys) | replaced)

    def attach(self, work: Mapping[ImageKey, ImageWork]) -> AttachedWork:
        """Several pieces for one image are joined. One that conflicts with a likelier piece stays unmatched."""
        by_image: dict[str, ImageWork] = {}
        keys: dict[str, list[ImageKey]] = {}
        unmatched, doubtful, shared = [], [], {}
        newest_first = list(work)[::-1]
        for key in sorted(newest_first, key=self._doubt):
            pieces = self._pieces(key, work[key])
            if not pieces or any(by_image.get(image, NO_WORK).conflicts_with(pieces[image]) for image in pieces):
                unmatched.append(key)
                continue
            for image, piece in pieces.items():
                by_image[image] = by_image[image].joined(piece) if image in by_image else piece
                keys.setdefault(image, []).append(key)
            if len(pieces) > 1:
                shared[key] = pieces
            if key in self.replaced and work[key].shapes:
                doubtful.append(key)
        return AttachedWork(by_image, keys, _in_order(unmatched), _in_order(doubtful), shared)

    def _doubt(self, key: ImageKey) -> int:
        if key.photo or key.truth:
            return 0
        return 1 if self.image_of(key) in key.names else 2

    def _by_content(self, key: ImageKey) -> str | None:
        named = self._named(key)
        if named and self.images[named].is_same(key):
            return named
        if named and not (key.photo and self.images[named].photo):
            return None  # truth is corrected in place, and blank truth is alike everywhere
        same = [image for image, files in self.images.items() if files.is_same(key)]
        return same[0] if len(same) == 1 else None

    def _named(self, key: ImageKey) -> str | None:
        for names in (self._own_names, self._core_names):
            for name in key.names:
                if name in names:
                    return names[name]
        return None

    @cached_property
    def _own_names(self) -> dict[str, str]:
        names = {image: image for image in self.images}
        names |= {name: image for image, files in self.images.items() for name in files.names[bool(files.photo) :]}
        return names | {files.names[0]: image for image, files in self.images.items() if files.photo}

    @cached_property
    def _core_names(self) -> dict[str, str]:
        """The ids that the images would have beside other files: `a1` for `a1_gt`, and `0001` for `seq1/0001`."""
        bare = {
            name.rpartition("/")[2]: image for image, files in reversed(self.images.items()) for name in files.names
        }
        truth = {files.truth[0].name: image for image, files in self.images.items() if files.truth}
        return bare | {core: truth[name] for core, name in cores_of(truth).items()}

    def _pieces(self, key: ImageKey, work: ImageWork) -> dict[str, ImageWork]:
        """A drawing follows its file where that is paired anew: from annotator to sequence, or image to observer."""
        image, pieces, kept = self.image_of(key), {}, {}
        if image is None:
            return {}
        for annotator, drawing in work.drawings.items():
            in_folder = (self._own_names.get(f"{annotator}/{name}") for name in key.names if not is_added(annotator))
            if own_image := next(filter(None, in_folder), None):
                pieces[own_image] = ImageWork(drawings={FIRST_ANNOTATOR: drawing})
            elif annotator == FIRST_ANNOTATOR:
                kept[self.images[image].annotator_of(key) or annotator] = drawing
            else:
                kept[annotator] = drawing
        rest = work if kept.keys() == work.drawings.keys() else replace(work, drawings=kept)
        return pieces | {image: rest.joined(pieces[image]) if image in pieces else rest}


def _in_order(keys: list[ImageKey]) -> tuple[ImageKey, ...]:
    return tuple(sorted(keys, key=lambda key: key.names))
