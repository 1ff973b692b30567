"""How far a figure that rests on few photos can be trusted."""

from edgestudio.core.messages import count_text

_ENOUGH = 10


def with_caution(text: str, photo_count: int) -> str:
    if photo_count >= _ENOUGH:
        return text
    return (
        f"{text} That rests on only {count_text(photo_count, 'photo')}. Fewer than about ten prove little, and new "
        "photos may do much worse."
    )
