"""Label Studio's own JSON is not read. It is recognised, so that the user learns what to export instead."""

from pathlib import Path

from edgestudio.core.messages import InputError

_KEYS = ((b'"from_name"', b'"to_name"'), (b'"annotation_id"', b'"annotator"', b'"lead_time"'))  # JSON, and JSON-MIN


def refuse_label_studio(path: Path) -> None:
    content = path.read_bytes() if path.is_file() else b""
    if any(all(key in content for key in keys) for keys in _KEYS):
        raise InputError(
            f"{path} is Label Studio's own JSON, which is not read. In Label Studio, choose Export and then COCO. "
            "Export brush labels as PNG."
        )
