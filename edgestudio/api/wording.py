"""Messages as a Python caller needs them: with keywords in place of flags."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from edgestudio.core.messages import InputError, Remedy, error_text
from edgestudio.project.model import MASK_AS_KEEP


@dataclass(frozen=True)
class Keywords:
    """The keywords that a function takes. A remedy that needs another is left unsaid."""

    names: Collection[str]

    def __call__(self, remedy: Remedy) -> str | None:
        if remedy.setting not in self.names:
            return None
        if remedy.value is False:
            return f"leave out {remedy.setting}="
        is_open = remedy.value is None or remedy == MASK_AS_KEEP
        return f"use {remedy.setting}={'' if is_open else repr(remedy.value)}"

    @contextmanager
    def in_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(error_text(error, self), *error.remedies) from None
