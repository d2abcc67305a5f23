"""Each way to fit, through the window, the command line and Python, on one made-up table."""

import time
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Feature(NamedTuple):
    options: str
    keywords: str | None = None
    """Of `analyse`, with the table's columns as names. None where Python has no such option."""
    part: str = "cautions"
    """Of the analysis, which works each part out when it is asked for."""


FEATURES = {
    "the plain line, checked": Feature("", ""),
    "a curve": Feature("--model power", "model='power'"),
    "weights from SDs": Feature("--sd sy", "sd=sy"),
    "dates, corrected for runs": Feature("--x day", "x=day", "corrected.slope"),
    "a season": Feature("--x day --season month", "x=day, season='month'"),
    "9 groups": Feature("--group site", "group=site", "comparison"),
    "parallel lines": Feature("--group site --lines parallel", "group=site, lines='parallel'"),
    "a level and a shelf life": Feature("--group site --reach 40 --shelf-life 90"),
    "a formula as x": Feature("--column root=sqrt(x) --x root"),
    "a filter": Feature("--where sy<2"),
    "replicates": Feature("--y again"),
    "a mean for each x": Feature("--per-x mean"),
    "Theil–Sen": Feature("--method theil-sen", "method='theil-sen'", "slope"),
    "Deming": Feature("--method deming", "method='deming'"),
    "weighted Deming": Feature("--method weighted-deming", "method='weighted-deming'"),
    "Passing-Bablok": Feature("--method passing-bablok", "method='passing-bablok'"),
    "York": Feature("--method york --sd sy --x-sd sx", "method='york', sd=sy, x_sd=sx"),
    "two methods compared": Feature("--agreement", "agreement=True", "agreement"),
    "the correlation": Feature("--correlation", "", "correlation"),
}


def columns(count):
    random = np.random.default_rng(11)
    x, site = random.gamma(4, 6, count).round(2) + 1, random.integers(0, 9, count)
    sy = (0.5 + x / 30).round(2)
    y, again = (8 + 1.1 * x + 0.2 * site + sy * random.normal(size=(2, count))).round(3)
    day = np.datetime64("2019-01-01") + np.arange(count) * 2000 // count
    names = np.array([f"site {each}" for each in "ABCDEFGHI"])[site]
    return {"x": x, "y": y, "again": again, "day": day, "site": names, "sx": sy / 2, "sy": sy}


def write_table(path, count):
    import polars as pl

    pl.DataFrame(columns(count)).write_csv(path)
    return path


def command(path, name):
    return ["fit", str(path), "--x", "x", "--y", "y", *FEATURES[name].options.split()]


def in_python(count):
    """Milliseconds for each feature, the better of two calls."""
    from slr_desktop.model import analyse

    data, times = columns(count), {}
    for name, (_, keywords, part) in FEATURES.items():
        if keywords is None:
            continue
        given = {"x": data["x"], "y": data["y"]} | eval(f"dict({keywords})", {}, data)
        for _ in range(2):
            start = time.perf_counter()
            attrgetter(part)(analyse(**given, errors="serial" if "day" in keywords else "auto"))
            times[name] = min(times.get(name, np.inf), 1000 * (time.perf_counter() - start))
    return times


def in_window(path):
    """For each feature, the longest pause and the whole time once it is chosen."""
    from product import open_window, pause_and_total, settle

    from slr_desktop.cli.arguments import parser
    from slr_desktop.cli.loading import load
    from slr_desktop.model import edits
    from slr_desktop.ui.session import Origin

    window, times = open_window(), {}
    session = window.session
    for name in FEATURES:
        wanted, _ = load(Path(path), parser().parse_args(command(path, name)))
        session.load(load(Path(path), parser().parse_args(command(path, name)[:6]))[0], Origin())
        settle(window)
        edit = edits.replace_table(name, wanted.table, wanted.settings)
        times[name] = pause_and_total(window, lambda edit=edit: session.apply(edit))
        assert session.result.fit is not None, name
    return times
