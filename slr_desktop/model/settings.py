"""The whole recipe: what turns a table into a result, and a result into a figure or a report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from slr_desktop.model.errors import InputError
from slr_desktop.model.figure_options import FigureOptions
from slr_desktop.model.grouping import Lines, Season
from slr_desktop.model.preparation import Filter, Formula, PerX
from slr_desktop.model.presentation import PlacedLine, ReportOptions, Views
from slr_desktop.model.questions import Questions, Typed
from slr_desktop.model.run_options import MOST_RUN_READINGS, LimitMethod, Run
from slr_desktop.model.source import Note, Source, notes_about
from slr_desktop.model.table import Floats, Kind, Table

MOST_DIGITS = 15
LONGEST_TASK = 400
YORK = "york"
_BESIDE_THE_FIT = ("questions", "views", "your_lines", "figure", "report", "task", "source")
_BESIDE_THE_POINTS = (
    *("method", "level", "errors", "sd_scale", "through_origin", "error_ratio", "agreement"),
    *("label_column", "caption_column", "alpha", "limits", "notation", "digits"),
)


class Model(StrEnum):
    LINEAR = "linear"
    EXPONENTIAL = "exponential"
    LOGARITHMIC = "logarithmic"
    POWER = "power"

    @property
    def label(self) -> str:
        return "Straight line" if self is Model.LINEAR else f"{self.capitalize()} curve"

    @property
    def logs_x(self) -> bool:
        return self in (Model.LOGARITHMIC, Model.POWER)

    @property
    def logs_y(self) -> bool:
        return self in (Model.EXPONENTIAL, Model.POWER)


class Weighting(StrEnum):
    NONE = "none"
    INVERSE_X = "1/x"
    INVERSE_X_SQUARED = "1/x^2"
    COLUMN = "column"
    SD = "sd"

    @property
    def needs_column(self) -> bool:
        return self in (Weighting.COLUMN, Weighting.SD)

    @property
    def power(self) -> int:
        """The power of x that the weights take the variance to follow."""
        return {Weighting.INVERSE_X: 1, Weighting.INVERSE_X_SQUARED: 2}.get(self, 0)


class Errors(StrEnum):
    """Which intervals the verdict, the bands and the answers use."""

    AUTO = "auto"  # Corrected where the checks find runs or uneven spread.
    TEXTBOOK = "textbook"
    HC3 = "hc3"
    SERIAL = "serial"


class SdScale(StrEnum):
    """What sets the size of the intervals, when the weights come from standard deviations."""

    WIDER = "wider"
    STATED = "stated"
    SCATTER = "scatter"


class Differences(StrEnum):
    ABSOLUTE = "absolute"
    PERCENT = "percent"  # Of the mean of the two.


class Notation(StrEnum):
    INTERCEPT_FIRST = "y = a + bx"
    SLOPE_FIRST = "y = mx + b"


@dataclass(frozen=True)
class Settings:
    """Columns are given by their index in the table."""

    x: int = 0
    y: int = 1
    level: float = 0.95
    model: Model = Model.LINEAR
    method: str = "least-squares"
    through_origin: bool = False
    weighting: Weighting = Weighting.NONE
    weight_column: int | None = None
    sd_scale: SdScale = SdScale.WIDER
    x_sd_column: int | None = None
    """It counts only for York's method."""
    error_ratio: float = 1.0
    """Deming's: the variance of x's errors over that of y's."""
    agreement: Differences | None = None
    """If given, x and y are two methods that measure one thing."""
    errors: Errors = Errors.AUTO
    label_column: int | None = None
    """Names a point under the pointer."""
    caption_column: int | None = None
    """Its texts stand on the plot, beside their points."""
    replicates: tuple[int, ...] = ()
    """Further columns of y. Each reading is a point."""
    formulas: tuple[Formula, ...] = ()
    filters: tuple[Filter, ...] = ()
    """A row is fitted only if it passes them all."""
    x_range: tuple[float, float] | None = None
    """Points beyond it are shown, but not fitted."""
    per_x: PerX | None = None
    group_column: int | None = None
    lines: Lines = Lines.SEPARATE
    front: float | None = None
    """The group whose line is the one shown and checked; None for the first."""
    season: Season | None = None
    run: Run | None = None
    limits: LimitMethod = LimitMethod.DIN
    """The method whose limits the samples are held against."""
    alpha: float = 0.05
    """The error rate of the decision and detection limits."""
    notation: Notation = Notation.INTERCEPT_FIRST
    digits: int | None = None
    """Significant ones. With None, as many as the equation needs to give the predictions."""
    questions: Questions = field(default_factory=Questions)
    views: Views = field(default_factory=Views)
    your_lines: tuple[PlacedLine, ...] = ()
    figure: FigureOptions = field(default_factory=FigureOptions)
    report: ReportOptions = field(default_factory=ReportOptions)
    task: str = ""
    """A short instruction, shown above the plot."""
    source: Source | None = None

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise InputError(f"The level must lie between 0 and 1, like 0.95, not {self.level:g}.")
        if not 0 < self.alpha < 0.5:
            raise InputError(f"Alpha must lie between 0 and 0.5, like 0.05, not {self.alpha:g}.")
        if not 1e-30 < self.error_ratio < 1e30:
            raise InputError(
                f"The error ratio must be a number above zero, like 1, not {self.error_ratio:g}."
            )
        if len(self.task) > LONGEST_TASK:
            raise InputError(f"A task has at most {LONGEST_TASK} characters.")
        if self.digits is not None and not 1 <= self.digits <= MOST_DIGITS:
            raise InputError(f"The digits must be from 1 to {MOST_DIGITS}, not {self.digits}.")
        if len(set(self.y_columns)) < len(self.y_columns):
            raise InputError("A column can be y only once.")
        if self.x_range is not None and not self.x_range[0] <= self.x_range[1]:
            raise InputError("A range must not end below where it starts.")
        if self.group_column is not None and (self.season or self.per_x):
            other = "allow for the season" if self.season else "take one point for each x"
            raise InputError(f"A fit with groups cannot also {other}. Take one of the two off.")
        if self.run and self.per_x:
            raise InputError(
                "A calibration run fits each reading, not one point for each x. "
                "Take one of the two off."
            )
        if self.group_column in (self.x, *self.y_columns):
            raise InputError("The groups come from a column other than x and y.")
        if self.x in self.y_columns:
            raise InputError("x and y are the same column; choose two different ones.")
        if self.weighting.needs_column != (self.weight_column is not None):
            raise InputError("A weight column goes with weights from a column, and only then.")

    @property
    def y_columns(self) -> tuple[int, ...]:
        return (self.y, *self.replicates)

    @property
    def x_sds(self) -> int | None:
        """The column of x's standard deviations, if the method reads one."""
        return self.x_sd_column if self.method == YORK else None

    @property
    def name_column(self) -> int | None:
        """The column that tells the rows apart for a reader."""
        return self.run.name_column if self.run else self.label_column

    @property
    def point_noun(self) -> str:
        """What one point is."""
        return self.per_x.noun if self.per_x else "reading" if self.replicates else "row"

    @property
    def fitted_columns(self) -> tuple[int, ...]:
        """The columns whose values enter the fit."""
        columns = (self.x, *self.y_columns, self.weight_column, self.x_sds)
        return tuple(dict.fromkeys(column for column in columns if column is not None))

    @property
    def used_columns(self) -> tuple[int, ...]:
        """The columns on which the result depends, through formulas too."""
        used = [*self.fitted_columns, *(each.column for each in self.filters)]
        used += [] if self.group_column is None else [self.group_column]
        return self.with_sources([*used, *(self.run.columns if self.run else ())])

    def with_sources(self, columns: Sequence[int]) -> tuple[int, ...]:
        """These columns, and those in their formulas."""
        found, sources = list(columns), {each.column: each.sources for each in self.formulas}
        for column in found:
            found += (each for each in sources.get(column, ()) if each not in found)
        return tuple(found)

    def chooses_standards(self, own: Filter) -> bool:
        """A filter on x or on the type is about the standards. Any other holds for samples too."""
        computed = {each.column for each in self.formulas}
        about = {*self.with_sources([self.x]), self.run.type_column if self.run else None}
        return set(self.with_sources([own.column])) - computed <= about

    def same_fit(self, other: Settings) -> bool:
        return self._same_but_for(other, *_BESIDE_THE_FIT)

    def same_points(self, other: Settings) -> bool:
        """Whether both turn a table into the same weighted points."""
        is_alike = self._same_but_for(other, *_BESIDE_THE_FIT, *_BESIDE_THE_POINTS)
        return is_alike and self.x_sds == other.x_sds

    def _same_but_for(self, other: Settings, *names: str) -> bool:
        return self == replace(other, **{name: getattr(self, name) for name in names})

    @property
    def notes(self) -> list[Note]:
        """The reader's, as far as they bear on the result."""
        return notes_about(self.source.notes, self.used_columns) if self.source else []

    def with_columns(self, x: int, y: int) -> Settings:
        """Replicates go with their y, and a range, totals and a season with their x."""
        kept = self if y == self.y else replace(self.for_another_y(), replicates=())
        if x != self.x:
            kept = replace(kept, x_range=None, per_x=None, season=None, x_sd_column=None)
        if (x, y) == (self.y, self.x):  # The errors go with their columns, so the line stays.
            kept = replace(kept, error_ratio=1 / self.error_ratio)
            if self.x_sds is not None and self.weighting is Weighting.SD:
                kept = replace(
                    kept,
                    weighting=Weighting.SD,
                    weight_column=self.x_sds,
                    x_sd_column=self.weight_column,
                )
        if kept.group_column in (x, y):
            kept = replace(kept, group_column=None, front=None)
        return replace(
            kept, x=x, y=y, replicates=tuple(each for each in kept.replicates if each != x)
        )

    def for_another_y(self) -> Settings:
        """Standard deviations belong to their y, and weight no other."""
        if self.weighting is not Weighting.SD:
            return self
        return replace(self, weighting=Weighting.NONE, weight_column=None)

    def following(self, order: Sequence[int | None]) -> Settings:
        """The same choices once the columns stand in this order, where None is a new column.

        This is the one place that knows which settings name a column.
        """
        places = {old: new for new, old in enumerate(order) if old is not None}

        def place(old: int | None) -> int | None:
            return None if old is None else places.get(old)

        def typed(old: Typed) -> Typed:
            return replace(old, column=places.get(old.column, -1)) if old.text else old

        asked, source = self.questions, self.source
        if source is not None:
            notes = (n for n in source.notes if n.column is None or n.column in places)
            source = replace(
                source,
                names=tuple(None if old is None else source.name_of(old) for old in order),
                notes=tuple(replace(note, column=place(note.column)) for note in notes),
            )
        lines = (line for line in self.your_lines if line.x in places and line.y in places)
        return replace(
            self,
            x=places[self.x],
            y=places[self.y],
            weight_column=place(self.weight_column),
            x_sd_column=place(self.x_sd_column),
            group_column=place(self.group_column),
            label_column=place(self.label_column),
            caption_column=place(self.caption_column),
            run=self.run and self.run.following(place),
            replicates=tuple(places[each] for each in self.replicates),
            formulas=tuple(filter(None, (each.following(places) for each in self.formulas))),
            filters=tuple(filter(None, (each.following(places) for each in self.filters))),
            questions=replace(
                asked, typed_x=typed(asked.typed_x), typed_samples=typed(asked.typed_samples)
            ),
            your_lines=tuple(replace(line, x=places[line.x], y=places[line.y]) for line in lines),
            source=source,
        )

    def check_against(self, table: Table) -> None:
        in_formulas = (index for each in self.formulas for index in (each.column, *each.sources))
        texts = (
            self.x_sd_column,
            self.label_column,
            self.caption_column,
            self.run.reason_column if self.run else None,
        )
        for index in (*self.used_columns, *in_formulas, *texts):
            if index is not None and not 0 <= index < len(table.columns):
                raise InputError(f"The table has no column {index + 1}.")
        for column in (table.columns[index] for index in self.fitted_columns):
            if not column.fittable:
                raise InputError(f"Column “{column.name}” holds text, not numbers or dates.")
        if self.season and table.columns[self.x].kind is not Kind.DATE:
            raise InputError(
                f"“{table.columns[self.x].name}” holds no dates, so it has no seasons."
            )
        if len({table.columns[index].kind for index in self.y_columns}) > 1:
            raise InputError("Replicates must all be numbers, all dates or all times.")
        if self.agreement and {table.columns[i].kind for i in (self.x, self.y)} != {Kind.NUMBER}:
            raise InputError("To compare two methods, x and y must both be numbers.")
        if self.run and table.columns[self.x].kind is not Kind.NUMBER:
            raise InputError("A calibration run needs amounts as x, not dates or times.")
        if self.run and len(table) * len(self.y_columns) > MOST_RUN_READINGS:
            raise InputError(f"A calibration run holds at most {MOST_RUN_READINGS:,} readings.")

    @np.errstate(all="ignore")
    def weights(self, x: Floats, y: Floats, column: Floats | None) -> Floats | None:
        """The weights of points in data units; None without weights or a needed `column`."""
        if self.weighting is Weighting.INVERSE_X:
            return 1 / x
        if self.weighting is Weighting.INVERSE_X_SQUARED:
            return 1 / (x * x)
        if self.weighting is Weighting.SD and column is not None:
            # To first order, the standard deviation of ln y is that of y divided by y.
            sd = column / y if self.model.logs_y else column
            return np.where(column > 0, 1 / (sd * sd), np.nan)
        return column
