"""A made-up calibration run, as an instrument might export it."""

import numpy as np

from slr_desktop.formats.reading.reader import read_text
from slr_desktop.model.document import Document
from slr_desktop.model.lab.recognising import suggested_run
from slr_desktop.model.points import Points
from slr_desktop.model.settings import Settings, Weighting

LEVELS = (1, 2, 5, 20, 100, 400, 1000)
HEADER = "Name,Type,Conc,Ratio"


def run_rows(gain=0.01, off=()):
    """`off` holds (place, factor) for readings that went wrong. Standards start at place 2."""
    rows = [["Zero", "Blank", 0, 0.0003], ["Zero", "Blank", 0, 0.0005]]
    for level, x in enumerate(LEVELS, 1):
        rows += ([f"CAL{level}", "Standard", x, gain * x * error] for error in (0.98, 1.02))
    for name, x in (("QCL", 3), ("QCM", 450), ("QCH", 750)):
        rows += ([name, "QC", x, gain * x * error] for error in (0.99, 1.03))
    rows += [["A", "Unknown", "", gain * 12], ["B", "Unknown", "", gain * 230]]
    for place, factor in off:
        rows[place][3] *= factor
    return [[*row[:3], float(np.round(row[3], 7))] for row in rows]


def run_text(gain=0.01, off=(), header=HEADER):
    return "\n".join([header, *(",".join(map(str, row)) for row in run_rows(gain, off))]) + "\n"


def run_document(text=None, **changes):
    table = read_text(text or run_text()).table
    x, y = table.names.index("Conc"), table.names.index("Ratio")
    settings = {"x": x, "y": y, "weighting": Weighting.INVERSE_X_SQUARED} | changes
    run = suggested_run(Points(table, Settings(**settings)))
    return Document(table, Settings(**{"run": run} | settings))
