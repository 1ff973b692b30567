"""The modes of the window, a module each."""

from edgestudio.workspace.modes.annotate import ANNOTATE
from edgestudio.workspace.modes.boxes import BOXES
from edgestudio.workspace.modes.canny import CANNY
from edgestudio.workspace.modes.review import REVIEW

MODES = {mode.name: mode for mode in (REVIEW, CANNY, ANNOTATE, BOXES)}
