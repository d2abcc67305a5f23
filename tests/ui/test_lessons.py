"""The inference lesson in the window: the test, the simulations, the correlation and the task."""

import json

import numpy as np
import pytest
from export_readers import pdf_text
from importing import choose
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from scipy import stats

from slr_desktop.cli.command import run
from slr_desktop.model import analyse

HOURS = [1, 2, 2.5, 3, 4, 4.5, 5, 6, 7, 8]
SCORES = [52, 61, 55, 58, 70, 59, 66, 63, 74, 68]


@pytest.fixture
def pupil(user):
    user.load(Hours=np.array(HOURS), Score=np.array(SCORES, float))
    return user


def write(user, command, path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    user.run(command)
    user.wait_for_tasks()
    return path


def test_a_one_sided_homework_goes_from_typed_data_to_a_pdf(user, tmp_path, monkeypatch):
    user.run("new")
    user.type("".join(f"{x}\t{y}\n" for x, y in zip(HOURS, SCORES, strict=True)))
    assert (list(user.values(0)), list(user.values(1))) == (HOURS, SCORES)
    user.run("page-test")
    user.type("1.5", into="null-slope")
    choose(user, "alternative", ">  above")
    assert user.text("test-figures") == "t = 1.307, df = 8, p = 0.114"
    assert user.text("test-conclusion").startswith("Do not reject H₀ at the 5% level")
    assert user.widget("t-curve").tails() == [(pytest.approx(1.307, abs=1e-3), np.inf)]
    user.type("5", into="predict-x")
    user.run("page-working")
    user.click("working-errors")
    user.click("In report")
    text = pdf_text(write(user, "export-report", tmp_path / "a.pdf", monkeypatch))
    fit = analyse(HOURS, SCORES).fit
    at_five = fit.predict([5])[0]
    for part in (
        "β > 1.5",
        "t = 1.307, df = 8, p = 0.114",
        "Do not reject",
        "t* = 2.306",
        "(b − β₀) / SE(b)",
    ):
        assert part in text
    for end in (fit.slope.high, at_five.new_low, at_five.mean_high):
        assert f"{end:.4g}" in text


def test_the_test_follows_a_drag(pupil):
    pupil.run("page-test")
    pupil.hold(9, down=40)
    wanted = stats.linregress(
        *pupil.session.points.holding(pupil.session.result.held).at().used()[:2]
    )
    assert pupil.widget("t-curve").test.p == pytest.approx(wanted.pvalue)
    assert wanted.pvalue > 0.0081


def test_a_slope_that_is_no_number_gives_no_test(pupil):
    pupil.run("page-test")
    pupil.type("9.8x", into="null-slope")
    assert "9.8x" in pupil.text("test-figures")
    assert (pupil.text("test-conclusion"), pupil.widget("t-curve").test) == ("", None)


def test_a_slope_too_large_to_square_is_refused(pupil):
    pupil.run("page-test")
    pupil.type("1e300", into="null-slope")
    assert "within ±1e100" in pupil.text("test-figures")


def test_a_slider_that_passes_the_limit_on_slopes_says_so(user):
    user.load(x=[1e-60, 2e-60, 3e-60, 4e-60], y=[1e60, 3e60, 2e60, 5e60])
    user.run("page-simulate")
    user.click("simulate-sample")
    user.widget("true-slope").setFocus()
    with user.qtbot.waitSignal(user.session.noticed) as told:
        user.keys("End")
    assert "within ±1e100" in told.args[0].text


@pytest.mark.parametrize("mode", ["shuffle", "bootstrap", "sample"])
def test_a_simulation_leaves_the_data_alone_and_follows_a_drag(pupil, mode):
    pupil.run("page-simulate")
    pupil.click(f"simulate-{mode}")
    for count in (1, 10, 1000):
        pupil.click(f"simulate-{count}")
    assert "1,011" in (said := pupil.text("simulation"))
    assert list(pupil.values(1)) == SCORES
    dots = pupil.widget("dot-plot").grab().toImage()
    pupil.hold(9, down=40)
    assert pupil.widget("dot-plot").grab().toImage() != dots
    pupil.keys("Esc")
    assert pupil.text("simulation") == said


def test_pointing_at_a_dot_shows_its_sample(pupil, qtbot):
    pupil.run("page-simulate")
    pupil.click("simulate-10")
    dots, latest = pupil.widget("dot-plot"), pupil.plot.grab().toImage()
    qtbot.mouseMove(dots, dots.centre_of(3).toPoint())
    qtbot.waitUntil(lambda: dots.chosen == 3)
    assert pupil.plot.grab().toImage() != latest


def test_the_true_line_is_on_sliders(pupil):
    pupil.run("page-simulate")
    pupil.click("simulate-sample")
    pupil.click("simulate-100")
    pupil.widget("size").setFocus()
    pupil.keys("End")
    assert pupil.session.settings.questions.experiment.size == 100
    assert "caught the true slope in 9" in pupil.text("simulation")


def test_a_saved_simulation_is_the_same_everywhere(pupil, tmp_path, monkeypatch, capsys):
    pupil.run("page-simulate")
    pupil.type("42\n", into="seed")
    pupil.click("simulate-bootstrap")
    pupil.click("simulate-1000")
    said = pupil.text("simulation")
    text = pdf_text(write(pupil, "export-report", tmp_path / "a.pdf", monkeypatch))
    assert said in text and "The seed is 42." in text
    run(["fit", str(write(pupil, "save", tmp_path / "a.slr", monkeypatch)), "--json"])
    found = json.loads(capsys.readouterr().out)["simulation"]
    wanted = analyse(HOURS, SCORES, simulate="bootstrap", repeats=1000, seed=42).simulation
    assert (found["meaning"], found["low"]) == (said, pytest.approx(wanted.low))


def test_a_large_simulation_runs_in_the_background_and_never_shows_stale(user, qtbot):
    x, noise = np.random.default_rng(1).random((2, 30_000))
    user.load(x=x, y=x + noise)
    user.run("page-simulate")
    user.click("simulate-100")
    qtbot.waitUntil(lambda: "0 of 100 shuffles" in user.text("simulation"))
    user.click_cell(0, 1)
    user.hold(0, down=-40)
    assert "when you let go" in user.text("simulation")
    user.release(user.plot.position_of(0))
    qtbot.waitUntil(lambda: "0 of 100 shuffles" in user.text("simulation"))


def test_the_correlation_shows_its_quadrants(pupil):
    pupil.run("page-correlation")
    assert "positive product" in [each.text for each in pupil.plot.legend_entries()]
    pearson, spearman = pupil.widget("correlations").texts()
    assert (pearson[1:], spearman[1]) == (["0.7777", "0.290", "0.945"], "0.7576")
    pupil.hold(9, down=40)
    assert pupil.widget("correlations").texts()[0] != pearson
    pupil.keys("Esc")
    pupil.run("page-simulate")
    assert "positive product" not in [each.text for each in pupil.plot.legend_entries()]


def test_nothing_typed_is_lost_on_the_way_to_another_mode_or_shape(pupil):
    pupil.run("page-test")
    pupil.type("2", into="null-slope")
    pupil.run("page-simulate")
    pupil.click("simulate-100")
    said = pupil.text("simulation")
    for step in ("model-power", "model-linear"):
        pupil.run(step)
    for step in ("simulate-bootstrap", "simulate-shuffle"):
        pupil.click(step)
    assert pupil.text("simulation") == said


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--origin --alternative greater", "slope of y against x through the origin is above 0"),
        ("--errors serial --simulate shuffle", "The uncorrected t test’s p"),
        ("--group g --correlation", "This is for A alone."),
        ("--group g --lines parallel --null-slope 0", "the one that the groups share"),
    ],
)
def test_the_words_say_what_was_tested(options, words, tmp_path, capsys):
    rows = (f"{x},{100 - x + x % 3},{'AB'[x % 2]}" for x in range(24))
    (tmp_path / "a.csv").write_text("\n".join(["x,y,g", *rows]))
    run(["fit", str(tmp_path / "a.csv"), *options.split()])
    assert words in " ".join(capsys.readouterr().out.split())


def test_a_task_is_text_and_is_saved(pupil, tmp_path, monkeypatch):
    task = "Make the slope <b>zero</b>."
    pupil.run("task")
    box = pupil.widget("task-text")
    QTest.keyClicks(box, task)
    box.window().accept()
    path = write(pupil, "save", tmp_path / "a.slr", monkeypatch)
    pupil.run("new")
    assert not pupil.widget("task").isVisible()
    pupil.window.files.open(path)
    pupil.wait_for_tasks()
    assert pupil.widget("task").isVisible() and pupil.text("task") == task


def test_an_examples_hint_is_saved(user, tmp_path, monkeypatch):
    user.run("example-two-methods")
    hint = user.session.settings.task
    user.window.files.open(write(user, "save", tmp_path / "a.slr", monkeypatch))
    user.wait_for_tasks()
    assert hint and user.text("task") == hint
