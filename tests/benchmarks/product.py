"""The product's own measurements in its real window. Times are in milliseconds."""

import statistics
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from pointer import Watch, drag, idle
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QPushButton
from samples import sample, write_csv

from slr_desktop.model import document_of
from slr_desktop.model.formulas.edits import Recipe, checked, put_in_place_of
from slr_desktop.model.preparation import Filter
from slr_desktop.ui.application import prepare
from slr_desktop.ui.jobs import Worker
from slr_desktop.ui.session import Origin
from slr_desktop.ui.window import Window

_LULL = 0.4


def _busy(window):
    return any(worker.busy for worker in window.findChildren(Worker))


def settle(window):
    for seconds in (0.2, 1.2):
        idle(seconds, lambda: not _busy(window))


def open_window(count=0, shape="uniform"):
    prepare(QApplication.instance() or QApplication([]))
    window = Window()
    window.setGeometry(window.screen().geometry())
    window.show()
    window.activateWindow()
    if count:
        x, y = sample(count, shape)
        window.session.load(document_of(x, y), Origin())
        window.predict.input.setText(repr(float(np.median(x[:1000]))))
    settle(window)
    return window


def _drag_outlier(window, frames):
    last = len(window.session.points) - 1
    times = drag(window.plot.viewport(), window.plot.position_of(last), frames)
    assert window.session.result.moved == 1, "the drag moved no point"
    return times


def product_drag(count, frames, shape="uniform", commands=()):
    window = open_window(count, shape)
    for key in commands:
        window.commands[key].trigger()
    settle(window)
    return _drag_outlier(window, frames)


def single_edits(count, shape):
    """Grab, release, cell edit and undo, each until repainted: the median of five."""
    window = open_window(count, shape)
    grid, watch, rounds = window.data.grid, Watch(window.plot.viewport()), []
    for attempt in range(5):
        times = _drag_outlier(window, 3)
        idle(0.3)
        times["undo"] = watch.time(window.commands["undo"].trigger)
        grid.setFocus()
        grid.go_to(count // 2, 2)
        QTest.keyClick(grid, "9")
        editor = grid.indexWidget(grid.currentIndex())
        QTest.keyClicks(editor, str(attempt))
        idle(0.3)
        times["edit"] = watch.time(lambda editor=editor: QTest.keyClick(editor, Qt.Key.Key_Return))
        assert window.session.table.columns[1].values[count // 2] == 90 + attempt
        rounds.append(times)
        idle(0.3)
    return {key: statistics.median(each[key] for each in rounds) for key in rounds[0]}


def pause_and_total(window, act):
    """The longest that `act` keeps the window from answering, and the time until all is done."""
    start = done = time.perf_counter()
    beats = [start]
    heart = QTimer(interval=1, timeout=lambda: beats.append(time.perf_counter()))
    heart.start()
    act()
    last = start
    # Some views begin their work after a short rest, so a lull is not yet the end.
    while last - done < _LULL:
        QApplication.processEvents()
        now = time.perf_counter()
        if _busy(window) or now - last > 0.02 or done == start:
            done = now
        last = now
        time.sleep(0.001)
    heart.stop()
    return [1000 * np.diff(beats).max(), 1000 * (done - start)]


FORMULAS = {
    "1/x": lambda x, y: 1 / x,
    "ln(y)": lambda x, y: np.log(y),
    "(y - 2)/(x + 273.15)": lambda x, y: (y - 2) / (x + 273.15),
    "y - mean(y, x < 5)": lambda x, y: y - y[x < 5].mean(),
}


@np.errstate(all="ignore")
def formulas(count):
    """For each, the best time of the product and of numpy."""
    x, y = sample(count)
    document = document_of(x, y)

    def best(work):
        return 1000 * min(timeit.repeat(work, number=1, repeat=9))

    def ours(text):
        return checked(document.table, document.settings, text, 2)[1].whole()

    return {
        text: [best(partial(ours, text)), best(partial(peer, x, y))]
        for text, peer in FORMULAS.items()
    }


def grouped(count, frames):
    """A drag among twelve groups, and fitting them from Python beside pandas."""
    import pandas as pd
    from scipy.stats import linregress

    x, y = sample(count)
    group = np.random.default_rng(0).integers(0, 12, count)
    table = pd.DataFrame({"x": x, "y": y, "group": group})

    def ours():
        groups = document_of(x, y, group=group).result.groups
        return [groups.line(key).slope for key in groups.keys]

    def peer():
        return [linregress(part.x, part.y) for _, part in table.groupby("group")]

    fits = [1000 * min(timeit.repeat(work, number=1, repeat=3)) for work in (ours, peer)]
    window = open_window()
    window.session.load(document_of(x, y, group=group), Origin())
    window.predict.input.setText(repr(float(np.median(x[:1000]))))
    settle(window)
    return _drag_outlier(window, frames), fits


def preparing(count):
    window = open_window(count)
    session, results = window.session, {}

    def measure(name, act):
        results[name] = pause_and_total(window, act)
        window.activateWindow()  # With no window manager, nothing does after a dialog.
        settle(window)

    def compute(column, name, text):
        session.apply(put_in_place_of(session.rows, [column], [Recipe(name, text)]))

    measure("compute y by a formula", partial(compute, 1, "double", "2*y"))
    frames = {"a computed y": _drag_outlier(window, 100)}
    window.commands["restore"].trigger()
    measure("fit only a range", window.commands["x-range"].trigger)
    measure("filter", partial(session.change, "Filter", filters=(Filter(0, (), 1),), x_range=None))
    session.change("All", filters=())
    compute(0, "whole", "floor(x)")
    measure("one mean for each x", window.commands["per-x"].trigger)
    window.commands["undo"].trigger()
    measure("take two columns as replicates", partial(session.change, "Both", replicates=(1,)))
    frames["replicates"] = _drag_outlier(window, 100)
    return results, frames


def features(count, folder):
    """Each feature from the window, as it is first used."""
    window = open_window(count)
    commands, results = window.commands, {}
    for key in (
        "residuals",
        "checks",
        "working",
        "anova",
        "calibration",
        "surface",
        "test",
        "correlation",
    ):
        results[f"open the {key} page"] = pause_and_total(window, commands[f"page-{key}"].trigger)
    window.drawer.open(None)
    for key in ("theil-sen", "squares", "influence", "column-cooks"):
        results[f"switch on {key}"] = pause_and_total(window, commands[key].trigger)
        commands[key].trigger()
    files = {
        "export-predictions": "predictions.csv",
        "export-data": "data.csv",
        "export-workbook": "workbook.xlsx",
        "export-figure": "figure.png",
        "export-report": "report.pdf",
        "save-as": "project.slr",
    }
    for key, name in files.items():
        path = Path(folder, f"{count}-{name}")
        QFileDialog.getSaveFileName = lambda *_, path=path: (str(path), "")
        results[f"write {name}"] = pause_and_total(window, commands[key].trigger)
        assert path.exists(), name
    results["open the project"] = pause_and_total(window, lambda: window.files.open(path))
    table = write_csv(Path(folder, "table.csv"), count)
    results["open a CSV"] = pause_and_total(window, lambda: window.files.open(table))
    return results


def bulk_edits(count):
    window = open_window(count)
    grid, commands, results = window.data.grid, window.commands, {}

    def measure(name, act):
        results[name] = pause_and_total(window, act)
        settle(window)

    def select_half():
        grid.setCurrentIndex(grid.model().index(0, 1))
        half = grid.model().index(count // 2, 2)
        grid.scrollTo(half)
        QTest.mouseClick(
            grid.viewport(), Qt.LeftButton, Qt.ShiftModifier, grid.visualRect(half).center()
        )

    block = "\n".join(f"{x:.3f}\t{y:.3f}" for x, y in zip(*sample(100_000, seed=2), strict=True))
    QApplication.clipboard().setText(block)
    grid.setFocus()
    grid.model().setData(grid.model().index(0, 2), "20")
    measure("scroll to the middle", lambda: grid.verticalScrollBar().setValue(count // 2))
    measure("zoom in", commands["zoom-in"].trigger)
    measure("select all", commands["select-all"].trigger)
    measure("sort", commands["sort-up"].trigger)
    commands["unsort"].trigger()
    grid.go_to(10, 1)
    measure("paste 100,000 rows", commands["paste"].trigger)
    measure("select half", select_half)
    measure("delete half", commands["delete-rows"].trigger)
    assert len(window.session.table) == count - count // 2 - 1
    measure("undo that", commands["undo"].trigger)
    measure("change the model", commands["model-logarithmic"].trigger)
    return results


def _open(window, path):
    """With the preview accepted as it is."""
    window.files.open(Path(path))
    while (source := window.session.source_path) is None or source.name != Path(path).name:
        preview = window.findChild(QDialog, "import-preview")
        if preview and preview.isVisible() and not preview.busy:
            preview.findChild(QPushButton, "import-accept").click()
        idle(0.002)
    QApplication.processEvents()


def open_file(path):
    window, times = open_window(), []
    for _ in range(3):
        window.commands["new"].trigger()
        settle(window)
        start = time.perf_counter()
        _open(window, path)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def clear_and_undo(path):
    window = open_window()
    _open(window, path)
    window.commands["select-all"].trigger()
    return {
        key: pause_and_total(window, window.commands[key].trigger)[1] for key in ("clear", "undo")
    }


def _memory(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def memory(path):
    """Bytes above the empty window, at the peak of loading a file and once settled."""
    window = open_window()
    empty = _memory("VmRSS")
    window.files.open(Path(path))
    settle(window)
    assert window.session.result.fit is not None
    return {"peak": _memory("VmHWM") - empty, "settled": _memory("VmRSS") - empty}


def _in_turn(*works, rounds=3):
    """The median milliseconds of each."""
    times = [[1000 * timeit.timeit(work, number=1) for work in works] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def ranked_line(method, count, shape):
    from scipy.stats import kendalltau

    from slr_desktop.model import fit_line

    x, y = sample(count, shape)
    return _in_turn(partial(fit_line, x, y, method=method), partial(kendalltau, x, y))


def deming(count):
    from slr_desktop.model import analyse, fit_line

    x, y = sample(count)
    return _in_turn(lambda: fit_line(x, y, method="deming").slope, lambda: analyse(x, y).rows)


def bootstrap(count, repeats):
    from scipy import stats

    from slr_desktop.model import analyse

    def slopes(x, y, axis):
        x = x - x.mean(axis, keepdims=True)
        return (x * y).sum(axis) / (x * x).sum(axis)

    x, y = sample(count)
    options = {"paired": True, "n_resamples": repeats, "method": "percentile"}
    return _in_turn(
        lambda: analyse(x, y, simulate="bootstrap", repeats=repeats).simulation.low,
        lambda: stats.bootstrap((x, y), slopes, **options),
        rounds=9,
    )


def full_fit(count, shape):
    from scipy.stats import linregress

    from slr_desktop.model import fit_line

    x, y = sample(count, shape)
    times = {"linregress": [], "fit_line": []}
    for _ in range(7):
        for name, fit in (("linregress", linregress), ("fit_line", fit_line)):
            start = time.perf_counter()
            assert fit(x, y).slope is not None
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(each) for name, each in times.items()}
