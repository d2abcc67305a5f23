"""The settings that change how a result is shown, and none of its numbers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from slr_desktop.model.errors import InputError
from slr_desktop.model.numbers import number

UNITS = ("cm", "in", "px")
DPI_RANGE = (50, 1200)
_CM_PER_INCH = 2.54
_SIDE_CM = (2, 200)
_MOST_PIXELS = 50_000_000
_LONGEST_SIDE_PIXELS = 30_000


@dataclass(frozen=True)
class FigureOptions:
    width: float = 16.0
    height: float = 10.0
    unit: str = "cm"
    dpi: int = 300
    title: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    """Axis labels by column name, so that a label never stays behind on another column."""

    def __post_init__(self) -> None:
        if not DPI_RANGE[0] <= self.dpi <= DPI_RANGE[1]:
            raise InputError(f"The resolution must be from {DPI_RANGE[0]} to {DPI_RANGE[1]} dpi.")
        for side in (inches * _CM_PER_INCH for inches in self.inches):
            if not _SIDE_CM[0] <= round(side, 1) <= _SIDE_CM[1]:
                raise InputError(
                    f"Each side of the figure must be from {_SIDE_CM[0]} to {_SIDE_CM[1]} cm, "
                    f"and one is {number(side, 3)} cm."
                )

    def _per_inch(self, unit: str) -> float:
        return {"cm": _CM_PER_INCH, "in": 1.0, "px": self.dpi}[unit]

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / self._per_inch(self.unit), self.height / self._per_inch(self.unit)

    def pixels(self) -> tuple[int, int]:
        width, height = (round(side * self.dpi) for side in self.inches)
        if width * height > _MOST_PIXELS or max(width, height) > _LONGEST_SIDE_PIXELS:
            raise InputError(
                f"{width:,} × {height:,} pixels are too many for a PNG. "
                "Lower the size or the resolution, or use SVG or PDF."
            )
        return width, height

    def in_unit(self, unit: str) -> FigureOptions:
        width, height = (side * self._per_inch(unit) for side in self.inches)
        return replace(self, width=width, height=height, unit=unit)

    def label(self, name: str) -> str:
        return self.labels.get(name) or name


@dataclass(frozen=True)
class Views:
    """What is drawn with the points, on the screen and in the figure alike."""

    mean_band: bool = True
    new_band: bool = True
    log_axes: bool = False
    theil_sen: bool = False
    inverse: bool | None = None
    """Whether the samples are drawn in place of the predictions. None draws both."""
    residuals: bool = False
    squares: bool = False
    means: bool = False
    influence: bool = False
    your_line: bool = False
    hide_best: bool = False


@dataclass(frozen=True)
class PlacedLine:
    """A learner's own line."""

    x: int
    y: int
    scale: str
    """The columns, and their kinds and the model, since its numbers mean nothing in others."""
    intercept: float
    slope: float
    x_origin: float | None = None
    y_origin: float | None = None
    """Dates are counted from the earliest, so an edit can change what an intercept means."""

    @property
    def place(self) -> tuple[int, int, str]:
        return self.x, self.y, self.scale


@dataclass(frozen=True)
class ReportOptions:
    name: str = ""
    """Of whoever hands it in."""
    note: str = ""
    calibration: bool = False
    """The standards and limits, which are there anyway once a sample has been read off."""
    working: bool = False
