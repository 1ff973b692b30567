"""Where exceptions end up: bad input becomes a message, and anything else is logged and shown."""

import sys
import time
import traceback
from contextlib import suppress
from types import TracebackType

from edgestudio import __version__
from edgestudio.core.messages import InputError
from edgestudio.files.user_folders import user_folder
from edgestudio.workspace.workspace import Notice, Workspace


def show_errors_in(workspace: Workspace) -> None:
    previous = sys.excepthook

    def handle(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            workspace.refuse(error)
            return
        previous(kind, error, trace)
        log = user_folder("log") / "errors.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="replace") as file:
                print(time.strftime("%F %T"), __version__, "".join(traceback.format_exception(error)), file=file)
        text = f"EdgeStudio met an error of its own: {kind.__name__}: {error}. The details are in {log}."
        is_repeat = workspace.notice and workspace.notice.text.startswith(text)  # showing it may raise it again
        if not is_repeat:
            workspace.notice = Notice(text)  # before saving, which redraws the window too
            workspace.notify(Notice(f"{text} Your work is saved." if workspace.document.flush() else text))

    sys.excepthook = handle
