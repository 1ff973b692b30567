"""The modes of the window."""

from edgestudio.workspace.annotate.mode import ANNOTATE
from edgestudio.workspace.boxes.mode import BOXES
from edgestudio.workspace.review.mode import REVIEW
from edgestudio.workspace.studio.mode import CANNY

MODES = {mode.name: mode for mode in (REVIEW, CANNY, ANNOTATE, BOXES)}
