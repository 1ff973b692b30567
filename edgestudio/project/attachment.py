"""Finds the image of each piece of work, after files were renamed, replaced, added or taken away."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from edgestudio.files.discovery.pairing import cores_of
from edgestudio.files.fingerprints import fingerprint, has_fingerprint
from edgestudio.project.ids import ImageKey
from edgestudio.project.work import NO_WORK, ImageWork


@dataclass(frozen=True)
class OwnFiles:
    """What an image's key is made from. No run has a say in it."""

    photo_name: str | None = None
    truth_name: str | None = None
    photo: Path | None = None
    truth: tuple[Path, ...] = ()

    def key(self) -> ImageKey:
        names = tuple(dict.fromkeys(name for name in (self.photo_name, self.truth_name) if name))
        return ImageKey(names, fingerprint(self.photo), fingerprint(self.truth[0] if self.truth else None))

    def is_same(self, key: ImageKey) -> bool | None:
        """By content: the photo decides, or else the truth. None where there is nothing to compare."""
        if key.photo and self.photo:
            return has_fingerprint(self.photo, key.photo)
        if key.truth and self.truth:
            return any(has_fingerprint(file, key.truth) for file in self.truth)
        return None


@dataclass(frozen=True)
class PlacedWork:
    by_image: dict[str, ImageWork] = field(default_factory=dict)
    keys: dict[str, list[ImageKey]] = field(default_factory=dict)  # that each image's work is stored under
    unmatched: tuple[ImageKey, ...] = ()
    doubtful: tuple[ImageKey, ...] = ()  # drawn on a file that has since been replaced by another of its name

    def on(self, image: str | None) -> ImageWork:
        return self.by_image.get(image or "", NO_WORK)

    def take(self, work: dict[ImageKey, ImageWork], key: ImageKey, image: str | None) -> ImageWork:
        """Takes the image's work out of `work`, under whichever keys it is, so that it can go back under `key`."""
        for old in self.keys.get(image or "", ()):
            del work[old]
        own = work.pop(key, None)  # where its image has gone meanwhile
        return self.on(image).joined(own) if own else self.on(image)


@dataclass(frozen=True, eq=False)
class Attachment:
    images: dict[str, OwnFiles] = field(default_factory=dict)
    found: dict[ImageKey, str | None] = field(default_factory=dict)
    replaced: frozenset[ImageKey] = frozenset()

    def image_of(self, key: ImageKey) -> str | None:
        """It reads no file. A key that was made after the last search is one of the present names."""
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

    def place(self, work: Mapping[ImageKey, ImageWork]) -> PlacedWork:
        """Several pieces for one image are joined. One that conflicts with a likelier piece stays unmatched."""
        by_image: dict[str, ImageWork] = {}
        keys: dict[str, list[ImageKey]] = {}
        unmatched, doubtful = [], []
        newest_first = list(work)[::-1]
        for key in sorted(newest_first, key=self._doubt):
            image = self.image_of(key)
            if image is None or (image in by_image and by_image[image].conflicts_with(work[key])):
                unmatched.append(key)
                continue
            by_image[image] = by_image[image].joined(work[key]) if image in by_image else work[key]
            keys.setdefault(image, []).append(key)
            if key in self.replaced and work[key].shapes:
                doubtful.append(key)
        return PlacedWork(by_image, keys, _in_order(unmatched), _in_order(doubtful))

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
        names |= {files.truth_name: image for image, files in self.images.items() if files.truth_name}
        return names | {files.photo_name: image for image, files in self.images.items() if files.photo_name}

    @cached_property
    def _core_names(self) -> dict[str, str]:
        """The ids that the images would have beside other files, as `a1` for `a1_gt`."""
        truth = {files.truth_name: image for image, files in self.images.items() if files.truth_name}
        return {core: truth[name] for core, name in cores_of(truth).items()}


def _in_order(keys: list[ImageKey]) -> tuple[ImageKey, ...]:
    return tuple(sorted(keys, key=lambda key: key.names))
