"""Runs the product beside its peers and prints each ratio with its target.

    .venv/bin/python tests/benchmarks/run.py [SECTION ...]

Needs Xvfb and libXtst. Every measurement has a process of its own.
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from file_shapes import FILE_SHAPES, write_shape
from interfaces import FEATURES, command, write_table
from samples import SHAPES, write_csv

HERE = Path(__file__).parent
SLR = Path(sys.executable).with_name("slr")
MILLION = 1_000_000
FRAMES = 300


@contextmanager
def screen(size, scale=1):
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            display = f":{int(server.stdout.readline())}"
            with patch.dict(os.environ, DISPLAY=display, QT_SCALE_FACTOR=str(scale)):
                yield
        finally:
            server.terminate()


def output_of(*command):
    with tempfile.TemporaryDirectory() as home:
        folders = {f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "STATE")}
        environment = os.environ | folders | {"PYTHONPATH": str(HERE), "QT_QPA_PLATFORM": "xcb"}
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def call(module, function, *arguments):
    code = f"import {module}, json, os; print(json.dumps({module}.{function}(*{arguments!r})))"
    return json.loads(output_of(sys.executable, "-u", "-c", f"{code}; os._exit(0)"))


def row(work, ours, peer, *, faster=None, within=None, unit="ms"):
    if within:
        ratio, verdict = f"{ours / peer:.2f}x of it", f"within {within}x"
    else:
        ratio, verdict = f"{peer / ours:.2f}x faster", f"{faster}x faster"
    met = ours / peer <= within if within else peer / ours >= faster
    figures = f"{ours:.1f} {unit} | {peer:.1f} {unit} | {ratio} | {verdict}"
    print(f"| {work} | {figures} | {'met' if met else '**missed**'} |", flush=True)


def drag(_folder):
    def in_turn():
        """Many short rounds, since one process can be half as fast as the next."""
        return (
            call("peers", "pyqtgraph_drag", 20, FRAMES // 4)["median"],
            call("product", "product_drag", 20, FRAMES // 4)["median"],
            call("product", "product_drag", 20, FRAMES // 4, "uniform", ["coefficients"])["median"],
        )

    bare, small, full = map(statistics.median, zip(*(in_turn() for _ in range(11)), strict=True))
    row("drag frame, 20 points, against bare pyqtgraph", small, bare, within=1.5)
    row("the same with the coefficients open", full, bare, within=1.5)
    with screen("3840x2160", scale=2):
        large = call("product", "product_drag", 20, FRAMES)["median"]
    row("drag frame on a full 4K screen at 2x, against the same recipe", large, bare, within=4)
    cases = [(count, "uniform") for count in (1000, 4900, 5100, 100_000, MILLION)]
    for count, shape in cases + [(10 * MILLION, shape) for shape in SHAPES]:
        times = call("product", "product_drag", count, FRAMES, shape)
        name = f"drag frame, {count:,} {shape}"
        row(f"{name}, against 20 points", times["median"], small, within=1.5)
        row(f"{name}, 99th percentile", times["p99"], small, within=3)
        if count == MILLION:
            blitting = call("peers", "matplotlib_drag", count, 15)["median"]
            row(f"{name}, against matplotlib", times["median"], blitting, faster=50)


def views(_folder):
    overlays = ["residuals", "squares", "means", "influence", "your-line", "theil-sen"]
    for count in (30, MILLION):
        plain = call("product", "product_drag", count, FRAMES)["median"]
        for page in ("working", "surface", "residuals", "checks"):
            on = [*overlays, f"page-{page}"]
            frame = call("product", "product_drag", count, FRAMES, "uniform", on)["median"]
            row(f"drag frame, {count:,}, every overlay and the {page} page", frame, plain, within=3)


def edits(_folder):
    for shape in ("uniform", "timestamps"):
        fits = call("product", "full_fit", 10 * MILLION, shape)
        peer = fits["linregress"]
        row(
            f"`fit_line`, 10 million {shape}, against linregress",
            fits["fit_line"],
            peer,
            faster=2.5,
        )
        times = call("product", "single_edits", 10 * MILLION, shape)
        for name in ("grab", "release", "edit", "undo"):
            row(f"{name}, 10 million {shape}, against linregress", times[name], peer, faster=2)


def methods(_folder):
    for shape in SHAPES:
        for method in ("theil-sen", "passing-bablok"):
            times = call("product", "ranked_line", method, MILLION, shape)
            row(f"{method}, a million {shape}, against kendalltau", *times, within=8)
    times = call("product", "deming", MILLION)
    row("Deming, a million, against least squares with each row's diagnostics", *times, within=5)
    times = call("product", "bootstrap", 100, 10_000)
    row("10,000 bootstrap slopes of 100 points, against scipy", *times, faster=2)


def preparing(_folder):
    for text, times in call("product", "formulas", 10 * MILLION).items():
        row(f"`{text}`, 10 million rows, against numpy", *times, within=1.5)
    small = call("product", "product_drag", 20, FRAMES)["median"]
    steps, frames = call("product", "preparing", 10 * MILLION)
    for name, times in frames.items():
        row(f"drag frame, 10 million rows with {name}", times["median"], small, within=1.5)
        print(f"| its release | {times['release']:.0f} ms | | | | |")
    for name, (pause, total) in steps.items():
        print(f"| {name}, 10 million rows | {total:.0f} ms, pausing {pause:.0f} ms | | | | |")


def groups(_folder):
    plain = call("product", "product_drag", 10 * MILLION, FRAMES)["median"]
    times, fits = call("product", "grouped", 10 * MILLION, FRAMES)
    row(
        "drag frame, 10 million rows in 12 groups, against none", times["median"], plain, within=1.5
    )
    row("their lines from Python, against groupby + linregress", *fits, faster=2)


def seconds_of(*command):
    start = time.perf_counter()
    output_of(*command)
    return time.perf_counter() - start


def files(folder):
    for name, shape in FILE_SHAPES.items():
        path = write_shape(folder / "table.csv", shape)
        read = f"import pandas; path = {str(path)!r}; {shape.pandas_read}"
        peer = f"import scipy.stats; {read}; print(scipy.stats.linregress(table.x, table.y))"
        ours = (SLR, "fit", path, "--x", "x", "--y", "y")
        rounds = [(seconds_of(*ours), seconds_of(sys.executable, "-c", peer)) for _ in range(5)]
        times = (1000 * statistics.median(each) for each in zip(*rounds, strict=True))
        row(f"`slr fit`, {name}, against pandas + linregress", *times, faster=2)
        if shape.rows > 20:
            opening = call("product", "open_file", str(path))
            row(
                f"open {name}, against pandas' read",
                opening,
                call("peers", "timed", read),
                within=2,
            )
    wide = write_shape(folder / "table.csv", FILE_SHAPES["200 rows by 5,000 columns"])
    for name, time_taken in call("product", "clear_and_undo", str(wide)).items():
        print(f"| {name}, 200 rows by 5,000 columns | {time_taken:.0f} ms | | | | |")


def batch(folder):
    paths = [write_csv(folder / f"run-{each}.csv", 24 + each) for each in range(100)]
    rounds = [[seconds_of(SLR, "fit", *some) for some in (paths, paths[:1])] for _ in range(5)]
    times = (1000 * statistics.median(each) for each in zip(*rounds, strict=True))
    row("`slr fit` of 100 files, against one", *times, within=3)


def start(_folder):
    def milestones(which):
        began = time.time()
        clock = json.loads(output_of(sys.executable, HERE / "starting.py", which))
        return {f"{which} {name}": 1000 * (at - began) for name, at in clock.items()}

    rounds = [milestones("bare") | milestones("product") for _ in range(9)]
    times = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    bare = times["bare line"]
    row("start until the line, against bare pyqtgraph", times["product line"], bare, within=1.3)
    row("start until bands and an answered drag", times["product drag"], bare, within=1.8)


def memory(folder):
    used = call("product", "memory", str(write_csv(folder / "table.csv", 10 * MILLION)))
    raw = 2 * 8 * 10
    row("memory, 10 million rows, settled", used["settled"] / MILLION, raw, within=3, unit="MB")
    row("memory, 10 million rows, loading", used["peak"] / MILLION, raw, within=5, unit="MB")


def features(folder):
    small, large = (call("product", "features", count, str(folder)) for count in (30, MILLION))
    print("\n| in the window | 30 rows | a million rows | their longest pause |\n|---|---|---|---|")
    for name, (pause, total) in (call("product", "bulk_edits", MILLION) | large).items():
        few = f"{small[name][1]:.0f} ms" if name in small else ""
        print(f"| {name} | {few} | {total:.0f} ms | {pause:.0f} ms |")
    print("\n| `slr fit` with | 30 rows | a million rows |\n|---|---|---|")
    tables = [write_csv(folder / f"{count}.csv", count) for count in (30, MILLION)]
    for options in ("--checks", "--rows --json", "--rows", "--export out.csv", "--export out.pdf"):
        words = [folder / word if "." in word else word for word in options.split()]
        few, many = (1000 * seconds_of(SLR, "fit", table, *words) for table in tables)
        print(f"| `{options}` | {few:.0f} ms | {many:.0f} ms |")


def interfaces(folder):
    timed = []
    for count in (30, MILLION):
        table = write_table(folder / "table.csv", count)
        window = call("interfaces", "in_window", str(table))
        commands = {name: 1000 * seconds_of(SLR, *command(table, name)) for name in FEATURES}
        timed.append((window, commands, call("interfaces", "in_python", count)))
    print("\n| ms, for 30 rows and a million | window | its longest pause | `slr fit` | Python |")
    print("|---|---|---|---|---|")
    for name in FEATURES:
        cells = [
            [window[name][1] for window, _, _ in timed],
            [timed[-1][0][name][0]],
            [commands[name] for _, commands, _ in timed],
            [python[name] for _, _, python in timed if name in python],
        ]
        texts = (" / ".join(f"{ms:,.{ms < 10:d}f}" for ms in each) for each in cells)
        print(f"| {name} | {' | '.join(texts)} |")


SECTIONS = {
    section.__name__: section
    for section in (
        drag,
        views,
        edits,
        methods,
        preparing,
        groups,
        files,
        batch,
        start,
        memory,
        features,
        interfaces,
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    sections = [SECTIONS[name] for name in parser.parse_args().sections or SECTIONS]
    # As an install does; otherwise only the peers might have their bytecode ready.
    compileall.compile_dir(HERE.parents[1] / "slr_desktop", quiet=1)
    print("| work | ours | peer | ratio | target | |\n|---|---|---|---|---|---|")
    with screen("1280x720"), tempfile.TemporaryDirectory() as folder:
        for section in sections:
            section(Path(folder))


if __name__ == "__main__":
    main()
