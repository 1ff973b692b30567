"""Finds the image of each piece of work, after files were renamed, replaced, added or taken away."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from edgestudio.core.patches import changed_keys
from edgestudio.files.discovery.listing import LOSSY, name_of
from edgestudio.files.discovery.pairing import cores_of
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.fingerprints import fingerprint, has_fingerprint, is_sampled, signature, size_in
from edgestudio.files.origins import NamedArray, Part, Stored, file_of
from edgestudio.project.ids import FIRST_ANNOTATOR, ImageKey, is_added
from edgestudio.project.work.image_work import NO_WORK, ImageWork

_COMPRESSED = (".png", *LOSSY)  # any change to such a picture shows in the file's size, or in its middle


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

    def fingerprints(self, sizes: Collection[int | None], sampled: bool) -> list[str | None]:
        """The fingerprints by which work can follow these files to another name. Only files of `sizes` are read."""
        files = [
            file for file in (self.photo, *self._stored_truth) if (status := signature(file)) and status[0] in sizes
        ]
        telling = [file for file in files if file and sampled and file_of(file).suffix.lower() in _COMPRESSED]
        return [*map(fingerprint, files), *(fingerprint(file, sampled) for file in telling)]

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
    held: tuple[ImageKey, ...] = ()  # done on a file that another of its name has replaced, and not confirmed yet
    shared: dict[ImageKey, dict[str, ImageWork]] = field(default_factory=dict)  # the pieces, where there are several

    @property
    def apart(self) -> tuple[ImageKey, ...]:
        """The work that counts nowhere."""
        return *self.held, *self.unmatched

    @cached_property
    def with_untouched_proposals(self) -> tuple[str, ...]:
        return tuple(image for image, work in self.by_image.items() if work.has_untouched_proposals)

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


@dataclass(eq=False)
class Attachment:
    images: dict[str, ImageFiles] = field(default_factory=dict)
    found: dict[ImageKey, str | None] = field(default_factory=dict)
    replaced: frozenset[ImageKey] = frozenset()  # the image of that name has other content now
    moved_to: frozenset[str] = frozenset()  # images that work has followed to another name
    _last: tuple[Mapping[ImageKey, ImageWork], AttachedWork] | None = field(default=None, init=False)

    def image_of(self, key: ImageKey) -> str | None:
        """Finds a key's image without reading a file. A key made since the last search has a present name."""
        return self.found[key] if key in self.found else self._named(key)

    def present_image_of(self, key: ImageKey) -> str | None:
        """The key's image, unless its photo has been replaced."""
        image = self.image_of(key)
        return None if image is None or self._has_other_photo(key, image) else image

    def searched(self, keys: Collection[ImageKey]) -> "Attachment":
        """Content goes before names, so that work follows photos that were renumbered."""
        named = {key: self._named(key) for key in keys if key not in self.found}
        is_same = {key: self.images[image].is_same(key) if image else None for key, image in named.items()}
        doubtful = [key for key, image in named.items() if image is None or is_same[key] is False]
        if not doubtful:
            self.found |= named  # as `image_of` has answered all along
            return self
        moved = self._by_content([key for key in doubtful if self._may_have_moved(key, named[key])])
        replaced = self.replaced | {key for key in doubtful if named[key] and key not in moved}
        found, moved_to = self.found | named | moved, self.moved_to | set(moved.values())
        found |= {key: None for key in replaced if found[key] in moved_to}
        return Attachment(self.images, found, replaced, moved_to)

    def attach(self, work: Mapping[ImageKey, ImageWork]) -> AttachedWork:
        """Only the images whose work has changed since the last call are looked at again."""
        last = self._last
        if last and last[0] is work:
            return last[1]
        attached = (self._attached_again(work, *last) if last else None) or self._attached(work)
        self._last = work, attached
        return attached

    def _attached(self, work: Mapping[ImageKey, ImageWork]) -> AttachedWork:
        """Several pieces for one image are joined. One that conflicts with a likelier piece stays unmatched."""
        by_image: dict[str, ImageWork] = {}
        keys: dict[str, list[ImageKey]] = {}
        unmatched, held, shared = [], [], {}
        newest_first = list(work)[::-1]
        for key in sorted(newest_first, key=self._doubt):
            if self._is_held(key, work[key]):
                held.append(key)
                continue
            pieces = self._pieces(key, work[key])
            if not pieces or any(
                by_image[image].conflicts_with(pieces[image]) for image in pieces.keys() & by_image.keys()
            ):
                unmatched.append(key)
                continue
            for image, piece in pieces.items():
                by_image[image] = by_image[image].joined(piece) if image in by_image else piece
                keys.setdefault(image, []).append(key)
            if len(pieces) > 1:
                shared[key] = pieces
        return AttachedWork(by_image, keys, _in_order(unmatched), _in_order(held), shared)

    def _attached_again(
        self, work: Mapping[ImageKey, ImageWork], old_work: Mapping[ImageKey, ImageWork], old: AttachedWork
    ) -> AttachedWork | None:
        """Attaches what has changed. Gives None where a piece belongs to several images, which needs a look at all."""
        again = {*changed_keys(old_work, work), *old.apart}
        images = set(filter(None, map(self.image_of, again)))
        again.update(key for image in images for key in old.keys.get(image, ()))
        in_order = [key for key in work if key in again] if len(again) > 1 else again & work.keys()
        new = self._attached({key: work[key] for key in in_order})
        if old.shared or new.shared:
            return None
        by_image, keys = old.by_image | new.by_image, old.keys | new.keys
        for image in (images & by_image.keys()) - new.by_image.keys():
            del by_image[image], keys[image]
        return replace(new, by_image=by_image, keys=keys)

    def _is_held(self, key: ImageKey, work: ImageWork) -> bool:
        """Ground truth is often corrected after a verdict on it, so only another photo holds verdicts back."""
        image = self.image_of(key) if key in self.replaced else None
        return image is not None and (self._has_other_photo(key, image) or bool(work.shapes))

    def _has_other_photo(self, key: ImageKey, image: str) -> bool:
        return key in self.replaced and bool(key.photo and self.images[image].photo)

    def _doubt(self, key: ImageKey) -> int:
        if key.photo or key.truth:
            return 0
        return 1 if self.image_of(key) in key.names else 2

    def _may_have_moved(self, key: ImageKey, named: str | None) -> bool:
        """Ground truth is corrected in place, and blank ground truth is alike everywhere."""
        return named is None or bool(key.photo and self.images[named].photo)

    def _by_content(self, keys: list[ImageKey]) -> dict[ImageKey, str]:
        """The image of each key whose content exactly one image has."""
        wanted = [fingerprint for key in keys for fingerprint in (key.photo, key.truth) if fingerprint]
        sizes, sampled, holders = set(map(size_in, wanted)), any(map(is_sampled, wanted)), defaultdict(set)
        for image, files in self.images.items() if wanted else ():
            for known in filter(None, files.fingerprints(sizes, sampled)):
                holders[known].add(image)
        found = {}
        for key in keys:
            candidates = holders[key.photo or ""] | holders[key.truth or ""]
            same = list(islice((image for image in candidates if self.images[image].is_same(key)), 2))
            if len(same) == 1:
                found[key] = same[0]
        return found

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
