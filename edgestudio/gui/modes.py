"""The one list of modes."""

from edgestudio.gui.annotate.page import ANNOTATE_PAGE
from edgestudio.gui.boxes.page import BOXES_PAGE
from edgestudio.gui.measure.page import MEASURE_PAGE
from edgestudio.gui.review.page import REVIEW_PAGE
from edgestudio.gui.studio.page import STUDIO_PAGE

PAGES = {page.mode.name: page for page in (REVIEW_PAGE, STUDIO_PAGE, ANNOTATE_PAGE, MEASURE_PAGE, BOXES_PAGE)}
MODES = [page.mode for page in PAGES.values()]
