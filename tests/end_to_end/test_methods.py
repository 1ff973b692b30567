"""Methods in the window: selected, set against the baseline, named once, and kept at their checkpoint."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from edgestudio.core.protocol import preset
from edgestudio.gui.panels.pr_plot import Plots
from edgestudio.gui.panels.runs import Runs
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.storage.project_file import write_project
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
    assert not user.window.panels[Runs].selection.isVisible()  # each row has its own second line
    choose_for_row(user, "poor", "Make it the baseline")
    user.return_to_window()
    click_row(user, "net")
    good, poor = (method.score("ods") for method in user.workspace.shown.evaluation.ranked_methods)
    assert user.window.panels[Runs].selection.text().startswith(f"ΔODS {good - poor:+.3f} [")
    assert names(user) == ["poor", "net"] and not user.window.notes.isVisible()
    click_row(user, "net", x=28)
    assert names(user) == ["poor", "net", "step 1, seed 1", "step 1, seed 2"]


def test_the_scores_stay_on_screen_while_a_run_is_renamed(launch, sample):
    user, had_scores = launch(project_of(sample, "good")), []
    board = user.workspace.scoreboard
    board.changed.connect(lambda: had_scores.append(board.evaluation.has_scores))
    choose_for_row(user, "good", "Name, colour and citation…")
    user.type("Ours", user.dialog.name)
    assert user.workspace.shown.result.name == "Ours" and had_scores and all(had_scores)


@pytest.mark.usefixtures("watchful")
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


def two_seeds(sample):
    for seed, source in enumerate((sample.good, sample.poor)):
        shutil.copytree(source, sample.root / f"runs/net_seed{seed}")
    return with_pattern(project_of(sample, "poor"), str(sample.root / "runs/{name}_seed{seed}"))


def test_panels_show_the_methods_figures_or_name_the_run_by_the_methods_present_name(launch, sample):
    user = launch(two_seeds(sample))
    click_row(user, "net")
    choose_for_row(user, "net", "Name, colour and citation…")
    user.dialog.name.selectAll()
    user.type("EdgeNet", user.dialog.name)
    user.return_to_window()
    ods = [user.workspace.shown.evaluation.named(f"net_seed{seed}").scores.ods for seed in (0, 1)]
    assert user.tab("Scores").table.item(0, 1).text() == f"{np.mean(ods):.3f} ± {np.std(ods, ddof=1):.3f}"
    assert {user.tab(title).run.text() for title in ("Errors", "Gallery", "Calibration")} == {
        "One run: EdgeNet, seed 0"
    }
    assert user.canvas.content.scene.title.startswith("EdgeNet, seed 0 at ")
    assert user.tab("Compare").scatter.plot.getAxis("left").labelText == "EdgeNet, seed 0"
    choose_for_row(user, "EdgeNet", "Average with other runs…")
    assert [box.text() for box in user.dialog.boxes.values()] == ["poor", "EdgeNet, seed 0", "EdgeNet, seed 1"]


def test_a_selected_method_is_still_whole_when_the_project_is_opened_again(launch, sample):
    write_project(replace(two_seeds(sample), baseline="poor"), path := sample.root / "p.edgestudio")
    user = launch(path)
    click_row(user, "net")
    before = user.window.panels[Runs].selection.text()
    user.quit()
    again = launch(path)
    assert again.window.panels[Runs].selection.text() == before and len(again.workspace.shown.method.samples) == 2


def test_every_image_of_a_split_method_has_its_own_splits_figures_and_picture(launch, sample):
    for place, (image, scene) in enumerate(sample.scenes.items()):
        save(sample.root / f"out/split{place % 2}/{image}.png", scene.good)
    user = launch(with_pattern(project_of(sample), str(sample.root / "out/split{split}")))
    click_row(user, "out")
    evaluation, rows = user.workspace.shown.evaluation, user.workspace.rows
    for place, image in enumerate(sample.scenes):
        assert rows.figures["F"].values[rows.index_of[image]] == evaluation.image_f(
            evaluation.results[place % 2], image
        )
        user.workspace.show_image(image)
        assert user.settle().canvas.content.scene.title.startswith(f"out, split {place % 2} at ")
        assert user.workspace.shown.image_run is evaluation.results[place % 2].run
    click_row(user, "split 1")
    assert user.tab("Scores").protocol.text().startswith(f"{len(sample.scenes) // 2} images in 1 split,")
    user.push("Slices")
    remark = user.window.centres["slices"].weakest.text()
    assert remark.endswith("This covers only split 1, which has 2 of the 4 images.")


def test_a_thinned_run_is_neither_drawn_nor_compared_under_ceval(launch, sample):
    user = launch(replace(project_of(sample, "poor", "good"), protocol=preset("ceval")))
    assert "good are already thinned" in user.tab("Compare").intervals.text()
    assert user.workspace.rows.other_f is None and "ΔF" not in user.workspace.rows.figures
    assert {"poor", "good"} & user.window.panels[Plots].pr_plot.plot.legend.keys() == {"poor"}
    click_row(user, "good")
    assert "F" not in user.workspace.rows.figures and user.canvas.content.scene.point is None


def test_a_dropped_folder_groups_its_seeds_and_keeps_its_other_runs(launch, sample):
    for name in ("net_seed0", "net_seed1", "hed"):
        shutil.copytree(sample.good, sample.root / "runs" / name)
    user = launch(project_of(sample))
    user.drop(sample.root / "runs")
    wait_until(user.dialog.go.isEnabled)
    user.click(user.dialog.go)
    user.return_to_window()
    assert sorted(names(user)) == ["hed", "net"]


def test_a_corrected_pattern_regroups_the_runs(launch, sample):
    two_seeds(sample)
    user = launch(with_pattern(project_of(sample), str(sample.root / "runs/*")))
    ids = [run.id for run in user.project.runs]
    user.press("Ctrl+D")
    (line,) = [line for line in user.dialog.sources.rows if line.role.value == "runs"]
    line.path.setText(str(sample.root / "runs/{name}_seed{seed}"))
    wait_until(user.dialog.go.isEnabled)
    user.click(user.dialog.go)
    user.return_to_window()
    assert names(user) == ["net", "seed 0", "seed 1"] and [run.id for run in user.project.runs] == ids


def test_a_model_that_is_added_takes_the_place_of_the_selected_method(launch, sample):
    user = launch(two_seeds(sample))
    click_row(user, "net")
    user.drop(Path(__file__).parents[1] / "released/taught.edgemodel")
    assert user.workspace.shown.result.name == "taught"
