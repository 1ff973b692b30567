"""Tags, by hand or from a CSV."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.options import absolute
from edgestudio.files.formats.tags import read_tags
from edgestudio.project.work.image_work import NO_WORK
from edgestudio.workspace.workspace import Workspace


def tag_images(workspace: Workspace, images: Sequence[str], column: str, value: str) -> None:
    """An empty value takes the tag away, even one from the file."""
    column, value, from_file = column.strip(), value.strip(), workspace.dataset.tags
    if not column:
        raise InputError("A tag needs a name, such as weather or camera.")
    work = dict(workspace.project.work)
    for image in images:
        key = workspace.attachment.images[image].key()
        old = workspace.work.take(work, key, image)
        tags = {name: text for name, text in old.tags.items() if name != column}
        if value or column in from_file.get(image, {}):
            tags[column] = value
        if (changed := replace(old, tags=tags)) != NO_WORK:
            work[key] = changed
    text = f"{'Tagged' if value else 'Took the tag from'} {count_text(len(images), 'image')}."
    workspace.edit_and_say(replace(workspace.project, work=work), "Tag", text)


def import_tags(workspace: Workspace, path: Path) -> None:
    """The file stays where it is, and is read again whenever it changes."""
    tags, _ = read_tags(path, {image: files.names for image, files in workspace.attachment.images.items()})
    project = replace(workspace.project, data=replace(workspace.project.data, tags=absolute(path)))
    workspace.edit_and_say(project, "Import tags", f"{path.name} tags {count_text(len(tags), 'image')}.")
    workspace.show(centre="slices")
