"""Made-up fits that between them use every model, weighting and kind of column."""

from datetime import datetime, timedelta

import numpy as np

from slr_desktop.model import edits, point_edits
from slr_desktop.model.document import Document
from slr_desktop.model.questions import Questions, Sample
from slr_desktop.model.settings import Errors, Model, Notation, Settings, Weighting
from slr_desktop.model.table import Column, Kind, Table

HOSTILE = ["=1+1", "<b>a<c", "50%_{x}", 'a"b;c,\td\ne\\', "<r>x</r>", "-é&µ$#^~"]
DAY = 86_400.0
X = np.arange(1.0, 11.0)
Y = np.array([2.9, 5.3, 6.8, 9.4, 10.7, 13.6, 14.5, 17.8, 18.4, 21.9])
ASKED = np.array([0.5, 4.25, 12.0])
MARKED_NOTES = [
    "Moved on the plot, not measured: row 2.",
    "Drawn on the plot, not measured: row 11.",
    "Excluded: row 4.",
    "Skipped, since x or y is missing or unreadable: row 6.",
]


def fitted(x=X, y=Y, asked=ASKED, names=("Dose", "Effect"), kinds=(Kind.NUMBER,) * 2, **options):
    questions = {key: options.pop(key) for key in Questions.__annotations__ if key in options}
    columns = [
        Column(name, np.array(values, float), kind)
        for name, values, kind in zip(names, (x, y), kinds, strict=True)
    ]
    if "weight_column" in options:
        columns.append(Column("SD", np.linspace(0.5, 2, len(x))))
    asked = Questions(tuple(map(float, asked)), **questions)
    return Document(Table.of(columns), Settings(questions=asked, **options))


def dated(first=1_735_689_600.0, **options):
    x, asked = (first + 8 * DAY * each for each in (X, ASKED))
    return fitted(x, asked=asked, kinds=(Kind.DATE, Kind.NUMBER), **options)


def marked():
    """One row each that is moved, drawn, excluded and skipped, and a sample."""
    table = Table.of([Column("Dose", X.copy()), Column("Effect", Y.copy())])
    table.excluded[3] = True
    table.columns[1].values[5], table.columns[1].unreadable[5] = np.nan, "=lost"
    asked = Questions(tuple(ASKED), (Sample("=well", (10.0, 10.4), 2.0),))
    document = Document(table, Settings(level=0.9, questions=asked))
    document.apply(point_edits.move_point(document.points, 1, 2.0, 6.5))
    document.apply(edits.add_point(document.points, 5.5, 12.0))
    return document


def cases():
    sd = {"weighting": Weighting.SD, "weight_column": 2}
    found = {model.value: fitted(model=model) for model in Model}
    found |= {f"{model} origin": fitted(model=model, through_origin=True) for model in Model}
    found |= {f"{model} falling": fitted(y=Y[::-1], model=model) for model in Model}
    return found | {
        "slope first": fitted(y=-Y, notation=Notation.SLOPE_FIRST),
        "tiny": fitted(y=Y * 1e-12),
        "far from zero": fitted(X + 1.7e12, asked=ASKED + 1.7e12),
        "Unix seconds": fitted(X / 8 + 1.7e9, asked=ASKED / 8 + 1.7e9, model=Model.EXPONENTIAL),
        "years": fitted(X + 2000, asked=ASKED + 2000, model=Model.EXPONENTIAL),
        "1/x": fitted(asked=[-1, 4], weighting=Weighting.INVERSE_X),
        "1/x^2": fitted(weighting=Weighting.INVERSE_X_SQUARED, model=Model.POWER),
        "sd": fitted(**sd, new_sd=0.7, model=Model.EXPONENTIAL),
        "sd unknown": fitted(**sd),
        "weights": fitted(weighting=Weighting.COLUMN, weight_column=2, new_weight=3.0),
        "sd stated": fitted(X[:2], Y[:2], **sd, new_sd=0.7),
        "hc3": fitted(y=Y * X, errors=Errors.HC3),
        "serial": fitted(errors=Errors.SERIAL, model=Model.POWER, through_origin=True),
        "series": fitted(
            2000 + X, X + 3 * np.sin(X / 2), 2000 + ASKED, ("Year", "y"), errors=Errors.SERIAL
        ),
        "two points": fitted(X[:2], Y[:2]),
        "flat": fitted(y=np.full(10, 3.0)),
        "date": dated(),
        "date exponential": dated(model=Model.EXPONENTIAL),
        "old date": dated(-50_000 * DAY),
        "date y": fitted(y=1.7e9 + DAY * Y, kinds=(Kind.NUMBER, Kind.DATE)),
        "time": fitted(60 * X, 60 * Y, 60 * ASKED, kinds=(Kind.TIME,) * 2),
        "time power": fitted(60 * X, asked=[90], kinds=(Kind.TIME, Kind.NUMBER), model=Model.POWER),
    }


def moment(seconds):
    return datetime(1970, 1, 1) + timedelta(seconds=float(seconds))


def serial(values, kind):
    """As a spreadsheet holds them, worked out apart from the product."""
    zero = (datetime(1970, 1, 1) - datetime(1899, 12, 30)).days
    return {Kind.DATE: values / DAY + zero, Kind.TIME: values / DAY}.get(kind, values)
