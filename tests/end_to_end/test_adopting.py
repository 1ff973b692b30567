"""Adopting offers whole lines, which become ground truth only once the user has dealt with them."""

import numpy as np
import pytest

from edgestudio.core.messages import InputError
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import evaluate
from edgestudio.gui.annotate.strokes_panel import AdoptOptions
from tests.support.driving import project_of
from tests.support.samples import SHAPE, save


@pytest.fixture
def user(launch, sample):
    """The run has a line with a gap of 10 px and a speck on every image, away from the photo's edges."""
    broken = np.zeros(SHAPE, np.uint8)
    broken[108, 10:60] = broken[108, 70:140] = broken[5, 100:110] = 255
    for image in sample.scenes:
        save(sample.root / f"broken/{image}.png", broken)
    user = launch(project_of(sample, "broken", truth=False))
    user.press("A")
    return user


def spans(strokes):
    return sorted((min(x for x, _ in stroke.points), max(x for x, _ in stroke.points)) for stroke in strokes)


def test_the_sliders_decide_what_is_bridged_and_what_is_dropped(user):
    user.push("This image")
    assert spans(user.strokes()) == [(10, 139)]
    user.press("Ctrl+Z")
    for slider in user.window.findChild(AdoptOptions).lines.sliders.values():
        slider.setFocus()
        slider.triggerAction(slider.SliderAction.SliderToMinimum)
    user.settle().push("This image")
    assert spans(user.strokes()) == [(10, 59), (70, 139), (100, 109)]


def test_untouched_proposals_are_not_scored_until_the_image_is_done(user):
    user.push("All images not done")
    assert user.strokes("b2") and "untouched-proposals" in [note.code for note in user.workspace.shown.notes]
    with pytest.raises(InputError, match="No image has ground truth"):
        evaluate(user.project, Batch())
    user.press("D")
    assert evaluate(user.project, Batch()).results[0].images == ("a1",)


def test_adopting_everywhere_again_does_not_bring_back_what_was_deleted(user):
    user.push("All images not done")
    user.press("Z", "Ctrl+A", "Del", "A")
    user.push("All images not done")
    assert (user.strokes("a1"), spans(user.strokes("b2"))) == ([], [(10, 139)])


def test_a_line_that_runs_along_a_drawn_one_is_not_doubled(user):
    user.press("P")
    user.stroke((10, 109), (50, 109), (90, 109))
    user.press("A")
    user.push("This image")
    assert spans(user.strokes()) == [(10, 90), (93, 139)]


def test_the_very_pixels_can_be_adopted_instead(user):
    user.push("As whole lines")
    user.push("This image")
    (drawing,) = user.work().drawings.values()
    assert len(drawing.pixel_array) == 50 + 70 + 10
