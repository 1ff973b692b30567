"""Methods in the window: selected, set against the baseline, named once, and kept at their checkpoint."""

import shutil

from PySide6.QtCore import QPoint

from edgestudio.gui.panels.runs import Runs
from edgestudio.project.runs.patterns import with_pattern
from tests.support.driving import project_of, wait_until
from tests.support.samples import save


def row_at(user, name, x=120):
    panel = user.window.panels[Runs]
    position = [entry.name for entry in panel.entries].index(name)
    return QPoint(x, panel.list.visualItemRect(panel.list.item(position)).top() + 10)


def click_row(user, name, x=120):
    user.click(user.window.panels[Runs].list.viewport(), row_at(user, name, x))


def choose_for_row(user, name, text):
    panel = user.window.panels[Runs]
    panel.list.customContextMenuRequested.emit(row_at(user, name))
    user._follow_menu([text])
    user.settle()


def names(user):
    return [entry.name for entry in user.window.panels[Runs].entries]


def trained(sample, step, source):
    for seed in (1, 2):
        shutil.copytree(source, sample.root / f"net/seed{seed}/epoch_{step}")
    return str(sample.root / "net/seed{seed}/epoch_{step}")


def test_a_method_unfolds_and_stands_against_the_baseline(launch, sample):
    user = launch(with_pattern(project_of(sample, "poor"), trained(sample, 1, sample.good)))
    choose_for_row(user, "poor", "Make it the baseline")
    user.return_to_window()
    click_row(user, "net")
    good, poor = (method.score("ods") for method in user.workspace.shown.evaluation.ranked_methods)
    assert user.window.panels[Runs].selection.text().startswith(f"ΔODS {good - poor:+.3f} [")
    assert names(user) == ["poor", "net"] and not user.window.notes.isVisible()
    click_row(user, "net", x=28)
    assert names(user) == ["poor", "net", "step 1, seed 1", "step 1, seed 2"]


def test_an_exported_figure_keeps_its_checkpoint_and_the_name_that_was_set_once(launch, sample, answer):
    user = launch(with_pattern(project_of(sample), trained(sample, 1, sample.poor)))
    choose_for_row(user, "net", "Name, colour and citation…")
    user.dialog.name.selectAll()
    user.type("EdgeNet", user.dialog.name)
    user.return_to_window()
    user.press("Ctrl+E")
    first = answer(sample.root / "first.svg")
    user.push("Export…")
    trained(sample, 2, sample.good)
    wait_until(lambda: len(user.workspace.shown.evaluation.ranked) == 4)
    second = answer(sample.root / "second.svg")
    user.settle().push("Export…")
    assert "EdgeNet" in first.read_text() and first.read_bytes() == second.read_bytes()
    user.push("Close")
    user.return_to_window()
    choose_for_row(user, "EdgeNet", "Take the best again")
    assert user.window.panels[Runs].entries[0].details == "2 seeds · step 2"


def test_the_canvas_shows_the_granularity_that_wins_for_the_image(launch, sample):
    for image, scene in sample.scenes.items():
        for granularity, wins in (("fine", image == "a1"), ("coarse", image != "a1")):
            save(sample.root / f"out/{granularity}/{image}.png", scene.good * wins)
    user = launch(with_pattern(project_of(sample), str(sample.root / "out/{granularity}")))
    click_row(user, "out (oracle)")
    for image, granularity in (("a1", "fine"), ("b2", "coarse")):
        user.workspace.show_image(image)
        assert user.settle().canvas.content.scene.title.startswith(f"out: granularity {granularity} wins here")


def test_runs_are_averaged_by_mouse_and_the_project_keeps_the_average(launch, cli, sample):
    user = launch(project_of(sample, "good", "poor"))
    choose_for_row(user, "good", "Average with other runs…")
    user.push("poor")
    user.type("both", user.dialog.name)
    user.return_to_window()
    both = user.workspace.shown.evaluation.named("both")
    user.workspace.document.save_as(sample.root / "p.edgestudio")
    assert cli.json("evaluate", sample.root / "p.edgestudio")["runs"][2]["scores"]["ods"] == both.scores.ods
    assert "averaged-thin" in [note.code for note in both.notes]
